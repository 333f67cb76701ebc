/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * A host's part of /sys and /dev, computed from the fabric when asked. Nothing here keeps state,
 * and all of it is called outside process_lock().
 */
#ifndef MADLAB_SIM_HOST_TREE_H
#define MADLAB_SIM_HOST_TREE_H

#include "sim/host/host.h"

#define SYSFS_NAME_MAX 48
#define SYSFS_TEXT_MAX 1024

/* In place of a length: read() of the attribute fails with EINVAL. */
#define SYSFS_UNREADABLE (-1)

enum sysfs_type {
	SYSFS_DIRECTORY,
	SYSFS_SHARED, /* a directory of the machine's, to which the tree adds entries */
	SYSFS_ATTRIBUTE,
	SYSFS_LINK,
	SYSFS_CHARDEV,
};

/* A file or directory, with what it and the directories above it have selected. */
struct sysfs_entry {
	const struct sysfs_item *item;
	const struct host *host;
	const struct host_device *device;
	struct host_port port;
	enum host_chardev chardev;
	unsigned int number;
};

/* Makes one row stand for an entry for each number below a count. */
struct sysfs_series {
	unsigned int (*count)(const struct sysfs_entry *directory);
	bool (*select)(struct sysfs_entry *entry); /* optional; false to skip entry->number */
	/* Without it, the name is the row's, followed by the number. */
	void (*name)(const struct sysfs_entry *entry, char name[SYSFS_NAME_MAX]);
};

/* A row of the tables in layout*.c. */
struct sysfs_item {
	const char *name; /* of a series, how all its names start; NULL ends a table */
	enum sysfs_type type;
	const struct sysfs_series *series;
	bool (*exists)(const struct sysfs_entry *directory); /* optional */
	const struct sysfs_item *children;
	/* One of these two gives an attribute's value, or a link's absolute target. */
	const char *text;
	int (*show)(const struct sysfs_entry *entry, char text[SYSFS_TEXT_MAX]);
	int (*store)(const struct sysfs_entry *entry, struct ml_span text);
	const struct ml_layout *attribute;
	const struct ml_field *field;
};

extern const struct sysfs_item sysfs_root;

/* Where a path leads. */
struct sysfs_place {
	struct sysfs_entry entry; /* its item is NULL unless the path ends in the tree */
	int error;		  /* ENOENT or ENOTDIR if the path fails in the tree, else 0 */
	bool rerouted;		  /* it passed through a name that the kernel does not have */
	bool needs_host;	  /* without a host, the rest cannot be trusted */
	char path[PATH_MAX];	  /* without the tree's links, "." and ".." */
};

/*
 * Walks the absolute @path as the kernel would. @follow is for a link at its end. With neither
 * an item nor an error it is one of the machine's files: at place->path, if it was rerouted.
 * @host may be NULL, for a caller that opens the fabric only if it must.
 */
void sysfs_resolve(const struct host *host, const char *path, bool follow,
		   struct sysfs_place *place);

/* The entry of @directory whose name is the @length bytes at @name. It follows no link. */
bool sysfs_enter(const struct sysfs_entry *directory, const char *name, size_t length,
		 struct sysfs_entry *entry);

/* Whether the machine's own entry @name, of a shared directory, is replaced or hidden. */
bool sysfs_covers(const struct sysfs_entry *directory, const char *name);

struct sysfs_listing {
	struct sysfs_entry directory;
	const struct sysfs_item *item;
	unsigned int number;
};

struct sysfs_listing sysfs_list(const struct sysfs_entry *directory);

/* Devices come in the host's order. False at the end. */
bool sysfs_next(struct sysfs_listing *listing, struct sysfs_entry *entry,
		char name[SYSFS_NAME_MAX]);

/* The d_type that a listing gives it. */
unsigned char sysfs_dirent_type(const struct sysfs_entry *entry);

/* The present value of an attribute. Returns the length, or SYSFS_UNREADABLE. */
int sysfs_read(const struct sysfs_entry *entry, char text[SYSFS_TEXT_MAX]);

/* One write() to an attribute whose item has a store. Returns 0 or an errno. */
int sysfs_store(const struct sysfs_entry *entry, struct ml_span text);

/* What readlink() gives for the link @entry, which is at @path. */
void sysfs_read_link(const struct sysfs_entry *entry, const char *path, char text[SYSFS_TEXT_MAX]);

/* Of a file in /dev/infiniband, or of its directory in /sys: the N of umadN, and its dev_t. */
unsigned int sysfs_chardev_index(const struct sysfs_entry *entry);
dev_t sysfs_device_number(const struct sysfs_entry *entry);

static inline bool sysfs_is(const struct sysfs_entry *entry, enum sysfs_type type)
{
	return entry->item && entry->item->type == type;
}

static inline bool sysfs_is_directory(const struct sysfs_entry *entry)
{
	return sysfs_is(entry, SYSFS_DIRECTORY) || sysfs_is(entry, SYSFS_SHARED);
}

#endif
