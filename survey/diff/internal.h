/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the files of this folder share. */
#ifndef MADLAB_SURVEY_DIFF_INTERNAL_H
#define MADLAB_SURVEY_DIFF_INTERNAL_H

#include "survey/diff/diff.h"

struct diff_node {
	const struct survey_node *partner; /* the same node in the other survey, or its successor */
	const struct survey_node *cause;   /* of one without a partner: the node that is reported */
	unsigned int behind;		   /* how many others have it as their cause */
	bool is_replaced;
	bool is_recabled; /* it has a cable that the other survey refutes */
};

struct diff {
	const struct diff_options *options;
	struct diff_node *nodes[DIFF_AGES]; /* by index */
	const struct survey_node **queue;   /* with room for the nodes of either survey */
	unsigned int pair_count;
};

static inline struct diff_node *diff_node(const struct diff *diff, enum diff_age age,
					  const struct survey_node *node)
{
	return &diff->nodes[age][node->index];
}

static inline void diff_report(const struct diff *diff, const struct difference *difference)
{
	diff->options->report(diff->options->context, difference);
}

/* The far end of a port's cable, unless its link is down. @port may be NULL. */
static inline const struct survey_port *diff_peer(const struct survey_port *port)
{
	return port && port->peer && !survey_link_is_down(port) ? port->peer : NULL;
}

/* The same port in the other survey, or NULL. @port may be NULL. */
static inline const struct survey_port *diff_partner(const struct diff *diff, enum diff_age age,
						     const struct survey_port *port)
{
	const struct survey_node *node = port ? diff_node(diff, age, port->node)->partner : NULL;

	return node ? survey_port(node, port->number) : NULL;
}

/* Whether @port is @other of the other survey, where either may split an adapter into its ports. */
static inline bool diff_is_same_port(const struct diff *diff, enum diff_age age,
				     const struct survey_port *port,
				     const struct survey_port *other)
{
	return diff_partner(diff, age, port) == other || diff_partner(diff, !age, other) == port;
}

/* Of these, the ones that return a bool are false if there is no memory. */
bool diff_pair_nodes(struct diff *diff);
void diff_nodes(const struct diff *diff);
bool diff_cables(const struct diff *diff);
bool diff_routes(const struct diff *diff);

/* pair.c: whether two descriptions may be of one node, as two sources would spell them. */
bool diff_names_agree(const struct survey_node *a, const struct survey_node *b);

/* cables.c: whether the other survey knows that the cabled @port leads elsewhere, or nowhere. */
bool diff_cable_is_refuted(const struct diff *diff, enum diff_age age,
			   const struct survey_port *port);

#endif
