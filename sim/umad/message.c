// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/umad/message.h"

#include <stdio.h>
#include <sys/mman.h>

#include "sim/fabric/sys.h"

#define STEM_FORMAT "message-%u"
#define STEM_MAX 32

static void file_path(const struct fabric *fabric, const struct message_store *store,
		      uint32_t number, char path[PATH_MAX])
{
	char stem[STEM_MAX];

	snprintf(stem, sizeof(stem), STEM_FORMAT, store->slot);
	fabric_path(fabric, path, stem, number);
}

int message_store_open(const struct fabric *fabric, struct message_store *store, uint32_t number,
		       int flags)
{
	char path[PATH_MAX];

	if (flags & O_CREAT)
		__atomic_store_n(&store->has_files, true, __ATOMIC_SEQ_CST);
	file_path(fabric, store, number, path);
	return sys_open(path, flags | O_CLOEXEC);
}

void message_store_clear(const struct fabric *fabric, struct message_store *store)
{
	struct sys_directory directory = { 0 };
	char prefix[STEM_MAX];
	const char *name;

	if (!store->has_files)
		return;
	snprintf(prefix, sizeof(prefix), STEM_FORMAT "-", store->slot);
	directory.fd = sys_open(fabric->directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	while ((name = sys_next_name(&directory))) {
		if (strncmp(name, prefix, strlen(prefix)) == 0)
			syscall(SYS_unlinkat, directory.fd, name, 0);
	}
	sys_close(directory.fd);
	store->has_files = directory.size < 0;
}

bool message_write_at(struct fabric *fabric, struct message_store *store,
		      struct mad_message *message, size_t offset, struct ml_span bytes)
{
	int flags = message->file ? O_WRONLY : O_WRONLY | O_CREAT | O_TRUNC;
	bool written;
	int fd;

	while (!message->file)
		message->file = __atomic_add_fetch(&store->last_file, 1, __ATOMIC_RELAXED);
	fd = message_store_open(fabric, store, message->file, flags);
	written = fd >= 0 && sys_pwrite_all(fd, bytes.data, bytes.size, (off_t)offset);
	if (!written)
		fabric_note_no_room(fabric, errno);
	sys_close(fd);
	return written;
}

bool message_set(struct fabric *fabric, struct message_store *store, struct mad_message *message,
		 struct ml_span bytes)
{
	message->size = (uint32_t)bytes.size;
	message->file = 0;
	memset(message->mad, 0, ML_MAD_SIZE);
	ml_copy(ML_SPAN(message->mad), bytes);
	if (bytes.size <= ML_MAD_SIZE || message_write_at(fabric, store, message, 0, bytes))
		return true;
	message_remove_file(fabric, store, message);
	return false;
}

bool message_read(const struct fabric *fabric, struct message_store *store,
		  const struct mad_message *message, struct ml_span to)
{
	bool complete;
	int fd;

	if (message->size <= ML_MAD_SIZE) {
		ml_copy(to, message_start(message));
		return true;
	}
	fd = message_store_open(fabric, store, message->file, O_RDONLY);
	complete = fd >= 0 && sys_read(fd, to.data, to.size) == (ssize_t)to.size;
	sys_close(fd);
	return complete;
}

struct ml_span message_map(const struct fabric *fabric, struct message_store *store,
			   const struct mad_message *message)
{
	void *data;
	int fd;

	if (message->size <= ML_MAD_SIZE)
		return message_start(message);
	fd = message_store_open(fabric, store, message->file, O_RDONLY);
	data = mmap(NULL, message->size, PROT_READ, MAP_PRIVATE, fd, 0);
	sys_close(fd);
	return data == MAP_FAILED ? ml_span(NULL, 0) : ml_span(data, message->size);
}

void message_unmap(struct ml_span mapped)
{
	if (mapped.size > ML_MAD_SIZE)
		munmap(mapped.data, mapped.size);
}

void message_remove_file(const struct fabric *fabric, const struct message_store *store,
			 struct mad_message *message)
{
	char path[PATH_MAX];

	if (!message->file)
		return;
	file_path(fabric, store, message->file, path);
	message->file = 0;
	sys_unlink(path);
}
