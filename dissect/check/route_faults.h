/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the forwarding tables of a survey give away, as findings. */
#ifndef MADLAB_DISSECT_CHECK_ROUTE_FAULTS_H
#define MADLAB_DISSECT_CHECK_ROUTE_FAULTS_H

#include "dissect/check/flaps.h"
#include "dissect/check/silences.h"

/*
 * Leaves out what a link explains that was seen to go down, and marks the missed requests that a
 * route explains. -1 if there is no memory.
 */
int route_faults_report(struct findings *findings, const struct survey *survey,
			struct silences *silences, const struct flap_checks *flaps);

#endif
