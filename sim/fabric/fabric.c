// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The mapping: its file, its growth and its allocator. */
#include "sim/fabric/fabric.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "codec/pack.h"
#include "config.h"
#include "sim/fabric/sys.h"
#include "sim/source_hash.h"

#define MAGIC "madlab\n"
#define BUILD MADLAB_VERSION "+" SIM_SOURCE_HASH

#define KIB UINT64_C(1024)
#define MIB (KIB * KIB)
#define MIN_GROWTH (64 * KIB)
#define MAX_GROWTH (2 * MIB)

/* Address space only: the file grows as it is used. */
#define BUILD_CAPACITY (448 * MIB)
#define MAX_CAPACITY (2048 * MIB)
#define ROOM_FOR_CLIENTS (32 * MIB)
#define ROOM_PER_PORT (4 * KIB)
#define ROOM_PER_SWITCH (128 * KIB)

void fabric_path(const struct fabric *fabric, char path[PATH_MAX], const char *stem,
		 uint64_t number)
{
	snprintf(path, PATH_MAX, "%s/%.32s-%" PRIu64, fabric->directory, stem, number);
}

int fabric_open_in(const char *directory, const char *name, int flags)
{
	char path[PATH_MAX];

	if (snprintf(path, sizeof(path), "%s/%s", directory, name) >= (int)sizeof(path))
		return fail_with(ENAMETOOLONG);
	return sys_open(path, flags);
}

static int open_file(const struct fabric *fabric, int flags)
{
	return fabric_open_in(fabric->directory, FABRIC_FILE,
			      O_RDWR | O_CLOEXEC | O_NOFOLLOW | flags);
}

int fabric_open_file(const struct fabric *fabric)
{
	/* The path of an ended fabric may be another fabric's by now. */
	if (!fabric->directory[0] || fabric->header->ended)
		return fail_with(ENODEV);
	return open_file(fabric, 0);
}

/* Pages are allocated before they are touched, so a full file system is an error, not SIGBUS. */
static int back(int fd, uint64_t offset, uint64_t size)
{
	int result;

	do
		result = (int)syscall(SYS_fallocate, fd, 0, offset, size);
	while (result < 0 && errno == EINTR);
	return result;
}

