/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Puts a cause into words, as a finding. */
#ifndef MADLAB_DISSECT_CHECK_CAUSE_REPORT_H
#define MADLAB_DISSECT_CHECK_CAUSE_REPORT_H

#include "dissect/check/outage.h"

/* Leaves the kind and the key of the finding in @cause. */
void cause_report(struct outage *outage, struct cause *cause);

/* For a port that went down and whose cable was never seen, as opposed to one whose cable moved. */
void cause_report_lost_port(struct findings *findings, const struct link_history *link);

#endif
