/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Nodes that take far longer to answer than the rest. */
#ifndef MADLAB_DISSECT_CHECK_SLOW_NODES_H
#define MADLAB_DISSECT_CHECK_SLOW_NODES_H

#include "dissect/check/findings.h"

#define SLOW_ANSWER_NS 10000000

struct slow_checks {
	struct ml_table nodes;
	uint64_t by_magnitude[64]; /* all answers, by the highest bit of their latency */
};

int slow_nodes_init(struct slow_checks *slow);

/* An answer that took SLOW_ANSWER_NS or more from the first try. */
void slow_nodes_take_slow_answer(struct slow_checks *slow, const struct dissection *dissection);

/* Any other, once some node has been slow. */
void slow_nodes_take_quick_answer(struct slow_checks *slow, const struct dissection *dissection);

/* An answer to a request that has had one, which shows that the first try was not lost. */
void slow_nodes_take_extra_answer(struct slow_checks *slow, const struct dissection *dissection);

static inline void slow_nodes_take_answer(struct slow_checks *slow,
					  const struct dissection *dissection)
{
	if (dissection->latency_ns >= SLOW_ANSWER_NS) {
		slow_nodes_take_slow_answer(slow, dissection);
		return;
	}
	if (dissection->latency_ns > 0)
		slow->by_magnitude[63 - __builtin_clzll(dissection->latency_ns)]++;
	if (slow->nodes.count)
		slow_nodes_take_quick_answer(slow, dissection);
}

void slow_nodes_report(const struct slow_checks *slow, struct findings *findings,
		       const struct known_nodes *nodes);

#endif
