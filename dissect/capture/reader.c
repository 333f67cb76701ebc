// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/capture/reader.h"

#include <stdlib.h>

#include "dissect/capture/read_ahead.h"

/* Fewer records than this are not worth a thread. */
#define READ_AHEAD_AFTER 4096

struct ml_reader {
	struct ml_read_options options;
	const struct ml_container_format *format;
	struct ml_container container;
	struct ml_decoder decoder;
	struct ml_read_ahead *ahead;
	struct ml_read_totals totals;
};

static const struct ml_container_format *recognise(struct ml_source *source)
{
	/* ERF and hex dumps have no magic number, so they come last. */
	static const struct ml_container_format *const formats[] = {
		&ml_pcap_format, &ml_pcap_ns_format, &ml_pcapng_format,
		&ml_erf_format,	 &ml_hex_format,
	};
	struct ml_span head = ml_source_head(source);

	for (size_t i = 0; head.size && i < ML_COUNT(formats); i++) {
		if (formats[i]->recognise(head))
			return formats[i];
	}
	return NULL;
}

bool ml_is_capture(const struct ml_input *input)
{
	struct ml_error error;
	struct ml_source *source = ml_source_open(input, &error);
	const struct ml_container_format *format;

	if (!source)
		return false;
	format = recognise(source);
	ml_source_close(source);
	return format && format != &ml_hex_format;
}

/* Puts the file and the place in front of what a format said. */
static int explain(const struct ml_reader *reader, struct ml_error *error)
{
	const struct ml_container *container = &reader->container;
	const char *name = ml_source_name(container->source);
	unsigned long long records = reader->totals.records;

	if (ml_source_check(container->source, error))
		return -1;
	if (reader->format == &ml_hex_format)
		return ml_fail(error, "%s: %s", name, error->message);
	if (!ml_source_has_ended(container->source))
		return ml_fail(error, "%s: packet %llu: %s", name, records + 1, error->message);
	return ml_fail(error,
		       "%s: truncated: the file ends at byte %llu, after %llu whole packet%s", name,
		       (unsigned long long)ml_source_size(container->source), records,
		       records == 1 ? "" : "s");
}

static int open_container(struct ml_reader *reader, struct ml_error *error)
{
	struct ml_container *container = &reader->container;
	const char *name = ml_source_name(container->source);

	container->options = &reader->options;
	reader->format = recognise(container->source);
	if (!reader->format) {
		if (ml_source_check(container->source, error))
			return -1;
		if (!ml_source_size(container->source))
			return ml_fail(error, "%s: the file is empty", name);
		return ml_fail(error, "%s: byte 0: not a capture (pcap, pcapng, ERF or a hex dump)",
			       name);
	}
	reader->totals.format = reader->format->format;
	container->state = calloc(1, reader->format->state_size);
	if (!container->state)
		return ml_fail(error, "%s: out of memory", name);
	if (reader->format->open && reader->format->open(container, error))
		return explain(reader, error);
	return 0;
}

struct ml_reader *ml_reader_open(const struct ml_input *input,
				 const struct ml_read_options *options, struct ml_error *error)
{
	struct ml_reader *reader = calloc(1, sizeof(*reader));

	if (!reader) {
		ml_fail(error, "%s: out of memory", input->path);
		return NULL;
	}
	if (options)
		reader->options = *options;
	if (!reader->options.schema)
		reader->options.schema = &ml_builtin_schema;
	ml_decoder_init(&reader->decoder, reader->options.schema);
	reader->container.source = ml_source_open(input, error);
	if (!reader->container.source || open_container(reader, error)) {
		ml_reader_close(reader);
		return NULL;
	}
	return reader;
}

void ml_reader_close(struct ml_reader *reader)
{
	if (!reader)
		return;
	ml_read_ahead_stop(reader->ahead);
	if (reader->container.state && reader->format->close)
		reader->format->close(&reader->container);
	free(reader->container.state);
	ml_source_close(reader->container.source);
	free(reader);
}

static int next_record(struct ml_reader *reader, struct ml_record *record, struct ml_error *error)
{
	if (reader->totals.records == READ_AHEAD_AFTER && !reader->ahead &&
	    ml_source_is_file(reader->container.source))
		reader->ahead = ml_read_ahead_start(reader->format, &reader->container);
	if (reader->ahead)
		return ml_read_ahead_next(reader->ahead, record, error);
	return reader->format->next(&reader->container, record, error);
}

int ml_reader_next(struct ml_reader *reader, struct ml_packet *packet, struct ml_error *error)
{
	struct ml_read_totals *totals = &reader->totals;
	struct ml_record *record = &packet->record;
	int status;

	error->message[0] = '\0';
	while ((status = next_record(reader, record, error)) > 0) {
		enum ml_decoded decoded;

		record->number = ++totals->records;
		if (reader->options.link_type && reader->format != &ml_hex_format)
			record->link_type = reader->options.link_type;
		decoded = ml_decode(&reader->decoder, packet);
		if (record->number == 1)
			totals->first_unix_ns = record->unix_ns;
		if (decoded == ML_DECODED_MAD) {
			totals->mads++;
			return 1;
		}
		if (decoded == ML_UNKNOWN_LINK_TYPE)
			totals->unknown_link_type = record->link_type;
	}
	if (status < 0)
		return explain(reader, error);
	return ml_source_check(reader->container.source, error);
}

const struct ml_read_totals *ml_reader_totals(const struct ml_reader *reader)
{
	return &reader->totals;
}

const struct ml_source *ml_reader_source(const struct ml_reader *reader)
{
	return reader->container.source;
}
