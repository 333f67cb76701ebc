/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* A host's /sys/class/infiniband* and /dev/infiniband, computed from the fabric when asked. */
#ifndef MADLAB_SIM_HOST_TREE_H
#define MADLAB_SIM_HOST_TREE_H

#include <sys/types.h>

#include "codec/schema.h"
#include "sim/host/host.h"

#define SYSFS_NAME_MAX 48
#define SYSFS_TEXT_MAX 128

enum sysfs_type {
	SYSFS_DIRECTORY,
	SYSFS_ATTRIBUTE,
	SYSFS_UMAD,
	SYSFS_ISSM,
	SYSFS_UVERBS,
};

/* A file or directory, with what the directories above it have selected. */
struct sysfs_entry {
	const struct sysfs_item *item;
	const struct host *host;
	const struct host_device *device;
	struct host_port port;
	unsigned int number;
};

/* A row of the tables in layout.c. */
struct sysfs_item {
	const char *name; /* followed by a number if there is @select; NULL ends a table */
	enum sysfs_type type;
	enum sysfs_type device_type; /* of the device file whose number a "dev" attribute shows */
	bool named_by_device;
	bool (*select)(struct sysfs_entry *entry); /* false if entry->number does not exist */
	const struct sysfs_item *children;
	void (*show)(const struct sysfs_entry *entry, char text[SYSFS_TEXT_MAX]);
	const struct ml_field *field;
	const char *text;
};

extern const struct sysfs_item sysfs_root;

struct sysfs_listing {
	struct sysfs_entry directory;
	const struct sysfs_item *item;
	unsigned int number;
};

/* @path is absolute. False if it does not exist, or goes through "." or "..". */
bool sysfs_lookup(const struct host *host, const char *path, struct sysfs_entry *entry);

struct sysfs_listing sysfs_list(const struct sysfs_entry *directory);

/* Devices come in the host's order. False at the end. */
bool sysfs_next(struct sysfs_listing *listing, struct sysfs_entry *entry,
		char name[SYSFS_NAME_MAX]);

/* The major and minor number of a file in /dev/infiniband. */
dev_t sysfs_device_number(const struct sysfs_entry *entry);

/* The present text of an attribute, with its newline. Returns the length. */
size_t sysfs_read(const struct sysfs_entry *entry, char text[SYSFS_TEXT_MAX]);

#endif
