/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The capture of `madlab record`, which many processes append to. The caller serialises calls. */
#ifndef MADLAB_SIM_PRELOAD_RECORD_OUTPUT_H
#define MADLAB_SIM_PRELOAD_RECORD_OUTPUT_H

#include <sys/types.h>

#include "codec/frame.h"

struct packet {
	uint64_t unix_ns;
	struct ml_address address;
	uint8_t mad[ML_MAD_SIZE];
};

void output_append(const struct packet *packet);

/* Where the packet that was just appended lies. Negative if the capture is not a file. */
off_t output_last_offset(void);

/* Replaces the packet at @offset with one of the same size. */
void output_rewrite(off_t offset, const struct packet *packet);

#endif
