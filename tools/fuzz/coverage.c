// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/coverage.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/span.h"
#include "sim/lab/child.h"
#include "tools/fuzz/directory.h"

int coverage_create(struct coverage *coverage, const char *directory, struct ml_error *error)
{
	void *map = MAP_FAILED;
	int fd;

	snprintf(coverage->path, sizeof(coverage->path), "%s/coverage", directory);
	fd = open(coverage->path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
	if (fd < 0)
		return fail_to_write(coverage->path, error);
	errno = posix_fallocate(fd, 0, sizeof(*coverage->map));
	if (!errno)
		map = mmap(NULL, sizeof(*coverage->map), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (map == MAP_FAILED)
		fail_to_write(coverage->path, error);
	else
		coverage->map = map;
	close(fd);
	return map == MAP_FAILED ? -1 : 0;
}

void coverage_destroy(struct coverage *coverage)
{
	if (!coverage->map)
		return;
	munmap(coverage->map, sizeof(*coverage->map));
	unlink(coverage->path);
	coverage->map = NULL;
}

int coverage_export(const struct coverage *coverage)
{
	return setenv(COVERAGE_VARIABLE, coverage->path, true);
}

void coverage_clear(struct coverage *coverage, bool logs_comparisons)
{
	struct coverage_map *map = coverage->map;

	memset(map->edges, 0, sizeof(map->edges));
	map->comparison_count = 0;
	map->string_count = 0;
	if (logs_comparisons) {
		memset(map->logged_at_site, 0, sizeof(map->logged_at_site));
		memset(map->logged, 0, sizeof(map->logged));
	}
	map->logs_comparisons = logs_comparisons;
}

#define EDGES_PER_BLOCK 64

/* @size is a multiple of 8. */
ML_INLINE bool are_zeros(const uint8_t *bytes, size_t size)
{
	uint64_t all = 0, word;

	for (size_t at = 0; at < size; at += sizeof(word)) {
		memcpy(&word, bytes + at, sizeof(word));
		all |= word;
	}
	return !all;
}

/* The first edge from @edge on that was taken, or COVERAGE_EDGES. Most of a map is zeros. */
static uint32_t next_taken(const struct coverage_map *map, uint32_t edge)
{
	while (edge < COVERAGE_EDGES && !map->edges[edge]) {
		if (edge % EDGES_PER_BLOCK == 0 && are_zeros(&map->edges[edge], EDGES_PER_BLOCK))
			edge += EDGES_PER_BLOCK;
		else if (edge % sizeof(uint64_t) == 0 &&
			 are_zeros(&map->edges[edge], sizeof(uint64_t)))
			edge += sizeof(uint64_t);
		else
			edge++;
	}
	return edge;
}

#define for_each_taken(edge, map)                                       \
	for (uint32_t edge = next_taken(map, 0); edge < COVERAGE_EDGES; \
	     edge = next_taken(map, edge + 1))

/* The least count of each range. */
static const uint8_t range_starts[] = { 1, 2, 4, 16, 128 };

static unsigned int range_of(uint8_t count)
{
	unsigned int range = sizeof(range_starts) - 1;

	while (range && count < range_starts[range])
		range--;
	return range;
}

bool coverage_find_news(const struct coverage *coverage, const struct coverage_seen *seen,
			struct coverage_news *news)
{
	*news = (struct coverage_news){ 0 };
	for_each_taken(edge, coverage->map)
	{
		uint8_t count = range_starts[range_of(coverage->map->edges[edge])];

		if (!seen->counts[edge]) {
			*news = (struct coverage_news){ edge, 1, true };
			break;
		}
		if (count > seen->counts[edge])
			*news = (struct coverage_news){ edge, count, false };
	}
	return news->count;
}

void coverage_note(struct coverage_seen *seen, uint32_t edge, uint8_t count)
{
	seen->edge_count += count && !seen->counts[edge];
	if (count > seen->counts[edge])
		seen->counts[edge] = count;
}

bool coverage_merge(const struct coverage *coverage, struct coverage_seen *seen,
		    struct coverage_news *news)
{
	if (!coverage_find_news(coverage, seen, news))
		return false;
	for_each_taken(edge, coverage->map) coverage_note(seen, edge, coverage->map->edges[edge]);
	return true;
}

bool coverage_has_edge_beyond(const struct coverage *coverage, const struct coverage_seen *one,
			      const struct coverage_seen *other)
{
	for_each_taken(edge, coverage->map)
	{
		if (!one->counts[edge] && !other->counts[edge])
			return true;
	}
	return false;
}

bool coverage_has(const struct coverage *coverage, const struct coverage_news *news)
{
	return coverage->map->edges[news->edge] >= news->count;
}

/* One set serves both steps, so clang is told not to warn of the linker's part when it compiles. */
int coverage_print_cflags(FILE *file, struct ml_error *error)
{
	static const char *const compared[] = { "memcmp",      "strcmp", "strncmp",    "strcasecmp",
						"strncasecmp", "strstr", "strcasestr", "memmem" };
	char hooks[PATH_MAX];

	if (child_find_library("tools/fuzz/libmadlab-hooks.a", hooks, error) < 0)
		return -1;
	/* A hook knows its place by its return address, which gcc's tail call would hide. */
	fputs("-g -fno-omit-frame-pointer -fno-optimize-sibling-calls", file);
	fputs(" -fsanitize-coverage=trace-pc,trace-cmp", file);
	for (size_t i = 0; i < ML_COUNT(compared); i++)
		fprintf(file, " -fno-builtin-%s -Wl,--wrap=%s", compared[i], compared[i]);
	fprintf(file, " -Wl,--undefined=madlab_hooks -Wl,%s -Wno-unused-command-line-argument\n",
		hooks);
	return 0;
}
