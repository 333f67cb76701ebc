// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/capture/writer.h"

#include <errno.h>
#include <pcap/pcap.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/output.h"
#include "codec/wire.h"
#include "dissect/capture/pcapng.h"

#define WORD sizeof(uint32_t)
#define NANOSECONDS 9

/* More than there are link types that can hold a MAD. */
#define MAX_LINK_TYPES 16

struct pcap_writer {
	const char *path;
	enum capture_format format;
	FILE *stream;
	pcap_dumper_t *dumper; /* owns the stream of a pcap file */
	size_t link_type_count;
	uint32_t link_types[MAX_LINK_TYPES];
	uint8_t wrapped[UINT16_MAX];
	char buffer[128 * 1024];
};

struct pcap_writer *writer_new(const char *path, enum capture_format format, struct ml_error *error)
{
	struct pcap_writer *writer = calloc(1, sizeof(*writer));

	if (!writer) {
		ml_fail(error, "%s: out of memory", path);
		return NULL;
	}
	writer->path = path;
	writer->format = format;
	return writer;
}

static int fail(const struct pcap_writer *writer, struct ml_error *error)
{
	return ml_fail(error, "%s: %s", writer->path, strerror(errno));
}

/* The blocks that we write are big-endian. */
static void write_number(struct pcap_writer *writer, unsigned int size, uint64_t value)
{
	uint8_t bytes[sizeof(value)];

	ml_store(bytes, size, value);
	fwrite_unlocked(bytes, 1, size, writer->stream);
}

struct number {
	unsigned int size;
	uint64_t value;
};

/* @numbers ends with one of size 0. */
static void write_block(struct pcap_writer *writer, uint32_t type, const struct number *numbers,
			struct ml_span data)
{
	size_t padded = roundup(data.size, WORD), length = 3 * WORD + padded;

	for (const struct number *number = numbers; number->size; number++)
		length += number->size;
	write_number(writer, WORD, type);
	write_number(writer, WORD, length);
	for (const struct number *number = numbers; number->size; number++)
		write_number(writer, number->size, number->value);
	if (data.size)
		fwrite_unlocked(data.data, 1, data.size, writer->stream);
	write_number(writer, padded - data.size, 0);
	write_number(writer, WORD, length);
}

static void write_section(struct pcap_writer *writer)
{
	const struct number version_1_of_unknown_length[] = {
		{ WORD, PCAPNG_BYTE_ORDER }, { 2, 1 }, { 2, 0 }, { 8, UINT64_MAX }, { 0 },
	};

	write_block(writer, PCAPNG_SECTION, version_1_of_unknown_length, ml_span(NULL, 0));
}

static void write_interface(struct pcap_writer *writer, uint32_t link_type)
{
	const struct number numbers[] = {
		{ 2, link_type },
		{ 2, 0 },
		{ WORD, RECORD_MAX },
		{ 2, PCAPNG_TIME_RESOLUTION },
		{ 2, 1 },
		{ 1, NANOSECONDS },
		{ 3, 0 },
		{ WORD, PCAPNG_END_OF_OPTIONS },
		{ 0 },
	};

	write_block(writer, PCAPNG_INTERFACE, numbers, ml_span(NULL, 0));
}

static int start_pcap(struct pcap_writer *writer, uint32_t link_type, struct ml_error *error)
{
	pcap_t *pcap = pcap_open_dead_with_tstamp_precision(
		link_type == LINKTYPE_RAW_IP ? DLT_RAW : (int)link_type,
		link_type == LINKTYPE_ERF ? UINT16_MAX : RECORD_MAX,
		writer->format == FORMAT_PCAP_NS ? PCAP_TSTAMP_PRECISION_NANO
						 : PCAP_TSTAMP_PRECISION_MICRO);

	if (!pcap)
		return fail(writer, error);
	writer->dumper = pcap_dump_fopen(pcap, writer->stream);
	if (!writer->dumper)
		ml_fail(error, "%s: %s", writer->path, pcap_geterr(pcap));
	pcap_close(pcap);
	return writer->dumper ? 0 : -1;
}

