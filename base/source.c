// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "base/source.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/decompress.h"
#include "base/text.h"

/* Few system calls, yet both buffers stay in the cache. */
#define BLOCK_SIZE (128 * 1024)
#define STREAM_BUFFER_SIZE (16 * 1024)

/* A download may be compressed once more on its way. */
#define MAX_COMPRESSIONS 2

/* It reads a file or a buffer, or else it decompresses or decodes another source. */
struct ml_source {
	struct ml_input input;
	const char *name;
	int fd;
	off_t file_size; /* 0 unless it is a regular file */
	off_t file_read;

	struct ml_source *lower;
	struct ml_decompressor *decompressor;
	bool filled_block; /* so the decompressor may hold more */
	struct ml_text text;
	struct ml_span undecoded; /* in the block */

	uint64_t size;
	struct ml_span pending; /* read, and not yet taken */
	struct ml_span put_off; /* what follows, while the head is pending */
	uint8_t head[ML_SOURCE_HEAD];
	size_t head_size;
	unsigned long line;
	bool ended, failed, after_return;
	struct ml_error failure;
	FILE *stream;
	uint8_t block[BLOCK_SIZE];
	char stream_buffer[STREAM_BUFFER_SIZE];
};

static bool refill(struct ml_source *source);

static void fail(struct ml_source *source, const char *cause)
{
	source->ended = true;
	source->failed = true;
	if (source->size)
		ml_fail(&source->failure, "%s: after %llu bytes: %s", source->name,
			(unsigned long long)source->size, cause);
	else
		ml_fail(&source->failure, "%s: %s", source->name, cause);
}

static void add_block(struct ml_source *source, struct ml_span block)
{
	source->pending = block;
	source->size += block.size;
}

ML_INLINE struct ml_span take_pending(struct ml_source *source, size_t size)
{
	struct ml_span bytes = ml_slice(source->pending, 0, size);

	source->pending = ml_from(source->pending, bytes.size);
	return bytes;
}

static void read_buffer(struct ml_source *source)
{
	add_block(source, ml_slice(source->input.bytes, source->size, BLOCK_SIZE));
	source->ended = !source->pending.size;
}

static void read_file(struct ml_source *source)
{
	ssize_t size;

	if (!source->file_size && source->input.before_wait)
		source->input.before_wait(source->input.context);
	size = TEMP_FAILURE_RETRY(read(source->fd, source->block, sizeof(source->block)));
	if (size < 0) {
		fail(source, strerror(errno));
		return;
	}
	__atomic_add_fetch(&source->file_read, size, __ATOMIC_RELAXED);
	add_block(source, ml_span(source->block, size));
	source->ended = !size;
}

static void read_compressed(struct ml_source *source)
{
	struct ml_source *compressed = source->lower;
	struct ml_span room = ML_SPAN(source->block);
	struct ml_error error;
	int status;

	if (source->filled_block || refill(compressed)) {
		status = ml_decompress(source->decompressor, &compressed->pending, &room, &error);
		source->filled_block = !room.size;
		add_block(source, ml_span(source->block, sizeof(source->block) - room.size));
	} else {
		status = ml_decompressor_finish(source->decompressor, &error);
		source->ended = true;
	}
	if (status)
		fail(source, error.message);
}

static void read_text(struct ml_source *source)
{
	struct ml_span *bytes = &source->undecoded, more;
	struct ml_error error;

	source->ended = !refill(source->lower);
	more = take_pending(source->lower, sizeof(source->block) - bytes->size);
	ml_copy(ML_SPAN(source->block), *bytes);
	ml_copy(ml_from(ML_SPAN(source->block), bytes->size), more);
	*bytes = ml_span(source->block, bytes->size + more.size);
	if (ml_text_decode(&source->text, bytes, source->ended, &error))
		fail(source, error.message);
	else
		add_block(source, source->text.plain);
}

/* False at the end. */
static bool refill(struct ml_source *source)
{
	if (!source->pending.size) {
		source->pending = source->put_off;
		source->put_off.size = 0;
	}
	while (!source->pending.size && !source->ended) {
		if (source->decompressor)
			read_compressed(source);
		else if (source->lower)
			read_text(source);
		else if (source->input.bytes.data)
			read_buffer(source);
		else
			read_file(source);
		/* That is the cause of whatever else is wrong. */
		if (source->ended && source->lower &&
		    ml_source_check(source->lower, &source->failure))
			source->failed = true;
	}
	return source->pending.size;
}

static struct ml_span gather(struct ml_source *source, size_t size, uint8_t *room)
{
	size_t got = 0;

	while (got < size && refill(source)) {
		struct ml_span bytes = take_pending(source, size - got);

		memcpy(room + got, bytes.data, bytes.size);
		got += bytes.size;
	}
	return ml_span(room, got);
}

struct ml_span ml_source_take(struct ml_source *source, size_t size, uint8_t *room)
{
	if (size && size <= source->pending.size)
		return take_pending(source, size);
	return gather(source, size, room);
}

struct ml_span ml_source_take_to_newline(struct ml_source *source)
{
	const uint8_t *newline;

	if (!refill(source))
		return source->pending;
	newline = memchr(source->pending.data, '\n', source->pending.size);
	return take_pending(source, newline ? newline + 1 - source->pending.data : BLOCK_SIZE);
}

static int read_head(struct ml_source *source, struct ml_error *error)
{
	struct ml_span head = gather(source, sizeof(source->head), source->head);

	source->head_size = head.size;
	source->put_off = source->pending;
	source->pending = head;
	/* What comes before a failure is still to be read. */
	return head.size ? 0 : ml_source_check(source, error);
}

struct ml_span ml_source_head(const struct ml_source *source)
{
	return ml_span(source->head, source->head_size);
}

