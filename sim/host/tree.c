// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/host/tree.h"

#include <stdio.h>
#include <stdlib.h>

#include "sim/umad/process_lock.h"

static bool descend(const struct sysfs_entry *directory, const struct sysfs_item *item,
		    unsigned int number, struct sysfs_entry *entry)
{
	*entry = *directory;
	entry->item = item;
	entry->number = number;
	return !item->select || item->select(entry);
}

static void format_name(const struct sysfs_entry *entry, char name[SYSFS_NAME_MAX])
{
	const struct sysfs_item *item = entry->item;

	if (item->named_by_device)
		snprintf(name, SYSFS_NAME_MAX, "%s", entry->device->name);
	else if (item->select)
		snprintf(name, SYSFS_NAME_MAX, "%s%u", item->name, entry->number);
	else
		snprintf(name, SYSFS_NAME_MAX, "%s", item->name);
}

/* Whether the @length bytes at @part, which a slash or a zero follows, are @name. */
static bool is_name(const char *part, size_t length, const char *name)
{
	return strncmp(part, name, length) == 0 && !name[length];
}

static bool item_matches(const struct host *host, const struct sysfs_item *item, const char *part,
			 size_t length, unsigned int *number)
{
	size_t prefix = strlen(item->name);
	char canonical[SYSFS_NAME_MAX];

	*number = 0;
	if (item->named_by_device) {
		while (*number < host->device_count &&
		       !is_name(part, length, host->devices[*number].name))
			++*number;
		return true;
	}
	if (!item->select || prefix >= length)
		return !item->select && is_name(part, length, item->name);
	*number = (unsigned int)strtoul(part + prefix, NULL, 10);
	snprintf(canonical, sizeof(canonical), "%s%u", item->name, *number);
	return is_name(part, length, canonical);
}

static bool enter(struct sysfs_entry *entry, const char *part, size_t length)
{
	unsigned int number;

	for (const struct sysfs_item *item = entry->item->children; item && item->name; item++) {
		if (item_matches(entry->host, item, part, length, &number))
			return descend(entry, item, number, entry);
	}
	return false;
}

bool sysfs_lookup(const struct host *host, const char *path, struct sysfs_entry *entry)
{
	*entry = (struct sysfs_entry){ .item = &sysfs_root, .host = host };
	while (*path) {
		const char *end = strchrnul(path, '/');

		if (end != path && !enter(entry, path, (size_t)(end - path)))
			return false;
		path = *end ? end + 1 : end;
	}
	return true;
}

struct sysfs_listing sysfs_list(const struct sysfs_entry *directory)
{
	return (struct sysfs_listing){ *directory, directory->item->children, 0 };
}

bool sysfs_next(struct sysfs_listing *listing, struct sysfs_entry *entry, char name[SYSFS_NAME_MAX])
{
	while (listing->item && listing->item->name) {
		const struct sysfs_item *item = listing->item;
		unsigned int number = listing->number++;
		bool exists = descend(&listing->directory, item, number, entry);

		/* Numbers have no gaps, but those of ports may start at 1. */
		if (!item->select || (!exists && number > 0)) {
			listing->item++;
			listing->number = 0;
		}
		if (exists) {
			format_name(entry, name);
			return true;
		}
	}
	return false;
}

size_t sysfs_read(const struct sysfs_entry *entry, char text[SYSFS_TEXT_MAX])
{
	if (entry->item->text)
		return (size_t)snprintf(text, SYSFS_TEXT_MAX, "%s\n", entry->item->text);
	process_lock(entry->host->fabric);
	entry->item->show(entry, text);
	process_unlock(entry->host->fabric);
	return strlen(text);
}
