// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Three passes over a copy: clean each line, mark where records start and end, and join them. */
#include "survey/text/lines.h"

#include <ctype.h>

#include "survey/text/pattern.h"

#define MAX_DUMP_MIB 96
#define BLANKS " \t"
#define HOST_NAME_BYTES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"

/* More marks, after those of pattern.h. */
enum {
	BREAK_IN_WORD = BREAK_IN_DESCRIPTION + 1,
	RECORD_END, /* in the middle of a line */
};

/* What blogs and word processors put in place of ASCII. */
static const struct typographic {
	const char *utf8;
	char plain;
} typographics[] = {
	{ "\u2013", '-' }, { "\u2014", '-' }, { "\u2018", '\'' }, { "\u2019", '\'' },
	{ "\u201c", '"' }, { "\u201d", '"' }, { "\u2033", '"' },
};

/* pdsh and clush put "HOST: " in front of each line, and mix the lines of several hosts. */
struct host_filter {
	struct ml_log *log;
	char host[256];
	bool is_decided, has_warned;
};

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

static const struct typographic *typographic_at(const char *at)
{
	for (size_t i = 0; i < ML_COUNT(typographics); i++) {
		if (strncmp(at, typographics[i].utf8, strlen(typographics[i].utf8)) == 0)
			return &typographics[i];
	}
	return NULL;
}

/* Returns the end of the copy. */
static char *copy_plain(char *to, struct cursor line)
{
	/* In a line that has straight quotes, the curly ones are a description's own. */
	bool is_straight = find_first(&line, '"') || find_first(&line, '\'');

	while (line.end > line.at && line.end[-1] == '\r')
		line.end--;
	for (; line.at < line.end; line.at++) {
		uint8_t byte = *line.at;
		const struct typographic *mark;

		if (byte > RECORD_END && isascii(byte)) {
			*to++ = (char)byte;
		} else if (!is_straight && (mark = typographic_at(line.at))) {
			*to++ = mark->plain;
			line.at += strlen(mark->utf8) - 1;
		} else {
			*to++ = (char)(byte <= RECORD_END ? ' ' : byte);
		}
	}
	*to = 0;
	return to;
}

static bool is_of_dump(char *line)
{
	line += strspn(line, BLANKS);
	return starts_record(line) || strncmp(line, "# Initiated", strlen("# Initiated")) == 0;
}

/* How many bytes to drop from the start of @line. The first host that prints a dump counts. */
static size_t filter_host(struct host_filter *filter, char *line, unsigned int number)
{
	size_t indent = strspn(line, BLANKS);
	char *host = line + indent;
	size_t length;
	char *rest;

	if (filter->is_decided && !filter->host[0])
		return 0;
	length = strspn(host, HOST_NAME_BYTES);
	rest = host + length + 1;
	if (!length || length >= sizeof(filter->host) || host[length] != ':' ||
	    (*rest && *rest != ' ')) {
		filter->is_decided = filter->is_decided || is_of_dump(line);
		return 0;
	}
	if (!filter->is_decided && is_of_dump(rest)) {
		memcpy(filter->host, host, length);
		filter->is_decided = true;
	}
	if (!filter->is_decided ||
	    (strncmp(filter->host, host, length) == 0 && !filter->host[length]))
		return rest - line;
	if (!filter->has_warned && is_of_dump(rest)) {
		ml_log_warn(filter->log, number, "hosts other than %s are left out", filter->host);
		filter->has_warned = true;
	}
	return strlen(line);
}

static void copy_lines(struct ml_log *log, char *to, struct ml_span text)
{
	char *at = (char *)text.data, *end = at + text.size;
	char newline = memchr(at, '\n', text.size) ? '\n' : '\r';
	struct host_filter filter = { .log = log };

	for (unsigned int number = 1; at < end; number++) {
		char *line_end = memchr(at, newline, end - at);
		struct cursor line = { at, line_end ? line_end : end };
		size_t length, dropped;

		at = line.end + 1;
		line.at = skip_margin(line);
		length = copy_plain(to, line) - to;
		dropped = filter_host(&filter, to, number);
		if (dropped)
			memmove(to, to + dropped, length - dropped);
		to += length - dropped;
		*to++ = '\n';
	}
	*to = 0;
}

