/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Each function adds to @hash, which may start as 0. */
#ifndef MADLAB_BASE_HASH_H
#define MADLAB_BASE_HASH_H

#include "base/span.h"

#define ML_GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)

ML_INLINE uint64_t ml_hash(uint64_t hash, uint64_t value)
{
	hash = (hash * 0xff51afd7ed558ccd + value + 1) * ML_GOLDEN_RATIO;
	return hash ^ hash >> 32;
}

static inline uint64_t ml_hash_bytes(uint64_t hash, struct ml_span bytes)
{
	uint64_t word;

	for (; bytes.size >= sizeof(word); bytes = ml_from(bytes, sizeof(word))) {
		memcpy(&word, bytes.data, sizeof(word));
		hash = ml_hash(hash, word);
	}
	word = bytes.size;
	for (size_t i = 0; i < bytes.size; i++)
		word = word << 8 | bytes.data[i];
	return ml_hash(hash, word);
}

ML_INLINE uint64_t ml_hash_name(uint64_t hash, const char *name)
{
	return ml_hash_bytes(hash, ml_span(name, strlen(name)));
}

/* Which of 2^@bits slots @key belongs in. @bits is at least 1. */
ML_INLINE uint64_t ml_hash_slot(uint64_t key, unsigned int bits)
{
	return key * ML_GOLDEN_RATIO >> (64 - bits);
}

#endif
