/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* How far the dissector's tables may grow. Each limit is above what a full subnet needs. */
#ifndef MADLAB_DISSECT_ANALYSIS_LIMITS_H
#define MADLAB_DISSECT_ANALYSIS_LIMITS_H

#include <stdint.h>

/* Ports, and what there is one of for each port, such as the directed route through it. */
#define MAX_KNOWN_PORTS (1 << 21)

/* A node counts once for its GUID, and once for each address where it answered before that. */
#define MAX_KNOWN_NODES (1 << 20)

#define MAX_KNOWN_LIDS (1 << 16)
#define MAX_WAITING (1 << 20)
#define CHECK_MAX_FINDINGS (1 << 20)
#define MAX_TRANSFERS (1 << 17)

/* The most data held, in one RMPP message or in all unfinished ones together. */
#define MAX_RMPP_MIB 256

/* Hears how many of @what, a plural, had to be forgotten. @count may be 0. */
typedef void loss_reporter(const char *what, uint64_t count);

#endif
