/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The folders that fuzz and corpus write to. */
#ifndef MADLAB_TOOLS_FUZZ_DIRECTORY_H
#define MADLAB_TOOLS_FUZZ_DIRECTORY_H

#include <limits.h>
#include <stdio.h>

#include "base/error.h"

/* Makes it and its parents if need be, and fails unless files can be made in it. */
int make_directory(const char *directory, struct ml_error *error);

/* Says why, from errno. Returns -1. */
int fail_to_write(const char *path, struct ml_error *error);

/* A file that gets its name only once it is complete, so that a kill leaves no part of it. */
struct whole_file {
	FILE *file;
	const char *path;
	char draft[PATH_MAX + 32];
};

FILE *whole_file_open(struct whole_file *whole, const char *path, struct ml_error *error);
int whole_file_close(struct whole_file *whole, struct ml_error *error);

/* The files of a folder whose names end in a suffix, in the order of their names. */
struct file_list {
	char **paths;
	size_t count;
};

int file_list_read(struct file_list *list, const char *directory, const char *suffix,
		   struct ml_error *error);

/* Appends those of another folder. On failure the list is freed. */
int file_list_add(struct file_list *list, const char *directory, const char *suffix,
		  struct ml_error *error);
void file_list_free(struct file_list *list);

#endif
