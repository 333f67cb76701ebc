/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Puts what went unanswered down to the link or the node behind which it lies. */
#ifndef MADLAB_DISSECT_CHECK_CAUSES_H
#define MADLAB_DISSECT_CHECK_CAUSES_H

#include "dissect/check/flaps.h"
#include "dissect/check/silences.h"

/* Reports the lost links, and every missed request that is not explained. -1 if no memory. */
int causes_report(struct findings *findings, const struct cabling *cabling,
		  const struct flap_checks *flaps, struct silences *silences);

#endif
