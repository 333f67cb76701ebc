// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* A umad file's descriptors and memory: open, inheritance through exec, and release. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/timerfd.h>

#include "sim/fabric/sys.h"
#include "sim/umad/file_state.h"
#include "sim/umad/worker.h"

/* The memfd holds the state, then the queue's entries. Only the part in use costs memory. */
#define ENTRIES_OFFSET roundup(sizeof(struct file_state), LARGEST_PAGE_SIZE)
#define STATE_FILE_SIZE ((off_t)(ENTRIES_OFFSET + MAX_CHUNKS * CHUNK_SIZE))

static struct umad_file *new_file(struct fabric *fabric)
{
	struct umad_file *file = calloc(1, sizeof(*file));

	if (file) {
		file->fabric = fabric;
		file->worker_due = NEVER;
		memset(file->fds, -1, sizeof(file->fds));
	}
	return file;
}

void umad_file_release(struct umad_file *file)
{
	int saved = errno;

	worker_remove(file);
	queue_unmap(&file->queue);
	if (file->state)
		munmap(file->state, sizeof(*file->state));
	for (size_t i = 0; i < UMAD_PRIVATE_FDS; i++)
		sys_close(file->fds[i]);
	if (file->client)
		client_remove_if_closed(file->fabric, file->client);
	free(file);
	errno = saved;
}

static int map_state(struct umad_file *file, int fd)
{
	void *state = mmap(NULL, sizeof(*file->state), PROT_READ | PROT_WRITE,
			   MAP_SHARED | MAP_NORESERVE, fd, 0);

	if (state == MAP_FAILED)
		return -1;
	file->state = state;
	file->queue.shared = &file->state->queue;
	file->queue.fd = &file->fds[FD_STATE];
	file->queue.offset = ENTRIES_OFFSET;
	return 0;
}

static int create_state(struct umad_file *file, int cloexec)
{
	int fd = memfd_create("madlab-umad", cloexec ? MFD_CLOEXEC : 0);

	file->fds[FD_STATE] = fd;
	if (fd < 0 || syscall(SYS_ftruncate, fd, STATE_FILE_SIZE))
		return -1;
	return map_state(file, fd);
}

static int create_private_fds(struct umad_file *file, int cloexec)
{
	file->fds[FD_READY] = eventfd(0, EFD_NONBLOCK | cloexec);
	file->fds[FD_TIMER] = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | cloexec);
	if (file->fds[FD_READY] < 0 || file->fds[FD_TIMER] < 0 || create_state(file, cloexec))
		return -1;
	file->client = client_claim(file->fabric, file->port, cloexec, &file->fds[FD_INBOX]);
	return file->client ? 0 : -1;
}

/* Each watched descriptor carries the state's inode number, by which it is found after exec. */
static int create_descriptor(const struct umad_file *file, int flags)
{
	int fd = (int)syscall(SYS_epoll_create1, flags & O_CLOEXEC);
	struct epoll_event event = { .events = EPOLLIN };
	struct stat state;
	bool failed = fd < 0 || syscall(SYS_fstat, file->fds[FD_STATE], &state) ||
		      sys_fcntl(fd, F_SETFL, flags & O_NONBLOCK);

	for (int i = FD_INBOX; i <= FD_TIMER && !failed; i++) {
		event.data.u64 = state.st_ino;
		failed = syscall(SYS_epoll_ctl, fd, EPOLL_CTL_ADD, file->fds[i], &event);
	}
	if (!failed)
		return fd;
	sys_close(fd);
	return -1;
}

struct umad_file *umad_file_open(struct fabric *fabric, struct port *port, enum umad_qps qps,
				 int flags, int *fd)
{
	struct umad_file *file = fabric->header->ended ? NULL : new_file(fabric);
	/* Holds the lowest free number, which is the one that open() must return. */
	int place = file ? eventfd(0, EFD_CLOEXEC) : -1;
	bool created;

	if (!file) {
		errno = fabric->header->ended ? ENODEV : ENOMEM;
		return NULL;
	}
	file->port = port;
	created = place >= 0 && create_private_fds(file, flags & O_CLOEXEC) == 0;
	sys_close(place);
	*fd = created ? create_descriptor(file, flags) : -1;
	if (*fd < 0) {
		umad_file_release(file);
		return NULL;
	}
	file->state->slot = client_slot(file->client);
	file->state->qps = qps;
	memcpy(file->state->fds, file->fds, sizeof(file->fds));
	return file;
}

static uint64_t state_inode(int fd)
{
	char path[32], info[1024];
	const char *data;

	snprintf(path, sizeof(path), "/proc/self/fdinfo/%d", fd);
	sys_read_text(path, info, sizeof(info));
	data = strstr(info, " data:");
	return data ? strtoull(data + strlen(" data:"), NULL, 16) : 0;
}

static int find_state_fd(uint64_t inode)
{
	struct sys_directory directory = { .fd = sys_open("/proc/self/fd", O_RDONLY | O_CLOEXEC) };
	const char *name;
	int found = -1;

	while (inode && found < 0 && (name = sys_next_name(&directory))) {
		int fd = (int)strtol(name, NULL, 10);
		struct stat status;

		if (syscall(SYS_fstat, fd, &status) == 0 && status.st_ino == inode &&
		    status.st_size == STATE_FILE_SIZE)
			found = fd;
	}
	sys_close(directory.fd);
	return found;
}

struct umad_file *umad_file_adopt(struct fabric *fabric, int fd)
{
	int state_fd = find_state_fd(state_inode(fd));
	struct umad_file *file = state_fd < 0 ? NULL : new_file(fabric);

	if (!file)
		return NULL;
	if (map_state(file, state_fd) == 0 && file->state->fds[FD_STATE] == state_fd)
		file->client = client_at(fabric, file->state->slot);
	if (!file->client) {
		umad_file_release(file);
		return NULL;
	}
	file->port = fabric_at(fabric, file->client->port);
	file->state->adopted = true;
	memcpy(file->fds, file->state->fds, sizeof(file->fds));
	return file;
}

int *umad_file_private_fds(struct umad_file *file)
{
	return file->fds;
}

struct umad_label *umad_file_label(struct umad_file *file)
{
	return &file->state->label;
}

void umad_file_mark_fuzzers(struct umad_file *file)
{
	file->client->is_fuzzers = true;
}
