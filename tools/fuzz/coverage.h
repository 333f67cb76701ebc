/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The fuzzer's side of a coverage map. A program without the hooks leaves its map empty. */
#ifndef MADLAB_TOOLS_FUZZ_COVERAGE_H
#define MADLAB_TOOLS_FUZZ_COVERAGE_H

#include <limits.h>
#include <stdio.h>

#include "base/error.h"
#include "tools/fuzz/coverage_map.h"

struct coverage {
	struct coverage_map *map;
	char path[PATH_MAX];
};

/* The highest count that each edge has had. All zeros at first. */
struct coverage_seen {
	uint8_t counts[COVERAGE_EDGES];
	unsigned int edge_count;
};

/* An edge and the least count that was new for it. */
struct coverage_news {
	uint32_t edge;
	uint8_t count;
	bool is_new_edge;
};

/* Makes the map as a file in @directory, that of the fabric. */
int coverage_create(struct coverage *coverage, const char *directory, struct ml_error *error);
void coverage_destroy(struct coverage *coverage);

/* Has the programs that this process starts write to the map. Call it between fork and exec. */
int coverage_export(const struct coverage *coverage);

/* Empties the map, also under a running program. Logging comparisons slows the program. */
void coverage_clear(struct coverage *coverage, bool logs_comparisons);

/* False if the map holds nothing that @seen lacks; else @news has a new edge if there is one. */
bool coverage_find_news(const struct coverage *coverage, const struct coverage_seen *seen,
			struct coverage_news *news);
void coverage_note(struct coverage_seen *seen, uint32_t edge, uint8_t count);

/* As coverage_find_news(), and notes the whole map in @seen. */
bool coverage_merge(const struct coverage *coverage, struct coverage_seen *seen,
		    struct coverage_news *news);

bool coverage_has(const struct coverage *coverage, const struct coverage_news *news);

/* True if the map has an edge that neither has. */
bool coverage_has_edge_beyond(const struct coverage *coverage, const struct coverage_seen *one,
			      const struct coverage_seen *other);

/* Prints what a gcc or clang build needs, both to compile and to link. */
int coverage_print_cflags(FILE *file, struct ml_error *error);

#endif
