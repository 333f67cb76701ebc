/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Addresses to which requests are sent again and again. */
#ifndef MADLAB_DISSECT_CHECK_STORMS_H
#define MADLAB_DISSECT_CHECK_STORMS_H

#include "dissect/check/findings.h"

struct storm_checks {
	struct ml_table targets; /* of the requests that were retried */
};

int storms_init(struct storm_checks *storms);
void storms_take_retry(struct storm_checks *storms, struct findings *findings,
		       const struct dissection *dissection);

#endif
