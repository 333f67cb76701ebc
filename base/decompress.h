/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * The streaming decoders of zlib, liblzma, libzstd, libbz2 and liblz4 behind one call. The readers
 * that wrap them (libarchive, gzread) fill a buffer first: that holds back a live pipe or loses the
 * end of a cut file. Nor can they limit xz's memory.
 */
#ifndef MADLAB_BASE_DECOMPRESS_H
#define MADLAB_BASE_DECOMPRESS_H

#include "base/error.h"
#include "base/span.h"

struct ml_compression;
struct ml_decompressor;

/* The compression whose magic number @head starts with, or NULL. */
const struct ml_compression *ml_compression_of(struct ml_span head);

/* NULL if there is no memory. */
struct ml_decompressor *ml_decompressor_new(const struct ml_compression *compression);
void ml_decompressor_free(struct ml_decompressor *decompressor);

/*
 * Moves @input past what it took, and @room past what it wrote, on failure too. If it fills the
 * room, there may be more to come without more input.
 */
int ml_decompress(struct ml_decompressor *decompressor, struct ml_span *input, struct ml_span *room,
		  struct ml_error *error);

/* Fails if the data may not end here. */
int ml_decompressor_finish(const struct ml_decompressor *decompressor, struct ml_error *error);

#endif
