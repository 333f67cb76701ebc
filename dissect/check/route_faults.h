/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the forwarding tables of a survey give away, as findings. */
#ifndef MADLAB_DISSECT_CHECK_ROUTE_FAULTS_H
#define MADLAB_DISSECT_CHECK_ROUTE_FAULTS_H

#include "dissect/check/flaps.h"

/* Leaves out what a link explains that was seen to go down. -1 if there is no memory. */
int route_faults_report(struct findings *findings, const struct survey *survey,
			const struct flap_checks *flaps);

#endif
