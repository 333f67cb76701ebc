/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Bytes that know their length. */
#ifndef MADLAB_BASE_SPAN_H
#define MADLAB_BASE_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Inlining is what turns access through a generated handle into a load and a shift. */
#define ML_INLINE static inline __attribute__((always_inline))

#define ML_COUNT(array) (sizeof(array) / sizeof((array)[0]))

struct ml_span {
	uint8_t *data;
	size_t size;
};

ML_INLINE struct ml_span ml_span(const void *data, size_t size)
{
	return (struct ml_span){ (uint8_t *)data, size };
}

#define ML_SPAN(array) ml_span(array, sizeof(array))

/* Up to @size bytes from @offset, cut to what @span holds. */
ML_INLINE struct ml_span ml_slice(struct ml_span span, size_t offset, size_t size)
{
	if (offset > span.size)
		return ml_span(span.data, 0);
	/* C forbids adding even 0 to NULL. The compiler drops the test. */
	return ml_span(offset ? span.data + offset : span.data,
		       size < span.size - offset ? size : span.size - offset);
}

ML_INLINE struct ml_span ml_from(struct ml_span span, size_t offset)
{
	return ml_slice(span, offset, span.size);
}

ML_INLINE bool ml_starts_with(struct ml_span span, const char *start)
{
	return span.size >= strlen(start) && memcmp(span.data, start, strlen(start)) == 0;
}

/* Copies as much as both spans hold. */
ML_INLINE void ml_copy(struct ml_span to, struct ml_span from)
{
	size_t size = to.size < from.size ? to.size : from.size;

	if (size)
		memmove(to.data, from.data, size);
}

#endif
