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

/* Few system calls, yet both buffers stay in the cache. */
#define BLOCK_SIZE (128 * 1024)
#define STREAM_BUFFER_SIZE (16 * 1024)

/* A download may be compressed once more on its way. */
#define MAX_COMPRESSIONS 2

/* It reads a file or a buffer, or else it decompresses another source. */
struct ml_source {
	struct ml_input input;
	const char *name;
	int fd;
	off_t file_size; /* 0 unless it is a regular file */
	off_t file_read;

	struct ml_source *compressed;
	struct ml_decompressor *decompressor;
	bool filled_block; /* so the decompressor may hold more */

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
	struct ml_source *compressed = source->compressed;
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
	if (source->ended && ml_source_check(compressed, &source->failure))
		source->failed = true;
}

/* False at the end. */
static bool refill(struct ml_source *source)
{
	if (!source->pending.size) {
		source->pending = source->put_off;
		source->put_off.size = 0;
	}
	while (!source->pending.size && !source->ended) {
		if (source->compressed)
			read_compressed(source);
		else if (source->input.bytes.data)
			read_buffer(source);
		else
			read_file(source);
	}
	return source->pending.size;
}

ML_INLINE struct ml_span take_pending(struct ml_source *source, size_t size)
{
	struct ml_span bytes = ml_slice(source->pending, 0, size);

	source->pending = ml_span(bytes.data + bytes.size, source->pending.size - bytes.size);
	return bytes;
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

static void read_head(struct ml_source *source)
{
	struct ml_span head = gather(source, sizeof(source->head), source->head);

	source->head_size = head.size;
	source->put_off = source->pending;
	source->pending = head;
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

/* Puts a source that decompresses *@source in its place, if the data is compressed. */
static int open_decompressor(struct ml_source **source, struct ml_error *error)
{
	struct ml_source *compressed = *source, *plain;
	const struct ml_compression *compression = ml_compression_of(ml_source_head(compressed));

	if (!compression)
		return 0;
	plain = calloc(1, sizeof(*plain));
	if (!plain)
		return ml_fail(error, "%s: out of memory", compressed->name);
	plain->name = compressed->name;
	plain->fd = -1;
	plain->file_size = compressed->file_size;
	plain->compressed = compressed;
	plain->decompressor = ml_decompressor_new(compression);
	*source = plain;
	if (!plain->decompressor)
		return ml_fail(error, "%s: out of memory", plain->name);
	read_head(plain);
	return 0;
}

static int open_stream(struct ml_source *source, struct ml_error *error)
{
	cookie_io_functions_t functions = { .read = read_stream, .close = forget_stream };

	source->stream = fopencookie(source, "r", functions);
	if (!source->stream)
		return ml_fail(error, "%s: out of memory", source->name);
	setvbuf(source->stream, source->stream_buffer, _IOFBF, sizeof(source->stream_buffer));
	__fsetlocking(source->stream, FSETLOCKING_BYCALLER);
	return 0;
}

static int open_layers(struct ml_source **source, struct ml_error *error)
{
	if (!(*source)->input.bytes.data && open_file(*source, error))
		return -1;
	read_head(*source);
	for (int i = 0; i < MAX_COMPRESSIONS; i++) {
		if (open_decompressor(source, error))
			return -1;
	}
	/* What comes before a failure is still to be read. */
	if (!(*source)->head_size && ml_source_check(*source, error))
		return -1;
	return open_stream(*source, error);
}

struct ml_source *ml_source_open(const struct ml_input *input, struct ml_error *error)
{
	struct ml_source *source = calloc(1, sizeof(*source));

	if (!source) {
		ml_fail(error, "%s: out of memory", input->path);
		return NULL;
	}
	source->input = *input;
	source->name = input->path;
	source->fd = -1;
	if (open_layers(&source, error)) {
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
	ml_source_close(source->compressed);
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

	if (source->compressed)
		return ml_source_progress(source->compressed);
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

const char *ml_skip_bom(const char *text)
{
	static const char bom[] = "\xef\xbb\xbf";

	return strncmp(text, bom, strlen(bom)) == 0 ? text + strlen(bom) : text;
}
