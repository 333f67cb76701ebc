// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * A dump gives the rate of a link, but not what its ends support. Such a link is called slow only
 * if links like it are faster: those between the same two models, or the same two nodes.
 */
#include "dissect/check/odd_links.h"

#include "dissect/words/words.h"

/* More slow links than one in this many are taken to be meant. */
#define RARITY 10

struct link_group {
	struct ml_entry entry;
	uint32_t links, fastest_links;
	uint8_t speed, width; /* of the fastest */
};

enum likeness {
	SAME_NODES,
	SAME_MODELS,
	ANY_LINK,
	LIKENESSES,
};

struct link_census {
	const struct known_ports *ports;
	const struct known_nodes *nodes;
	struct ml_table groups;
};

static unsigned int port_mbps(const struct known_port *port)
{
	return port->has_link ? ml_link_mbps(port->speed, port->width) : 0;
}

/* NULL unless @port is the first end of a link that has a rate. */
static const struct known_port *second_end(const struct link_census *census,
					   const struct known_port *port)
{
	const struct known_port *peer =
		port_mbps(port) ? known_ports_peer(census->ports, port) : NULL;

	return peer && port->entry.key < peer->entry.key ? peer : NULL;
}

static uint16_t model_of(const struct link_census *census, const struct known_port *port)
{
	const struct known_node *node = known_node_by_key(census->nodes, port->node);

	return node ? node->device_id : 0;
}

/* NULL if the models are unknown. */
static struct link_group *group_of(struct link_census *census, enum likeness likeness,
				   const struct known_port *port, const struct known_port *peer)
{
	uint64_t near = 0, far = 0;

	if (likeness != ANY_LINK) {
		near = likeness == SAME_NODES ? port->node : model_of(census, port);
		far = likeness == SAME_NODES ? peer->node : model_of(census, peer);
		/* Cables that loop back are there for tests. */
		if (!near || !far || port->node == peer->node)
			return NULL;
	}
	return ml_table_find_or_add(&census->groups,
				    ml_hash(ml_hash(0, near) + ml_hash(0, far), likeness));
}

static void count_link(struct link_group *group, const struct known_port *port)
{
	unsigned int fastest = group->links ? ml_link_mbps(group->speed, group->width) : 0;

	group->links++;
	if (port_mbps(port) > fastest) {
		group->speed = port->speed;
		group->width = port->width;
		group->fastest_links = 0;
	}
	if (port_mbps(port) >= fastest)
		group->fastest_links++;
}

static bool is_odd(const struct link_group *group, enum likeness likeness,
		   const struct known_port *port)
{
	uint32_t slower = group->links - group->fastest_links;

	if (port_mbps(port) >= ml_link_mbps(group->speed, group->width))
		return false;
	/* No cable is made with one lane. */
	if (likeness == ANY_LINK)
		return port->width == ML_1X && group->width != ML_1X;
	if (likeness == SAME_NODES)
		return slower <= group->fastest_links;
	/* Two lanes at full speed are half of a split cable. */
	if (port->width == ML_2X && port->speed == group->speed && slower > 1)
		return false;
	return slower == 1 || slower <= group->links / RARITY;
}

static void report(struct findings *findings, const struct link_group *group,
		   enum likeness likeness, const struct known_port *port,
		   const struct known_port *peer)
{
	const struct finding_occurrence occurrence = {
		.kind = FINDING_SLOW_LINK,
		.key = ml_hash(port->entry.key + peer->entry.key, port_mbps(port)),
		.suspects = { suspect_port(port), suspect_port(peer) },
	};
	char active[WORDS_MAX], fastest[WORDS_MAX], reason[2 * WORDS_MAX] = "on one lane only";

	if (likeness != ANY_LINK)
		snprintf(reason, sizeof(reason),
			 "though %u of the %u links between the same %s %s at %s",
			 group->fastest_links, group->links,
			 likeness == SAME_NODES ? "nodes" : "models",
			 group->fastest_links == 1 ? "runs" : "run",
			 link_text(fastest, group->width, group->speed));
	findings_add(findings, &occurrence,
		     "the link from " FIRST_PORT " to " SECOND_PORT " runs at %s, %s",
		     link_text(active, port->width, port->speed), reason);
}

static bool says_what_it_supports(const struct known_port *port)
{
	return port->supported.speeds && port->supported.widths;
}

int odd_links_report(const struct known_ports *ports, struct findings *findings,
		     const struct known_nodes *nodes)
{
	struct link_census census = {
		ports, nodes, { .entry_size = sizeof(struct link_group), .limit = ML_NO_LIMIT }
	};

	if (ml_table_init(&census.groups))
		return -1;
	known_ports_for_each(port, ports) {
		const struct known_port *peer = second_end(&census, port);

		for (int likeness = 0; peer && likeness < LIKENESSES; likeness++) {
			struct link_group *group = group_of(&census, likeness, port, peer);

			if (group)
				count_link(group, port);
		}
	}
	known_ports_for_each(port, ports) {
		const struct known_port *peer = second_end(&census, port);

		if (!peer || (says_what_it_supports(port) && says_what_it_supports(peer)))
			continue;
		for (int likeness = 0; likeness < LIKENESSES; likeness++) {
			const struct link_group *group = group_of(&census, likeness, port, peer);

			if (group && is_odd(group, likeness, port))
				report(findings, group, likeness, port, peer);
		}
	}
	ml_table_destroy(&census.groups);
	return 0;
}
