/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The lines of a text of any size, and what mail programs and pdsh put in front of them. */
#ifndef MADLAB_SURVEY_TEXT_STREAM_H
#define MADLAB_SURVEY_TEXT_STREAM_H

#include "base/source.h"
#include "base/text.h"
#include "survey/text/section.h"

#define LINE_STREAM_BLOCK (64 * 1024)

/* Set the first group of members, and zero the rest. */
struct line_stream {
	struct ml_span head;
	struct ml_source *rest; /* may be NULL */
	struct ml_log *log;

	unsigned int number; /* of the last line */
	struct ml_text decoder;
	struct ml_span undecoded, decoded;
	struct text_buffer crossing; /* a line that is in several blocks */
	char newline;
	bool has_ended;
	uint8_t block[LINE_STREAM_BLOCK];
};

/* 1 and a line without its mail quoting, valid until the next call; 0 at the end; or -1. */
int line_stream_next(struct line_stream *stream, struct cursor *line);
void line_stream_free(struct line_stream *stream);

/* Takes the "HOST: " of pdsh or clush off @line. False if it starts with nothing like that. */
#define HOST_NAME_SIZE 256
bool line_take_host(struct cursor *line, struct cursor *host);

#endif
