/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * libibumad reads hundreds of sysfs files before a tool's first MAD, each with open, one read and
 * close. It never shows anyone the descriptor, so it is served from memory with no system call.
 */
#ifndef MADLAB_SIM_PRELOAD_DIRECT_H
#define MADLAB_SIM_PRELOAD_DIRECT_H

#include <limits.h>
#include <sys/types.h>

#include "sim/host/tree.h"

/* No kernel gives out this number. */
#define DIRECT_FD INT_MAX

/* The host, if @caller, a return address, lies in libibumad and @path in its part of sysfs. */
const struct host *direct_host(const void *caller, const char *path);

int direct_open(const struct host *host, const char *path);
ssize_t direct_read(void *buffer, size_t size);

#endif
