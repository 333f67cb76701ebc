/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The counters that a port was seen to have. */
#ifndef MADLAB_SIM_TOPOLOGY_TWIN_COUNTERS_H
#define MADLAB_SIM_TOPOLOGY_TWIN_COUNTERS_H

#include "survey/survey.h"

#define TWIN_MAX_COUNTERS 128

struct twin_counter {
	const struct ml_field *field;
	unsigned int index;
	uint64_t value;
};

/*
 * Lists those that are not 0, and returns how many. Where a narrow and a wide field show the same
 * counter, the higher value counts, since the narrow one may have stuck at all ones.
 */
size_t twin_list_counters(const struct survey_port *seen,
			  struct twin_counter counters[TWIN_MAX_COUNTERS]);

#endif
