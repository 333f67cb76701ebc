/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Finds what a daemon compared in the bytes of a request, which no schema need lay out. */
#ifndef MADLAB_TOOLS_FUZZ_SERVER_OPERAND_H
#define MADLAB_TOOLS_FUZZ_SERVER_OPERAND_H

#include "base/random.h"
#include "tools/fuzz/coverage_map.h"
#include "tools/fuzz/server/step.h"

#define OPERAND_PATCHES 48

/* Bytes that would have made a comparison come out equal. */
struct operand_patch {
	uint16_t at, size;
	uint8_t bytes[COVERAGE_STRING_MAX];
};

struct operand_patches {
	struct operand_patch list[OPERAND_PATCHES];
	unsigned int count;
};

/* @map holds the comparisons that @mad led to. If there are too many patches, it draws some. */
void operand_find_patches(struct operand_patches *patches, const struct coverage_map *map,
			  struct ml_span mad, struct ml_random *random);

#endif
