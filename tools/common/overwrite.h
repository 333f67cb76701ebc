/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Keeps a command from writing over what it reads. Files are compared, not their names. */
#ifndef MADLAB_TOOLS_COMMON_OVERWRITE_H
#define MADLAB_TOOLS_COMMON_OVERWRITE_H

#include <stddef.h>

#include "base/error.h"

/* Fails if @output is one of the files at @paths, which may be NULL. "-" stands for the streams. */
int refuse_to_overwrite(const char *output, const char *const *paths, size_t count,
			struct ml_error *error);

/*
 * The same for a program that is to be run, its standard input and its arguments. An argument may
 * name an earlier capture of madlab's, as for a script that reads the new one, unless the program
 * is madlab.
 */
int refuse_to_overwrite_command(const char *output, char *const *argv, struct ml_error *error);

#endif
