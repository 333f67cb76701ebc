// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "base/decompress.h"

#include <bzlib.h>
#include <lz4frame.h>
#include <lzma.h>
#include <stdlib.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

/* 128 MiB, which is the window of zstd --ultra -22 and twice that of xz -9. */
#define MAX_WINDOW_LOG 27
#define MAX_WINDOW_MIB (1 << (MAX_WINDOW_LOG - 20))
#define GZIP_WINDOW_BITS (16 + MAX_WBITS)

enum step {
	STEP_MORE,
	STEP_END,
	STEP_DAMAGED,
	STEP_WINDOW_TOO_LARGE,
};

union stream {
	z_stream gzip;
	lzma_stream xz;
	ZSTD_DCtx *zstd;
	bz_stream bzip2;
	LZ4F_dctx *lz4;
};

struct library {
	bool (*start)(union stream *stream);
	enum step (*step)(union stream *stream, struct ml_span *input, struct ml_span *room);
	void (*end)(union stream *stream);
};

struct ml_compression {
	const char *name, *magic;
	size_t magic_size;
	const struct library *library;
};

struct ml_decompressor {
	const struct ml_compression *compression;
	bool is_in_stream; /* a file may hold several, one after another */
	union stream stream;
};

static bool start_gzip(union stream *stream)
{
	return inflateInit2(&stream->gzip, GZIP_WINDOW_BITS) == Z_OK;
}

static enum step step_gzip(union stream *stream, struct ml_span *input, struct ml_span *room)
{
	z_stream *gzip = &stream->gzip;
	int status;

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

static void end_gzip(union stream *stream)
{
	inflateEnd(&stream->gzip);
}

static bool start_xz(union stream *stream)
{
	return lzma_auto_decoder(&stream->xz, (uint64_t)(MAX_WINDOW_MIB + 1) << 20, 0) == LZMA_OK;
}

static enum step step_xz(union stream *stream, struct ml_span *input, struct ml_span *room)
{
	lzma_stream *xz = &stream->xz;
	lzma_ret status;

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

static void end_xz(union stream *stream)
{
	lzma_end(&stream->xz);
}

static bool start_zstd(union stream *stream)
{
	stream->zstd = ZSTD_createDCtx();
	if (!stream->zstd)
		return false;
	ZSTD_DCtx_setParameter(stream->zstd, ZSTD_d_windowLogMax, MAX_WINDOW_LOG);
	return true;
}

static enum step step_zstd(union stream *stream, struct ml_span *input, struct ml_span *room)
{
	ZSTD_inBuffer in = { .src = input->data, .size = input->size };
	ZSTD_outBuffer out = { .dst = room->data, .size = room->size };
	size_t status = ZSTD_decompressStream(stream->zstd, &out, &in);

	*input = ml_from(*input, in.pos);
	*room = ml_from(*room, out.pos);
	if (ZSTD_getErrorCode(status) == ZSTD_error_frameParameter_windowTooLarge)
		return STEP_WINDOW_TOO_LARGE;
	if (ZSTD_isError(status))
		return STEP_DAMAGED;
	return status ? STEP_MORE : STEP_END;
}

static void end_zstd(union stream *stream)
{
	ZSTD_freeDCtx(stream->zstd);
}

static bool start_bzip2(union stream *stream)
{
	return BZ2_bzDecompressInit(&stream->bzip2, 0, 0) == BZ_OK;
}

static enum step step_bzip2(union stream *stream, struct ml_span *input, struct ml_span *room)
{
	bz_stream *bzip2 = &stream->bzip2;
	int status;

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

static void end_bzip2(union stream *stream)
{
	BZ2_bzDecompressEnd(&stream->bzip2);
}

static bool start_lz4(union stream *stream)
{
	return !LZ4F_isError(LZ4F_createDecompressionContext(&stream->lz4, LZ4F_VERSION));
}

static enum step step_lz4(union stream *stream, struct ml_span *input, struct ml_span *room)
{
	size_t taken = input->size, written = room->size;
	size_t status =
		LZ4F_decompress(stream->lz4, room->data, &written, input->data, &taken, NULL);

	if (LZ4F_isError(status))
		return STEP_DAMAGED;
	*input = ml_from(*input, taken);
	*room = ml_from(*room, written);
	return status ? STEP_MORE : STEP_END;
}

static void end_lz4(union stream *stream)
{
	LZ4F_freeDecompressionContext(stream->lz4);
}

static const struct library zlib = { start_gzip, step_gzip, end_gzip };
static const struct library liblzma = { start_xz, step_xz, end_xz };
static const struct library libzstd = { start_zstd, step_zstd, end_zstd };
static const struct library libbz2 = { start_bzip2, step_bzip2, end_bzip2 };
static const struct library liblz4 = { start_lz4, step_lz4, end_lz4 };

#define MAGIC(bytes) bytes, sizeof(bytes) - 1

static const struct ml_compression compressions[] = {
	{ "gzip", MAGIC("\x1f\x8b\x08"), &zlib },
	{ "xz", MAGIC("\xfd\x37\x7a\x58\x5a\x00"), &liblzma },
	{ "lzma", MAGIC("\x5d\x00\x00"), &liblzma },
	{ "lzip", MAGIC("LZIP\x01"), &liblzma },
	{ "zstd", MAGIC("\x28\xb5\x2f\xfd"), &libzstd },
	{ "zstd", MAGIC("\x50\x2a\x4d\x18"), &libzstd }, /* pzstd starts with a skippable frame */
	{ "bzip2", MAGIC("BZh"), &libbz2 },
	{ "lz4", MAGIC("\x04\x22\x4d\x18"), &liblz4 },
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

static void end_stream(struct ml_decompressor *decompressor)
{
	if (decompressor->is_in_stream)
		decompressor->compression->library->end(&decompressor->stream);
	memset(&decompressor->stream, 0, sizeof(decompressor->stream));
	decompressor->is_in_stream = false;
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
		if (!compression->library->start(&decompressor->stream))
			return ml_fail(error, "out of memory");
		decompressor->is_in_stream = true;
	}
	step = compression->library->step(&decompressor->stream, input, room);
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
