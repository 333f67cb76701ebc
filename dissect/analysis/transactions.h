/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Pairs responses with their requests. */
#ifndef MADLAB_DISSECT_ANALYSIS_TRANSACTIONS_H
#define MADLAB_DISSECT_ANALYSIS_TRANSACTIONS_H

#include "dissect/analysis/dissection.h"

struct ml_transactions {
	struct ml_table waiting;
	uint32_t crowded_out; /* how many of those requests are */
	const struct ml_observer *observer;
};

/* Whether a MAD goes the way of a response, by its method or, for CM and BM, its attribute. */
bool ml_has_response_role(struct ml_span mad);
enum ml_role ml_role_of(struct ml_span mad, bool is_rmpp);

int ml_transactions_init(struct ml_transactions *transactions, const struct ml_observer *observer);
void ml_transactions_track(struct ml_transactions *transactions, struct ml_dissection *dissection);

/* Tells the observer of the requests that still wait. */
void ml_transactions_finish(struct ml_transactions *transactions);

#endif
