/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* --capture: every client adds its MADs to a queue in the fabric. */
#ifndef MADLAB_SIM_UMAD_CAPTURE_H
#define MADLAB_SIM_UMAD_CAPTURE_H

#include "sim/umad/packet.h"

/* Captures a packet; a whole message as the segments and ACKs of its transfer. It takes no lock. */
void capture_add(struct fabric *fabric, const struct packet *packet);

/* Waits until the file holds what this process has captured. Its fabric must still be open. */
void capture_flush(void);

#endif
