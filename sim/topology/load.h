/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Builds a fabric from whatever -f names: a fabric file, a dump or a generator. */
#ifndef MADLAB_SIM_TOPOLOGY_LOAD_H
#define MADLAB_SIM_TOPOLOGY_LOAD_H

#include <stdio.h>

#include "sim/fabric/fabric.h"

/* Where warnings go. A NULL log drops them. */
struct topology_log {
	void (*warn)(const char *message);
};

/* Fills an empty fabric, from a generator or, for NULL, the built-in file. Does not start it. */
int topology_load(struct fabric *fabric, const char *source, const struct topology_log *log,
		  struct ml_error *error);

/* Whether @source names a generator rather than a file. */
bool topology_is_generator(const char *source);

/* All of @stream, followed by a zero byte that the size does not count. Free @text->data. */
int topology_read(FILE *stream, const char *name, struct ml_span *text, struct ml_error *error);

/* Like topology_load(), from what topology_read() gave. */
int topology_parse(struct fabric *fabric, const char *name, struct ml_span text,
		   const struct topology_log *log, struct ml_error *error);

#endif
