// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/host/tree.h"

#include <stdio.h>

#include "sim/umad/process_lock.h"

#define MAX_DIGITS 5

static bool descend(const struct sysfs_entry *directory, const struct sysfs_item *item,
		    unsigned int number, struct sysfs_entry *entry)
{
	*entry = *directory;
	entry->item = item;
	entry->number = number;
	return !item->select || item->select(entry);
}

static bool parse_number(const char *text, size_t length, unsigned int *number)
{
	if (length == 0 || length > MAX_DIGITS || (length > 1 && text[0] == '0'))
		return false;
	for (size_t i = 0; i < length; i++) {
		if (text[i] < '0' || text[i] > '9')
			return false;
		*number = *number * 10 + (unsigned int)(text[i] - '0');
	}
	return true;
}

/* How many characters of @name, which ends with a slash or a zero, are @prefix; else -1. */
static int prefix_length(const char *name, const char *prefix)
{
	int length = 0;

	for (; prefix[length]; length++) {
		if (name[length] != prefix[length])
			return -1;
	}
	return length;
}

/* The count of devices if none has that name. */
static unsigned int device_index(const struct host *host, const char *name, int length)
{
	for (unsigned int i = 0; i < host->device_count; i++) {
		if (prefix_length(name, host->devices[i].name) == length)
			return i;
	}
	return host->device_count;
}

static bool item_matches(const struct host *host, const struct sysfs_item *item, const char *name,
			 int length, unsigned int *number)
{
	int prefix = prefix_length(name, item->name);

	*number = 0;
	if (item->named_by_device) {
		*number = device_index(host, name, length);
		return true;
	}
	if (prefix < 0 || !item->select)
		return prefix == length;
	return parse_number(name + prefix, (size_t)(length - prefix), number);
}

static bool enter(struct sysfs_entry *entry, const char *name, int length)
{
	unsigned int number;

	for (const struct sysfs_item *item = entry->item->children; item && item->name; item++) {
		if (item_matches(entry->host, item, name, length, &number))
			return descend(entry, item, number, entry);
	}
	return false;
}

bool sysfs_lookup(const struct host *host, const char *path, struct sysfs_entry *entry)
{
	*entry = (struct sysfs_entry){ .item = &sysfs_root, .host = host };
	while (*path) {
		const char *end = strchrnul(path, '/');

		if (end != path && !enter(entry, path, (int)(end - path)))
			return false;
		path = *end ? end + 1 : end;
	}
	return true;
}

struct sysfs_listing sysfs_list(const struct sysfs_entry *directory)
{
	return (struct sysfs_listing){ *directory, directory->item->children, 0 };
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
