/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Pairs responses with their requests. */
#ifndef MADLAB_DISSECT_ANALYSIS_TRANSACTIONS_H
#define MADLAB_DISSECT_ANALYSIS_TRANSACTIONS_H

#include "dissect/analysis/dissection.h"

struct transactions {
	struct ml_table waiting;
	uint32_t long_keys; /* how many of those requests have one */
	const struct dissector_observer *observer;
};

/* Whether a MAD goes the way of a response, by its method or, for CM and BM, its attribute. */
bool role_is_response(struct ml_span mad);
enum role role_of(struct ml_span mad, bool is_rmpp);

int transactions_init(struct transactions *transactions, const struct dissector_observer *observer);
void transactions_track(struct transactions *transactions, struct dissection *dissection);

/* Tells the observer of the requests that still wait. */
void transactions_finish(struct transactions *transactions);

#endif