static int create(struct pcap_writer *writer, struct ml_error *error)
{
	bool is_stdout = strcmp(writer->path, "-") == 0;
	int fd = ml_output_open(writer->path, error);

	if (fd < 0)
		return -1;
	/* EINVAL is the answer of a pipe or a device. */
	if (is_stdout || ftruncate(fd, 0) == 0 || errno == EINVAL)
		writer->stream = fdopen(fd, "w");
	if (!writer->stream) {
		fail(writer, error);
		close(fd);
		return -1;
	}
	setvbuf(writer->stream, writer->buffer, _IOFBF, sizeof(writer->buffer));
	__fsetlocking(writer->stream, FSETLOCKING_BYCALLER);
	if (writer->format == FORMAT_PCAPNG)
		write_section(writer);
	return 0;
}

/* The index of the interface for @link_type, which is added if it is new. -1 on failure. */
static int interface_for(struct pcap_writer *writer, uint32_t link_type, struct ml_error *error)
{
	bool pcapng = writer->format == FORMAT_PCAPNG;

	for (size_t i = 0; i < writer->link_type_count; i++) {
		if (writer->link_types[i] == link_type)
			return (int)i;
	}
	if (writer->link_type_count == (pcapng ? MAX_LINK_TYPES : 1))
		return ml_fail(error, "%s: no room for link type %u", writer->path, link_type);
	if (!writer->stream && create(writer, error))
		return -1;
	if (pcapng)
		write_interface(writer, link_type);
	else if (start_pcap(writer, link_type, error))
		return -1;
	writer->link_types[writer->link_type_count] = link_type;
	return (int)writer->link_type_count++;
}

static struct capture_record wrap_in_erf(struct pcap_writer *writer, struct capture_record record)
{
	struct ml_span erf = ml_slice(ML_SPAN(writer->wrapped), 0, SIZEOF_ERF + record.bytes.size);

	ml_erf_header(erf, ERFType_InfiniBand, record.unix_ns, record.wire_size);
	ml_copy(ml_from(erf, SIZEOF_ERF), record.bytes);
	record.bytes = erf;
	record.wire_size += SIZEOF_ERF;
	record.link_type = LINKTYPE_ERF;
	return record;
}

static void write_pcap_record(struct pcap_writer *writer, const struct capture_record *record)
{
	uint64_t ns = record->unix_ns % ML_NS_PER_S;
	struct pcap_pkthdr header = {
		.ts.tv_sec = (time_t)(record->unix_ns / ML_NS_PER_S),
		.ts.tv_usec = (suseconds_t)(writer->format == FORMAT_PCAP_NS ? ns : ns / 1000),
		.caplen = record->bytes.size,
		.len = record->wire_size,
	};

	pcap_dump((u_char *)writer->dumper, &header, record->bytes.data);
}

int writer_add(struct pcap_writer *writer, const struct capture_record *record,
	       struct ml_error *error)
{
	struct capture_record stored =
		record->link_type == LINKTYPE_INFINIBAND ? wrap_in_erf(writer, *record) : *record;
	int interface = interface_for(writer, stored.link_type, error);
	const struct number numbers[] = {
		{ WORD, interface },
		{ 8, stored.unix_ns },
		{ WORD, stored.bytes.size },
		{ WORD, stored.wire_size },
		{ 0 },
	};

	if (interface < 0)
		return -1;
	if (writer->dumper)
		write_pcap_record(writer, &stored);
	else
		write_block(writer, PCAPNG_ENHANCED_PACKET, numbers, stored.bytes);
	return ferror_unlocked(writer->stream) ? fail(writer, error) : 0;
}

void writer_flush(struct pcap_writer *writer)
{
	if (writer->stream)
		fflush(writer->stream);
}

int writer_finish(struct pcap_writer *writer, struct ml_error *error)
{
	if (!writer->link_type_count && interface_for(writer, LINKTYPE_ERF, error) < 0)
		return -1;
	return fflush(writer->stream) || ferror(writer->stream) ? fail(writer, error) : 0;
}

void writer_free(struct pcap_writer *writer)
{
	if (!writer)
		return;
	if (writer->dumper)
		pcap_dump_close(writer->dumper);
	else if (writer->stream)
		fclose(writer->stream);
	free(writer);
}
