// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* A umad file's life, its locking, and the readiness of its descriptor. */
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/timerfd.h>

#include "sim/fabric/sys.h"
#include "sim/umad/file_state.h"
#include "sim/umad/transaction.h"

static bool has_forked;

static void note_fork(void)
{
	__atomic_store_n(&has_forked, true, __ATOMIC_RELAXED);
}

static __attribute__((constructor)) void watch_forks(void)
{
	pthread_atfork(note_fork, NULL, NULL);
}

ML_INLINE void enter(struct umad_file *file)
{
	struct file_state *state = file->state;

	transaction_begin(file->fabric);
	file->locked = __atomic_load_n(&has_forked, __ATOMIC_RELAXED) || state->adopted;
	if (file->locked && pthread_mutex_lock(&state->lock) == EOWNERDEAD)
		pthread_mutex_consistent(&state->lock);
}

static void set_timer(struct umad_file *file)
{
	struct file_state *state = file->state;
	uint64_t flap = file->fabric->header->next_flap;
	uint64_t due = first_due(file) ? first_due(file)->deadline : 0;
	struct itimerspec setting = { 0 };

	if (flap && (!due || flap < due))
		due = flap;
	if (due == state->timer_set_to)
		return;
	setting.it_value = (struct timespec){ (time_t)(due / NS_PER_S), (long)(due % NS_PER_S) };
	timerfd_settime(file->fds[FD_TIMER], TFD_TIMER_ABSTIME, &setting, NULL);
	state->timer_set_to = due;
}

/* Makes the kernel's idea of the descriptor true. */
static __attribute__((noinline)) void show_readiness(struct umad_file *file)
{
	struct file_state *state = file->state;
	bool ready = state->ready.first;
	uint64_t count = 1;
	int saved = errno;

	if (ready && !state->bell_rung)
		sys_write(file->fds[FD_BELL], &count, sizeof(count));
	else if (!ready && state->bell_rung)
		sys_read(file->fds[FD_BELL], &count, sizeof(count));
	state->bell_rung = ready;
	if (!ready)
		set_timer(file);
	errno = saved;
}

ML_INLINE void leave(struct umad_file *file)
{
	if (file->state->watchers)
		show_readiness(file);
	if (file->locked)
		pthread_mutex_unlock(&file->state->lock);
	transaction_end(file->fabric);
}

static struct umad_file *new_file(struct fabric *fabric)
{
	struct umad_file *file = calloc(1, sizeof(*file));

	if (file) {
		file->fabric = fabric;
		memset(file->fds, -1, sizeof(file->fds));
	}
	return file;
}

void umad_file_release(struct umad_file *file)
{
	int saved = errno;

	if (file->state)
		munmap(file->state, sizeof(*file->state));
	for (size_t i = 0; i < UMAD_PRIVATE_FDS; i++)
		sys_close(file->fds[i]);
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
	return 0;
}

static int create_state(struct umad_file *file, int cloexec)
{
	int fd = file->fds[FD_STATE] = memfd_create("madlab-umad", cloexec ? MFD_CLOEXEC : 0);
	pthread_mutexattr_t attributes;

	if (fd < 0 || syscall(SYS_ftruncate, fd, sizeof(*file->state)) || map_state(file, fd))
		return -1;
	pthread_mutexattr_init(&attributes);
	pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
	pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
	pthread_mutex_init(&file->state->lock, &attributes);
	return 0;
}

static int create_private_fds(struct umad_file *file, int cloexec)
{
	struct fabric *fabric = file->fabric;

	file->fds[FD_BELL] = eventfd(0, EFD_NONBLOCK | cloexec);
	file->fds[FD_TIMER] = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | cloexec);
	if (file->fds[FD_BELL] < 0 || file->fds[FD_TIMER] < 0 || create_state(file, cloexec))
		return -1;
	transaction_begin(fabric);
	file->client = client_claim(fabric, file->port, cloexec, &file->fds[FD_INBOX]);
	transaction_end(fabric);
	return file->client ? 0 : -1;
}

