/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* --capture: every client appends its MADs to one file, each exchange with one write. */
#ifndef MADLAB_SIM_UMAD_CAPTURE_H
#define MADLAB_SIM_UMAD_CAPTURE_H

#include "sim/umad/packet.h"

/* Creates @path and has the fabric's traffic written to it from now on. */
int capture_start(struct fabric *fabric, const char *path, struct ml_error *error);

/* Fails if any client could not write to the capture. */
int capture_check(struct fabric *fabric, struct ml_error *error);

/* A descriptor for capture_flush(), or -1. */
int capture_open(const struct fabric *fabric, int flags);

/* Notes a packet for the next flush; a whole message as the segments and ACKs of its transfer. */
void capture_add(struct fabric *fabric, const struct packet *packet);

/* Appends what was noted, through @fd, or a descriptor of its own if that is -1. */
void capture_flush(struct fabric *fabric, int fd);

#endif
