/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The folders that fuzz and corpus write to. */
#ifndef MADLAB_TOOLS_FUZZ_DIRECTORY_H
#define MADLAB_TOOLS_FUZZ_DIRECTORY_H

#include "base/error.h"

/* Makes it and its parents if need be, and fails unless files can be made in it. */
int make_directory(const char *directory, struct ml_error *error);

/* Says why, from errno. Returns -1. */
int fail_to_write(const char *path, struct ml_error *error);

#endif
