/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Numbers with units, as people type them. */
#ifndef MADLAB_BASE_QUANTITY_H
#define MADLAB_BASE_QUANTITY_H

#include <sys/types.h>

#include "base/error.h"
#include "base/span.h"

/* -1 if it is none. */
static inline int ml_hex_digit(char digit)
{
	if (digit >= '0' && digit <= '9')
		return digit - '0';
	digit |= 'a' - 'A';
	return digit >= 'a' && digit <= 'f' ? digit - 'a' + 10 : -1;
}

/* Decimal or 0x hex, and nothing after it. A leading zero does not mean octal. */
bool ml_number_parse(const char *text, uint64_t *value);

/*
 * Moves *@text past the number that it starts with. False, and nothing changes, if there is none
 * or it overflows. A @base of 0 is as for ml_number_parse(); 16 may have a 0x too.
 */
bool ml_number_take(const char **text, unsigned int base, uint64_t *value);

/* Pairs of hex digits, which colons or blanks may part. Fills what it can of @to; -1 if bad. */
ssize_t ml_hex_parse(const char *text, struct ml_span to);

/* "50ms", "1.5s", "2m". */
int ml_duration_parse(const char *text, uint64_t *ns, struct ml_error *error);

/* The same with a sign, and where there is no unit, in seconds. */
bool ml_seconds_parse(const char *text, int64_t *ns);

/* "100Gb/s", "2.5G", "1GB/s", "0". */
int ml_bit_rate_parse(const char *text, uint64_t *bits_per_second, struct ml_error *error);

/* "10/s", "3/min". */
int ml_frequency_parse(const char *text, double *per_second, struct ml_error *error);

/* "0.1", "10%". */
int ml_chance_parse(const char *text, double *chance, struct ml_error *error);

#endif
