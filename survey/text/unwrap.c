// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "survey/text/unwrap.h"

static struct cursor line_at(char *at)
{
	return (struct cursor){ at, strchrnul(at, '\n') };
}

static bool goes_on(const struct unwrapper *unwrapper, struct cursor piece, struct cursor next)
{
	struct cursor words = next;

	if (unwrapper->is_whole && unwrapper->is_whole(piece))
		return false;
	return !is_at_end(&words) && !unwrapper->starts(next);
}

/* A terminal breaks every line at the same column, and some programs leave the blank. */
void unwrapper_start(struct unwrapper *unwrapper)
{
	bool is_in_record = false, has_one_width = true, keeps_blanks = false;
	struct cursor piece = line_at(unwrapper->section->lines.text);
	unsigned int breaks = 0;
	long width = 0;

	unwrapper->next = piece.at;
	while (*piece.at) {
		struct cursor next = line_at(piece.end + 1);

		is_in_record = is_in_record || unwrapper->starts(piece);
		is_in_record = is_in_record && goes_on(unwrapper, piece, next);
		if (is_in_record) {
			has_one_width &= !breaks++ || piece.end - piece.at == width;
			width = piece.end - piece.at;
			keeps_blanks |= piece.end[-1] == ' ';
		}
		piece = next;
	}
	unwrapper->breaks_at_blank = !keeps_blanks && !(has_one_width && breaks > 1);
}

static struct cursor take_line(struct unwrapper *unwrapper)
{
	struct cursor line = line_at(unwrapper->next);

	unwrapper->next = line.end + 1;
	unwrapper->index++;
	return line;
}

bool unwrapper_next(struct unwrapper *unwrapper, struct cursor *line, unsigned int *number)
{
	bool has_more;

	do {
		if (!*unwrapper->next)
			return false;
		*number = section_line_number(unwrapper->section, unwrapper->index);
		*line = take_line(unwrapper);
	} while (!unwrapper->starts(*line));

	for (has_more = goes_on(unwrapper, *line, line_at(unwrapper->next)); has_more;) {
		struct cursor piece = take_line(unwrapper);

		has_more = goes_on(unwrapper, piece, line_at(unwrapper->next));
		if (unwrapper->breaks_at_blank) {
			*line->end++ = ' ';
			skip_blanks(&piece);
		}
		memmove(line->end, piece.at, piece.end - piece.at);
		line->end += piece.end - piece.at;
	}
	*line->end = 0;
	return true;
}
