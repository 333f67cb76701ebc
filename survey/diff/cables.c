// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Cables that were swapped, moved, removed or added, and their rates. */
#include <sys/param.h>

#include "survey/diff/internal.h"

struct cables {
	const struct diff *diff;
	struct ml_index reported; /* both ends of each such cable, of either survey */
	bool out_of_memory;
};

/* Text names every cable of a switch that it describes, but an adapter's only on one subnet. */
static bool is_known_empty(const struct survey *survey, const struct survey_node *node,
			   const struct survey_port *port)
{
	if (port && (port->state || port->peer))
		return port->state == PortState_Down || port->peer;
	return survey_is_switch(node) && !node->is_inferred && (!port || !survey->from_answers);
}

bool diff_cable_is_refuted(const struct diff *diff, enum diff_age age,
			   const struct survey_port *port)
{
	const struct survey_node *partner = diff_node(diff, age, port->node)->partner;
	const struct survey_port *other = diff_partner(diff, age, port);

	if (diff_peer(other))
		return !diff_is_same_port(diff, age, port->peer, other->peer);
	return partner && is_known_empty(diff->options->surveys[!age], partner, other);
}

/* Whether @port has a cable that the other survey knows not to be there, and no line yet. */
static bool needs_line(const struct cables *cables, enum diff_age age,
		       const struct survey_port *port)
{
	return diff_peer(port) &&
	       (diff_cable_is_refuted(cables->diff, age, port) ||
		diff_cable_is_refuted(cables->diff, age, port->peer)) &&
	       !ml_index_find(&cables->reported, (uintptr_t)port);
}

static void report(struct cables *cables, const struct difference *difference)
{
	for (enum diff_age age = 0; age < DIFF_AGES; age++) {
		for (size_t i = 0; i < ML_COUNT(difference->sides[age].cables); i++) {
			const struct survey_port *port = difference->sides[age].cables[i];

			if (port &&
			    (!ml_index_add(&cables->reported, (uintptr_t)port, cables) ||
			     !ml_index_add(&cables->reported, (uintptr_t)port->peer, cables)))
				cables->out_of_memory = true;
		}
	}
	diff_report(cables->diff, difference);
}

/* Each of these looks at one port of the old survey. */
typedef void finder(struct cables *cables, const struct survey_port *older);

static void find_swap(struct cables *cables, const struct survey_port *older)
{
	const struct diff *diff = cables->diff;
	const struct survey_port *newer = diff_partner(diff, DIFF_OLD, older), *old_second,
				 *new_second;

	if (!needs_line(cables, DIFF_OLD, older) || !needs_line(cables, DIFF_NEW, newer))
		return;
	old_second = diff_peer(diff_partner(diff, DIFF_NEW, newer->peer));
	new_second = diff_partner(diff, DIFF_OLD, old_second);
	if (needs_line(cables, DIFF_OLD, old_second) && needs_line(cables, DIFF_NEW, new_second) &&
	    new_second->peer == diff_partner(diff, DIFF_OLD, older->peer))
		report(cables,
		       &(struct difference){ .kind = DIFFERENCE_CABLES_SWAPPED,
					     .sides = { { .cables = { older, old_second } },
							{ .cables = { newer, new_second } } } });
}

static bool has_paired_ends(const struct diff *diff, enum diff_age age,
			    const struct survey_port *port)
{
	return diff_node(diff, age, port->node)->partner &&
	       diff_node(diff, age, port->peer->node)->partner;
}

/* The line about a removed or added node covers its cables, unless an adapter was moved. */
static void find_move(struct cables *cables, const struct survey_port *older)
{
	const struct diff *diff = cables->diff;
	const struct survey_port *newer = diff_partner(diff, DIFF_OLD, older);

	if (!needs_line(cables, DIFF_OLD, older) || !needs_line(cables, DIFF_NEW, newer))
		return;
	if (!survey_is_switch(older->node) ||
	    (has_paired_ends(diff, DIFF_OLD, older) && has_paired_ends(diff, DIFF_NEW, newer)))
		report(cables, &(struct difference){ .kind = DIFFERENCE_CABLE_MOVED,
						     .sides = { { .cables = { older } },
								{ .cables = { newer } } } });
}

/* Adapters come first, since people say that a host moved, and not a switch's port. */
static void search(struct cables *cables, finder *find, bool only_recabled)
{
	for (int switches = 0; switches < 2; switches++) {
		survey_for_each_node(node, cables->diff->options->surveys[DIFF_OLD]) {
			if (survey_is_switch(node) != switches ||
			    (only_recabled &&
			     !diff_node(cables->diff, DIFF_OLD, node)->is_recabled))
				continue;
			survey_for_each_port(port, node)
				find(cables, port);
		}
	}
}

