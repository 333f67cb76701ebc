/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * Formatting without stdio, which would take most of the dissector's time. Each put function
 * writes at @p and returns the new end. It may scribble on up to PUT_SLACK bytes past that.
 */
#ifndef MADLAB_DISSECT_PUT_H
#define MADLAB_DISSECT_PUT_H

#include "base/escape.h"

#define PUT_SLACK 64

/* Longer names in a user's schema are cut, which bounds the length of a line. */
#define PUT_LONGEST_NAME 128

ML_INLINE char *put(char *p, const void *bytes, size_t size)
{
	memcpy(p, bytes, size);
	return p + size;
}

#define PUT(p, literal) put(p, "" literal, sizeof(literal) - 1)

/* @bytes must have PUT_SLACK readable bytes, which are copied in one go. */
ML_INLINE char *put_padded(char *p, const void *bytes, size_t size)
{
	memcpy(p, bytes, PUT_SLACK);
	if (size > PUT_SLACK)
		memcpy(p, bytes, size);
	return p + size;
}

char *put_name(char *p, const char *name);
char *put_long_decimal(char *p, uint64_t value);

ML_INLINE char *put_decimal(char *p, uint64_t value)
{
	if (value >= 10)
		return put_long_decimal(p, value);
	*p = (char)('0' + value);
	return p + 1;
}

/* With blanks in front, up to @width characters, which is at most 8. */
char *put_aligned(char *p, uint64_t value, unsigned int width);

/* With 0x in front, and enough digits for @bits. With 0 for @bits, as few as it takes. */
char *put_hex(char *p, uint64_t value, unsigned int bits);
char *put_hex_bytes(char *p, struct ml_span bytes);

/* The two digits of each byte. */
extern const char put_hex_pairs[2 * 256 + 1];

ML_INLINE char *put_hex_byte(char *p, uint8_t byte)
{
	return put(p, &put_hex_pairs[2 * byte], 2);
}

/* Seconds, with at least @width characters before the point and 6 or 9 @decimals after it. */
char *put_seconds(char *p, int64_t ns, unsigned int width, unsigned int decimals);

/* In the unit that suits it: "950 ns", "12.5 us", "3.2 s". */
char *put_duration(char *p, int64_t ns);

/* put_ip() takes 96 leading zeros, or a leading ::ffff:, to mean IPv4. */
char *put_gid(char *p, const uint8_t *gid);
char *put_ip(char *p, const uint8_t *address);
char *put_ipv4(char *p, uint32_t address);

/* Text from the wire, through ml_escape(). */
char *put_text(char *p, struct ml_span text, enum ml_text_style style);

/* Whether every style leaves @text as it is. */
bool text_is_plain(struct ml_span text);

/* Up to the first zero byte. */
struct ml_span bytes_up_to_zero(struct ml_span bytes);
struct ml_span bytes_trim_zeros(struct ml_span bytes);

#endif
