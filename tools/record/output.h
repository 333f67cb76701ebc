/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The queue of `madlab record`, to which many processes add. */
#ifndef MADLAB_TOOLS_RECORD_OUTPUT_H
#define MADLAB_TOOLS_RECORD_OUTPUT_H

#include "sim/capture/queue.h"

void output_add(const struct capture_packet *packet);

/* A label for a packet that will be corrected. 0 if the capture cannot be, as in a pipe. */
uint32_t output_label(void);

#endif
