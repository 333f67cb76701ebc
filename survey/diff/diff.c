// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <stdlib.h>
#include <sys/param.h>

#include "base/quantity.h"
#include "survey/diff/internal.h"

/* NULL for a node that was replaced, whose own line says all. */
static const struct survey_node *same_node(const struct diff *diff, const struct survey_node *older)
{
	const struct diff_node *node = diff_node(diff, DIFF_OLD, older);

	return node->is_replaced ? NULL : node->partner;
}

/* A port without a LID has not been given its LMC either, unless a plan states one. */
static bool knows_lmc(const struct survey_port *port)
{
	return port->has_lmc && (port->lmc || ml_lid_is_unicast(port->lid));
}

static void diff_addresses(const struct diff *diff, const struct survey_port *older,
			   const struct survey_port *newer)
{
	struct difference_side was = { .end = older }, is = { .end = newer };

	if (ml_lid_is_unicast(older->lid) && ml_lid_is_unicast(newer->lid) &&
	    older->lid != newer->lid)
		diff_report(diff,
			    &(struct difference){ .kind = DIFFERENCE_LID, .sides = { was, is } });
	if (knows_lmc(older) && knows_lmc(newer) && older->lmc != newer->lmc)
		diff_report(diff,
			    &(struct difference){ .kind = DIFFERENCE_LMC, .sides = { was, is } });
}

static void diff_lids(const struct diff *diff)
{
	survey_for_each_node(node, diff->options->surveys[DIFF_OLD]) {
		if (!same_node(diff, node))
			continue;
		survey_for_each_port(older, node) {
			const struct survey_port *newer = diff_partner(diff, DIFF_OLD, older);

			if (newer && survey_end_port(older) == older)
				diff_addresses(diff, older, newer);
		}
	}
}

/* Tools pad the numbers of a version with zeros, or do not. */
static bool is_same_version(const char *a, const char *b)
{
	while (*a && *b) {
		uint64_t number_a = 0, number_b = 0;

		if (ml_number_take(&a, 10, &number_a) != ml_number_take(&b, 10, &number_b) ||
		    number_a != number_b || *a != *b)
			return false;
		if (*a) {
			a++;
			b++;
		}
	}
	return *a == *b;
}

static void diff_firmware(const struct diff *diff)
{
	survey_for_each_node(older, diff->options->surveys[DIFF_OLD]) {
		const struct survey_node *newer = same_node(diff, older);

		if (!newer || !older->firmware || !newer->firmware ||
		    is_same_version(older->firmware, newer->firmware))
			continue;
		diff_report(diff, &(struct difference){
					  .kind = DIFFERENCE_FIRMWARE,
					  .sides = { { .node = older }, { .node = newer } } });
	}
}

static bool compare(struct diff *diff)
{
	if (!diff_pair_nodes(diff))
		return false;
	diff_nodes(diff);
	if (!diff_cables(diff))
		return false;
	diff_lids(diff);
	diff_firmware(diff);
	return diff_routes(diff);
}

bool diff_surveys(const struct diff_options *options)
{
	size_t room = 1 + MAX(options->surveys[DIFF_OLD]->node_count,
			      options->surveys[DIFF_NEW]->node_count);
	struct diff diff = {
		.options = options,
		.nodes = { calloc(room, sizeof(struct diff_node)),
			   calloc(room, sizeof(struct diff_node)) },
		.queue = calloc(room, sizeof(struct survey_node *)),
	};
	bool has_memory =
		diff.nodes[DIFF_OLD] && diff.nodes[DIFF_NEW] && diff.queue && compare(&diff);

	free(diff.nodes[DIFF_OLD]);
	free(diff.nodes[DIFF_NEW]);
	free(diff.queue);
	return has_memory;
}
