// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "survey/text/csv.h"

char csv_find_separator(struct cursor line)
{
	for (const char *separator = ",;\t"; *separator; separator++) {
		if (find_first(&line, *separator))
			return *separator;
	}
	return 0;
}

static void skip_spaces(struct cursor *line)
{
	while (line->at < line->end && *line->at == ' ')
		line->at++;
}

/* From after its first quote. It ends at a quote that ends a cell, and that is not doubled. */
static struct cursor take_quoted(struct cursor *line, char separator)
{
	struct cursor cell = *line, rest = *line;
	bool is_found = false;

	for (char *quote; (quote = find_first(&rest, '"'));) {
		bool is_doubled = quote > cell.at && quote[-1] == '"';

		rest.at = quote + 1;
		skip_spaces(&rest);
		if (rest.at < rest.end && *rest.at != separator)
			continue;
		cell.end = quote;
		line->at = rest.at;
		is_found = true;
		if (!is_doubled || rest.at == rest.end || rest.at[1] != ' ')
			break;
	}
	if (!is_found)
		line->at = line->end;
	return cell;
}

size_t csv_split(struct cursor line, char separator, struct cursor *cells, size_t room)
{
	size_t count = 0;

	while (count < room) {
		struct cursor *cell = &cells[count++];

		skip_spaces(&line);
		if (line.at < line.end && *line.at == '"') {
			line.at++;
			*cell = take_quoted(&line, separator);
		} else {
			*cell = (struct cursor){ line.at,
						 find_first(&line, separator) ?: line.end };
			line.at = cell->end;
			trim_end(cell);
		}
		if (line.at == line.end)
			break;
		line.at++;
	}
	return count;
}

bool csv_number(struct cursor cell, uint64_t *value)
{
	const char *end = cell.at;

	return cell.at < cell.end && ml_number_take(&end, 0, value) && end == cell.end;
}

bool csv_cell_is(struct cursor cell, const char *word)
{
	size_t length = strlen(word);

	return (size_t)(cell.end - cell.at) == length && strncasecmp(cell.at, word, length) == 0;
}
