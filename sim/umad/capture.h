/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* --capture: every client appends its MADs to one file, each exchange with one write. */
#ifndef MADLAB_SIM_UMAD_CAPTURE_H
#define MADLAB_SIM_UMAD_CAPTURE_H

#include "codec/frame.h"
#include "sim/fabric/fabric.h"

/* Creates @path and has the fabric's traffic written to it from now on. */
int capture_start(struct fabric *fabric, const char *path, struct ml_error *error);

/* Fails if any client could not write to the capture. */
int capture_check(const struct fabric *fabric, struct ml_error *error);

#endif
