/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Numbers with units, as people type them. */
#ifndef MADLAB_TOOLS_MADLAB_QUANTITY_H
#define MADLAB_TOOLS_MADLAB_QUANTITY_H

#include <stdint.h>

#include "codec/error.h"

/* "50ms", "1.5s", "2m". */
int parse_duration(const char *text, uint64_t *ns, struct ml_error *error);

/* "100Gb/s", "2.5G", "1GB/s", "0". */
int parse_bit_rate(const char *text, uint64_t *bits_per_second, struct ml_error *error);

/* "10/s", "3/min". */
int parse_frequency(const char *text, double *per_second, struct ml_error *error);

/* "0.1", "10%". */
int parse_chance(const char *text, double *chance, struct ml_error *error);

#endif
