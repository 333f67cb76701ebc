/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Groups the paths that fail by their cause. */
#ifndef MADLAB_SURVEY_ROUTES_FAULTS_H
#define MADLAB_SURVEY_ROUTES_FAULTS_H

#include "survey/routes/tree.h"

/* Start with the first two members. */
struct route_faults {
	struct route_map *map;
	struct routes_report *report;
	struct ml_index causes;
	struct fault_entry *newest;
	bool out_of_memory;
};

/* Takes the failed paths of a tree that was grown for @lid of @destination. */
void route_faults_add_tree(struct route_faults *faults, const struct route_tree *tree,
			   const struct route_host *destination, unsigned int lid);

/* Takes the pairs that lie on different islands of one subnet, and counts the subnets. */
void route_faults_add_islands(struct route_faults *faults);

/* Lists the faults in the report, and frees the rest. False if memory ran out at any time. */
bool route_faults_finish(struct route_faults *faults);

#endif
