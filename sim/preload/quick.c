// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * The loan is a dup() of the kept memfd. But most of a P_Key table is one value, so in a run of
 * equal values it is the kept descriptor itself, read from memory, which needs no system call.
 */
#include "sim/preload/quick.h"

#include <pthread.h>
#include <sys/mman.h>

#include "sim/preload/attach.h"
#include "sim/preload/attribute.h"
#include "sim/preload/device.h"

#define QUICK_NAME_MAX 128

/* How many equal values in a row, each taken by one read(), make a run. */
#define RUN_LENGTH 3

/* After so many loans in a row that had to become files, as in a shell, none is made again. */
#define MAX_SETTLED 2

atomic_int quick_lent = -1;

static struct {
	atomic_int fd;
	pid_t owner;   /* a child of vfork() shares this memory, but not the descriptor */
	bool retired;  /* others may have it, so it is not to be lent again */
	bool rewound;  /* the kernel's offset is known to be 0 */
	bool was_read; /* whole, during this loan */
	atomic_uint run;
	atomic_uint settled;
	int length;
	char text[SYSFS_TEXT_MAX];
	char name[QUICK_NAME_MAX]; /* of the attribute that is lent */
} kept = { .fd = -1 };

/* The directory of kept.name, which the next name is likely to share. */
static struct sysfs_entry last_directory;
static size_t last_directory_length;

void quick_settle(int fd)
{
	int saved = errno, lent = fd;

	if (!quick_is_lent(fd) || !atomic_compare_exchange_strong(&quick_lent, &lent, -1))
		return;
	kept.retired = true;
	kept.settled++;
	if (fd == kept.fd) {
		kept.fd = -1;
		sys_fcntl(fd, F_SETFD, 0);
		if (kept.was_read)
			syscall(SYS_lseek, fd, kept.length, SEEK_SET);
	}
	attribute_replace(fd, attribute_make_memfd(kept.name, kept.text, kept.length, MFD_CLOEXEC));
	errno = saved;
}

ssize_t quick_read(void *buffer, size_t size)
{
	int fd = quick_lent;
	ssize_t result;

	if (fd == kept.fd && buffer && size >= (size_t)kept.length) {
		result = kept.was_read ? 0 : kept.length;
		memcpy(buffer, kept.text, (size_t)result);
	} else {
		if (fd == kept.fd)
			quick_settle(fd);
		result = NEXT(read)(fd, buffer, size);
	}
	if (result == kept.length)
		kept.was_read = true;
	return result;
}

int quick_close(void)
{
	int fd = quick_lent;

	/* Another process, or a call that no wrapper sees, may be reading it. */
	if (!kept.was_read)
		kept.retired = true;
	kept.run = kept.was_read && fd > STDERR_FILENO ? kept.run + 1 : 0;
	kept.rewound = kept.was_read && fd == kept.fd;
	kept.settled = 0;
	quick_lent = -1;
	return fd == kept.fd ? 0 : NEXT(close)(fd);
}

static bool is_among(int fd, unsigned int first, unsigned int last)
{
	return fd >= 0 && (unsigned int)fd >= first && (unsigned int)fd <= last;
}

void quick_forget(unsigned int first, unsigned int last)
{
	if (kept.fd < 0 && quick_lent < 0)
		return;
	/* The program may count on being given this number next. */
	kept.run = 0;
	if ((!is_among(quick_lent, first, last) && !is_among(kept.fd, first, last)) ||
	    kept.owner != getpid())
		return;
	kept.retired = true;
	if (is_among(quick_lent, first, last))
		quick_lent = -1;
	if (is_among(kept.fd, first, last))
		kept.fd = -1;
}

void quick_release(void)
{
	if (kept.fd >= 0 && quick_lent < 0)
		sys_close(atomic_exchange(&kept.fd, -1));
}

static void before_fork(void)
{
	quick_settle(quick_lent);
}

