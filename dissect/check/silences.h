/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Requests that got no answer, and the times in which nodes gave none. */
#ifndef MADLAB_DISSECT_CHECK_SILENCES_H
#define MADLAB_DISSECT_CHECK_SILENCES_H

#include "dissect/check/findings.h"

#define FOREVER UINT64_MAX

/* The frames between two answers of a node. Zeros hold no frame. */
struct silence {
	uint64_t after, until;
};

static inline bool silence_holds(struct silence silence, uint64_t frame)
{
	return frame > silence.after && frame < silence.until;
}

struct missed_request {
	struct ml_entry entry;
	const struct open_request *request; /* the dissector's */
	struct cause *cause;
	bool is_explained; /* by a lossy link or a wrong route */
};

struct silences {
	struct ml_table nodes; /* the longest silence of each node that needed a retry */
	struct ml_table missed;
	uint32_t open; /* how many of those nodes have not answered since */
};

int silences_init(struct silences *silences);
void silences_destroy(struct silences *silences);

void silences_take_retry(struct silences *silences, const struct known_node *target);

/* Needed only while any is open. */
void silences_take_answer(struct silences *silences, const struct known_node *sender,
			  uint64_t frame);

/* The silence of @node in which @frame lies, as far as that is known. */
struct silence silences_find(const struct silences *silences, const struct known_node *node,
			     uint64_t frame);

static inline struct stamp missed_stamp(const struct missed_request *missed)
{
	return (struct stamp){ missed->request->frame, missed->request->unix_ns };
}

#define silences_for_each_missed(missed_, silences)                                              \
	for (struct missed_request *missed_ = ml_table_next(&(silences)->missed, NULL); missed_; \
	     missed_ = ml_table_next(&(silences)->missed, missed_))

#endif