/* Spares the searches the many nodes whose cables are all as they were. */
static void mark_recabled(const struct diff *diff, enum diff_age age)
{
	survey_for_each_node(node, diff->options->surveys[age]) {
		survey_for_each_port(port, node) {
			if (!diff_peer(port) || !diff_cable_is_refuted(diff, age, port))
				continue;
			diff_node(diff, age, node)->is_recabled = true;
			diff_node(diff, age, port->peer->node)->is_recabled = true;
		}
	}
}

static void report_rest(struct cables *cables, enum diff_age age, enum difference_kind kind)
{
	const struct diff *diff = cables->diff;

	survey_for_each_node(node, diff->options->surveys[age]) {
		if (!diff_node(diff, age, node)->is_recabled)
			continue;
		survey_for_each_port(port, node) {
			struct difference difference;

			if (!needs_line(cables, age, port) || !has_paired_ends(diff, age, port))
				continue;
			difference = (struct difference){ .kind = kind };
			difference.sides[age].cables[0] =
				survey_is_switch(port->peer->node) ? port : port->peer;
			report(cables, &difference);
		}
	}
}

static unsigned int lower_known(unsigned int a, unsigned int b)
{
	return a && b ? MIN(a, b) : a | b;
}

static struct ml_rates rate_of(const struct survey_port *port)
{
	struct ml_rates own = port->active, peers = port->peer->active;
	struct ml_rates rate = { lower_known(own.speeds, peers.speeds),
				 lower_known(own.widths, peers.widths) };

	/* An end that was not asked about FDR10 shows it as QDR. */
	if (rate.speeds == 1U << ML_QDR && (own.speeds | peers.speeds) & 1U << ML_FDR10)
		rate.speeds = 1U << ML_FDR10;
	return rate;
}

static bool may_hide_fdr10(const struct survey_port *port)
{
	return rate_of(port).speeds == 1U << ML_QDR && survey_has(port, FACT_PORT_INFO) &&
	       !survey_has(port, FACT_FDR10) && !survey_has(port->peer, FACT_FDR10);
}

static bool rates_differ(const struct survey_port *older, const struct survey_port *newer)
{
	struct ml_rates was = rate_of(older), is = rate_of(newer);

	if (was.widths && is.widths && was.widths != is.widths)
		return true;
	if ((was.speeds | is.speeds) & 1U << ML_FDR10 &&
	    (may_hide_fdr10(older) || may_hide_fdr10(newer)))
		return false;
	return was.speeds && is.speeds && was.speeds != is.speeds;
}

/* A rate is reported at one end of its cable: an adapter's, even if that moved, or else the first.
 */
static bool is_reported_end(const struct diff *diff, const struct survey_port *older,
			    const struct survey_port *newer)
{
	const struct survey_node *node = older->node, *far = older->peer->node;

	if (survey_is_switch(node) != survey_is_switch(far))
		return !survey_is_switch(node);
	if (newer->peer != diff_partner(diff, DIFF_OLD, older->peer))
		return false;
	return node == far ? older->number < older->peer->number : node->index < far->index;
}

static void find_rate(struct cables *cables, const struct survey_port *older)
{
	const struct survey_port *newer = diff_partner(cables->diff, DIFF_OLD, older);

	if (!diff_peer(older) || !diff_peer(newer) ||
	    !is_reported_end(cables->diff, older, newer) || !rates_differ(older, newer))
		return;
	diff_report(cables->diff,
		    &(struct difference){
			    .kind = DIFFERENCE_RATE,
			    .sides = { { .cables = { older }, .rate = rate_of(older) },
				       { .cables = { newer }, .rate = rate_of(newer) } } });
}

bool diff_cables(const struct diff *diff)
{
	struct cables cables = { .diff = diff };

	mark_recabled(diff, DIFF_OLD);
	mark_recabled(diff, DIFF_NEW);
	search(&cables, find_swap, true);
	search(&cables, find_move, true);
	report_rest(&cables, DIFF_OLD, DIFFERENCE_CABLE_REMOVED);
	report_rest(&cables, DIFF_NEW, DIFFERENCE_CABLE_ADDED);
	search(&cables, find_rate, false);
	ml_index_free(&cables.reported);
	return !cables.out_of_memory;
}
