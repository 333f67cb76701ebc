// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * The supervisor keeps nothing between calls: the position of the caller's descriptor counts the
 * entries that it has had. To move that position, it replaces the descriptor.
 */
#include "sim/supervisor/listing.h"

#include <sys/param.h>

#include "sim/fabric/sys.h"
#include "sim/supervisor/target.h"

#define BATCH_MAX 32768

struct entry_batch {
	long first;    /* the position of its first entry */
	long position; /* of the next entry */
	size_t length, room;
	bool is_full;
	_Alignas(struct dirent64) char bytes[BATCH_MAX];
};

static void add_entry(struct entry_batch *batch, const char *name, ino_t inode, unsigned char type)
{
	size_t size = roundup(offsetof(struct dirent64, d_name) + strlen(name) + 1, 8);
	struct dirent64 entry = { .d_ino = inode, .d_reclen = size, .d_type = type };

	if (batch->position < batch->first) {
		batch->position++;
		return;
	}
	batch->is_full |= size > batch->room - batch->length;
	if (batch->is_full)
		return;
	entry.d_off = ++batch->position;
	stpcpy(entry.d_name, name);
	memcpy(batch->bytes + batch->length, &entry, size);
	batch->length += size;
}

static void add_machines_entries(struct entry_batch *batch, const struct sysfs_entry *directory,
				 const char *real)
{
	DIR *stream = opendir(real);
	const struct dirent *entry;

	if (!stream)
		return;
	while ((entry = readdir(stream))) {
		if (!sysfs_covers(directory, entry->d_name))
			add_entry(batch, entry->d_name, entry->d_ino, entry->d_type);
	}
	closedir(stream);
}

static void add_entries(struct entry_batch *batch, const struct sysfs_entry *directory,
			const char *real)
{
	struct sysfs_listing listing = sysfs_list(directory);
	char name[SYSFS_NAME_MAX];
	struct sysfs_entry child;

	if (sysfs_is(directory, SYSFS_SHARED)) {
		add_machines_entries(batch, directory, real);
	} else {
		add_entry(batch, ".", 1, DT_DIR);
		add_entry(batch, "..", 1, DT_DIR);
	}
	while (sysfs_next(&listing, &child, name))
		add_entry(batch, name, 1, sysfs_dirent_type(&child));
}

long listing_answer(const struct caller *caller, int fd, uint64_t address, size_t size)
{
	struct call_target target;
	struct entry_batch batch;
	const char *real;
	int fresh;

	if (!call_target_of_descriptor(&target, caller, fd) ||
	    !sysfs_is_directory(&target.place.entry))
		return CALL_CONTINUE;
	real = call_target_real(&target, caller);
	if (!real)
		return -ENOENT;
	batch = (struct entry_batch){ .first = caller_descriptor_position(caller, fd),
				      .room = MIN(size, BATCH_MAX) };
	add_entries(&batch, &target.place.entry, real);
	if (!batch.length)
		return batch.is_full ? -EINVAL : 0;
	if (!caller_write(caller, address, batch.bytes, batch.length))
		return -EFAULT;
	fresh = open(real, O_RDONLY | O_DIRECTORY);
	if (fresh < 0)
		return -errno;
	lseek(fresh, batch.position, SEEK_SET);
	return caller_replace_descriptor(caller, fd, fresh) ? (long)batch.length : -errno;
}