static int map(struct fabric *fabric, int fd, size_t size)
{
	int flags = MAP_NORESERVE | (fd < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED);
	void *base = mmap(NULL, size, PROT_READ | PROT_WRITE, flags, fd, 0);

	if (base == MAP_FAILED)
		return -1;
	fabric->header = base;
	fabric->mapped = size;

	base = mmap(NULL, sizeof(*fabric->process), PROT_READ | PROT_WRITE,
		    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (base == MAP_FAILED)
		return -1;
	fabric->process = base;
	return madvise(base, sizeof(*fabric->process), MADV_WIPEONFORK);
}

static struct fabric *new_handle(const char *directory, struct ml_error *error)
{
	struct fabric *fabric = calloc(1, sizeof(*fabric));

	if (fabric && strlen(directory) < sizeof(fabric->directory)) {
		memcpy(fabric->directory, directory, strlen(directory) + 1);
		fabric->schema = &ml_builtin_schema;
		return fabric;
	}
	ml_fail(error, "%s: %s", directory, strerror(fabric ? ENAMETOOLONG : ENOMEM));
	free(fabric);
	return NULL;
}

static int map_new_file(struct fabric *fabric)
{
	int fd = open_file(fabric, O_CREAT);
	int result = fd < 0 || back(fd, 0, MIN_GROWTH) ? -1 : map(fabric, fd, BUILD_CAPACITY);

	sys_close(fd);
	return result;
}

struct fabric *fabric_create(const char *directory, struct ml_error *error)
{
	struct fabric *fabric = new_handle(directory ? directory : "", error);
	struct fabric_header *header;

	if (!fabric)
		return NULL;
	if (directory ? map_new_file(fabric) : map(fabric, -1, BUILD_CAPACITY)) {
		if (errno == ENOSPC || errno == EDQUOT)
			fabric_fail_no_room(fabric, error);
		else
			ml_fail(error, "cannot make a fabric in %s: %s", directory ?: "memory",
				strerror(errno));
		fabric_close(fabric);
		return NULL;
	}
	header = fabric->header;
	*header = (struct fabric_header){ .magic = MAGIC,
					  .build = BUILD,
					  .capacity = BUILD_CAPACITY,
					  .backed = directory ? MIN_GROWTH : BUILD_CAPACITY,
					  .used = roundup(sizeof(*header), FABRIC_ALIGNMENT) };
	return fabric;
}

int fabric_unpack_schema(struct fabric *fabric, struct ml_error *error)
{
	const struct fabric_header *header = fabric->header;
	struct ml_schema *schema;

	if (!header->schema)
		return 0;
	schema = ml_schema_unpack(
		ml_span(fabric_object(fabric, header->schema), header->schema_size),
		&ml_builtin_schema);
	if (!schema)
		return ml_fail(error, "out of memory for the schema");
	free(fabric->unpacked);
	fabric->unpacked = schema;
	fabric->schema = schema;
	memset(fabric->classes, 0, sizeof(fabric->classes));
	return 0;
}

static int map_existing_file(struct fabric *fabric, int fd, struct ml_error *error)
{
	const size_t wanted = offsetof(struct fabric_header, source);
	const char *directory = fabric->directory;
	struct fabric_header header = { 0 };
	ssize_t size = sys_pread(fd, &header, wanted, 0);

	if (memcmp(header.magic, MAGIC, sizeof(MAGIC)) != 0)
		return ml_fail(error, "%s: not a fabric", directory);
	if (memcmp(header.build, BUILD, sizeof(BUILD)) != 0)
		return ml_fail(error, "%s: made by another build of madlab, %.55s; this is " BUILD,
			       directory, header.build);
	if (size != (ssize_t)wanted || syscall(SYS_lseek, fd, 0, SEEK_END) < header.backed)
		return ml_fail(error, "%s: the fabric's file was cut short", directory);
	if (header.ended)
		return ml_fail(error, "%s: the fabric has ended", directory);
	if (!header.started_at)
		return ml_fail(error, "%s: the fabric has not started", directory);
	if (map(fabric, fd, header.capacity))
		return ml_fail(error, "%s: cannot map the fabric: %s", directory, strerror(errno));
	return fabric_unpack_schema(fabric, error);
}

struct fabric *fabric_open(const char *directory, struct ml_error *error)
{
	struct fabric *fabric = new_handle(directory, error);
	int fd;

	if (!fabric)
		return NULL;
	fd = open_file(fabric, 0);
	if (fd < 0)
		ml_fail(error, "%s: %s", directory,
			errno == ENOENT ? "the fabric is gone" : strerror(errno));
	if (fd < 0 || map_existing_file(fabric, fd, error)) {
		fabric_close(fabric);
		fabric = NULL;
	}
	sys_close(fd);
	return fabric;
}

void fabric_close(struct fabric *fabric)
{
	if (!fabric)
		return;
	if (fabric->header)
		munmap(fabric->header, fabric->mapped);
	if (fabric->process && fabric->process->id_page)
		munmap(fabric->process->id_page, 1);
	if (fabric->process)
		munmap(fabric->process, sizeof(*fabric->process));
	free(fabric->graph);
	ml_index_free(&fabric->ports_by_guid);
	ml_index_free(&fabric->nodes_by_name);
	free(fabric->traps);
	free(fabric->unpacked);
	free(fabric);
}

void fabric_set_capacity(struct fabric *fabric)
{
	struct fabric_header *header = fabric->header;
	uint64_t capacity = header->used + ROOM_FOR_CLIENTS + header->port_count * ROOM_PER_PORT +
			    header->switch_count * ROOM_PER_SWITCH;

	header->capacity = MIN(roundup(capacity, MIB), MAX_CAPACITY);
}

/* Two processes may do this at once: backing a page twice does no harm. */
static int grow(struct fabric *fabric, uint64_t needed)
{
	struct fabric_header *header = fabric->header;
	uint32_t old = __atomic_load_n(&header->backed, __ATOMIC_ACQUIRE);
	uint32_t end = roundup(MAX(needed, old + MIN(old / 2, MAX_GROWTH)), MIN_GROWTH);
	int fd, result;

	if (needed <= old)
		return 0;
	fd = fabric_open_file(fabric);
	if (fd < 0)
		return -1;
	result = back(fd, old, end - old);
	/* There may be room for what is needed, though not for the usual step. */
	if (result) {
		end = roundup(needed, MIN_GROWTH);
		result = back(fd, old, end - old);
	}
	sys_close(fd);
	if (result)
		return -1;
	/* A builder will touch all of it, and one call is cheaper than a fault for each page. */
	if (!header->started_at && end <= fabric->mapped)
		madvise((char *)header + old, end - old, MADV_POPULATE_WRITE);
	while (old < end && !__atomic_compare_exchange_n(&header->backed, &old, end, false,
							 __ATOMIC_RELEASE, __ATOMIC_RELAXED))
		;
	return 0;
}

static int make_room(struct fabric *fabric, uint64_t end)
{
	if (end > MIN(fabric->header->capacity, fabric->mapped))
		return fail_with(ENOMEM);
	return grow(fabric, end);
}

void *fabric_alloc(struct fabric *fabric, size_t size)
{
	struct fabric_header *header = fabric->header;
	uint32_t start = __atomic_load_n(&header->used, __ATOMIC_RELAXED);
	uint64_t end;

	do {
		end = start + roundup(size, FABRIC_ALIGNMENT);
		if (make_room(fabric, end)) {
			fabric_note_no_room(fabric, errno);
			return NULL;
		}
	} while (!__atomic_compare_exchange_n(&header->used, &start, (uint32_t)end, false,
					      __ATOMIC_RELAXED, __ATOMIC_RELAXED));
	return fabric_object(fabric, start);
}

void *fabric_alloc_or_fail(struct fabric *fabric, size_t size, struct ml_error *error)
{
	void *memory = fabric_alloc(fabric, size);

	if (!memory)
		fabric_fail_no_room(fabric, error);
	return memory;
}

/* Of two processes that allocate at once, one wastes its memory. */
void *fabric_alloc_once(struct fabric *fabric, ref_t *ref, size_t size)
{
	ref_t seen = __atomic_load_n(ref, __ATOMIC_ACQUIRE);
	void *object;

	if (seen)
		return fabric_object(fabric, seen);
	object = fabric_alloc(fabric, size);
	if (!object || __atomic_compare_exchange_n(ref, &seen, fabric_ref(fabric, object), false,
						   __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
		return object;
	return fabric_object(fabric, seen);
}

int fabric_reserve(struct fabric *fabric, size_t size)
{
	return make_room(fabric, fabric->header->used + size);
}

int fabric_fail_no_room(const struct fabric *fabric, struct ml_error *error)
{
	return ml_fail(
		error,
		"no room for the fabric in %s: %s; set MADLAB_RUNTIME_DIR to a folder with more",
		fabric->directory, strerror(errno));
}

void fabric_note_no_room(struct fabric *fabric, int error)
{
	if (error == ENOSPC || error == EDQUOT || error == EFBIG || error == ENOMEM)
		__atomic_store_n(&fabric->header->no_room_errno, error, __ATOMIC_RELAXED);
}
