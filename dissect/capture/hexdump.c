// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * Hex dumps of MADs, as smpdump, libibmad, a kernel log, xxd, hexdump and od print them.
 * A row is the longest run of hex words of one length on a line; the rest of the line is ignored.
 */
#include <ctype.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "codec/wire.h"
#include "dissect/capture/container.h"

#define BLANKS " \t\r\n,"
#define OD_OFFSET_DIGITS 7
#define SMP_DATA_SIZE SIZEOF_NodeDescription

struct row {
	size_t size;
	bool alone;  /* nothing but an offset shares its line */
	long offset; /* what the word in front of it says, or -1 */
	uint8_t bytes[ML_LONGEST_LINE / 2];
};

struct hex {
	unsigned int line, first_line;
	bool repeat; /* hexdump's "*": the last row repeats up to the next offset */
	bool held;   /* @row belongs to the next dump */
	bool has_offsets;
	bool has_found_one;
	int base; /* of the offsets */
	size_t size, row_size;
	struct row row;
	uint8_t dump[ML_LONGEST_LINE];
	uint8_t record[ML_CAPTURE_RECORD_MAX];
};

static bool recognise(struct ml_span head)
{
	for (size_t i = 0; i < head.size; i++) {
		if (head.data[i] < ' ' && !isspace(head.data[i]))
			return false;
	}
	return true;
}

/* The number of bytes that a word spells, which go to @bytes. 0 if it is not hex. */
static size_t parse_word(const char *word, size_t length, uint8_t *bytes)
{
	size_t prefix = strncasecmp(word, "0x", 2) == 0 ? 2 : 0, digits = length - prefix;

	word += prefix;
	if (digits % 2 || strspn(word, "0123456789abcdefABCDEF") != digits)
		return 0;
	for (size_t i = 0; i < digits / 2; i++) {
		char pair[] = { word[2 * i], word[2 * i + 1], '\0' };

		bytes[i] = (uint8_t)strtoul(pair, NULL, 16);
	}
	return digits / 2;
}

static long parse_offset(const char *word, int base)
{
	char *end;
	long offset = strtol(word, &end, base);

	return end != word && offset >= 0 && strchr(":" BLANKS, *end) ? offset : -1;
}

/* Reads the run that starts at @text and returns where it ends. */
static const char *parse_run(const char *text, struct row *run)
{
	size_t length = strcspn(text, BLANKS), size;

	run->size = 0;
	while (strcspn(text, BLANKS) == length &&
	       (size = parse_word(text, length, run->bytes + run->size))) {
		size_t gap = strspn(text + length, BLANKS);

		run->size += size;
		text += length + gap;
		/* A wide gap leads to the text column, unless it splits the row in halves. */
		if (gap > 2 || (gap == 2 && run->size % 16 == 0))
			break;
	}
	return text;
}

/* Unless told otherwise, od and hexdump print little-endian words of 16 bits. */
static bool is_swapped(const char *offset, const char *word)
{
	return strspn(offset, "0123456789abcdef") == OD_OFFSET_DIGITS &&
	       word == offset + OD_OFFSET_DIGITS + 1 && word[-1] == ' ' &&
	       strcspn(word, BLANKS) == 2 * sizeof(uint16_t);
}

static void parse_row(const char *line, int base, struct row *row)
{
	const char *word = line + strspn(line, BLANKS), *previous = NULL;
	struct row run;

	row->size = 0;
	for (unsigned int words = 0; *word; words++) {
		const char *end = parse_run(word, &run);

		if (run.size && run.size >= row->size) {
			run.offset = previous ? parse_offset(previous, base) : -1;
			run.alone = !words || (words == 1 && run.offset >= 0);
			*row = run;
			if (words == 1 && is_swapped(previous, word))
				swab(run.bytes, row->bytes, (ssize_t)run.size);
		}
		previous = word;
		if (!run.size) {
			end = word + strcspn(word, BLANKS);
			end += strspn(end, BLANKS);
		}
		word = end;
	}
	/* Among other words, a short run is more likely a date or a GUID. */
	if (row->size && !row->alone && row->size < 16 && (row->offset < 0 || row->size < 4))
		row->size = 0;
}

static void append(struct hex *hex, struct ml_span bytes)
{
	ml_copy(ml_from(ML_SPAN(hex->dump), hex->size), bytes);
	hex->size = MIN(hex->size + bytes.size, sizeof(hex->dump));
}

static void repeat_up_to(struct hex *hex, long offset)
{
	while (hex->repeat && hex->size && (long)hex->size < MIN(offset, ML_MAD_SIZE))
		append(hex, ml_span(hex->dump + hex->size - hex->row_size, hex->row_size));
	hex->repeat = false;
}

static void add_row(struct hex *hex)
{
	if (!hex->size) {
		hex->first_line = hex->line;
		hex->has_offsets = hex->row.offset == 0;
	}
	repeat_up_to(hex, hex->row.offset);
	append(hex, ml_span(hex->row.bytes, hex->row.size));
	hex->row_size = hex->row.size;
	hex->held = false;
}

