// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "base/decompress.h"

#include <bzlib.h>
#include <lz4frame.h>
#include <lzma.h>
#include <stdlib.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

/* The default limit of libzstd: the window of zstd --ultra -22, and twice that of xz -9. */
#define MAX_WINDOW_MIB 128
#define GZIP_WINDOW_BITS (16 + MAX_WBITS)

enum step {
	STEP_MORE,
	STEP_END,
	STEP_DAMAGED,
	STEP_WINDOW_TOO_LARGE,
	STEP_NO_MEMORY,
};

/* A step starts its library's stream if that is still zero. */
struct streams {
	z_stream gzip;
	lzma_stream xz;
	ZSTD_DCtx *zstd;
	bz_stream bzip2;
	LZ4F_dctx *lz4;
};

struct ml_compression {
	const char *name, *magic;
	size_t magic_size;
	enum step (*step)(struct streams *stream, struct ml_span *input, struct ml_span *room);
};

struct ml_decompressor {
	const struct ml_compression *compression;
	bool is_in_stream; /* a file may hold several, one after another */
	struct streams stream;
};

static enum step step_gzip(struct streams *stream, struct ml_span *input, struct ml_span *room)
{
	z_stream *gzip = &stream->gzip;
	int status;

	if (!gzip->state && inflateInit2(gzip, GZIP_WINDOW_BITS) != Z_OK)
		return STEP_NO_MEMORY;
	gzip->next_in = input->data;
	gzip->avail_in = input->size;
	gzip->next_out = room->data;
	gzip->avail_out = room->size;
	status = inflate(gzip, Z_NO_FLUSH);
	*input = ml_span(gzip->next_in, gzip->avail_in);
	*room = ml_span(gzip->next_out, gzip->avail_out);
	if (status == Z_OK || status == Z_BUF_ERROR)
		return STEP_MORE;
	return status == Z_STREAM_END ? STEP_END : STEP_DAMAGED;
}

static enum step step_xz(struct streams *stream, struct ml_span *input, struct ml_span *room)
{
	lzma_stream *xz = &stream->xz;
	lzma_ret status;

	if (!xz->internal && lzma_auto_decoder(xz, (MAX_WINDOW_MIB + 1) << 20, 0) != LZMA_OK)
		return STEP_NO_MEMORY;
	xz->next_in = input->data;
	xz->avail_in = input->size;
	xz->next_out = room->data;
	xz->avail_out = room->size;
	status = lzma_code(xz, LZMA_RUN);
	*input = ml_span(xz->next_in, xz->avail_in);
	*room = ml_span(xz->next_out, xz->avail_out);
	if (status == LZMA_OK || status == LZMA_BUF_ERROR)
		return STEP_MORE;
	if (status == LZMA_MEMLIMIT_ERROR)
		return STEP_WINDOW_TOO_LARGE;
	return status == LZMA_STREAM_END ? STEP_END : STEP_DAMAGED;
}

static enum step step_zstd(struct streams *stream, struct ml_span *input, struct ml_span *room)
{
	ZSTD_inBuffer in = { .src = input->data, .size = input->size };
	ZSTD_outBuffer out = { .dst = room->data, .size = room->size };
	size_t status;

	stream->zstd = stream->zstd ?: ZSTD_createDCtx();
	if (!stream->zstd)
		return STEP_NO_MEMORY;
	status = ZSTD_decompressStream(stream->zstd, &out, &in);
	*input = ml_from(*input, in.pos);
	*room = ml_from(*room, out.pos);
	if (ZSTD_getErrorCode(status) == ZSTD_error_frameParameter_windowTooLarge)
		return STEP_WINDOW_TOO_LARGE;
	if (ZSTD_isError(status))
		return STEP_DAMAGED;
	return status ? STEP_MORE : STEP_END;
}

static enum step step_bzip2(struct streams *stream, struct ml_span *input, struct ml_span *room)
{
	bz_stream *bzip2 = &stream->bzip2;
	int status;

	if (!bzip2->state && BZ2_bzDecompressInit(bzip2, 0, 0) != BZ_OK)
		return STEP_NO_MEMORY;
	bzip2->next_in = (char *)input->data;
	bzip2->avail_in = input->size;
	bzip2->next_out = (char *)room->data;
	bzip2->avail_out = room->size;
	status = BZ2_bzDecompress(bzip2);
	*input = ml_span(bzip2->next_in, bzip2->avail_in);
	*room = ml_span(bzip2->next_out, bzip2->avail_out);
	if (status == BZ_OK)
		return STEP_MORE;
	return status == BZ_STREAM_END ? STEP_END : STEP_DAMAGED;
}

