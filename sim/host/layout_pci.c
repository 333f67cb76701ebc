// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The files of an adapter's PCI function, as drivers/pci/pci-sysfs.c has them. */
#include <inttypes.h>
#include <linux/pci_regs.h>

#include "sim/fabric/sys.h"
#include "sim/host/layout.h"

#define CLASS_ETHERNET 0x020000
#define CLASS_INFINIBAND 0x020700

/* BAR 0 is 32 MiB of 64-bit prefetchable memory. Scripts tell adapters apart by its address. */
#define BAR_SIZE (UINT64_C(1) << 25)
#define FIRST_BAR UINT64_C(0x200000000000)
#define BAR_RESOURCE_FLAGS UINT64_C(0x14220c)
#define RESOURCES 13

#define EXPRESS_CAPABILITY 0x60

/* Every adapter is on the machine's first NUMA node. */
#define NUMA_NODE "/sys/devices/system/node/node0"

static const struct pcie_link {
	unsigned int generation, gigatransfers, lanes;
} pcie_links[] = { { 3, 8, 8 }, { 3, 8, 16 }, { 4, 16, 16 }, { 5, 32, 16 }, { 6, 64, 16 } };

/* The slowest link that carries one port at its best rate. */
static const struct pcie_link *pcie_link(const struct sysfs_entry *entry)
{
	const struct ml_device *device = sysfs_catalogue_entry(entry);
	unsigned int mbps =
		ml_link_mbps(ml_best_speed(device->speeds), ml_best_width(device->widths));
	const struct pcie_link *link = pcie_links;

	while (link + 1 < pcie_links + ML_COUNT(pcie_links) &&
	       link->gigatransfers * link->lanes * 1000 < mbps)
		link++;
	return link;
}

static unsigned int vendor_id(const struct sysfs_entry *entry)
{
	return sysfs_catalogue_entry(entry)->pci_vendor;
}

static unsigned int device_id(const struct sysfs_entry *entry)
{
	return (unsigned int)host_node_info(entry->device, NodeInfo_DeviceID);
}

static unsigned int revision(const struct sysfs_entry *entry)
{
	return (uint8_t)host_node_info(entry->device, NodeInfo_Revision);
}

static unsigned int class_code(const struct sysfs_entry *entry)
{
	return sysfs_catalogue_entry(entry)->ethernet ? CLASS_ETHERNET : CLASS_INFINIBAND;
}

static uint64_t bar_address(const struct sysfs_entry *entry)
{
	return FIRST_BAR + entry->device->pci_bus * BAR_SIZE;
}

void sysfs_name_pci_driver(const struct sysfs_entry *entry, char name[SYSFS_NAME_MAX])
{
	const char *driver = sysfs_catalogue_entry(entry)->driver;

	if (strcmp(driver, "bnxt_re") == 0)
		stpcpy(name, "bnxt_en");
	else
		snprintf(name, SYSFS_NAME_MAX, "%s_core", driver[0] ? driver : HOST_DEFAULT_DRIVER);
}

SHOW(vendor)
{
	return PRINT("0x%04x\n", vendor_id(entry));
}

SHOW(device)
{
	return PRINT("0x%04x\n", device_id(entry));
}

SHOW(revision)
{
	return PRINT("0x%02x\n", revision(entry));
}

SHOW(class)
{
	return PRINT("0x%06x\n", class_code(entry));
}

SHOW(link_speed)
{
	return PRINT("%u.0 GT/s PCIe\n", pcie_link(entry)->gigatransfers);
}

SHOW(link_width)
{
	return PRINT("%u\n", pcie_link(entry)->lanes);
}

SHOW(numa_node)
{
	(void)entry;
	return PRINT("%d\n", sys_exists(NUMA_NODE) ? 0 : -1);
}

SHOW(local_cpus)
{
	(void)entry;
	if (!sys_read_text(NUMA_NODE "/cpumap", text, SYSFS_TEXT_MAX))
		return SYSFS_UNREADABLE;
	return (int)strlen(text);
}

SHOW(local_cpulist)
{
	(void)entry;
	if (!sys_read_text(NUMA_NODE "/cpulist", text, SYSFS_TEXT_MAX))
		sys_read_text("/sys/devices/system/cpu/online", text, SYSFS_TEXT_MAX);
	return (int)strlen(text);
}

/*
 * It has no file of its own. libibverbs would match the adapter's real provider by that, in a
 * program that links one, and warn that it does not fit before it tries rxe.
 */
SHOW(modalias)
{
	unsigned int class = class_code(entry);

	return PRINT("pci:v%08Xd%08Xsv%08Xsd00000000bc%02Xsc%02Xi00\n", vendor_id(entry),
		     device_id(entry), vendor_id(entry), class >> 16, class >> 8 & 0xff);
}

