/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Writes records to a capture file that Wireshark opens too. */
#ifndef MADLAB_DISSECT_CAPTURE_WRITER_H
#define MADLAB_DISSECT_CAPTURE_WRITER_H

#include "dissect/capture/reader.h"

struct pcap_writer;

/*
 * @path may be "-". Nothing is created until the first record comes or the writer is finished.
 * @format is a kind of pcap, which holds one link type, or pcapng, which holds any.
 */
struct pcap_writer *writer_new(const char *path, enum capture_format format,
			       struct ml_error *error);

/* Link type 247, which Wireshark refuses, becomes ERF. */
int writer_add(struct pcap_writer *writer, const struct capture_record *record,
	       struct ml_error *error);

/* Hands what has been added to whoever reads the file. */
void writer_flush(struct pcap_writer *writer);

/* Makes sure that the file exists and is complete. */
int writer_finish(struct pcap_writer *writer, struct ml_error *error);
void writer_free(struct pcap_writer *writer);

#endif