/* Returns where to look for the next record. */
static char *mark_record(struct dump_lines *lines, char *start, char *end)
{
	if (start > lines->text && start[-1] != '\n')
		start[-1] = RECORD_END;
	for (char *at = start; at < end; at++) {
		if (*at != '\n' && (uint8_t)*at > BREAK_IN_WORD)
			continue;
		lines->is_refilled = true;
		if (*at == '\n')
			*at = BREAK_IN_WORD;
		if (*at == BREAK_IN_WORD || at[-1] == ' ' || at[-1] == '\t')
			lines->keeps_blanks = true;
	}
	if (*end != '\n' && starts_record(end + strspn(end, BLANKS ">")))
		lines->is_refilled = true;
	if (!lines->is_refilled || *end == '\n')
		return end;
	*end = RECORD_END;
	return end + 1;
}

/*
 * Most lines are those of ports, as they were printed: two quoted strings, and a rate at the end.
 * They have nothing to mark, and matching them would take longer than the rest of the loading.
 * Returns the end of such a line, or NULL.
 */
static char *end_of_whole_port_line(const struct dump_lines *lines, char *start)
{
	struct cursor line = { start, start };
	unsigned int quotes = 0;

	if (*start != '[' || (start > lines->text && start[-1] != '\n'))
		return NULL;
	line.end = strchrnul(start, '\n');
	if (!*line.end || (line.end[1] != '[' && line.end[1] != '\n') ||
	    line.end - start < (long)strlen("4xNDR") || line.end[-(long)strlen("xNDR")] != 'x')
		return NULL;
	for (char *quote; (quote = find_first(&line, '"')); line.at = quote + 1)
		quotes++;
	return quotes == 4 ? line.end : NULL;
}

/* What matches no record stays as it is, for the scanners to take or to pass over. */
static void mark_records(struct dump_lines *lines)
{
	bool in_comment = false;
	char *at = lines->text;

	while (*at) {
		char *end = end_of_whole_port_line(lines, at);

		if (end) {
			at = end + 1;
			continue;
		}
		if (*at == '#') {
			end = match_origin(at);
			in_comment = true;
		} else if (!in_comment || lines->is_refilled) {
			end = match_record(at);
		}
		at = end ? mark_record(lines, at, end) : at + strcspn(at, BLANKS "\n");
		for (; *at && strchr(BLANKS "\n", *at); at++) {
			if (*at == '\n')
				in_comment = false;
		}
	}
}

int dump_lines_open(struct dump_lines *lines, struct ml_arena *arena, struct ml_span text,
		    struct ml_log *log)
{
	*lines = (struct dump_lines){ .number = 1 };
	if (text.size > MAX_DUMP_MIB << 20)
		return ml_log_fail(log, 0, "a dump is limited to %d MiB", MAX_DUMP_MIB);
	lines->text = ml_arena_alloc(arena, text.size + sizeof("\n"), 1);
	if (!lines->text)
		return ml_log_fail(log, 0, "out of memory");
	lines->next = lines->text;
	copy_lines(log, lines->text, text);
	mark_records(lines);
	return 0;
}

static bool break_was_blank(const struct dump_lines *lines, const char *at, char before)
{
	if (before == ' ' || at[1] == ' ')
		return false;
	if (*at == BREAK_IN_DESCRIPTION)
		return !lines->keeps_blanks;
	return *at == BREAK_BETWEEN_WORDS;
}

bool dump_lines_next(struct dump_lines *lines, struct cursor *line, unsigned int *number)
{
	static const char ends_and_breaks[] = {
		'\n', RECORD_END, BREAK_BETWEEN_WORDS, BREAK_IN_DESCRIPTION, BREAK_IN_WORD, 0
	};
	char *at = lines->next, *to;

	if (!*at)
		return false;
	*number = lines->number;
	line->at = at;
	at += strcspn(at, ends_and_breaks);
	for (to = at; *at && *at != '\n' && *at != RECORD_END; at++) {
		if ((uint8_t)*at > BREAK_IN_WORD) {
			*to++ = *at;
			continue;
		}
		lines->number++;
		if (break_was_blank(lines, at, to[-1]))
			*to++ = ' ';
	}
	if (*at == '\n')
		lines->number++;
	lines->next = *at ? at + 1 : at;
	*to = 0;
	line->end = to;
	skip_blanks(line);
	return true;
}
