/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* A thread that waits in a trapped system call: its memory, its descriptors and its host. */
#ifndef MADLAB_SIM_SUPERVISOR_CALLER_H
#define MADLAB_SIM_SUPERVISOR_CALLER_H

#include <seccomp.h>

#include "sim/host/tree.h"

/* What a call returns, besides a value or minus an errno. */
#define CALL_CONTINUE LONG_MIN	     /* the kernel is to carry it out */
#define CALL_ANSWERED (LONG_MIN + 1) /* the caller has its answer already */

struct caller {
	int listener;
	const struct seccomp_notif *request;
	struct seccomp_notif_resp *response;
};

static inline uint64_t caller_argument(const struct caller *caller, int index)
{
	return caller->request->data.args[index];
}

/* Ends the call with what a call returns. */
void caller_respond(const struct caller *caller, long value);

/* Its /proc/PID/mem, open for writing, or -1. */
int caller_open_memory(const struct caller *caller);

bool caller_read(const struct caller *caller, uint64_t address, void *data, size_t size);
bool caller_read_path(const struct caller *caller, uint64_t address, char path[PATH_MAX]);
bool caller_write(const struct caller *caller, uint64_t address, const void *data, size_t size);

/* The kernel's name for the caller's @fd, which may be AT_FDCWD. False if it has none. */
bool caller_descriptor_path(const struct caller *caller, int fd, char path[PATH_MAX]);

/* The caller's position in @fd, or -1. */
long caller_descriptor_position(const struct caller *caller, int fd);

/* Ends the call with a copy of @fd, which it closes. @flags are those of open(). */
long caller_return_descriptor(const struct caller *caller, int fd, int flags);

/* Puts @fresh, which it closes, in the place of the caller's @fd. */
bool caller_replace_descriptor(const struct caller *caller, int fd, int fresh);

/* The host that the caller's environment names, until the next call. NULL if it has none. */
const struct host *caller_host(const struct caller *caller, struct ml_error *error);

/* Prints "madlab: MESSAGE" on the caller's stderr, unless that was the last message. */
void caller_complain(const struct caller *caller, const char *message);

/* Tells the caller that it cannot do @what, and returns the error for its call. */
long caller_refuse(const struct caller *caller, const char *what);

#endif
