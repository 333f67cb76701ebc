// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Compares forwarding tables by destination, so that a new LID alone changes no route. */
#include <stdlib.h>

#include "survey/diff/internal.h"

struct destination {
	const struct survey_port *port;
	uint16_t lids[DIFF_AGES];
};

struct route_diff {
	const struct diff *diff;
	struct survey_port **owners[DIFF_AGES];
	struct destination *destinations;
	size_t count;
};

/* Whether the other survey knows that the owner of a LID is gone, or has another. */
static bool has_changed_hands(const struct diff *diff, enum diff_age age,
			      const struct survey_port *owner)
{
	const struct survey_port *partner = diff_partner(diff, age, owner);

	return owner && (diff_node(diff, age, owner->node)->cause ||
			 (partner && partner->lid && partner->lid != owner->lid));
}

static void add_destination(struct route_diff *routes, unsigned int lid)
{
	const struct survey_port *older = routes->owners[DIFF_OLD][lid];
	const struct survey_port *newer = diff_partner(routes->diff, DIFF_OLD, older);
	struct destination destination = { routes->owners[DIFF_NEW][lid] ?: older, { lid, lid } };

	if (newer && newer->lid && newer->lid != older->lid) {
		if ((lid - older->lid) >> newer->lmc ||
		    !ml_lid_is_unicast(newer->lid + lid - older->lid))
			return;
		destination = (struct destination){ newer, { lid, newer->lid + lid - older->lid } };
	} else if (has_changed_hands(routes->diff, DIFF_OLD, older) ||
		   has_changed_hands(routes->diff, DIFF_NEW, routes->owners[DIFF_NEW][lid])) {
		return;
	}
	routes->destinations[routes->count++] = destination;
}

static void compare_tables(const struct route_diff *routes, const struct survey_node *older,
			   const struct survey_node *newer)
{
	struct difference difference = { .kind = DIFFERENCE_ROUTES,
					 .sides = { { .node = older }, { .node = newer } } };

	for (size_t i = 0; i < routes->count; i++) {
		const struct destination *to = &routes->destinations[i];
		unsigned int was = survey_route(older, to->lids[DIFF_OLD]);
		unsigned int is = survey_route(newer, to->lids[DIFF_NEW]);

		if (was == is || was == SURVEY_ROUTE_UNKNOWN || is == SURVEY_ROUTE_UNKNOWN)
			continue;
		if (difference.count < DIFFERENCE_MAX_ROUTES)
			difference.routes[difference.count] = (struct route_difference){
				to->port, to->lids[DIFF_NEW], { was, is }
			};
		difference.count++;
	}
	if (difference.count)
		diff_report(routes->diff, &difference);
}

static void compare_all(struct route_diff *routes)
{
	for (unsigned int lid = 1; lid <= ML_LID_MAX_UNICAST; lid++)
		add_destination(routes, lid);
	survey_for_each_node(older, routes->diff->options->surveys[DIFF_OLD]) {
		const struct survey_node *newer = diff_node(routes->diff, DIFF_OLD, older)->partner;

		if (newer && older->routes && newer->routes)
			compare_tables(routes, older, newer);
	}
}

bool diff_routes(const struct diff *diff)
{
	struct route_diff routes = {
		.diff = diff,
		.owners = { survey_lid_owners(diff->options->surveys[DIFF_OLD]),
			    survey_lid_owners(diff->options->surveys[DIFF_NEW]) },
		.destinations = calloc(ML_LID_MAX_UNICAST, sizeof(*routes.destinations)),
	};
	bool has_memory = routes.owners[DIFF_OLD] && routes.owners[DIFF_NEW] && routes.destinations;

	if (has_memory)
		compare_all(&routes);
	free(routes.owners[DIFF_OLD]);
	free(routes.owners[DIFF_NEW]);
	free(routes.destinations);
	return has_memory;
}
