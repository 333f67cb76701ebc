// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Nodes that only one survey has. Those that were cut off with a switch count towards it. */
#include "survey/diff/internal.h"

static bool is_unexplained(const struct diff *diff, enum diff_age age,
			   const struct survey_node *node)
{
	return !diff_node(diff, age, node)->partner && !diff_node(diff, age, node)->cause;
}

/* Whether the other survey knows a place where @node should be, and does not have it there. */
static bool is_missing_at_peer(const struct diff *diff, enum diff_age age,
			       const struct survey_node *node)
{
	survey_for_each_port(port, node) {
		if (diff_peer(port) && diff_cable_is_refuted(diff, age, port->peer))
			return true;
	}
	return false;
}

/* Gives the unexplained nodes behind the first @count of the queue the cause that those have. */
static void spread_causes(const struct diff *diff, enum diff_age age, unsigned int count)
{
	for (unsigned int i = 0; i < count; i++) {
		const struct survey_node *cause = diff_node(diff, age, diff->queue[i])->cause;

		if (!survey_is_switch(diff->queue[i]))
			continue;
		survey_for_each_port(port, diff->queue[i]) {
			if (!diff_peer(port) || !is_unexplained(diff, age, port->peer->node))
				continue;
			diff_node(diff, age, port->peer->node)->cause = cause;
			diff_node(diff, age, cause)->behind++;
			diff->queue[count++] = port->peer->node;
		}
	}
}

/* Whether it would have every node that has a cable. */
static bool is_whole(const struct survey *survey)
{
	survey_for_each_node(node, survey) {
		if (!node->port_count || (node->is_inferred && survey_is_switch(node)))
			return false;
		survey_for_each_port(port, node) {
			if (survey_is_switch(node) && port->number && !port->peer &&
			    (port->state > PortState_Down ||
			     (!port->state && survey->from_answers)))
				return false;
		}
		if (survey->from_answers && !survey_is_switch(node) && survey->node_count == 1)
			return false;
	}
	return true;
}

static bool has_cable(const struct survey_node *node)
{
	survey_for_each_port(port, node) {
		if (diff_peer(port))
			return true;
	}
	return false;
}

/* Nodes with no way to any that both surveys have. */
static void explain_islands(const struct diff *diff, enum diff_age age, bool switches)
{
	bool knows_uncabled = diff->options->has_uncabled_nodes[!age] || !diff->pair_count;

	survey_for_each_node(node, diff->options->surveys[age]) {
		if (survey_is_switch(node) != switches || !is_unexplained(diff, age, node) ||
		    (node->port_count && !knows_uncabled && !has_cable(node)))
			continue;
		diff_node(diff, age, node)->cause = node;
		diff->queue[0] = node;
		spread_causes(diff, age, 1);
	}
}

static void report_unpaired(const struct diff *diff, enum diff_age age)
{
	const struct survey *survey = diff->options->surveys[age];
	unsigned int count = 0;

	survey_for_each_node(node, survey) {
		if (is_unexplained(diff, age, node) && is_missing_at_peer(diff, age, node)) {
			diff_node(diff, age, node)->cause = node;
			diff->queue[count++] = node;
		}
	}
	spread_causes(diff, age, count);
	if (!diff->pair_count || is_whole(diff->options->surveys[!age])) {
		explain_islands(diff, age, true);
		explain_islands(diff, age, false);
	}
	survey_for_each_node(node, survey) {
		struct difference difference;

		if (diff_node(diff, age, node)->cause != node)
			continue;
		difference = (struct difference){
			.kind = age == DIFF_OLD ? DIFFERENCE_NODE_REMOVED : DIFFERENCE_NODE_ADDED,
			.count = diff_node(diff, age, node)->behind,
		};
		difference.sides[age].node = node;
		diff_report(diff, &difference);
	}
}

static bool leads_to_switch(const struct survey_node *node, const struct survey_node *other_than)
{
	survey_for_each_port(port, node) {
		if (diff_peer(port) && survey_is_switch(port->peer->node) &&
		    port->peer->node != other_than)
			return true;
	}
	return false;
}

static bool has_joined_switches(const struct survey *survey)
{
	survey_for_each_node(node, survey) {
		if (survey_is_switch(node) && leads_to_switch(node, node))
			return true;
	}
	return false;
}

/* Its partner becomes its cause, so that it gets no line of its own. */
static void count_as_absent(const struct diff *diff, enum diff_age age,
			    const struct survey_node *node)
{
	const struct survey_node *partner = diff_node(diff, age, node)->partner;

	*diff_node(diff, age, node) = (struct diff_node){ .cause = partner };
	*diff_node(diff, !age, partner) = (struct diff_node){ 0 };
}

/* A fabric file still lists a switch that has lost all its uplinks, where a tool would not. */
static void drop_cut_off_switches(const struct diff *diff, enum diff_age age)
{
	const struct survey *survey = diff->options->surveys[age];

	if (!diff->options->has_uncabled_nodes[age] || !has_joined_switches(survey))
		return;
	survey_for_each_node(node, survey) {
		const struct survey_node *partner = diff_node(diff, age, node)->partner;

		if (!survey_is_switch(node) || !partner || leads_to_switch(node, node) ||
		    !leads_to_switch(partner, partner))
			continue;
		count_as_absent(diff, age, node);
		survey_for_each_port(port, partner) {
			const struct survey_node *host =
				port->peer ? diff_node(diff, !age, port->peer->node)->partner
					   : NULL;

			if (host && !survey_is_switch(host) && !leads_to_switch(host, node) &&
			    diff_node(diff, age, host)->partner)
				count_as_absent(diff, age, host);
		}
	}
}

void diff_nodes(const struct diff *diff)
{
	drop_cut_off_switches(diff, DIFF_OLD);
	drop_cut_off_switches(diff, DIFF_NEW);
	report_unpaired(diff, DIFF_OLD);
	report_unpaired(diff, DIFF_NEW);
	survey_for_each_node(older, diff->options->surveys[DIFF_OLD]) {
		const struct diff_node *node = diff_node(diff, DIFF_OLD, older);
		const struct survey_node *newer = node->partner;

		if (!newer || (!node->is_replaced && (!older->description || !newer->description ||
						      diff_names_agree(older, newer))))
			continue;
		diff_report(diff, &(struct difference){
					  .kind = node->is_replaced ? DIFFERENCE_NODE_REPLACED
								    : DIFFERENCE_NODE_RENAMED,
					  .sides = { { .node = older }, { .node = newer } } });
	}
}
