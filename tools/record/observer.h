/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Turns what passes through one open umad device into packets. The caller serialises calls. */
#ifndef MADLAB_TOOLS_RECORD_OBSERVER_H
#define MADLAB_TOOLS_RECORD_OBSERVER_H

#include "codec/bits.h"

struct observer;

/* @device is "umadN". NULL if there is no memory. */
struct observer *observer_new(const char *device);

/* Counts the descriptors that share it; the last one frees it. */
struct observer *observer_get(struct observer *observer);
void observer_put(struct observer *observer);

/* These take calls that succeeded. */
void observe_ioctl(struct observer *observer, unsigned int request, const void *argument);
void observe_message(struct observer *observer, struct ml_span message, bool sent,
		     uint64_t unix_ns);

#endif
