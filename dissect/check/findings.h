/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Collects findings. Those of one kind with one key become one, with several frames. */
#ifndef MADLAB_DISSECT_CHECK_FINDINGS_H
#define MADLAB_DISSECT_CHECK_FINDINGS_H

#include "dissect/analysis/frame_set.h"
#include "dissect/analysis/known_ports.h"
#include "dissect/check/finding.h"

/* A node, by its address if that is given and else by its key. Its name may be learnt later. */
struct suspect {
	const struct place *place;
	uint64_t node;
	uint8_t port; /* 0 for the node as a whole */
	uint16_t lid; /* of that port, if it is known better than from the node */
};

ML_INLINE struct suspect suspect_at(const struct place *place, const struct known_node *node,
				    unsigned int port)
{
	return (struct suspect){ place, node ? node->entry.key : 0, port, 0 };
}

static inline struct suspect suspect_port(const struct known_port *port)
{
	return (struct suspect){ .node = port->node, .port = port->number, .lid = port->lid };
}

/* In a sentence, these stand for the suspects: the node alone, or with " port N" after it. */
#define FIRST_SUBJECT "\1"
#define SECOND_SUBJECT "\2"
#define FIRST_PORT "\3"
#define SECOND_PORT "\4"
/* And this for the greatest number that any occurrence has given. */
#define GREATEST_NUMBER "\5"

struct finding_occurrence {
	enum finding_kind kind;
	uint64_t key;
	struct stamp stamps[2]; /* either may be zeros */
	struct suspect suspects[2];
	uint64_t number;
	uint32_t cut_off;
	/* Optional: further suspects, by node and port, which the sentence does not mention. */
	const struct suspect *others;
	size_t other_count;
};

struct findings {
	struct ml_table table;
	const struct frame_set *selected; /* a finding with frames needs one of these */
	uint64_t left_out;		  /* occurrences for which there was no room */
};

int findings_init(struct findings *findings);
void findings_destroy(struct findings *findings);

/* The sentence of the first occurrence is kept. Text from the wire must be escaped. */
void findings_add(struct findings *findings, const struct finding_occurrence *occurrence,
		  const char *format, ...) __attribute__((format(printf, 3, 4)));

/* Adds a frame to a finding, if there is one. */
void findings_add_stamp(struct findings *findings, enum finding_kind kind, uint64_t key,
			struct stamp stamp);

/* Takes back a finding, if there is one, that others have since put better. */
void findings_withdraw(struct findings *findings, enum finding_kind kind, uint64_t key);

/* Names the suspects and sorts. -1 if there is no memory. */
int findings_finish(const struct findings *findings, const struct known_nodes *nodes,
		    struct finding_list *list);

#endif
