/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * Patterns that stand for many names: "gpu[01-16]", "rack[1-2]n[1-3,7]". The last range varies
 * fastest. A backslash makes the next character an ordinary one.
 */
#ifndef MADLAB_SIM_TOPOLOGY_FILE_RANGE_H
#define MADLAB_SIM_TOPOLOGY_FILE_RANGE_H

#include <stddef.h>

#include "base/error.h"

#define RANGE_MAX_NAMES (1 << 20)
#define RANGE_TEXT_SIZE 1024

struct range {
	const char *pattern;
	size_t length;
	size_t count;
};

int range_parse(struct range *range, const char *pattern, size_t length, struct ml_error *error);

/* Returns @name. */
char *range_name(const struct range *range, size_t index, char name[RANGE_TEXT_SIZE]);

#endif
