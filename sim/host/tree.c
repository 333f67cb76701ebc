// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/host/tree.h"

#include <dirent.h>
#include <stdio.h>

#include "sim/umad/process_lock.h"

static unsigned int count_entries(const struct sysfs_entry *directory,
				  const struct sysfs_item *item)
{
	if (!item->series)
		return !item->exists || item->exists(directory);
	return directory->host ? item->series->count(directory) : 0;
}

static bool descend(const struct sysfs_entry *directory, const struct sysfs_item *item,
		    unsigned int number, struct sysfs_entry *entry)
{
	*entry = *directory;
	entry->item = item;
	entry->number = number;
	return !item->series || !item->series->select || item->series->select(entry);
}

/* As "%u", which would take most of the time of listing a table. */
static void append_number(char *end, unsigned int number)
{
	for (unsigned int rest = number / 10; rest; rest /= 10)
		end++;
	end[1] = '\0';
	do {
		*end-- = (char)('0' + number % 10);
		number /= 10;
	} while (number);
}

static void format_name(const struct sysfs_entry *entry, char name[SYSFS_NAME_MAX])
{
	const struct sysfs_item *item = entry->item;
	char *end = stpcpy(name, item->name);

	if (item->series && item->series->name)
		item->series->name(entry, name);
	else if (item->series)
		append_number(end, entry->number);
}

/* UINT_MAX unless it is a number as append_number() writes it. */
static unsigned int parse_number(const char *digits, size_t length)
{
	unsigned int number = 0;

	if (length == 0 || length > 9 || (length > 1 && digits[0] == '0'))
		return UINT_MAX;
	for (size_t i = 0; i < length; i++) {
		if (digits[i] < '0' || digits[i] > '9')
			return UINT_MAX;
		number = 10 * number + (unsigned int)(digits[i] - '0');
	}
	return number;
}

static bool find_by_name(const struct sysfs_entry *directory, const struct sysfs_item *item,
			 const char *name, size_t length, struct sysfs_entry *entry)
{
	unsigned int count = count_entries(directory, item);
	char candidate[SYSFS_NAME_MAX];

	for (unsigned int number = 0; number < count; number++) {
		if (!descend(directory, item, number, entry))
			continue;
		format_name(entry, candidate);
		if (strncmp(name, candidate, length) == 0 && !candidate[length])
			return true;
	}
	return false;
}

static bool find_in_row(const struct sysfs_entry *directory, const struct sysfs_item *item,
			const char *name, size_t length, struct sysfs_entry *entry)
{
	unsigned int number = 0;
	size_t prefix = 0;

	for (; item->name[prefix]; prefix++) {
		if (prefix == length || item->name[prefix] != name[prefix])
			return false;
	}
	if (item->series && item->series->name)
		return find_by_name(directory, item, name, length, entry);
	if (item->series)
		number = parse_number(name + prefix, length - prefix);
	else if (prefix != length)
		return false;
	return number < count_entries(directory, item) && descend(directory, item, number, entry);
}

bool sysfs_enter(const struct sysfs_entry *directory, const char *name, size_t length,
		 struct sysfs_entry *entry)
{
	for (const struct sysfs_item *item = directory->item->children; item->name; item++) {
		if (find_in_row(directory, item, name, length, entry))
			return true;
	}
	return false;
}

struct sysfs_listing sysfs_list(const struct sysfs_entry *directory)
{
	return (struct sysfs_listing){ *directory, directory->item->children, 0 };
}

bool sysfs_next(struct sysfs_listing *listing, struct sysfs_entry *entry, char name[SYSFS_NAME_MAX])
{
	for (; listing->item->name; listing->item++, listing->number = 0) {
		while (listing->number < count_entries(&listing->directory, listing->item)) {
			if (descend(&listing->directory, listing->item, listing->number++, entry)) {
				format_name(entry, name);
				return true;
			}
		}
	}
	return false;
}

unsigned char sysfs_dirent_type(const struct sysfs_entry *entry)
{
	static const unsigned char types[] = {
		[SYSFS_DIRECTORY] = DT_DIR, [SYSFS_SHARED] = DT_DIR,  [SYSFS_ATTRIBUTE] = DT_REG,
		[SYSFS_LINK] = DT_LNK,	    [SYSFS_CHARDEV] = DT_CHR,
	};

	return types[entry->item->type];
}

int sysfs_read(const struct sysfs_entry *entry, char text[SYSFS_TEXT_MAX])
{
	int length;

	if (entry->item->text)
		return snprintf(text, SYSFS_TEXT_MAX, "%s", entry->item->text);
	process_lock(entry->host->fabric);
	length = entry->item->show(entry, text);
	process_unlock(entry->host->fabric);
	return length;
}

int sysfs_store(const struct sysfs_entry *entry, struct ml_span text)
{
	int error;

	process_lock(entry->host->fabric);
	error = entry->item->store(entry, text);
	process_unlock(entry->host->fabric);
	return error;
}

unsigned int sysfs_chardev_index(const struct sysfs_entry *entry)
{
	if (entry->chardev == HOST_UVERBS)
		return host_device_index(entry->host, entry->device);
	return host_port_umad(entry->host, &entry->port);
}

dev_t sysfs_device_number(const struct sysfs_entry *entry)
{
	return host_chardev_number(entry->chardev, sysfs_chardev_index(entry));
}
