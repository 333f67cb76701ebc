/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* A file, pipe or buffer as a stream of decompressed bytes. */
#ifndef MADLAB_BASE_SOURCE_H
#define MADLAB_BASE_SOURCE_H

#include <stdio.h>

#include "base/error.h"
#include "base/span.h"

struct ml_input {
	const char *path;     /* "-" is the standard input */
	struct ml_span bytes; /* if not NULL, what to read; @path is then only for messages */
	/* Optional. Called before a read that may have to wait, as on a pipe. */
	void (*before_wait)(void *context);
	void *context;
};

struct ml_source;

struct ml_source *ml_source_open(const struct ml_input *input, struct ml_error *error);
void ml_source_close(struct ml_source *source);

/* Opens it to be read through ml_text_decode(). */
struct ml_source *ml_source_open_text(const struct ml_input *input, struct ml_error *error);

/* For a source that its head shows to be text. Replaces *@source, on failure too. */
int ml_source_as_text(struct ml_source **source, struct ml_error *error);

/* Whether @path can be read only once, as a pipe and the standard input can. */
bool ml_path_is_stream(const char *path);

/* The first bytes, which tell the format. Reads return them too. */
#define ML_SOURCE_HEAD 16
struct ml_span ml_source_head(const struct ml_source *source);

/*
 * The next @size bytes, or fewer at the end, valid until the next read. They are copied to @room
 * only if they span two blocks. Use either this or the stream.
 */
struct ml_span ml_source_take(struct ml_source *source, size_t size, uint8_t *room);

/* The next bytes that are at hand, up to and with a newline if they hold one. Empty at the end. */
struct ml_span ml_source_take_to_newline(struct ml_source *source);

/* The source owns the stream, but fclose() on it is allowed, since libpcap insists. */
FILE *ml_source_stream(const struct ml_source *source);
const char *ml_source_name(const struct ml_source *source);

/* Whether a read has met the end. */
bool ml_source_has_ended(const struct ml_source *source);

/* The bytes decompressed so far: at the end of the stream, its length. */
uint64_t ml_source_size(const struct ml_source *source);

/* Whether it is a regular file, whose reads never wait. */
bool ml_source_is_file(const struct ml_source *source);

/* The percentage of the file that was read, or -1 if its size is unknown. For any thread. */
int ml_source_progress(const struct ml_source *source);

/* Fails, with the cause, if reading or decompressing did. What came before can be read. */
int ml_source_check(const struct ml_source *source, struct ml_error *error);

/*
 * Reads a line, without its LF, CRLF or CR. False at the end, and at once for a line that does not
 * fit, which ml_source_check() then reports.
 */
#define ML_LONGEST_LINE 4096
bool ml_source_line(struct ml_source *source, char line[ML_LONGEST_LINE]);
bool ml_source_long_line(struct ml_source *source, char *line, size_t size);

#endif
