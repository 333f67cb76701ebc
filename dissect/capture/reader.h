/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * Reads the MADs of a capture one by one: pcap, pcapng, raw ERF or a hex dump, compressed or not.
 *
 *	reader = reader_open(&(struct ml_input){ .path = path }, NULL, error);
 *	while ((status = reader_next(reader, &packet, error)) > 0)
 *		use(packet.mad, &packet.address);
 *	reader_close(reader);
 *
 * dissect/analysis/dissector.h adds transactions, RMPP reassembly and node names to this.
 */
#ifndef MADLAB_DISSECT_CAPTURE_READER_H
#define MADLAB_DISSECT_CAPTURE_READER_H

#include "base/source.h"
#include "dissect/capture/packet.h"

enum capture_format {
	FORMAT_PCAP,
	FORMAT_PCAP_NS,
	FORMAT_PCAPNG,
	FORMAT_ERF,
	FORMAT_HEX,
};

/* Zeros give the defaults. */
struct read_options {
	const struct ml_schema *schema;
	uint32_t link_type;		   /* to use instead of the one in the file */
	const struct ml_layout *attribute; /* what a hex dump without a MAD header holds */
	bool checks_crcs; /* ahead of time, for a caller who will ask about those of every packet */
};

/* What a reader has seen so far. */
struct read_totals {
	enum capture_format format;
	uint64_t records, mads;
	uint64_t first_unix_ns;
	uint32_t unknown_link_type; /* the last one met, or 0 */
};

struct reader;

/* @options may be NULL. */
struct reader *reader_open(const struct ml_input *input, const struct read_options *options,
			   struct ml_error *error);
void reader_close(struct reader *reader);

/* The same for a source that nothing was read from. The reader owns it, on failure too. */
struct reader *reader_open_source(struct ml_source *source, const struct read_options *options,
				  struct ml_error *error);

/* 1 for a packet that holds a MAD, valid until the next call; 0 at the end; -1 on failure. */
int reader_next(struct reader *reader, struct packet_layers *packet, struct ml_error *error);

const struct read_totals *reader_totals(const struct reader *reader);
const struct ml_source *reader_source(const struct reader *reader);

/* Whether a source starts as pcap, pcapng or ERF does, compressed or not. */
bool reader_recognises(struct ml_source *source);

/* The same for an input that is not open. This consumes the start of a pipe. */
bool reader_is_capture(const struct ml_input *input);

#endif
