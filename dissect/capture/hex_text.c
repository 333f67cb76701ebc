// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/capture/hex_text.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/quantity.h"
#include "dissect/capture/hex_row.h"
#include "dissect/capture/links.h"

#define USUAL_ROW_SIZE 16
#define LONGEST_REPEAT 4096

/* Lines of smpdump. */
#define SMP_STATUS "SMP status: "
#define BYTES_RECEIVED " bytes received"

/* What the diagnostics and libibmad pass to xdump(). */
static const struct {
	const char *text;
	enum hex_kind kind;
} headings[] = {
	{ "send buf", HEX_UMAD_SENT },	     { "before send:", HEX_MAD_SENT },
	{ "mad respond pkt", HEX_MAD_SENT }, { "rcv buf", HEX_MAD_RECEIVED },
	{ "SA Request:", HEX_SA_MESSAGE },   { "SA Response:", HEX_SA_MESSAGE },
	{ "mad send data", HEX_SENT_DATA },
};

/* In a text of very short lines, the searches would take far longer than the reading. */
static char *find_phrase(const struct hex_text *text, const char *from, const char *phrase)
{
	return text->length >= strlen(phrase) ? strstr(from, phrase) : NULL;
}

static enum hex_kind heading_kind(const struct hex_text *text)
{
	const char *line = text->line;
	size_t end = text->length;

	while (end && isblank(line[end - 1]))
		end--;
	for (size_t i = 0; i < ML_COUNT(headings); i++) {
		size_t length = strlen(headings[i].text);

		if (end >= length && memcmp(line + end - length, headings[i].text, length) == 0)
			return headings[i].kind;
	}
	return HEX_UNNAMED;
}

/* Where a line of a debug message of libibumad or libibmad starts, or NULL. */
static char *find_message(const struct hex_text *text)
{
	static const char *const starts[] = { "ibwarn: [", "ibdebug: [", "grh_present ", "Gid 0x" };

	for (size_t i = 0; i < ML_COUNT(starts); i++) {
		char *message = find_phrase(text, text->line + text->broken, starts[i]);

		if (message)
			return message;
	}
	return NULL;
}

static bool starts_row_or_heading(const char *line, size_t length)
{
	for (size_t i = 0; i < ML_COUNT(headings); i++) {
		if (strncmp(line, headings[i].text, length) == 0)
			return true;
	}
	return strspn(line, "0123456789abcdef ") >= length;
}

/*
 * Leaves out debug messages. They go to the standard error and saquery's dumps to the buffered
 * standard output, so in a file that has both, a message can land in the middle of a row.
 */
static bool read_line(struct hex_text *text)
{
	while (ml_source_long_line(text->source, text->line + text->broken,
				   sizeof(text->line) - text->broken)) {
		const char *message;
		size_t before;

		text->line_number++;
		text->length = strlen(text->line);
		message = find_message(text);
		if (!message) {
			text->broken = 0;
			return true;
		}
		text->has_messages = true;
		before = message - text->line;
		if (before < 3 * USUAL_ROW_SIZE && starts_row_or_heading(text->line, before))
			text->broken = before;
	}
	return false;
}

static void repeat_up_to(struct hex_text *text, long offset)
{
	struct ml_span *bytes = &text->dump.bytes;

	if (text->repeats && offset - (long)bytes->size <= LONGEST_REPEAT) {
		for (; (long)bytes->size < offset; bytes->size++)
			bytes->data[bytes->size] = bytes->data[bytes->size - text->row_size];
	}
	text->repeats = false;
}

static void add_row(struct hex_text *text, const struct hex_row *row)
{
	struct hex_dump *dump = &text->dump;

	if (!dump->bytes.size) {
		dump->line = text->line_number;
		dump->has_offsets = row->offset == 0 && dump->kind == HEX_UNNAMED;
	}
	hex_row_read(row, dump->bytes.data + dump->bytes.size);
	dump->bytes.size += row->size;
	text->row_size = row->size;
}

/* Each function below takes one line, and returns false if the dump ends before or with it. */

static bool leave_for_next_dump(struct hex_text *text)
{
	text->holds_line = true;
	return false;
}

/* xdump() prints rows of eight 16-bit words. */
static bool add_to_named(struct hex_text *text, const struct hex_row *row)
{
	const struct hex_dump *dump = &text->dump;

	if (!row->size || row->word_size != sizeof(uint16_t) || row->size % sizeof(uint32_t))
		return leave_for_next_dump(text);
	add_row(text, row);
	if (dump->kind == HEX_MAD_SENT || dump->kind == HEX_MAD_RECEIVED)
		return dump->bytes.size < ML_MAD_SIZE;
	return true;
}

