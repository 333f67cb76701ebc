/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Builds the fabric that a survey describes. */
#ifndef MADLAB_SIM_TOPOLOGY_TWIN_TWIN_H
#define MADLAB_SIM_TOPOLOGY_TWIN_TWIN_H

#include "sim/topology/loader/loader.h"
#include "survey/survey.h"

/* Fills an empty fabric from a survey that has nodes, and warns of what had to be assumed. */
int twin_build(struct fabric *fabric, const struct survey *survey, struct ml_log *log);

#endif
