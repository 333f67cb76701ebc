/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the tables of the tree share. */
#ifndef MADLAB_SIM_HOST_LAYOUT_H
#define MADLAB_SIM_HOST_LAYOUT_H

#include <stdio.h>

#include "sim/host/tree.h"

#define SHOW(name) \
	static int show_##name(const struct sysfs_entry *entry, char text[SYSFS_TEXT_MAX])
#define PRINT(...) snprintf(text, SYSFS_TEXT_MAX, __VA_ARGS__)

/* What follows the name of its bus in the address of an adapter. */
#define PCI_FUNCTION ":00.0"

#define QUOTED(text) #text
#define TEXT_OF(macro) QUOTED(macro)

/* clang-format off */
#define TABLE(...) (const struct sysfs_item[]){ __VA_ARGS__, { 0 } }
#define DIRECTORY(name_, children_, ...) { .name = name_, .children = children_, __VA_ARGS__ }
#define ATTRIBUTE(name_, show_, ...) \
	{ .name = name_, .type = SYSFS_ATTRIBUTE, .show = show_, __VA_ARGS__ }
#define CONSTANT(name_, text_) ATTRIBUTE(name_, NULL, .text = text_ "\n")
#define LINK(name_, show_, ...) { .name = name_, .type = SYSFS_LINK, .show = show_, __VA_ARGS__ }

/* The links that the driver core gives each device of a class. */
#define CLASS_MEMBER(class) \
	LINK("device", sysfs_show_pci_path), LINK("subsystem", NULL, .text = "/sys/class/" class)
/* clang-format on */

extern const struct sysfs_item sysfs_pci_device[], sysfs_rdma_device[], sysfs_mad_device[],
	sysfs_verbs_device[], sysfs_netdev[];

/* Below a PCI device, these have only what belongs to it. */
extern const struct sysfs_series sysfs_adapters, sysfs_rdma_devices, sysfs_umads, sysfs_issms,
	sysfs_uverbs, sysfs_netdevs;

int sysfs_show_pci_path(const struct sysfs_entry *entry, char text[SYSFS_TEXT_MAX]);

/* The name of the module that drives the PCI device. */
void sysfs_name_pci_driver(const struct sysfs_entry *entry, char name[SYSFS_NAME_MAX]);

static inline const struct ml_device *sysfs_catalogue_entry(const struct sysfs_entry *entry)
{
	return node_device(entry->host->fabric, entry->device->node);
}

#endif
