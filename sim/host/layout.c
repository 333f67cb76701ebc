// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The top of the tree: where the devices lie, and the links by which programs find them. */
#include "sim/host/layout.h"

#include <sys/sysmacros.h>

static unsigned int count_devices(const struct sysfs_entry *directory)
{
	return directory->host->device_count;
}

static unsigned int count_umads(const struct sysfs_entry *directory)
{
	return host_umad_count(directory->host);
}

/* False if a directory above has selected another adapter. */
static bool narrow_to(struct sysfs_entry *entry, const struct host_device *device)
{
	if (entry->device && entry->device->node != device->node)
		return false;
	entry->device = device;
	return true;
}

static bool select_device(struct sysfs_entry *entry)
{
	return narrow_to(entry, &entry->host->devices[entry->number]);
}

static bool select_adapter(struct sysfs_entry *entry)
{
	return select_device(entry) && !entry->device->planes_of;
}

static bool select_uverbs(struct sysfs_entry *entry)
{
	entry->chardev = HOST_UVERBS;
	return select_adapter(entry);
}

static bool select_port(struct sysfs_entry *entry)
{
	return host_umad_select(entry->host, entry->number, &entry->port) &&
	       narrow_to(entry, entry->port.device);
}

static bool select_umad(struct sysfs_entry *entry)
{
	entry->chardev = HOST_UMAD;
	return select_port(entry);
}

static bool select_issm(struct sysfs_entry *entry)
{
	entry->chardev = HOST_ISSM;
	return select_port(entry) && !host_port_is_ethernet(&entry->port);
}

static bool select_netdev(struct sysfs_entry *entry)
{
	struct host_netdev netdev;

	return select_port(entry) && host_port_netdev(entry->host, &entry->port, &netdev);
}

static bool have_one_driver(const struct host *host, const struct host_device *a,
			    const struct host_device *b)
{
	return strcmp(node_device(host->fabric, a->node)->driver,
		      node_device(host->fabric, b->node)->driver) == 0;
}

/* A driver is selected through its first device. */
static bool select_driver(struct sysfs_entry *entry)
{
	select_device(entry);
	for (const struct host_device *other = entry->host->devices; other < entry->device;
	     other++) {
		if (have_one_driver(entry->host, other, entry->device))
			return false;
	}
	return true;
}

static bool select_driven(struct sysfs_entry *entry)
{
	const struct host_device *first = entry->device;

	entry->device = NULL;
	return select_adapter(entry) && have_one_driver(entry->host, first, entry->device);
}

static void name_device(const struct sysfs_entry *entry, char name[SYSFS_NAME_MAX])
{
	stpcpy(name, entry->device->name);
}

static void name_root_bus(const struct sysfs_entry *entry, char name[SYSFS_NAME_MAX])
{
	stpcpy(stpcpy(name, "pci"), entry->device->pci_bus_name);
}

static void name_adapter(const struct sysfs_entry *entry, char name[SYSFS_NAME_MAX])
{
	stpcpy(stpcpy(name, entry->device->pci_bus_name), PCI_FUNCTION);
}

static void name_netdev(const struct sysfs_entry *entry, char name[SYSFS_NAME_MAX])
{
	struct host_netdev netdev;

	host_port_netdev(entry->host, &entry->port, &netdev);
	stpcpy(name, netdev.name);
}

static void name_by_number(const struct sysfs_entry *entry, char name[SYSFS_NAME_MAX])
{
	dev_t number = sysfs_device_number(entry);

	snprintf(name, SYSFS_NAME_MAX, "%u:%u", major(number), minor(number));
}

const struct sysfs_series sysfs_adapters = { count_devices, select_adapter, name_adapter };
const struct sysfs_series sysfs_rdma_devices = { count_devices, select_device, name_device };
const struct sysfs_series sysfs_umads = { count_umads, select_umad, NULL };
const struct sysfs_series sysfs_issms = { count_umads, select_issm, NULL };
const struct sysfs_series sysfs_uverbs = { count_devices, select_uverbs, NULL };
const struct sysfs_series sysfs_netdevs = { count_umads, select_netdev, name_netdev };

static const struct sysfs_series root_buses = { count_devices, select_adapter, name_root_bus };
static const struct sysfs_series drivers = { count_devices, select_driver, sysfs_name_pci_driver };
static const struct sysfs_series driven = { count_devices, select_driven, name_adapter };
static const struct sysfs_series umad_numbers = { count_umads, select_umad, name_by_number };
static const struct sysfs_series issm_numbers = { count_umads, select_issm, name_by_number };
static const struct sysfs_series uverbs_numbers = { count_devices, select_uverbs, name_by_number };

