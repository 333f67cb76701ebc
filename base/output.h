/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
#ifndef MADLAB_BASE_OUTPUT_H
#define MADLAB_BASE_OUTPUT_H

#include "base/error.h"

/*
 * Opens or creates @path for writing, without emptying it; "-" is the standard output. A capture
 * holds keys, so a named file is closed to all but its owner. Returns a descriptor, or -1.
 */
int ml_output_open(const char *path, struct ml_error *error);

#endif
