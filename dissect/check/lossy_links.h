/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Links that the requests share which were answered only when sent again. */
#ifndef MADLAB_DISSECT_CHECK_LOSSY_LINKS_H
#define MADLAB_DISSECT_CHECK_LOSSY_LINKS_H

#include "dissect/check/flaps.h"
#include "dissect/check/silences.h"

/* Counts from the first retry on, so that a healthy capture costs nothing. */
struct loss_checks {
	struct ml_table places;
	uint64_t retried; /* requests that were answered after a retry */
};

int lossy_links_init(struct loss_checks *losses);

/* Takes the responses, those without a request too. */
void lossy_links_take_answer(struct loss_checks *losses, const struct dissection *dissection);

/* Reports them, and marks the missed requests that they explain. -1 if there is no memory. */
int lossy_links_report(struct loss_checks *losses, struct findings *findings,
		       const struct cabling *cabling, const struct flap_checks *flaps,
		       struct silences *silences);

#endif
