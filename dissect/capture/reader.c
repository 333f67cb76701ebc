// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/capture/reader.h"

#include <stdalign.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/plural.h"
#include "dissect/capture/read_ahead.h"

/* Fewer records than this are not worth a thread. */
#define READ_AHEAD_AFTER 4096

struct reader {
	struct read_options options;
	const struct container_format *format;
	struct container container;

	/* These change with each packet, so they share no cache line with what the thread reads. */
	alignas(ML_CACHE_LINE) struct decoder decoder;
	struct read_ahead *ahead;
	struct read_totals totals;
	uint64_t last_unix_ns;
};

static const struct container_format *recognise(struct ml_source *source)
{
	/* ERF has no magic number, so it comes last. */
	static const struct container_format *const formats[] = {
		&pcap_format,
		&pcap_ns_format,
		&pcapng_format,
		&erf_format,
	};
	struct ml_span head = ml_source_head(source);

	for (size_t i = 0; head.size && i < ML_COUNT(formats); i++) {
		if (formats[i]->recognise(head))
			return formats[i];
	}
	return NULL;
}

bool reader_recognises(struct ml_source *source)
{
	return recognise(source);
}

bool reader_is_capture(const struct ml_input *input)
{
	struct ml_error error;
	struct ml_source *source = ml_source_open(input, &error);
	const struct container_format *format;

	if (!source)
		return false;
	format = recognise(source);
	ml_source_close(source);
	return format;
}

/* Puts the file and the place in front of what a format said. */
static int explain(const struct reader *reader, struct ml_error *error)
{
	const struct container *container = &reader->container;
	const char *name = ml_source_name(container->source);
	unsigned long long records = reader->totals.records;

	if (ml_source_check(container->source, error))
		return -1;
	if (reader->format == &hex_format)
		return ml_fail(error, "%s: %s", name, error->message);
	if (!ml_source_has_ended(container->source))
		return ml_fail(error, "%s: packet %llu: %s", name, records + 1, error->message);
	return ml_fail(
		error, "%s: truncated: the file ends at byte %llu, after %llu whole packet%s", name,
		(unsigned long long)ml_source_size(container->source), records, ml_plural(records));
}

static int open_container(struct reader *reader, struct ml_error *error)
{
	struct container *container = &reader->container;
	const char *name = ml_source_name(container->source);

	container->options = &reader->options;
	if (!ml_source_size(container->source))
		return ml_fail(error, "%s: the file is empty", name);
	reader->format = recognise(container->source) ?: &hex_format;
	if (reader->format == &hex_format && ml_source_as_text(&container->source, error))
		return -1;
	if (!reader->format->recognise(ml_source_head(container->source))) {
		if (ml_source_check(container->source, error))
			return -1;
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

struct reader *reader_open_source(struct ml_source *source, const struct read_options *options,
				  struct ml_error *error)
{
	struct reader *reader = ml_alloc_unshared(sizeof(*reader));

	if (!reader) {
		ml_fail(error, "%s: out of memory", ml_source_name(source));
		ml_source_close(source);
		return NULL;
	}
	if (options)
		reader->options = *options;
	if (!reader->options.schema)
		reader->options.schema = &ml_builtin_schema;
	decoder_init(&reader->decoder, reader->options.schema);
	reader->container.source = source;
	if (open_container(reader, error)) {
		reader_close(reader);
		return NULL;
	}
	return reader;
}

struct reader *reader_open(const struct ml_input *input, const struct read_options *options,
			   struct ml_error *error)
{
	struct ml_source *source = ml_source_open(input, error);

	return source ? reader_open_source(source, options, error) : NULL;
}

void reader_close(struct reader *reader)
{
	if (!reader)
		return;
	read_ahead_stop(reader->ahead);
	if (reader->container.state && reader->format->close)
		reader->format->close(&reader->container);
	free(reader->container.state);
	ml_source_close(reader->container.source);
	free(reader);
}

static void override_link_type(const struct reader *reader, struct capture_record *record)
{
	if (reader->options.link_type && reader->format != &hex_format)
		record->link_type = reader->options.link_type;
}

static bool has_good_crcs(const void *reader, const struct capture_record *record)
{
	struct packet_layers packet;

	packet.record = *record;
	override_link_type(reader, &packet.record);
	return packet_decode_links(&packet) == DECODED_MAD && !packet_bad_crcs(&packet);
}

static int next_record(struct reader *reader, struct capture_record *record, struct ml_error *error)
{
	if (reader->totals.records == READ_AHEAD_AFTER && !reader->ahead &&
	    ml_source_is_file(reader->container.source))
		reader->ahead = read_ahead_start(reader->format, &reader->container,
						 reader->options.checks_crcs ? has_good_crcs : NULL,
						 reader);
	if (reader->ahead)
		return read_ahead_next(reader->ahead, record, error);
	return reader->format->next(&reader->container, record, error);
}

int reader_next(struct reader *reader, struct packet_layers *packet, struct ml_error *error)
{
	struct read_totals *totals = &reader->totals;
	struct capture_record *record = &packet->record;
	int status;

	error->message[0] = '\0';
	while ((status = next_record(reader, record, error)) > 0) {
		enum decoded decoded;

		record->number = ++totals->records;
		override_link_type(reader, record);
		decoded = packet_decode(&reader->decoder, packet);
		packet->has_good_crcs = reader->ahead && read_ahead_passed(reader->ahead);
		if (record->number == 1)
			totals->first_unix_ns = reader->last_unix_ns = record->unix_ns;
		packet->delta_ns = (int64_t)(record->unix_ns - reader->last_unix_ns);
		reader->last_unix_ns = record->unix_ns;
		if (decoded == DECODED_MAD) {
			totals->mads++;
			return 1;
		}
		if (decoded == UNKNOWN_LINK_TYPE)
			totals->unknown_link_type = record->link_type;
	}
	if (status < 0)
		return explain(reader, error);
	return ml_source_check(reader->container.source, error);
}

const struct read_totals *reader_totals(const struct reader *reader)
{
	return &reader->totals;
}

const struct ml_source *reader_source(const struct reader *reader)
{
	return reader->container.source;
}
