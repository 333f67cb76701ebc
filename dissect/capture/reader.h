/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * Reads the MADs of a capture one by one: pcap, pcapng, raw ERF or a hex dump, compressed or not.
 *
 *	reader = ml_reader_open(&(struct ml_input){ .path = path }, NULL, error);
 *	while ((status = ml_reader_next(reader, &packet, error)) > 0)
 *		use(packet.mad, &packet.address);
 *	ml_reader_close(reader);
 *
 * dissect/analysis/dissector.h adds transactions, RMPP reassembly and node names to this.
 */
#ifndef MADLAB_DISSECT_CAPTURE_READER_H
#define MADLAB_DISSECT_CAPTURE_READER_H

#include "dissect/capture/packet.h"
#include "dissect/capture/source.h"

enum ml_capture_format {
	ML_FORMAT_PCAP,
	ML_FORMAT_PCAP_NS,
	ML_FORMAT_PCAPNG,
	ML_FORMAT_ERF,
	ML_FORMAT_HEX,
};

/* Zeros give the defaults. */
struct ml_read_options {
	const struct ml_schema *schema;
	uint32_t link_type;		   /* to use instead of the one in the file */
	const struct ml_layout *attribute; /* what a hex dump without a MAD header holds */
};

/* What a reader has seen so far. */
struct ml_read_totals {
	enum ml_capture_format format;
	uint64_t records, mads;
	uint64_t first_unix_ns;
	uint32_t unknown_link_type; /* the last one met, or 0 */
};

struct ml_reader;

/* @options may be NULL. */
struct ml_reader *ml_reader_open(const struct ml_input *input,
				 const struct ml_read_options *options, struct ml_error *error);
void ml_reader_close(struct ml_reader *reader);

/* 1 for a packet that holds a MAD, valid until the next call; 0 at the end; -1 on failure. */
int ml_reader_next(struct ml_reader *reader, struct ml_packet *packet, struct ml_error *error);

const struct ml_read_totals *ml_reader_totals(const struct ml_reader *reader);
const struct ml_source *ml_reader_source(const struct ml_reader *reader);

/*
 * Whether the input starts as pcap, pcapng or ERF does, compressed or not. This consumes the start
 * of a pipe, so read a pipe into memory first.
 */
bool ml_is_capture(const struct ml_input *input);

#endif
