// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "survey/text/section.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#define MAX_SECTION_MIB 192

struct line_run {
	unsigned int index, number; /* of its first line */
};

static const struct typographic {
	const char *utf8;
	char plain;
} typographics[] = {
	{ "\u2013", '-' }, { "\u2014", '-' }, { "\u2018", '\'' }, { "\u2019", '\'' },
	{ "\u201c", '"' }, { "\u201d", '"' }, { "\u2033", '"' },
};

bool text_buffer_append(struct text_buffer *buffer, const void *bytes, size_t size)
{
	if (buffer->size + size >= buffer->room) {
		size_t room = MAX(2 * buffer->room, buffer->size + size + BUFSIZ);
		char *grown = realloc(buffer->text, room);

		if (!grown)
			return false;
		buffer->text = grown;
		buffer->room = room;
	}
	if (size)
		memcpy(buffer->text + buffer->size, bytes, size);
	buffer->size += size;
	buffer->text[buffer->size] = 0;
	return true;
}

/* The readers use these bytes as marks. @line ends with a zero byte, and may hold more. */
static void blank_control_bytes(char *line, const char *end)
{
	static const char controls[] = "\1\2\3\4\5\6\7\b\n";

	for (line += strcspn(line, controls); line < end; line += strcspn(line, controls))
		*line = ' ';
}

int section_add(struct section *section, struct cursor line, unsigned int number,
		const struct ml_log *log)
{
	const struct line_run run = { section->count, number };
	bool starts_run = !section->count || number != section->last_number + 1;
	struct text_buffer *lines = &section->lines;
	size_t size = line.end - line.at;
	char *end;

	if (lines->size + size >= MAX_SECTION_MIB << 20)
		return ml_log_fail(log, 0, "a dump is limited to %d MiB", MAX_SECTION_MIB);
	if ((starts_run && !text_buffer_append(&section->runs, &run, sizeof(run))) ||
	    !text_buffer_append(lines, line.at, size + 1))
		return ml_log_fail(log, number, "out of memory");
	end = lines->text + lines->size - 1;
	*end = 0;
	blank_control_bytes(end - size, end);
	*end = '\n';
	section->count++;
	section->last_number = number;
	return 0;
}

void section_free(struct section *section)
{
	free(section->lines.text);
	free(section->runs.text);
	*section = (struct section){ 0 };
}

unsigned int section_line_number(const struct section *section, unsigned int index)
{
	const struct line_run *runs = (const struct line_run *)section->runs.text;
	size_t low = 0, high = section->runs.size / sizeof(*runs);

	while (high - low > 1) {
		size_t middle = (low + high) / 2;

		if (runs[middle].index <= index)
			low = middle;
		else
			high = middle;
	}
	return runs[low].number + index - runs[low].index;
}

static const struct typographic *typographic_at(const char *at)
{
	for (size_t i = 0; i < ML_COUNT(typographics); i++) {
		if (strncmp(at, typographics[i].utf8, strlen(typographics[i].utf8)) == 0)
			return &typographics[i];
	}
	return NULL;
}

/* Returns the end of the copy. */
static char *copy_straight(char *to, struct cursor line)
{
	/* In a line that has straight quotes, the curly ones are a description's own. */
	bool is_straight = find_first(&line, '"') || find_first(&line, '\'');

	while (line.at < line.end) {
		const struct typographic *mark = is_straight ? NULL : typographic_at(line.at);

		if (mark) {
			*to++ = mark->plain;
			line.at += strlen(mark->utf8);
		} else {
			*to++ = *line.at++;
		}
	}
	return to;
}

void section_straighten(struct section *section)
{
	struct text_buffer *lines = &section->lines;
	struct cursor line = { lines->text, lines->text };
	char *to = lines->text;

	/* They all start with the same byte. */
	if (!lines->size || !memchr(lines->text, typographics[0].utf8[0], lines->size))
		return;
	for (; *line.at; line.at = line.end) {
		line.end = strchr(line.at, '\n') + 1;
		to = copy_straight(to, line);
	}
	*to = 0;
	lines->size = to - lines->text;
}
