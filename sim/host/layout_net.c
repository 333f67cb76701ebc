// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The files of a port's IPoIB or Ethernet interface, as net/core/net-sysfs.c has them. */
#include <net/if_arp.h>

#include "sim/fabric/tables.h"
#include "sim/host/layout.h"

#define IPOIB_QPN 0x49
#define IPOIB_GROUP_SIGNATURE UINT64_C(0xff12401b)

static bool is_ethernet(const struct sysfs_entry *entry)
{
	return host_port_is_ethernet(&entry->port);
}

static bool is_ipoib(const struct sysfs_entry *entry)
{
	return !is_ethernet(entry);
}

static bool has_carrier(const struct sysfs_entry *entry)
{
	return host_port_state(&entry->port) == PortState_Active;
}

static struct host_netdev netdev_of(const struct sysfs_entry *entry)
{
	struct host_netdev netdev;

	host_port_netdev(entry->host, &entry->port, &netdev);
	return netdev;
}

/* IPoIB uses the first P_Key, as a full member. */
static uint64_t ipoib_pkey(const struct sysfs_entry *entry)
{
	return host_port_pkey(&entry->port, 0) | PKEY_FULL_MEMBER;
}

/* Prints the low @count bytes of @value, each with a colon after it. Returns the end. */
static char *print_bytes(char *text, uint64_t value, unsigned int count)
{
	while (count--)
		text += sprintf(text, "%02x:", (uint8_t)(value >> 8 * count));
	return text;
}

static int end_address(const char *text, char *end)
{
	end[-1] = '\n';
	return (int)(end - text);
}

static int print_ipoib_address(char *text, uint32_t qpn, struct host_gid gid)
{
	char *end = print_bytes(text, qpn, 4);

	end = print_bytes(end, gid.prefix, 8);
	return end_address(text, print_bytes(end, gid.guid, 8));
}

/* A MAC address is the port's GUID without its two middle bytes. */
SHOW(address)
{
	struct host_gid gid = host_port_gid(&entry->port, 0);
	char *end;

	if (is_ipoib(entry))
		return print_ipoib_address(text, IPOIB_QPN, gid);
	end = print_bytes(text, gid.guid >> 40, 3);
	return end_address(text, print_bytes(end, gid.guid, 3));
}

SHOW(broadcast)
{
	struct host_gid group = { IPOIB_GROUP_SIGNATURE << 32 | ipoib_pkey(entry) << 16,
				  UINT32_MAX };

	if (is_ipoib(entry))
		return print_ipoib_address(text, 0xffffff, group);
	return PRINT("ff:ff:ff:ff:ff:ff\n");
}

SHOW(addr_len)
{
	return PRINT("%d\n", is_ethernet(entry) ? 6 : 20);
}

SHOW(type)
{
	return PRINT("%d\n", is_ethernet(entry) ? ARPHRD_ETHER : ARPHRD_INFINIBAND);
}

SHOW(mtu)
{
	return PRINT("%d\n", is_ethernet(entry) ? 1500 : 2044);
}

SHOW(ifindex)
{
	return PRINT("%u\n", netdev_of(entry).index);
}

SHOW(dev_port)
{
	return PRINT("%u\n", entry->port.number - 1);
}

SHOW(dev_id)
{
	return PRINT("0x%x\n", entry->port.number - 1);
}

SHOW(carrier)
{
	return PRINT("%d\n", has_carrier(entry));
}

SHOW(operstate)
{
	return PRINT("%s\n", has_carrier(entry) ? "up" : "down");
}

SHOW(speed)
{
	struct host_rate rate = host_port_rate(&entry->port);

	return PRINT("%d\n", has_carrier(entry) ? (int)ml_link_mbps(rate.speed, rate.width) : -1);
}

SHOW(duplex)
{
	return PRINT("%s\n", has_carrier(entry) ? "full" : "unknown");
}

SHOW(pkey)
{
	return PRINT("0x%04x\n", (unsigned int)ipoib_pkey(entry));
}

SHOW(uevent)
{
	struct host_netdev netdev = netdev_of(entry);

	return PRINT("INTERFACE=%s\nIFINDEX=%u\n", netdev.name, netdev.index);
}

/* clang-format off */
#define BOTH_WAYS(name) CONSTANT("rx_" name, "0"), CONSTANT("tx_" name, "0")

const struct sysfs_item sysfs_netdev[] = {
	ATTRIBUTE("address", show_address),
	ATTRIBUTE("broadcast", show_broadcast),
	ATTRIBUTE("addr_len", show_addr_len),
	ATTRIBUTE("type", show_type),
	ATTRIBUTE("mtu", show_mtu),
	ATTRIBUTE("ifindex", show_ifindex),
	ATTRIBUTE("iflink", show_ifindex),
	ATTRIBUTE("dev_port", show_dev_port),
	ATTRIBUTE("dev_id", show_dev_id),
	ATTRIBUTE("carrier", show_carrier),
	ATTRIBUTE("operstate", show_operstate),
	ATTRIBUTE("speed", show_speed),
	ATTRIBUTE("duplex", show_duplex),
	ATTRIBUTE("uevent", show_uevent),
	ATTRIBUTE("pkey", show_pkey, .exists = is_ipoib),
	ATTRIBUTE("mode", NULL, .text = "datagram\n", .exists = is_ipoib),
	CONSTANT("flags", "0x1003"),
	CONSTANT("addr_assign_type", "0"),
	CONSTANT("dormant", "0"),
	CONSTANT("link_mode", "0"),
	DIRECTORY("statistics", TABLE(
		BOTH_WAYS("bytes"), BOTH_WAYS("packets"), BOTH_WAYS("errors"), BOTH_WAYS("dropped"))),
	CLASS_MEMBER("net"),
	{ 0 },
};
/* clang-format on */
