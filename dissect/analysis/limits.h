/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* How far the dissector's tables may grow. Each limit is above what a full subnet needs. */
#ifndef MADLAB_DISSECT_ANALYSIS_LIMITS_H
#define MADLAB_DISSECT_ANALYSIS_LIMITS_H

#include <stdint.h>

/* Ports, and what there is one of for each port, such as the directed route through it. */
#define ML_MAX_PORTS (1 << 21)

/* A node counts once for its GUID, and once for each address where it answered before that. */
#define ML_MAX_NODES (1 << 20)

#define ML_MAX_LIDS (1 << 16)
#define ML_MAX_WAITING (1 << 20)
#define ML_MAX_FINDINGS (1 << 20)
#define ML_MAX_TRANSFERS (1 << 17)

/* The most data held, in one RMPP message or in all unfinished ones together. */
#define ML_MAX_RMPP_MIB 256

/* Hears how many of @what, a plural, had to be forgotten. @count may be 0. */
typedef void ml_loss_reporter(const char *what, uint64_t count);

#endif
