// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "survey/text/stream.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/progress.h"

/* A filled dump may be one line. */
#define MAX_LINE_MIB 96

/* Up to @room's size of what follows, copied there. */
static size_t take_bytes(struct line_stream *stream, struct ml_span room)
{
	struct ml_span bytes = ml_slice(stream->head, 0, room.size);

	stream->head = ml_from(stream->head, bytes.size);
	if (!bytes.size && stream->rest)
		bytes = ml_source_take(stream->rest, room.size, room.data);
	if (bytes.data != room.data)
		ml_copy(room, bytes);
	return bytes.size;
}

static int decode_block(struct line_stream *stream)
{
	struct ml_span block = ML_SPAN(stream->block);
	struct ml_error *error = stream->log->error;
	size_t kept = stream->undecoded.size, added;

	ml_copy(block, stream->undecoded);
	added = take_bytes(stream, ml_from(block, kept));
	stream->has_ended = !added;
	if (stream->rest && ml_source_progress(stream->rest) >= 0)
		ml_progress_show("%d%%, %u lines", ml_source_progress(stream->rest),
				 stream->number);
	if (!added && stream->rest && ml_source_check(stream->rest, error))
		return -1;
	stream->undecoded = ml_slice(block, 0, kept + added);
	if (ml_text_decode(&stream->decoder, &stream->undecoded, stream->has_ended, error))
		return ml_log_fail(stream->log, 0, "%s", error->message);
	stream->decoded = stream->decoder.plain;
	if (!stream->newline) {
		const struct ml_span text = stream->decoded;
		bool has_only_returns =
			!memchr(text.data, '\n', text.size) && memchr(text.data, '\r', text.size);

		stream->newline = has_only_returns ? '\r' : '\n';
	}
	return 0;
}

/* Takes what the block holds of a line. True if that is its end. */
static bool take_piece(struct line_stream *stream, struct cursor *piece)
{
	struct ml_span *decoded = &stream->decoded;
	char *end = decoded->size ? memchr(decoded->data, stream->newline, decoded->size) : NULL;
	size_t size = end ? (size_t)(end - (char *)decoded->data) : decoded->size;

	*piece = (struct cursor){ (char *)decoded->data, (char *)decoded->data + size };
	*decoded = ml_from(*decoded, end ? size + 1 : size);
	return end;
}

static int take_crossing_line(struct line_stream *stream, struct cursor *line)
{
	struct text_buffer *crossing = &stream->crossing;
	bool is_whole = false;

	crossing->size = 0;
	for (;;) {
		if (!text_buffer_append(crossing, line->at, line->end - line->at))
			return ml_log_fail(stream->log, stream->number, "out of memory");
		if (crossing->size > MAX_LINE_MIB << 20)
			return ml_log_fail(stream->log, stream->number,
					   "a line is limited to %d MiB", MAX_LINE_MIB);
		if (is_whole || stream->has_ended)
			break;
		if (decode_block(stream))
			return -1;
		is_whole = take_piece(stream, line);
	}
	*line = (struct cursor){ crossing->text, crossing->text + crossing->size };
	return is_whole || crossing->size;
}

/* What a mail program or a terminal may leave in front of a line. */
static char *skip_margin(struct cursor line)
{
	char *text = line.at;

	while (line.at < line.end) {
		if (take_char(&line, '>')) {
			if (*line.at == ' ')
				line.at++;
		} else if (line.at == line.end || !take_char(&line, '\r')) {
			break;
		}
		text = line.at;
	}
	return text;
}

int line_stream_next(struct line_stream *stream, struct cursor *line)
{
	if (!stream->decoded.data)
		stream->decoded = ml_span(stream->block, 0);
	stream->number++;
	if (!take_piece(stream, line)) {
		int status = take_crossing_line(stream, line);

		if (status <= 0)
			return status;
	}
	while (line->end > line->at && line->end[-1] == '\r')
		line->end--;
	line->at = skip_margin(*line);
	return 1;
}

void line_stream_free(struct line_stream *stream)
{
	ml_progress_clear();
	ml_text_free(&stream->decoder);
	free(stream->crossing.text);
}

static bool is_of_host_name(char byte)
{
	return isalnum((unsigned char)byte) || byte == '.' || byte == '_' || byte == '-';
}

bool line_take_host(struct cursor *line, struct cursor *host)
{
	*host = *line;
	skip_blanks(host);
	for (host->end = host->at; is_of_host_name(*host->end);)
		host->end++;
	if (host->end == host->at || *host->end != ':' || host->end - host->at >= HOST_NAME_SIZE ||
	    (host->end + 1 < line->end && host->end[1] != ' '))
		return false;
	line->at = host->end + 1 < line->end ? host->end + 2 : line->end;
	return true;
}
