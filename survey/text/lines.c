// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Two passes over the text: mark where records start and end, and join them. */
#include "survey/text/lines.h"

#include "survey/text/pattern.h"

#define BLANKS " \t"

/* More marks, after those of pattern.h. */
enum {
	BREAK_IN_WORD = BREAK_IN_DESCRIPTION + 1,
	RECORD_END, /* in the middle of a line */
};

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

ML_INLINE bool has_prefix(const char *text, const char *prefix)
{
	return *text == *prefix && strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool starts_port(const char *at)
{
	if (*at != '[')
		return false;
	for (at++; is_decimal_digit(*at);)
		at++;
	return has_prefix(at, "]\t\"") || has_prefix(at, "](");
}

static bool starts_setting(const char *at)
{
	return has_prefix(at, "vendid=") || has_prefix(at, "devid=") ||
	       has_prefix(at, "sysimgguid=") || has_prefix(at, "switchguid=") ||
	       has_prefix(at, "caguid=");
}

static bool starts_node(const char *at)
{
	return has_prefix(at, "Switch\t") || has_prefix(at, "Ca\t");
}

bool dump_line_is_usual(struct cursor line)
{
	return line.at == line.end || starts_port(line.at) || starts_setting(line.at);
}

static bool has_two_strings(struct cursor line)
{
	unsigned int quotes = 0;

	for (char *quote; (quote = find_first(&line, '"')); line.at = quote + 1)
		quotes++;
	return quotes == 4;
}

static bool ends_with_rate(struct cursor line)
{
	return line.end - line.at >= (long)strlen("4xNDR") &&
	       line.end[-(long)strlen("xNDR")] == 'x';
}

/*
 * Most lines are as they were printed: one whole record, with the start of another below it.
 * They have nothing to mark, and matching them would take longer than the rest of the loading.
 * Returns the end of such a line, or NULL.
 */
static char *end_of_whole_line(const struct dump_lines *lines, char *start)
{
	struct cursor line = { start, start };
	bool is_whole = false;
	const char *next;

	if (start > lines->text && start[-1] != '\n')
		return NULL;
	line.end = strchrnul(start, '\n');
	if (!*line.end)
		return NULL;
	next = line.end + 1;
	if (*start == '[')
		is_whole = (*next == '[' || *next == '\n') && ends_with_rate(line) &&
			   has_two_strings(line);
	else if (starts_setting(start))
		is_whole = (starts_setting(next) || starts_node(next)) &&
			   start + strcspn(start, BLANKS "\n") == line.end;
	else if (starts_node(start))
		is_whole = starts_port(next) && has_two_strings(line);
	return is_whole ? line.end : NULL;
}

/* What matches no record stays as it is, for the scanners to take or to pass over. */
static void mark_records(struct dump_lines *lines)
{
	bool in_comment = false;
	char *at = lines->text;

	while (*at) {
		char *end = end_of_whole_line(lines, at);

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

void dump_lines_open(struct dump_lines *lines, struct section *section)
{
	section_straighten(section);
	*lines = (struct dump_lines){ .section = section,
				      .text = section->lines.text,
				      .next = section->lines.text };
	mark_records(lines);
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
	*number = section_line_number(lines->section, lines->index);
	line->at = at;
	at += strcspn(at, ends_and_breaks);
	for (to = at; *at && *at != '\n' && *at != RECORD_END; at++) {
		if ((uint8_t)*at > BREAK_IN_WORD) {
			*to++ = *at;
			continue;
		}
		lines->index++;
		if (break_was_blank(lines, at, to[-1]))
			*to++ = ' ';
	}
	if (*at == '\n')
		lines->index++;
	lines->next = *at ? at + 1 : at;
	*to = 0;
	line->end = to;
	skip_blanks(line);
	return true;
}