static ssize_t read_stream(void *context, char *buffer, size_t size)
{
	struct ml_source *source = context;

	if (!refill(source))
		return 0;
	return (ssize_t)gather(source, MIN(size, source->pending.size), (uint8_t *)buffer).size;
}

static int forget_stream(void *context)
{
	((struct ml_source *)context)->stream = NULL;
	return 0;
}

bool ml_path_is_stream(const char *path)
{
	struct stat status;

	if (strcmp(path, "-") == 0)
		return true;
	return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

static int open_file(struct ml_source *source, struct ml_error *error)
{
	struct stat status;

	if (strcmp(source->input.path, "-") == 0) {
		source->name = "standard input";
		source->fd = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
	} else {
		source->fd = open(source->input.path, O_RDONLY | O_CLOEXEC);
	}
	if (source->fd < 0 || fstat(source->fd, &status) < 0)
		return ml_fail(error, "%s: %s", source->name, strerror(errno));
	if (S_ISREG(status.st_mode))
		source->file_size = status.st_size;
	return 0;
}

static struct ml_source *new_source(const char *name, struct ml_error *error)
{
	cookie_io_functions_t functions = { .read = read_stream, .close = forget_stream };
	struct ml_source *source = calloc(1, sizeof(*source));

	if (source)
		source->stream = fopencookie(source, "r", functions);
	if (!source || !source->stream) {
		free(source);
		ml_fail(error, "%s: out of memory", name);
		return NULL;
	}
	setvbuf(source->stream, source->stream_buffer, _IOFBF, sizeof(source->stream_buffer));
	__fsetlocking(source->stream, FSETLOCKING_BYCALLER);
	source->name = name;
	source->fd = -1;
	return source;
}

/* Replaces *@source with one that decompresses it, or without @compression decodes it. */
static int add_layer(struct ml_source **source, const struct ml_compression *compression,
		     struct ml_error *error)
{
	struct ml_source *layer = new_source((*source)->name, error);

	if (!layer)
		return -1;
	layer->lower = *source;
	layer->file_size = layer->lower->file_size;
	*source = layer;
	if (compression) {
		layer->decompressor = ml_decompressor_new(compression);
		if (!layer->decompressor)
			return ml_fail(error, "%s: out of memory", layer->name);
	}
	return read_head(layer, error);
}

int ml_source_as_text(struct ml_source **source, struct ml_error *error)
{
	return add_layer(source, NULL, error);
}

static int open_layers(struct ml_source **source, struct ml_error *error)
{
	if ((!(*source)->input.bytes.data && open_file(*source, error)) ||
	    read_head(*source, error))
		return -1;
	for (int i = 0; i < MAX_COMPRESSIONS; i++) {
		const struct ml_compression *compression =
			ml_compression_of(ml_source_head(*source));

		if (compression && add_layer(source, compression, error))
			return -1;
	}
	return 0;
}

struct ml_source *ml_source_open(const struct ml_input *input, struct ml_error *error)
{
	struct ml_source *source = new_source(input->path, error);

	if (!source)
		return NULL;
	source->input = *input;
	if (open_layers(&source, error)) {
		ml_source_close(source);
		return NULL;
	}
	return source;
}

struct ml_source *ml_source_open_text(const struct ml_input *input, struct ml_error *error)
{
	struct ml_source *source = ml_source_open(input, error);

	if (source && ml_source_as_text(&source, error)) {
		ml_source_close(source);
		return NULL;
	}
	return source;
}

void ml_source_close(struct ml_source *source)
{
	if (!source)
		return;
	if (source->stream)
		fclose(source->stream);
	ml_decompressor_free(source->decompressor);
	ml_text_free(&source->text);
	ml_source_close(source->lower);
	if (source->fd >= 0)
		close(source->fd);
	free(source);
}

FILE *ml_source_stream(const struct ml_source *source)
{
	return source->stream;
}

const char *ml_source_name(const struct ml_source *source)
{
	return source->name;
}

bool ml_source_has_ended(const struct ml_source *source)
{
	return source->ended && !source->pending.size && !source->put_off.size;
}

uint64_t ml_source_size(const struct ml_source *source)
{
	return source->size;
}

bool ml_source_is_file(const struct ml_source *source)
{
	return source->file_size;
}

int ml_source_progress(const struct ml_source *source)
{
	off_t done = __atomic_load_n(&source->file_read, __ATOMIC_RELAXED);

	if (source->lower)
		return ml_source_progress(source->lower);
	return source->file_size ? (int)MIN(100, done * 100 / source->file_size) : -1;
}

int ml_source_check(const struct ml_source *source, struct ml_error *error)
{
	if (!source->failed)
		return 0;
	*error = source->failure;
	return -1;
}

bool ml_source_long_line(struct ml_source *source, char *line, size_t size)
{
	int c = getc_unlocked(source->stream);
	size_t length = 0;

	source->line++;
	if (c == '\n' && source->after_return)
		c = getc_unlocked(source->stream);
	for (; c != EOF && c != '\n' && c != '\r'; c = getc_unlocked(source->stream)) {
		if (length == size - 1) {
			ml_fail(&source->failure, "%s:%lu: the line is too long: over %zu bytes",
				source->name, source->line, length);
			source->failed = true;
			source->ended = true;
			source->pending.size = 0;
			__fpurge(source->stream);
			return false;
		}
		line[length++] = (char)c;
	}
	line[length] = '\0';
	source->after_return = c == '\r';
	return length || c != EOF;
}

bool ml_source_line(struct ml_source *source, char line[ML_LONGEST_LINE])
{
	return ml_source_long_line(source, line, ML_LONGEST_LINE);
}