/* Takes one line into the dump. False if the dump ends with it. */
static bool add_line(struct hex *hex, const char *line)
{
	const char *word = line + strspn(line, BLANKS);

	if (!*word)
		return true;
	if (*word == '*') {
		hex->repeat = true;
		return true;
	}
	/* The offset of the second row shows the base: od counts in octal. */
	if (hex->size && hex->size == hex->row_size && hex->size >= 8 &&
	    parse_offset(word, 8) == (long)hex->size)
		hex->base = 8;
	parse_row(line, hex->base, &hex->row);
	if (hex->size && hex->has_offsets) {
		/* hexdump ends with the length alone; in a log, other lines may come between. */
		if (!hex->row.size || hex->row.offset < 0) {
			repeat_up_to(hex, parse_offset(word, hex->base));
			return true;
		}
		hex->held = hex->row.offset == 0;
		if (hex->held)
			return false;
	}
	if (!hex->row.size)
		return !hex->size;
	add_row(hex);
	return hex->has_offsets || hex->size < ML_MAD_SIZE;
}

static bool read_dump(struct ml_container *container)
{
	struct hex *hex = container->state;
	char line[ML_LONGEST_LINE];

	hex->size = 0;
	hex->repeat = false;
	hex->base = 16;
	if (hex->held)
		add_row(hex);
	while (ml_source_line(container->source, line)) {
		hex->line++;
		if (!add_line(hex, ml_skip_bom(line)))
			break;
	}
	return hex->size;
}

/* Puts the header of an answer in front of bare attribute data. */
static void add_header(struct hex *hex, const struct ml_read_options *options)
{
	const struct ml_class *class = ml_class_of(options->schema, options->attribute);
	uint8_t bytes[ML_MAD_SIZE] = { 0 };
	struct ml_span mad = ML_SPAN(bytes);

	ml_set(mad, MAD_BaseVersion, FIELD_MAD_BaseVersion->default_value);
	ml_set(mad, MAD_MgmtClass, class->first_id);
	ml_set(mad, MAD_ClassVersion, class->version);
	ml_set(mad, MAD_Method, Method_GetResp);
	ml_set(mad, MAD_AttributeID, options->attribute->id);
	ml_copy(ml_mad_data(mad, class, options->attribute), ml_span(hex->dump, hex->size));
	hex->size = 0;
	append(hex, mad);
}

/* A dump has no addresses, so the packet made for it has the permissive LID at both ends. */
static void make_record(struct hex *hex, struct ml_record *record)
{
	struct ml_span mad = ml_span(hex->dump, MIN(hex->size, ML_MAD_SIZE));
	uint32_t qp = !ml_is_smp(mad);
	struct ml_address address = { .slid = ML_PERMISSIVE_LID,
				      .dlid = ML_PERMISSIVE_LID,
				      .pkey = FIELD_BTH_P_Key->default_value,
				      .source_qp = qp,
				      .dest_qp = qp };
	size_t end = ml_capture_record(hex->record, 0, &address, mad);
	size_t headers = SIZEOF_LRH + SIZEOF_BTH + SIZEOF_DETH;
	size_t whole = headers + ML_MAD_SIZE + ML_ICRC_SIZE + ML_VCRC_SIZE;

	*record = (struct ml_record){
		.bytes = ml_span(hex->record + end - whole,
				 mad.size < ML_MAD_SIZE ? headers + mad.size : whole),
		.wire_size = whole,
		.link_type = ML_LINK_INFINIBAND,
	};
}

static int next_record(struct ml_container *container, struct ml_record *record,
		       struct ml_error *error)
{
	struct hex *hex = container->state;
	unsigned int bare_line = 0;

	while (read_dump(container)) {
		struct ml_span dump = ml_span(hex->dump, hex->size);

		if (container->options->attribute && hex->size < ML_MAD_SIZE) {
			add_header(hex, container->options);
		} else if (hex->size == SMP_DATA_SIZE) {
			bare_line = hex->first_line;
			continue;
		} else if (hex->size < SIZEOF_MAD ||
			   ml_get(dump, MAD_BaseVersion) != FIELD_MAD_BaseVersion->default_value) {
			continue;
		}
		make_record(hex, record);
		hex->has_found_one = true;
		return 1;
	}
	if (hex->has_found_one)
		return 0;
	if (bare_line)
		return ml_fail(
			error,
			"line %u: %d bytes look like the data of an SMP without its header; name the attribute with --attribute",
			bare_line, SMP_DATA_SIZE);
	return ml_fail(error, "byte 0: not a capture (pcap, pcapng, ERF or a hex dump of a MAD)");
}

const struct ml_container_format ml_hex_format = {
	.format = ML_FORMAT_HEX,
	.state_size = sizeof(struct hex),
	.recognise = recognise,
	.next = next_record,
};
