// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Paths and links in the tree. */
#include <errno.h>

#include "sim/host/tree.h"

#define MAX_DEPTH 16

/* How the directories start that the kernel's RDMA classes make. */
#define RDMA_STEM "infiniband"

struct sysfs_walk {
	struct sysfs_place *place;
	size_t length; /* of place->path */
	struct sysfs_entry entries[MAX_DEPTH];
	unsigned int depth;
	unsigned int outside; /* levels of the machine's own files below entries[depth] */
};

static void walk_path(struct sysfs_walk *walk, const char *path, bool follow);

static void link_target(const struct sysfs_entry *link, char target[SYSFS_TEXT_MAX])
{
	if (link->item->text)
		stpcpy(target, link->item->text);
	else
		link->item->show(link, target);
}

/* The caller has checked that the whole path fits. */
static void append(struct sysfs_walk *walk, const char *name, size_t length)
{
	char *end = walk->place->path + walk->length;

	*end++ = '/';
	memcpy(end, name, length);
	walk->length += 1 + length;
}

static void go_up(struct sysfs_walk *walk)
{
	const char *slash = memrchr(walk->place->path, '/', walk->length);

	walk->length = slash ? (size_t)(slash - walk->place->path) : 0;
	if (walk->outside)
		walk->outside--;
	else if (walk->depth)
		walk->depth--;
}

static bool series_may_have(const struct sysfs_entry *directory, const char *name)
{
	for (const struct sysfs_item *item = directory->item->children; item->name; item++) {
		if (item->series && strncmp(name, item->name, strlen(item->name)) == 0)
			return true;
	}
	return false;
}

/* The RDMA devices of the machine's own adapters stay hidden. */
static bool is_hidden(const char *name)
{
	return strncmp(name, RDMA_STEM, strlen(RDMA_STEM)) == 0;
}

bool sysfs_covers(const struct sysfs_entry *directory, const char *name)
{
	struct sysfs_entry entry;

	return is_hidden(name) || sysfs_enter(directory, name, strlen(name), &entry);
}

static void go_outside(struct sysfs_walk *walk, const char *name, size_t length)
{
	bool among_devices = walk->depth > 1; /* in /sys/class, /sys/devices and the like */

	if (among_devices && is_hidden(name))
		walk->place->error = ENOENT;
	walk->outside++;
	append(walk, name, length);
}

static void go_down(struct sysfs_walk *walk, const char *name, size_t length, bool follow)
{
	const struct sysfs_entry *directory = &walk->entries[walk->depth];
	struct sysfs_entry *entry = &walk->entries[walk->depth + 1];
	char target[SYSFS_TEXT_MAX];

	if (!directory->host && !walk->outside && series_may_have(directory, name))
		walk->place->needs_host = true;
	if (walk->outside || !sysfs_enter(directory, name, length, entry)) {
		if (!sysfs_is(directory, SYSFS_SHARED))
			walk->place->error = ENOENT;
		go_outside(walk, name, length);
		return;
	}
	if (!sysfs_is(entry, SYSFS_SHARED))
		walk->place->rerouted = true;
	if (sysfs_is(entry, SYSFS_LINK) && follow) {
		link_target(entry, target);
		walk_path(walk, target, true);
		return;
	}
	walk->depth++;
	append(walk, name, length);
}

static void walk_path(struct sysfs_walk *walk, const char *path, bool follow)
{
	walk->length = 0;
	walk->depth = 0;
	while (*path && !walk->place->error) {
		const char *name = path + 1;
		size_t length;

		path = strchrnul(name, '/');
		length = (size_t)(path - name);
		if (!sysfs_is_directory(&walk->entries[walk->depth])) {
			walk->place->error = ENOTDIR;
		} else if (length == 2 && name[0] == '.' && name[1] == '.') {
			/* The machine's own links are not followed: the kernel knows better. */
			if (walk->outside && !strstr(path, RDMA_STEM))
				go_outside(walk, name, length);
			else
				go_up(walk);
		} else if (length > 1 || (length == 1 && name[0] != '.')) {
			go_down(walk, name, length, follow || *path);
		}
	}
}

void sysfs_resolve(const struct host *host, const char *path, bool follow,
		   struct sysfs_place *place)
{
	struct sysfs_walk walk;

	walk.place = place;
	walk.entries[0] = (struct sysfs_entry){ .item = &sysfs_root, .host = host };
	walk.outside = 0;
	walk.length = 0;
	place->entry.item = NULL;
	place->error = 0;
	place->rerouted = false;
	place->needs_host = false;
	/* A link adds no more than its target. What is longer is left to the kernel. */
	if (strlen(path) + SYSFS_TEXT_MAX < PATH_MAX) {
		walk_path(&walk, path, follow);
		if (!place->error && !walk.outside)
			place->entry = walk.entries[walk.depth];
	}
	if (!walk.length)
		place->path[walk.length++] = '/';
	place->path[walk.length] = '\0';
	if (place->rerouted && !host)
		place->needs_host = true;
}

/* As kernfs does: up to the nearest directory that holds the target's parent, then down. */
void sysfs_read_link(const struct sysfs_entry *entry, const char *path, char text[SYSFS_TEXT_MAX])
{
	char target[SYSFS_TEXT_MAX];
	size_t shared = 0;

	link_target(entry, target);
	for (size_t i = 0; path[i] && path[i] == target[i]; i++) {
		if (path[i] == '/')
			shared = i + 1;
	}
	for (path += shared; *path; path++) {
		if (*path == '/')
			text = stpcpy(text, "../");
	}
	stpcpy(text, target + shared);
}