static bool add_with_offset(struct hex_text *text, const char *line, const struct hex_row *row)
{
	/* hexdump ends with the length alone; in a log, other lines may come between. */
	if (!row->size || row->offset < 0) {
		repeat_up_to(text, hex_offset(line, text->base));
		return true;
	}
	if (row->offset == 0)
		return leave_for_next_dump(text);
	repeat_up_to(text, row->offset);
	if (row->offset >= (long)text->dump.bytes.size)
		add_row(text, row);
	return true;
}

/* Rows without offsets may run on into the next dump, so the bytes must tell where one ends. */
static bool is_complete(struct ml_span bytes)
{
	size_t packet_size = 0;

	if (bytes.size < ML_MAD_SIZE)
		return false;
	return !link_type_guess(bytes, &packet_size) || bytes.size >= packet_size;
}

static bool add_without_offset(struct hex_text *text, const char *line, const struct hex_row *row)
{
	struct hex_dump *dump = &text->dump;
	const char *status = find_phrase(text, line, SMP_STATUS);
	bool starts_dump = row->size >= ML_MAD_SIZE || (row->offset == 0 && row->is_alone);

	if (status) {
		status += strlen(SMP_STATUS);
		ml_number_take(&status, 16, &dump->smp_status);
	}
	if (!row->size)
		return !dump->bytes.size;
	if (dump->bytes.size && starts_dump)
		return leave_for_next_dump(text);
	add_row(text, row);
	return dump->has_offsets || !is_complete(dump->bytes);
}

/* Among other words, a short run is more likely a date or a GUID. */
static bool is_likely_row(const struct hex_row *row)
{
	return row->is_alone || row->size >= USUAL_ROW_SIZE ||
	       (row->offset >= 0 && row->size >= sizeof(uint32_t));
}

static bool add_line(struct hex_text *text)
{
	const char *line = text->line + strspn(text->line, " \t");
	enum hex_kind kind = heading_kind(text);
	struct hex_dump *dump = &text->dump;
	size_t size = dump->bytes.size;
	struct hex_row row;

	if (!*line)
		return true;
	if (kind != HEX_UNNAMED) {
		if (size)
			return leave_for_next_dump(text);
		dump->kind = kind;
		return true;
	}
	if (find_phrase(text, line, BYTES_RECEIVED)) {
		text->smpdump_timed_out = !strstr(line, "256" BYTES_RECEIVED);
		return true;
	}
	if (*line == '*' && dump->has_offsets) {
		text->repeats = true;
		return true;
	}
	/* The offset of the second row shows the base: od counts in octal. */
	if (size == text->row_size && size >= 8 && hex_offset(line, 8) == (long)size)
		text->base = 8;
	row = hex_row_find(line, text->base);
	if (dump->kind != HEX_UNNAMED)
		return add_to_named(text, &row);
	if (!is_likely_row(&row))
		row.size = 0;
	if (dump->has_offsets)
		return add_with_offset(text, line, &row);
	return add_without_offset(text, line, &row);
}

/* For all that the next line can add to the dump. */
static int make_room(struct hex_text *text, struct ml_error *error)
{
	size_t needed = text->dump.bytes.size + LONGEST_REPEAT + text->length;
	uint8_t *bytes;

	if (needed <= text->room)
		return 0;
	bytes = realloc(text->dump.bytes.data, 2 * needed);
	if (!bytes)
		return ml_fail(error, "out of memory");
	text->dump.bytes.data = bytes;
	text->room = 2 * needed;
	return 0;
}

int hex_text_next(struct hex_text *text, struct ml_error *error)
{
	struct hex_dump *dump = &text->dump;
	bool goes_on = true;

	*dump = (struct hex_dump){ .bytes = ml_span(dump->bytes.data, 0) };
	text->repeats = false;
	text->base = 16;
	while (goes_on && (text->holds_line || read_line(text))) {
		text->holds_line = false;
		if (make_room(text, error))
			return -1;
		goes_on = add_line(text);
		if (dump->bytes.size > HEX_LARGEST_DUMP_MIB << 20)
			return ml_fail(error, "line %lu: the hex dump is larger than %d MiB",
				       dump->line, HEX_LARGEST_DUMP_MIB);
	}
	return dump->bytes.size || !goes_on;
}

void hex_text_free(struct hex_text *text)
{
	free(text->dump.bytes.data);
}
