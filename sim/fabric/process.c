// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * Process N holds an open-file-description lock on byte N of the fabric's file. A mapping of page N
 * keeps the description open, so there is no descriptor that the program could close or a child
 * inherit, and the kernel drops the lock with the address space.
 *
 * On overlayfs a mapping holds only the file underneath. There a descriptor stays open after all.
 */
#include "sim/fabric/process.h"

#include <glob.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "sim/fabric/sys.h"

/* For a process that cannot lock its byte, as when it is out of descriptors. It never dies. */
#define UNWATCHED PROCESS_ID_MAX

static off_t page_of(uint32_t id)
{
	return (off_t)id * getpagesize();
}

bool process_is_alive(const struct fabric *fabric, uint32_t id)
{
	int fd = id == UNWATCHED ? -1 : fabric_open_file(fabric);
	bool alive = fd < 0 || sys_test_byte(fd, id) != 0;

	sys_close(fd);
	return alive;
}

/* Returns the descriptor that holds the lock, or -1. */
static int lock_byte(const struct fabric *fabric, uint32_t id)
{
	int fd = fabric_open_file(fabric);

	if (fd < 0 || sys_lock_byte(fd, id) == 0)
		return fd;
	sys_close(fd);
	return -1;
}

/* Its file offset is page_of(id), which tells it from whatever may take its number. */
static struct {
	int fd;
	uint32_t id;
} kept = { -1, 0 };

static bool descriptor_holds(uint32_t id)
{
	return id && id == kept.id && syscall(SYS_lseek, kept.fd, 0, SEEK_CUR) == page_of(id);
}

static void close_kept_descriptor(void)
{
	if (descriptor_holds(kept.id))
		sys_close(kept.fd);
	kept.id = 0;
}

static __attribute__((constructor)) void watch_forks(void)
{
	pthread_atfork(NULL, NULL, close_kept_descriptor);
}

static bool claim_by_descriptor(struct fabric *fabric, uint32_t id)
{
	int fd = lock_byte(fabric, id);

	if (fd < 0)
		return false;
	syscall(SYS_lseek, fd, page_of(id), SEEK_SET);
	kept.fd = fd;
	kept.id = id;
	fabric->process->descriptor_id = id;
	return true;
}

static bool claim(struct fabric *fabric, uint32_t id)
{
	int fd = lock_byte(fabric, id);
	void *page;

	if (fd < 0)
		return false;
	page = mmap(NULL, 1, PROT_NONE, MAP_SHARED, fd, page_of(id));
	if (page != MAP_FAILED) {
		madvise(page, 1, MADV_DONTFORK);
		fabric->process->id_page = page;
	}
	sys_close(fd);
	if (!process_is_alive(fabric, id))
		return claim_by_descriptor(fabric, id);
	__atomic_store_n(&fabric->process->id, id, __ATOMIC_RELAXED);
	return true;
}

static uint32_t claim_next_id(struct fabric *fabric)
{
	do {
		uint32_t count =
			__atomic_fetch_add(&fabric->header->process_count, 1, __ATOMIC_RELAXED);
		uint32_t id = count % (UNWATCHED - 1) + 1;

		if (claim(fabric, id))
			return id;
	} while (errno == EAGAIN);
	return UNWATCHED;
}

uint32_t process_take_id(struct fabric *fabric)
{
	int saved = errno;
	uint32_t id = fabric->process->descriptor_id;

	if (!descriptor_holds(id))
		id = claim_next_id(fabric);
	errno = saved;
	return id;
}

/* Whether the /proc/PID/maps at @path has a mapping of the file @inode at @offset. */
static bool maps_page(const char *path, ino_t inode, off_t offset)
{
	char line[PATH_MAX + 128], wanted_offset[32], wanted_inode[32];
	FILE *maps = fopen(path, "re");
	bool found = false;

	if (!maps)
		return false;
	snprintf(wanted_offset, sizeof(wanted_offset), " ---s %08llx ", (long long)offset);
	snprintf(wanted_inode, sizeof(wanted_inode), " %llu ", (unsigned long long)inode);
	while (!found && fgets(line, sizeof(line), maps))
		found = strstr(line, wanted_offset) && strstr(line, wanted_inode);
	fclose(maps);
	return found;
}

pid_t process_find_pid(const struct fabric *fabric, uint32_t id)
{
	int fd = fabric_open_file(fabric);
	struct stat file;
	pid_t pid = 0;
	glob_t maps;

	if (fd >= 0 && fstat(fd, &file) == 0 && glob("/proc/[0-9]*/maps", 0, NULL, &maps) == 0) {
		for (size_t i = 0; !pid && i < maps.gl_pathc; i++) {
			if (maps_page(maps.gl_pathv[i], file.st_ino, page_of(id)))
				pid = (pid_t)strtol(maps.gl_pathv[i] + strlen("/proc/"), NULL, 10);
		}
		globfree(&maps);
	}
	sys_close(fd);
	return pid;
}
