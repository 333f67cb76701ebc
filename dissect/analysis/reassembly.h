/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Joins RMPP segments, in any order and with repeats, into messages. */
#ifndef MADLAB_DISSECT_ANALYSIS_REASSEMBLY_H
#define MADLAB_DISSECT_ANALYSIS_REASSEMBLY_H

#include "dissect/analysis/dissection.h"

struct reassembly {
	struct ml_table transfers;
	const struct dissector_observer *observer;
	size_t bytes_held;
	uint64_t forgotten; /* transfers that were not over */
	uint8_t *finished;  /* the data of the last message */
};

/* Whether @mad is an RMPP packet, which an Active flag alone does not make it. */
bool rmpp_is_packet(const struct ml_class *class, struct ml_span mad);

/* Whether an RMPP packet holds all of its message. */
bool rmpp_is_only_segment(struct ml_span mad);

int reassembly_init(struct reassembly *reassembly, const struct dissector_observer *observer);
void reassembly_destroy(struct reassembly *reassembly);

/* Takes an RMPP packet. If that ends a longer message, its data is valid until the next does. */
struct ml_span reassemble(struct reassembly *reassembly, struct dissection *dissection);

/* Tells the observer of the transfers that are not over. */
void reassembly_finish(struct reassembly *reassembly);

#endif
