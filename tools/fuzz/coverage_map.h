/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The memory in which a program built with 'madlab fuzz --cflags' tells the fuzzer what it did. */
#ifndef MADLAB_TOOLS_FUZZ_COVERAGE_MAP_H
#define MADLAB_TOOLS_FUZZ_COVERAGE_MAP_H

#include <stdbool.h>
#include <stdint.h>

/* The path of the map. Programs keep their hooks, so a new layout needs a new name. */
#define COVERAGE_VARIABLE "MADLAB_COVERAGE_1"

#define COVERAGE_EDGE_BITS 16
#define COVERAGE_EDGES (1 << COVERAGE_EDGE_BITS)
#define COVERAGE_COMPARISONS 4096
#define COVERAGE_STRINGS 256
#define COVERAGE_STRING_MAX 64
#define COVERAGE_SITES 4096
#define COVERAGE_LOGGED_BITS 18

/* Two numbers that differed. */
struct comparison {
	uint64_t operands[2];
	uint32_t site;
	uint8_t size;	  /* in bytes */
	bool is_constant; /* the first operand is */
};

/* Two strings or blocks of memory that differed. A string's size includes its terminator. */
struct string_comparison {
	uint8_t operands[2][COVERAGE_STRING_MAX];
	uint8_t sizes[2];
	uint32_t site;
};

struct coverage_map {
	uint8_t edges[COVERAGE_EDGES]; /* how often each was taken, up to 255 */
	bool logs_comparisons;
	uint32_t comparison_count, string_count;
	uint8_t logged_at_site[COVERAGE_SITES];
	uint8_t logged[(1 << COVERAGE_LOGGED_BITS) / 8];
	struct comparison comparisons[COVERAGE_COMPARISONS];
	struct string_comparison strings[COVERAGE_STRINGS];
};

#endif
