/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Rebuilds a fabric from the MADs that it answered, in whatever order and by whichever route. */
#ifndef MADLAB_SIM_TOPOLOGY_SURVEY_H
#define MADLAB_SIM_TOPOLOGY_SURVEY_H

#include "sim/topology/load.h"

struct survey;

/* NULL if there is no memory. Counters that are not wanted are not missed. */
struct survey *survey_new(bool wants_counters);
void survey_free(struct survey *survey);

/* Takes any MAD, and keeps the latest answer to each question. Keys are never kept. */
void survey_add_mad(struct survey *survey, uint16_t slid, uint16_t dlid, struct ml_span mad);

/* Takes one record of an answer from the SA. */
void survey_add_record(struct survey *survey, uint16_t attribute, struct ml_span record);

/* Fills an empty fabric, and warns of what had to be assumed. @name is for messages. */
int survey_build(struct survey *survey, struct fabric *fabric, const char *name,
		 const struct topology_log *log, struct ml_error *error);

#endif
