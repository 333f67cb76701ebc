/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Dates in filters. */
#ifndef MADLAB_DISSECT_FILTER_DATE_H
#define MADLAB_DISSECT_FILTER_DATE_H

#include <stdbool.h>
#include <stdint.h>

/*
 * "2026-03-01 14:05:09.25" or "Mar 1, 2026 14:05:09", of which the time or its seconds may be left
 * out. It is local time unless it ends with Z, UTC or an offset.
 */
bool date_parse(const char *text, int64_t *unix_ns);

#endif
