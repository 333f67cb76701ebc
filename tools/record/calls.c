// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The entry points of libmadlab-record. Every call goes through unchanged, with its errno. */
#include <pthread.h>
#include <rdma/ib_user_mad.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "sim/preload/intercept.h"
#include "tools/record/observer.h"

#define DEVICE_DIRECTORY "/dev/infiniband/"
#define UMAD_PREFIX DEVICE_DIRECTORY "umad"
#define MAX_DESCRIPTORS (1 << 20)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct observer *observers[MAX_DESCRIPTORS];
static THREAD_LOCAL int cancel_state;

static void enter(void)
{
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
	pthread_mutex_lock(&lock);
}

static void leave(void)
{
	pthread_mutex_unlock(&lock);
	pthread_setcancelstate(cancel_state, NULL);
}

/* Only this process may change the table: a child of vfork() shares it, but not the descriptors. */
static pid_t table_owner;

static void leave_in_child(void)
{
	table_owner = getpid();
	leave();
}

__attribute__((constructor)) static void claim_table(void)
{
	table_owner = getpid();
	pthread_atfork(enter, leave, leave_in_child);
}

static struct observer *observer_of(int fd)
{
	return (unsigned int)fd < MAX_DESCRIPTORS
		       ? __atomic_load_n(&observers[fd], __ATOMIC_RELAXED)
		       : NULL;
}

static void assign(int fd, struct observer *observer)
{
	if ((unsigned int)fd < MAX_DESCRIPTORS)
		observer = __atomic_exchange_n(&observers[fd], observer, __ATOMIC_RELAXED);
	observer_put(observer);
}

static bool is_umad(const char *name)
{
	return name && strncmp(name, UMAD_PREFIX, strlen(UMAD_PREFIX)) == 0;
}

static int start_observing(const char *name, int fd)
{
	int saved = errno;

	if (fd >= 0) {
		enter();
		assign(fd, observer_new(name + strlen(DEVICE_DIRECTORY)));
		leave();
	}
	errno = saved;
	return fd;
}

/* Other files are opened by a tail call, so that the simulator still sees who is asking. */
EXPORT int open(const char *name, int flags, ...)
{
	mode_t mode = OPEN_MODE(flags);

	if (is_umad(name))
		return start_observing(name, NEXT(open)(name, flags, mode));
	return NEXT(open)(name, flags, mode);
}
EXPORT_ALIAS(open64, open);

EXPORT int __open_2(const char *name, int flags)
{
	return open(name, flags, 0);
}
EXPORT_ALIAS(__open64_2, __open_2);

EXPORT int openat(int directory, const char *name, int flags, ...)
{
	int fd = NEXT(openat)(directory, name, flags, OPEN_MODE(flags));

	return is_umad(name) ? start_observing(name, fd) : fd;
}
EXPORT_ALIAS(openat64, openat);

/* Makes @copy what @fd is; -1 is no device. */
static int record_copy(int fd, int copy)
{
	if (copy >= 0 && (observer_of(fd) || observer_of(copy)) && getpid() == table_owner) {
		enter();
		assign(copy, observer_get(observer_of(fd)));
		leave();
	}
	return copy;
}

EXPORT int close(int fd)
{
	record_copy(-1, fd);
	return NEXT(close)(fd);
}

EXPORT int dup(int fd)
{
	return record_copy(fd, NEXT(dup)(fd));
}

EXPORT int dup2(int fd, int target)
{
	return record_copy(fd, NEXT(dup2)(fd, target));
}

EXPORT int dup3(int fd, int target, int flags)
{
	return record_copy(fd, NEXT(dup3)(fd, target, flags));
}

EXPORT int fcntl(int fd, int command, ...)
{
	int result = NEXT(fcntl)(fd, command, OPTIONAL_ARGUMENT(command, void *));

	return command == F_DUPFD || command == F_DUPFD_CLOEXEC ? record_copy(fd, result) : result;
}
EXPORT_ALIAS(fcntl64, fcntl);

EXPORT int ioctl(int fd, unsigned long request, ...)
{
	void *argument = OPTIONAL_ARGUMENT(request, void *);
	int result = NEXT(ioctl)(fd, request, argument);

	if (result == 0 && observer_of(fd)) {
		enter();
		if (observer_of(fd))
			observe_ioctl(observer_of(fd), (unsigned int)request, argument);
		leave();
	}
	return result;
}

static void observe(int fd, const void *buffer, ssize_t size, bool sent, uint64_t when)
{
	int saved = errno;

	if (size > 0 && observer_of(fd))
		observe_message(observer_of(fd), ml_span(buffer, (size_t)size), sent, when);
	errno = saved;
}

/* Such a write never blocks. The lock keeps another thread from recording the reply first. */
EXPORT ssize_t write(int fd, const void *buffer, size_t size)
{
	ssize_t result;
	uint64_t when;

	if (!observer_of(fd))
		return NEXT(write)(fd, buffer, size);
	enter();
	when = ml_now(CLOCK_REALTIME);
	result = NEXT(write)(fd, buffer, size);
	observe(fd, buffer, result, true, when);
	leave();
	return result;
}

EXPORT ssize_t read(int fd, void *buffer, size_t size)
{
	ssize_t result = NEXT(read)(fd, buffer, size);

	if (result > 0 && observer_of(fd)) {
		enter();
		observe(fd, buffer, result, false, ml_now(CLOCK_REALTIME));
		leave();
	}
	return result;
}

EXPORT ssize_t __read_chk(int fd, void *buffer, size_t size, size_t room)
{
	if (size > room)
		__chk_fail();
	return read(fd, buffer, size);
}
