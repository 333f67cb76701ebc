/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the reader needs of each file format. */
#ifndef MADLAB_DISSECT_CAPTURE_CONTAINER_H
#define MADLAB_DISSECT_CAPTURE_CONTAINER_H

#include "dissect/capture/reader.h"

struct container {
	const struct read_options *options;
	struct ml_source *source;
	void *state; /* the format's own: @state_size bytes, zeros at first */
};

/* Messages need not name the file. At the end of the stream, the reader words them itself. */
struct container_format {
	enum capture_format format;
	size_t state_size;
	bool (*recognise)(struct ml_span head);
	int (*open)(struct container *container, struct ml_error *error); /* optional */
	/* 1 for a record, 0 at the end, -1 on failure. */
	int (*next)(struct container *container, struct capture_record *record,
		    struct ml_error *error);
	void (*close)(struct container *container); /* optional */
};

extern const struct container_format pcap_format, pcap_ns_format, pcapng_format, erf_format,
	hex_format;

#endif
