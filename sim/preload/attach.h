/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The fabric and the host that this process runs on. Nothing is opened until a program asks. */
#ifndef MADLAB_SIM_PRELOAD_ATTACH_H
#define MADLAB_SIM_PRELOAD_ATTACH_H

#include "sim/host/host.h"

/* NULL, after one message on stderr, if the fabric is missing or has ended. */
const struct host *attached_host(void);

/* For a guess that a descriptor is ours: NULL with no message. */
const struct host *attached_host_quietly(void);

/* NULL, and nothing is opened, unless one of those has succeeded before. */
const struct host *attached_host_if_open(void);

/* The fabric's directory, without opening it; "" if none is given. */
const char *attached_directory(void);

/* Prints "madlab: MESSAGE" on stderr, unless an earlier call did. */
void complain_once(const char *message);

#endif
