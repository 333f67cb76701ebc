/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Builds a fabric from whatever -f names: a fabric file, a dump or a generator. */
#ifndef MADLAB_SIM_TOPOLOGY_LOAD_H
#define MADLAB_SIM_TOPOLOGY_LOAD_H

#include <stdio.h>

#include "base/log.h"
#include "sim/fabric/fabric.h"

/* Each of these fills an empty fabric, and does not start it. */
int topology_load_builtin(struct fabric *fabric, struct ml_log *log);

/* The log's source is the text that describes it, such as "torus:dims=4x4". */
int topology_generate(struct fabric *fabric, struct ml_log *log);

/* Whether @source names a generator rather than a file. */
bool topology_is_generator(const char *source);

/* All of @stream, followed by a zero byte that the size does not count. Free @text->data. */
int topology_read(FILE *stream, const char *name, struct ml_span *text, struct ml_error *error);

/* Takes what ml_read_all() gave. */
int topology_parse(struct fabric *fabric, struct ml_span bytes, struct ml_log *log);

#endif
