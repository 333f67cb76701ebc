// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/capture/source.h"

#include <archive.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

/* Few system calls, yet both buffers stay in the cache. */
#define BLOCK_SIZE (128 * 1024)
#define STREAM_BUFFER_SIZE (16 * 1024)

struct ml_source {
	struct ml_input input;
	const char *name;
	int fd;
	off_t file_size; /* 0 unless it is a regular file */
	off_t file_read;
	uint64_t size;
	struct archive *archive;
	struct ml_span pending; /* decompressed, and not yet taken */
	struct ml_span put_off; /* what follows, while the head is pending */
	uint8_t head[ML_SOURCE_HEAD];
	bool ended, failed, after_return;
	FILE *stream;
	char block[BLOCK_SIZE];
	char stream_buffer[STREAM_BUFFER_SIZE];
};

static la_ssize_t read_file(struct archive *archive, void *context, const void **block)
{
	struct ml_source *source = context;
	ssize_t size;

	if (!source->file_size && source->input.before_wait)
		source->input.before_wait(source->input.context);
	size = TEMP_FAILURE_RETRY(read(source->fd, source->block, sizeof(source->block)));
	if (size < 0)
		archive_set_error(archive, errno, "%s", strerror(errno));
	else
		__atomic_add_fetch(&source->file_read, size, __ATOMIC_RELAXED);
	*block = source->block;
	return size;
}

/* False at the end. */
static bool refill(struct ml_source *source)
{
	while (!source->pending.size && !source->ended) {
		const void *block = NULL;
		size_t block_size = 0;
		la_int64_t offset;
		int status;

		if (source->put_off.size) {
			source->pending = source->put_off;
			source->put_off.size = 0;
			break;
		}
		status = archive_read_data_block(source->archive, &block, &block_size, &offset);
		source->ended = status != ARCHIVE_OK;
		source->failed = source->ended && status != ARCHIVE_EOF;
		source->pending = ml_span(block, source->ended ? 0 : block_size);
		source->size += source->pending.size;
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

struct ml_span ml_source_head(struct ml_source *source)
{
	struct ml_span head = gather(source, sizeof(source->head), source->head);

	source->put_off = source->pending;
	source->pending = head;
	return head;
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

static int open_archive(struct ml_source *source, struct ml_error *error)
{
	struct ml_span bytes = source->input.bytes;
	struct archive_entry *entry;
	int status;

	source->archive = archive_read_new();
	if (!source->archive)
		return ml_fail(error, "%s: out of memory", source->name);
	archive_read_support_filter_all(source->archive);
	archive_read_support_format_raw(source->archive);
	archive_read_support_format_empty(source->archive);
	if (bytes.data)
		status = archive_read_open_memory(source->archive, bytes.data, bytes.size);
	else
		status = archive_read_open(source->archive, source, NULL, read_file, NULL);
	if (status == ARCHIVE_OK)
		status = archive_read_next_header(source->archive, &entry);
	source->ended = status != ARCHIVE_OK;
	source->failed = source->ended && status != ARCHIVE_EOF;
	return ml_source_check(source, error);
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
	if ((!input->bytes.data && open_file(source, error)) || open_archive(source, error) ||
	    open_stream(source, error)) {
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
	archive_read_free(source->archive);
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
	return source->ended && !source->pending.size;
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

	return source->file_size ? (int)MIN(100, done * 100 / source->file_size) : -1;
}

int ml_source_check(const struct ml_source *source, struct ml_error *error)
{
	const char *cause;

	if (!source->failed)
		return 0;
	cause = archive_error_string(source->archive);
	if (!cause)
		cause = "the compressed data is damaged or cut short";
	if (!source->size)
		return ml_fail(error, "%s: %s", source->name, cause);
	return ml_fail(error, "%s: after %llu bytes: %s", source->name,
		       (unsigned long long)source->size, cause);
}

bool ml_source_line(struct ml_source *source, char line[ML_LONGEST_LINE])
{
	int c = getc_unlocked(source->stream);
	size_t length = 0;

	if (c == '\n' && source->after_return)
		c = getc_unlocked(source->stream);
	for (; c != EOF && c != '\n' && c != '\r'; c = getc_unlocked(source->stream)) {
		if (length < ML_LONGEST_LINE - 1)
			line[length++] = (char)c;
	}
	line[length] = '\0';
	source->after_return = c == '\r';
	return length || c != EOF;
}

const char *ml_skip_bom(const char *text)
{
	static const char bom[] = "\xef\xbb\xbf";

	return strncmp(text, bom, strlen(bom)) == 0 ? text + strlen(bom) : text;
}
