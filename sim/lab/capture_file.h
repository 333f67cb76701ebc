/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The pcap file that a writer makes of queued packets. A failure leaves errno and whole records. */
#ifndef MADLAB_SIM_LAB_CAPTURE_FILE_H
#define MADLAB_SIM_LAB_CAPTURE_FILE_H

#include <sys/types.h>

#include "sim/capture/queue.h"

struct capture_file {
	int fd;
	bool is_regular;
	bool can_rewrite;
	bool holds_old_content; /* and until that is dropped, the records wait in @buffer */
	off_t written;		/* the offset at which @buffer goes */
	uint8_t *buffer;
	size_t size, room;
	bool starts_with_header;
	off_t *labelled; /* the offset of the record with each label, or 0 */
	size_t label_room;
};

/* Takes over @fd, and writes the file header unless a named file holds something. */
int capture_file_start(struct capture_file *file, int fd, bool is_stdout);
void capture_file_close(struct capture_file *file);

int capture_file_drop_old_content(struct capture_file *file);
int capture_file_add(struct capture_file *file, const struct capture_packet *packet);
int capture_file_flush(struct capture_file *file);

#endif