SHOW(uevent)
{
	char driver[SYSFS_NAME_MAX], modalias[SYSFS_TEXT_MAX];

	sysfs_name_pci_driver(entry, driver);
	show_modalias(entry, modalias);
	return PRINT("DRIVER=%s\nPCI_CLASS=%X\nPCI_ID=%04X:%04X\nPCI_SUBSYS_ID=%04X:0000\n"
		     "PCI_SLOT_NAME=%s" PCI_FUNCTION "\nMODALIAS=%.64s",
		     driver, class_code(entry), vendor_id(entry), device_id(entry),
		     vendor_id(entry), entry->device->pci_bus_name, modalias);
}

static int print_resource(char *text, uint64_t start, uint64_t end, uint64_t flags)
{
	return sprintf(text, "0x%016" PRIx64 " 0x%016" PRIx64 " 0x%016" PRIx64 "\n", start, end,
		       flags);
}

SHOW(resource)
{
	uint64_t start = bar_address(entry);
	int length = print_resource(text, start, start + BAR_SIZE - 1, BAR_RESOURCE_FLAGS);

	for (int i = 1; i < RESOURCES; i++)
		length += print_resource(text + length, 0, 0, 0);
	return length;
}

static void put_register(char *at, size_t size, uint64_t value)
{
	for (size_t i = 0; i < size; i++)
		at[i] = (char)(value >> 8 * i);
}

SHOW(config)
{
	const struct pcie_link *link = pcie_link(entry);
	unsigned int speed_and_width = link->generation | link->lanes << PCI_EXP_LNKSTA_NLW_SHIFT;
	char *express = text + EXPRESS_CAPABILITY;

	memset(text, 0, PCI_CFG_SPACE_SIZE);
	put_register(text + PCI_VENDOR_ID, 2, vendor_id(entry));
	put_register(text + PCI_DEVICE_ID, 2, device_id(entry));
	put_register(text + PCI_COMMAND, 2, PCI_COMMAND_MEMORY | PCI_COMMAND_MASTER);
	put_register(text + PCI_STATUS, 2, PCI_STATUS_CAP_LIST);
	put_register(text + PCI_CLASS_REVISION, 4, class_code(entry) << 8 | revision(entry));
	put_register(text + PCI_BASE_ADDRESS_0, 8,
		     bar_address(entry) | PCI_BASE_ADDRESS_MEM_TYPE_64 |
			     PCI_BASE_ADDRESS_MEM_PREFETCH);
	put_register(text + PCI_SUBSYSTEM_VENDOR_ID, 2, vendor_id(entry));
	put_register(text + PCI_CAPABILITY_LIST, 1, EXPRESS_CAPABILITY);
	put_register(express + PCI_CAP_LIST_ID, 1, PCI_CAP_ID_EXP);
	put_register(express + PCI_EXP_FLAGS, 2, 2); /* an endpoint, version 2 */
	put_register(express + PCI_EXP_LNKCAP, 4, speed_and_width);
	put_register(express + PCI_EXP_LNKSTA, 2, speed_and_width);
	return PCI_CFG_SPACE_SIZE;
}

SHOW(driver_path)
{
	char driver[SYSFS_NAME_MAX];

	sysfs_name_pci_driver(entry, driver);
	return PRINT("/sys/bus/pci/drivers/%s", driver);
}

static bool is_adapter(const struct sysfs_entry *directory)
{
	return directory->device->node->type == NodeType_CA;
}

/* clang-format off */
const struct sysfs_item sysfs_pci_device[] = {
	DIRECTORY("infiniband", TABLE(
		DIRECTORY("", sysfs_rdma_device, .series = &sysfs_rdma_devices))),
	DIRECTORY("infiniband_mad", TABLE(
		DIRECTORY("umad", sysfs_mad_device, .series = &sysfs_umads),
		DIRECTORY("issm", sysfs_mad_device, .series = &sysfs_issms))),
	DIRECTORY("infiniband_verbs", TABLE(
		DIRECTORY("uverbs", sysfs_verbs_device, .series = &sysfs_uverbs))),
	DIRECTORY("net", TABLE(
		DIRECTORY("", sysfs_netdev, .series = &sysfs_netdevs)), .exists = is_adapter),
	ATTRIBUTE("vendor", show_vendor),
	ATTRIBUTE("device", show_device),
	ATTRIBUTE("subsystem_vendor", show_vendor),
	CONSTANT("subsystem_device", "0x0000"),
	ATTRIBUTE("revision", show_revision),
	ATTRIBUTE("class", show_class),
	ATTRIBUTE("max_link_speed", show_link_speed),
	ATTRIBUTE("max_link_width", show_link_width),
	ATTRIBUTE("current_link_speed", show_link_speed),
	ATTRIBUTE("current_link_width", show_link_width),
	ATTRIBUTE("numa_node", show_numa_node),
	ATTRIBUTE("local_cpus", show_local_cpus),
	ATTRIBUTE("local_cpulist", show_local_cpulist),
	ATTRIBUTE("uevent", show_uevent),
	ATTRIBUTE("resource", show_resource),
	ATTRIBUTE("config", show_config),
	CONSTANT("irq", "0"),
	CONSTANT("enable", "1"),
	CONSTANT("power_state", "D0"),
	LINK("driver", show_driver_path),
	LINK("subsystem", NULL, .text = "/sys/bus/pci"),
	{ 0 },
};
/* clang-format on */
