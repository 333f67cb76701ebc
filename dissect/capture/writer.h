/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Writes records to a capture file that Wireshark opens too. */
#ifndef MADLAB_DISSECT_CAPTURE_WRITER_H
#define MADLAB_DISSECT_CAPTURE_WRITER_H

#include "dissect/capture/reader.h"

struct ml_writer;

/*
 * Opens or creates @path for writing, without emptying it; "-" is the standard output. A capture
 * holds keys, so a named file is closed to all but its owner. Returns a descriptor, or -1.
 */
int ml_open_capture(const char *path, struct ml_error *error);

/*
 * @path may be "-". Nothing is created until the first record comes or the writer is finished.
 * @format is a kind of pcap, which holds one link type, or pcapng, which holds any.
 */
struct ml_writer *ml_writer_new(const char *path, enum ml_capture_format format,
				struct ml_error *error);

/* Link type 247, which Wireshark refuses, becomes ERF. */
int ml_writer_add(struct ml_writer *writer, const struct ml_record *record, struct ml_error *error);

/* Hands what has been added to whoever reads the file. */
void ml_writer_flush(struct ml_writer *writer);

/* Makes sure that the file exists and is complete. */
int ml_writer_finish(struct ml_writer *writer, struct ml_error *error);
void ml_writer_free(struct ml_writer *writer);

#endif