/* The path of the PCI function, then @folder and @name. Most lookups come here: no snprintf(). */
static int show_below_pci(const struct sysfs_entry *entry, const char *folder, const char *name,
			  char text[SYSFS_TEXT_MAX])
{
	const char *bus = entry->device->pci_bus_name;
	const char *const parts[] = {
		"/sys/devices/pci", bus, "/", bus, PCI_FUNCTION, folder, name
	};
	char *end = text;

	for (size_t i = 0; i < ML_COUNT(parts); i++)
		end = stpcpy(end, parts[i]);
	return (int)(end - text);
}

int sysfs_show_pci_path(const struct sysfs_entry *entry, char text[SYSFS_TEXT_MAX])
{
	return show_below_pci(entry, "", "", text);
}

SHOW(device_path)
{
	return show_below_pci(entry, "/infiniband/", entry->device->name, text);
}

SHOW(chardev_path)
{
	const char *folder =
		entry->chardev == HOST_UVERBS ? "/infiniband_verbs/" : "/infiniband_mad/";
	char name[SYSFS_NAME_MAX];

	snprintf(name, sizeof(name), "%s%u", host_chardev_stem(entry->chardev),
		 sysfs_chardev_index(entry));
	return show_below_pci(entry, folder, name, text);
}

SHOW(netdev_path)
{
	char name[SYSFS_NAME_MAX];

	name_netdev(entry, name);
	return show_below_pci(entry, "/net/", name, text);
}

/* clang-format off */
#define SHARED(name_, children_) { .name = name_, .type = SYSFS_SHARED, .children = children_ }
#define CHARDEV(name_, series_) { .name = name_, .type = SYSFS_CHARDEV, .series = &(series_) }

static const struct sysfs_item classes[] = {
	DIRECTORY("infiniband", TABLE(LINK("", show_device_path, .series = &sysfs_rdma_devices))),
	DIRECTORY("infiniband_mad", TABLE(
		CONSTANT("abi_version", TEXT_OF(HOST_UMAD_ABI)),
		LINK("umad", show_chardev_path, .series = &sysfs_umads),
		LINK("issm", show_chardev_path, .series = &sysfs_issms))),
	DIRECTORY("infiniband_verbs", TABLE(
		CONSTANT("abi_version", TEXT_OF(HOST_UVERBS_ABI)),
		LINK("uverbs", show_chardev_path, .series = &sysfs_uverbs))),
	SHARED("net", TABLE(LINK("", show_netdev_path, .series = &sysfs_netdevs))),
	{ 0 },
};

static const struct sysfs_item pci_bus[] = {
	SHARED("devices", TABLE(LINK("", sysfs_show_pci_path, .series = &sysfs_adapters))),
	SHARED("drivers", TABLE(
		DIRECTORY("", TABLE(LINK("", sysfs_show_pci_path, .series = &driven)),
			  .series = &drivers))),
	{ 0 },
};

/* A shared directory that adds nothing still hides the machine's RDMA devices. */
static const struct sysfs_item nothing[] = { { 0 } };

/* Each adapter has a root bus to itself. */
static const struct sysfs_item devices[] = {
	DIRECTORY("pci", TABLE(DIRECTORY("", sysfs_pci_device, .series = &sysfs_adapters)),
		  .series = &root_buses),
	SHARED("virtual", nothing),
	{ 0 },
};

static const struct sysfs_item chardev_numbers[] = {
	LINK("", show_chardev_path, .series = &umad_numbers),
	LINK("", show_chardev_path, .series = &issm_numbers),
	LINK("", show_chardev_path, .series = &uverbs_numbers),
	{ 0 },
};

static const struct sysfs_item chardevs[] = {
	CHARDEV("umad", sysfs_umads),
	CHARDEV("issm", sysfs_issms),
	CHARDEV("uverbs", sysfs_uverbs),
	{ 0 },
};

const struct sysfs_item sysfs_root = SHARED("", TABLE(
	SHARED("sys", TABLE(
		SHARED("class", classes),
		SHARED("devices", devices),
		SHARED("bus", TABLE(SHARED("pci", pci_bus))),
		SHARED("dev", TABLE(SHARED("char", chardev_numbers))))),
	SHARED("dev", TABLE(DIRECTORY("infiniband", chardevs)))));
/* clang-format on */
