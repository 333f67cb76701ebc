/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Writes a fabric out. Names and descriptions are escaped as each format requires. */
#ifndef MADLAB_SIM_TOPOLOGY_SHOW_SHOW_H
#define MADLAB_SIM_TOPOLOGY_SHOW_SHOW_H

#include <stdio.h>

#include "sim/fabric/fabric.h"
#include "survey/survey.h"

/* @format is "table", "yaml" (a fabric file), "json" or "dot". Takes no lock. */
int topology_show(struct fabric *fabric, const char *format, FILE *out, struct ml_error *error);

/* The same as "yaml" for a twin that lacks the counters of its @survey, but with those. */
int topology_show_twin(struct fabric *fabric, const struct survey *survey, FILE *out,
		       struct ml_error *error);

#endif