/* Each watched descriptor carries the state's inode number, by which an heir finds the state. */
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
	file->state->slot = file->client->slot;
	file->state->qps = qps;
	memcpy(file->state->fds, file->fds, sizeof(file->fds));
	return file;
}

static uint64_t state_inode(int fd)
{
	char text[1024];
	const char *data;
	ssize_t size;
	int info;

	snprintf(text, sizeof(text), "/proc/self/fdinfo/%d", fd);
	info = sys_open(text, O_RDONLY | O_CLOEXEC);
	size = info < 0 ? 0 : sys_read(info, text, sizeof(text) - 1);
	sys_close(info);
	text[size > 0 ? size : 0] = '\0';
	data = strstr(text, " data:");
	return data ? strtoull(data + strlen(" data:"), NULL, 16) : 0;
}

static int find_state_fd(uint64_t inode)
{
	int directory = inode ? sys_open("/proc/self/fd", O_RDONLY | O_CLOEXEC) : -1, found = -1;
	_Alignas(struct dirent64) char buffer[4096];
	ssize_t size;

	while (found < 0 && (size = getdents64(directory, buffer, sizeof(buffer))) > 0) {
		for (ssize_t at = 0; at < size;
		     at += ((struct dirent64 *)(buffer + at))->d_reclen) {
			int fd = (int)strtol(((struct dirent64 *)(buffer + at))->d_name, NULL, 10);
			struct stat status;

			if (syscall(SYS_fstat, fd, &status) == 0 && status.st_ino == inode &&
			    status.st_size == sizeof(struct file_state))
				found = fd;
		}
	}
	sys_close(directory);
	return found;
}

struct umad_file *umad_file_adopt(struct fabric *fabric, int fd)
{
	int state_fd = find_state_fd(state_inode(fd));
	struct umad_file *file = state_fd < 0 ? NULL : new_file(fabric);

	if (!file)
		return NULL;
	if (map_state(file, state_fd) || file->state->fds[FD_STATE] != state_fd ||
	    !(file->client = client_at(fabric, file->state->slot))) {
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

int umad_file_ioctl(struct umad_file *file, unsigned long request, void *argument)
{
	int result;

	enter(file);
	/* The caller has moved them out of the program's way by now. */
	memcpy(file->state->fds, file->fds, sizeof(file->fds));
	result = file_register(file, request, argument);
	leave(file);
	return result;
}

ssize_t umad_file_write(struct umad_file *file, const void *buffer, size_t size)
{
	ssize_t result;

	enter(file);
	result = file_send(file, buffer, size);
	leave(file);
	return result;
}

/*
 * A sender writes to the inbox before it counts the post, and may die in between, so the count is
 * only a shortcut: with nothing else to read, a file that is watched looks anyway.
 */
ML_INLINE void collect(struct umad_file *file, bool thorough)
{
	struct file_state *state = file->state;

	if (state->posts_seen != __atomic_load_n(&file->client->posted, __ATOMIC_ACQUIRE) ||
	    (thorough && !state->ready.first))
		file_drain_inbox(file);
	if (first_due(file))
		file_run_deadlines(file);
}

ssize_t umad_file_read(struct umad_file *file, void *buffer, size_t size)
{
	ssize_t result;

	enter(file);
	collect(file, true);
	result = file_receive(file, buffer, size);
	leave(file);
	return result;
}

bool umad_file_readable(struct umad_file *file)
{
	bool readable;

	if (__atomic_load_n(&file->state->ready.first, __ATOMIC_RELAXED))
		return true;
	enter(file);
	collect(file, file->state->watchers);
	readable = file->state->ready.first;
	leave(file);
	return readable;
}

void umad_file_watch(struct umad_file *file)
{
	enter(file);
	file->state->watchers++;
	leave(file);
}

void umad_file_unwatch(struct umad_file *file)
{
	enter(file);
	file->state->watchers--;
	leave(file);
}
