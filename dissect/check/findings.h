/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Collects findings. Those of one kind with one key become one, with several frames. */
#ifndef MADLAB_DISSECT_CHECK_FINDINGS_H
#define MADLAB_DISSECT_CHECK_FINDINGS_H

#include <stdio.h>

#include "dissect/analysis/nodes.h"

enum ml_finding_kind {
	ML_UNANSWERED,
	ML_RETRY_STORM,
	ML_ERROR_STATUS,
	ML_BAD_CRC,
	ML_BROKEN_RMPP,
	ML_SLOW_LINK,
	ML_CAPABILITY,
	ML_DUPLICATE_LID,
	ML_DUPLICATE_GUID,
	ML_TWO_MASTERS,
	ML_M_KEY,
	ML_ERROR_COUNTER,
	ML_CM_REJECT,
};

/* A node, by its address if that is given and else by its key. Its name may be learnt later. */
struct ml_subject {
	const struct place *place;
	uint64_t node;
};

ML_INLINE struct ml_subject ml_subject(const struct place *place, const struct ml_node *node)
{
	return (struct ml_subject){ place, node ? node->entry.key : 0 };
}

/* In a sentence, these stand for the subjects. */
#define ML_FIRST "\1"
#define ML_SECOND "\2"

struct ml_occurrence {
	enum ml_finding_kind kind;
	uint64_t key;
	uint64_t frames[2]; /* the second may be 0 */
	struct ml_subject subjects[2];
};

struct ml_findings {
	struct ml_table table;
	uint64_t left_out; /* occurrences for which there was no room */
};

int ml_findings_init(struct ml_findings *findings);
void ml_findings_destroy(struct ml_findings *findings);

/* The sentence of the first occurrence is kept. It must hold no text from the wire. */
void ml_find(struct ml_findings *findings, const struct ml_occurrence *occurrence,
	     const char *format, ...) __attribute__((format(printf, 3, 4)));

/* Takes back a finding, if there is one, that others have since put better. */
void ml_withdraw(struct ml_findings *findings, enum ml_finding_kind kind, uint64_t key);

/* In the order of their first frames. -1 if there is no memory. */
int ml_findings_print(const struct ml_findings *findings, const struct ml_nodes *nodes, FILE *out,
		      bool as_json);

#endif