static enum step step_lz4(struct streams *stream, struct ml_span *input, struct ml_span *room)
{
	size_t taken = input->size, written = room->size, status;

	if (!stream->lz4 && LZ4F_createDecompressionContext(&stream->lz4, LZ4F_VERSION))
		return STEP_NO_MEMORY;
	status = LZ4F_decompress(stream->lz4, room->data, &written, input->data, &taken, NULL);
	if (LZ4F_isError(status))
		return STEP_DAMAGED;
	*input = ml_from(*input, taken);
	*room = ml_from(*room, written);
	return status ? STEP_MORE : STEP_END;
}

#define MAGIC(bytes) bytes, sizeof(bytes) - 1

static const struct ml_compression compressions[] = {
	{ "gzip", MAGIC("\x1f\x8b\x08"), step_gzip },
	{ "xz", MAGIC("\xfd\x37\x7a\x58\x5a\x00"), step_xz },
	{ "lzma", MAGIC("\x5d\x00\x00"), step_xz },
	{ "lzip", MAGIC("LZIP\x01"), step_xz },
	{ "zstd", MAGIC("\x28\xb5\x2f\xfd"), step_zstd },
	{ "zstd", MAGIC("\x50\x2a\x4d\x18"), step_zstd }, /* pzstd starts with a skippable frame */
	{ "bzip2", MAGIC("BZh"), step_bzip2 },
	{ "lz4", MAGIC("\x04\x22\x4d\x18"), step_lz4 },
};

const struct ml_compression *ml_compression_of(struct ml_span head)
{
	for (size_t i = 0; i < ML_COUNT(compressions); i++) {
		const struct ml_compression *compression = &compressions[i];

		if (head.size >= compression->magic_size &&
		    memcmp(head.data, compression->magic, compression->magic_size) == 0)
			return compression;
	}
	return NULL;
}

struct ml_decompressor *ml_decompressor_new(const struct ml_compression *compression)
{
	struct ml_decompressor *decompressor = calloc(1, sizeof(*decompressor));

	if (decompressor)
		decompressor->compression = compression;
	return decompressor;
}

/* Each of these calls does nothing to a stream that was never started. */
static void end_stream(struct ml_decompressor *decompressor)
{
	struct streams *stream = &decompressor->stream;

	inflateEnd(&stream->gzip);
	lzma_end(&stream->xz);
	ZSTD_freeDCtx(stream->zstd);
	BZ2_bzDecompressEnd(&stream->bzip2);
	LZ4F_freeDecompressionContext(stream->lz4);
	*decompressor = (struct ml_decompressor){ .compression = decompressor->compression };
}

void ml_decompressor_free(struct ml_decompressor *decompressor)
{
	if (decompressor)
		end_stream(decompressor);
	free(decompressor);
}

int ml_decompress(struct ml_decompressor *decompressor, struct ml_span *input, struct ml_span *room,
		  struct ml_error *error)
{
	const struct ml_compression *compression = decompressor->compression;
	enum step step;

	if (!decompressor->is_in_stream) {
		/* Zeros may pad a stream. */
		while (input->size && !input->data[0])
			*input = ml_from(*input, 1);
		if (!input->size)
			return 0;
		decompressor->is_in_stream = true;
	}
	step = compression->step(&decompressor->stream, input, room);
	if (step == STEP_NO_MEMORY)
		return ml_fail(error, "out of memory");
	if (step == STEP_DAMAGED)
		return ml_fail(error, "the %s data is damaged", compression->name);
	if (step == STEP_WINDOW_TOO_LARGE)
		return ml_fail(
			error,
			"the %s data needs a window of more than %d MiB; decompress it first",
			compression->name, MAX_WINDOW_MIB);
	if (step == STEP_END)
		end_stream(decompressor);
	return 0;
}

int ml_decompressor_finish(const struct ml_decompressor *decompressor, struct ml_error *error)
{
	if (decompressor->is_in_stream)
		return ml_fail(error, "the %s data is cut short", decompressor->compression->name);
	return 0;
}
