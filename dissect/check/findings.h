/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Collects findings. Those of one kind with one key become one, with several frames. */
#ifndef MADLAB_DISSECT_CHECK_FINDINGS_H
#define MADLAB_DISSECT_CHECK_FINDINGS_H

#include <stdio.h>

#include "dissect/analysis/nodes.h"

enum finding_kind {
	FINDING_UNANSWERED,
	FINDING_RETRY_STORM,
	FINDING_ERROR_STATUS,
	FINDING_BAD_CRC,
	FINDING_BROKEN_RMPP,
	FINDING_SLOW_LINK,
	FINDING_CAPABILITY,
	FINDING_DUPLICATE_LID,
	FINDING_DUPLICATE_GUID,
	FINDING_TWO_MASTERS,
	FINDING_M_KEY,
	FINDING_ERROR_COUNTER,
	FINDING_CM_REJECT,
};

/* A node, by its address if that is given and else by its key. Its name may be learnt later. */
struct finding_subject {
	const struct place *place;
	uint64_t node;
};

ML_INLINE struct finding_subject finding_subject(const struct place *place,
						 const struct known_node *node)
{
	return (struct finding_subject){ place, node ? node->entry.key : 0 };
}

/* In a sentence, these stand for the subjects. */
#define FIRST_SUBJECT "\1"
#define SECOND_SUBJECT "\2"

struct finding_occurrence {
	enum finding_kind kind;
	uint64_t key;
	uint64_t frames[2]; /* the second may be 0 */
	struct finding_subject subjects[2];
};

struct findings {
	struct ml_table table;
	uint64_t left_out; /* occurrences for which there was no room */
};

int findings_init(struct findings *findings);
void findings_destroy(struct findings *findings);

/* The sentence of the first occurrence is kept. It must hold no text from the wire. */
void findings_add(struct findings *findings, const struct finding_occurrence *occurrence,
		  const char *format, ...) __attribute__((format(printf, 3, 4)));

/* Takes back a finding, if there is one, that others have since put better. */
void findings_withdraw(struct findings *findings, enum finding_kind kind, uint64_t key);

/* In the order of their first frames. -1 if there is no memory. */
int findings_print(const struct findings *findings, const struct known_nodes *nodes, FILE *out,
		   bool as_json);

#endif
