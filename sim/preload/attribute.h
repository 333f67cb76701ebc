/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Descriptors that read a sysfs attribute. Each is a real one, which any call can use. */
#ifndef MADLAB_SIM_PRELOAD_ATTRIBUTE_H
#define MADLAB_SIM_PRELOAD_ATTRIBUTE_H

#include <errno.h>

#include "sim/preload/path.h"

/* @path is that of an attribute. */
int attribute_open(const struct path *path, int flags);
bool attribute_is_readable(const struct path *path);

/* A copy of a value. Its @name tells attribute_refresh() what it is, also after exec. */
int attribute_make_memfd(const char *name, const char *text, int length, unsigned int flags);

/* If @fd is an open attribute, makes it hold the present value, as reading from 0 does in sysfs. */
void attribute_refresh(int fd);

/* Puts @fresh, which it closes, in the place of @fd. */
void attribute_replace(int fd, int fresh);

/* The name that memfd_create() was given for @fd, kept in @buffer. NULL for any other file. */
const char *attribute_memfd_name(int fd, char buffer[PATH_MAX]);

void attribute_correct_errno(int fd);

/* Takes and returns the result of reading any descriptor. */
static inline ssize_t attribute_after_read(int fd, ssize_t result)
{
	if (result < 0 && errno == EBADF)
		attribute_correct_errno(fd);
	return result;
}

#endif
