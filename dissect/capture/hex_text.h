/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Finds the hex dumps in a text, and gathers the rows of each. */
#ifndef MADLAB_DISSECT_CAPTURE_HEX_TEXT_H
#define MADLAB_DISSECT_CAPTURE_HEX_TEXT_H

#include "base/source.h"

#define HEX_LONGEST_LINE (1 << 20)
#define HEX_LARGEST_DUMP_MIB 16

/* What the heading of a dump in a diagnostic's debug output says that it holds. */
enum hex_kind {
	HEX_UNNAMED,
	HEX_UMAD_SENT, /* a umad header, then a message */
	HEX_MAD_SENT,
	HEX_MAD_RECEIVED, /* or the start of a request that timed out, then garbage */
	HEX_SA_MESSAGE,	  /* one set of headers, then the data of all RMPP segments */
	HEX_SENT_DATA,	  /* without any header */
};

struct hex_dump {
	enum hex_kind kind;
	struct ml_span bytes;
	unsigned long line;
	bool has_offsets;
	uint64_t smp_status; /* smpdump prints it after the data */
};

/* Start with zeros and a source. */
struct hex_text {
	struct ml_source *source;
	unsigned long line_number;
	bool has_messages;	/* debug messages of a diagnostic */
	bool smpdump_timed_out; /* so the data that it prints is its own request's */
	bool holds_line;	/* @line belongs to the next dump */
	size_t broken; /* the length of the start of a row that a debug message interrupted */
	bool repeats;  /* hexdump's "*": the last row repeats up to the next offset */
	int base;      /* of the offsets */
	size_t row_size;
	struct hex_dump dump;
	size_t room;   /* for the dump's bytes */
	size_t length; /* of @line */
	char line[HEX_LONGEST_LINE];
};

/* 1 for a dump, which is in @text until the next call; 0 at the end; -1 on failure. */
int hex_text_next(struct hex_text *text, struct ml_error *error);
void hex_text_free(struct hex_text *text);

#endif
