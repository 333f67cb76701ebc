/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Finds what is wrong with a subnet, from captures and from surveys. */
#ifndef MADLAB_DISSECT_CHECK_CHECK_H
#define MADLAB_DISSECT_CHECK_CHECK_H

#include "dissect/analysis/dissector.h"
#include "dissect/analysis/frame_set.h"
#include "dissect/check/finding.h"

#define CHECK_TRACKING (TRACK_TRANSACTIONS | TRACK_RMPP | TRACK_NODES)

struct check;

/* With @selected, which may still grow, a finding needs one of those frames. NULL if no memory. */
struct check *check_new(const struct frame_set *selected);
void check_free(struct check *check);

/* Checks the sources that are not captures, and adds their nodes to @nodes. -1 if no memory. */
int check_survey(struct check *check, const struct survey *survey, struct known_nodes *nodes);

/* Give the dissector this observer and CHECK_TRACKING, and hand on each of its packets. */
struct dissector_observer check_observer(struct check *check);
void check_packet(struct check *check, const struct dissection *dissection);

/*
 * After dissector_finish(), and before dissector_free(). Only the routes of @survey, which may be
 * empty, are looked at. Its nodes get the names of the node name map. -1 if there is no memory.
 */
int check_finish(struct check *check, struct survey *survey, const struct known_nodes *nodes,
		 struct finding_list *list);

/* How many requests were too near the end to call unanswered. */
uint64_t check_open_requests(const struct check *check);

void check_report_losses(const struct check *check, loss_reporter *report);

#endif