__attribute__((constructor)) static void guard_forks(void)
{
	pthread_atfork(before_fork, NULL, quick_release);
}

static bool keep_new_memfd(void)
{
	int low = attribute_make_memfd("madlab", "", 0, MFD_CLOEXEC);

	sys_close(kept.fd);
	kept.fd = low < 0 ? -1 : sys_fcntl(low, F_DUPFD_CLOEXEC, FIRST_SPARE_DESCRIPTOR);
	sys_close(low);
	kept.owner = getpid();
	kept.length = 0;
	kept.retired = false;
	return kept.fd >= 0;
}

/* The one call both rewinds the kept file and proves that it was read to the end. */
static bool rewind_kept(void)
{
	if (kept.fd < 0 || kept.retired)
		return false;
	return kept.rewound || syscall(SYS_lseek, kept.fd, -(off_t)kept.length, SEEK_CUR) == 0;
}

static bool rewrite_kept(const char *text, int length)
{
	kept.retired = !sys_pwrite_all(kept.fd, text, (size_t)length, 0) ||
		       (length < kept.length && ftruncate(kept.fd, length) < 0);
	memcpy(kept.text, text, (size_t)length);
	kept.length = length;
	kept.run = 0;
	return !kept.retired;
}

static int lend(const char *text, int length)
{
	bool is_same;

	if (!rewind_kept() && !keep_new_memfd())
		return -1;
	is_same = length == kept.length && memcmp(text, kept.text, (size_t)length) == 0;
	if (!is_same && !rewrite_kept(text, length))
		return -1;
	kept.rewound = false;
	kept.was_read = false;
	quick_lent = kept.run >= RUN_LENGTH ? kept.fd : (int)syscall(SYS_dup, kept.fd);
	return quick_lent;
}

/* Finds @name, and makes it kept.name. */
static bool find_next(const struct host *host, const char *name, struct sysfs_entry *entry)
{
	const char *base = strrchr(name, '/') + 1;
	size_t length = (size_t)(base - name);

	if (length != last_directory_length || memcmp(name, kept.name, length) != 0) {
		struct sysfs_place place;

		*(char *)mempcpy(kept.name, name, length) = '\0';
		sysfs_resolve(host, kept.name, true, &place);
		last_directory = place.entry;
		last_directory_length = length;
	}
	stpcpy(kept.name + length, base);
	return sysfs_is_directory(&last_directory) &&
	       sysfs_enter(&last_directory, base, strlen(base), entry);
}

static int open_lent(const struct host *host, const char *name)
{
	char text[SYSFS_TEXT_MAX];
	struct sysfs_entry entry;
	int length;

	if (!find_next(host, name, &entry) || !sysfs_is(&entry, SYSFS_ATTRIBUTE))
		return -1;
	length = sysfs_read(&entry, text);
	return length == SYSFS_UNREADABLE ? -1 : lend(text, length);
}

static int open_own(const struct host *host, const char *name)
{
	char text[SYSFS_TEXT_MAX];
	struct sysfs_place place;
	int length;

	sysfs_resolve(host, name, true, &place);
	if (!sysfs_is(&place.entry, SYSFS_ATTRIBUTE))
		return -1;
	length = sysfs_read(&place.entry, text);
	return length == SYSFS_UNREADABLE ? -1 : attribute_make_memfd(name, text, length, 0);
}

int quick_open(const char *name)
{
	const struct host *host;
	int fd;

	if (!name || !after_prefix(name, SYSFS_PREFIX) || strlen(name) >= QUICK_NAME_MAX)
		return -1;
	host = attached_host_if_open() ?: attached_host();
	if (!host)
		return -1;
	signals_defer();
	if (__libc_single_threaded && quick_lent < 0 && kept.settled < MAX_SETTLED)
		fd = open_lent(host, name);
	else
		fd = open_own(host, name);
	signals_resume();
	return fd;
}
