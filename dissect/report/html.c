// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/report/html.h"

#include <inttypes.h>

#include "dissect/timeline/event.h"

#define LONGEST_RAW_TEXT 4096

/* Of a label, in the font that the style sheet gives it. */
#define CHARACTER_WIDTH 6.1

void html_text_part(FILE *out, const char *text, size_t length)
{
	for (const char *end = text + length; text < end; text++) {
		if (strchr("&<>\"'", *text))
			fprintf(out, "&#%d;", *text);
		else
			putc(*text, out);
	}
}

void html_text(FILE *out, const char *text)
{
	html_text_part(out, text, strlen(text));
}

void html_raw_text(FILE *out, struct ml_span text)
{
	char escaped[ML_ESCAPED_SIZE(LONGEST_RAW_TEXT)];

	ml_escape(escaped, ml_slice(text, 0, LONGEST_RAW_TEXT), ML_TEXT_TERMINAL);
	html_text(out, escaped);
}

void html_raw_string(FILE *out, const char *text)
{
	html_raw_text(out, ml_span(text, strlen(text)));
}

void html_node_name(FILE *out, const struct survey_node *node)
{
	char buffer[GUID_NAME_SIZE];

	html_raw_string(out, survey_node_name(node, buffer));
}

static bool continues_character(uint8_t byte)
{
	return (byte & 0xc0) == 0x80;
}

/* A managed switch of one chip calls itself "MF0;NAME:MODEL/U1". */
static struct ml_span short_name(const char *name)
{
	static const char prefix[] = "MF0;";
	struct ml_span text = ml_span(name, strlen(name));
	const char *model = strchr(name, ':'), *chip = model ? strchr(model, '/') : NULL;

	if (!ml_starts_with(text, prefix))
		return text;
	if (chip && strcmp(chip, "/U1") == 0)
		text.size = model - name;
	return ml_from(text, strlen(prefix));
}

void html_label(FILE *out, const struct survey_node *node, double room)
{
	char buffer[GUID_NAME_SIZE];
	const struct ml_span name = short_name(survey_node_name(node, buffer));
	size_t fits = (size_t)((room - 6) / CHARACTER_WIDTH), head, tail;

	if (name.size <= fits) {
		html_raw_text(out, name);
		return;
	}
	head = fits * 2 / 3;
	tail = name.size - (fits - 1 - head);
	while (head && continues_character(name.data[head]))
		head--;
	while (tail < name.size && continues_character(name.data[tail]))
		tail++;
	html_raw_text(out, ml_slice(name, 0, head));
	fputs("&hellip;", out);
	html_raw_text(out, ml_from(name, tail));
}

void html_port_name(FILE *out, const struct survey_port *port)
{
	html_node_name(out, port->node);
	fprintf(out, " port %u", port->number);
}

void html_number(FILE *out, uint64_t number)
{
	if (number < 1000) {
		fprintf(out, "%" PRIu64, number);
		return;
	}
	html_number(out, number / 1000);
	fprintf(out, ",%03" PRIu64, number % 1000);
}

void html_count(FILE *out, uint64_t count, const char *one, const char *many)
{
	html_number(out, count);
	fprintf(out, " %s", count == 1 ? one : many);
}

void html_quantity(FILE *out, double value, const char *unit)
{
	static const char *const prefixes[] = { "", "k", "M", "G", "T", "P", "E" };
	size_t prefix = 0;

	for (; value >= 999.5 && prefix < ML_COUNT(prefixes) - 1; prefix++)
		value /= 1000;
	fprintf(out, "%.3g&nbsp;%s%s", value, prefixes[prefix], unit);
}

void html_time(FILE *out, uint64_t unix_ns)
{
	char text[WORDS_MAX];

	fwrite(text, 1, event_put_time(text, unix_ns) - text, out);
}

void html_duration(FILE *out, uint64_t ns)
{
	char text[WORDS_MAX];

	fwrite(text, 1, put_duration(text, (int64_t)ns) - text, out);
}
