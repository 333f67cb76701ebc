// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/check/ports.h"

#include <inttypes.h>

#include "dissect/analysis/port.h"
#include "dissect/words/words.h"

/* Who last claimed a LID or a port GUID, which is its key. */
struct claim {
	struct ml_entry entry;
	uint64_t node;
	struct stamp seen;
};

/* What one answer is checked with. */
struct sight {
	struct port_checks *ports;
	struct findings *findings;
	const struct known_nodes *nodes;
	struct stamp stamp;
	const struct known_node *node; /* that the fact is about */
};

static void release_lids(struct port_checks *ports, unsigned int first, unsigned int count,
			 uint64_t node);

/* Nothing could tell any more that the port has given its LIDs up. */
static void forget_port(void *ports, void *entry)
{
	const struct checked_port *port = entry;

	release_lids(ports, port->lid, port->lid_count, port->node);
}

int ports_init(struct port_checks *ports)
{
	ports->ports = (struct ml_table){ .entry_size = sizeof(struct checked_port),
					  .limit = MAX_KNOWN_PORTS,
					  .forget = forget_port,
					  .context = ports };
	ports->lids =
		(struct ml_table){ .entry_size = sizeof(struct claim), .limit = MAX_KNOWN_LIDS };
	ports->guids =
		(struct ml_table){ .entry_size = sizeof(struct claim), .limit = MAX_KNOWN_PORTS };
	if (ml_table_init(&ports->ports) || ml_table_init(&ports->lids))
		return -1;
	return ml_table_init(&ports->guids);
}

void ports_destroy(struct port_checks *ports)
{
	ml_table_destroy(&ports->ports);
	ml_table_destroy(&ports->lids);
	ml_table_destroy(&ports->guids);
}

static struct checked_port *port_of(struct port_checks *ports, const struct known_node *node,
				    unsigned int number)
{
	struct checked_port *port =
		ml_table_find_or_add(&ports->ports, ml_hash(node->entry.key, number));

	port->node = node->entry.key;
	port->number = number;
	return port;
}

static struct ml_rates common(struct ml_rates a, struct ml_rates b)
{
	return (struct ml_rates){ a.speeds & b.speeds, a.widths & b.widths };
}

static bool allows(struct ml_rates abilities, enum ml_speed speed, enum ml_width width)
{
	return (abilities.speeds & (1U << speed)) && (abilities.widths & (1U << width));
}

static unsigned int best_mbps(struct ml_rates abilities)
{
	return ml_link_mbps(ml_best_speed(abilities.speeds), ml_best_width(abilities.widths));
}

static const char *link_text(char text[WORDS_MAX], enum ml_width width, enum ml_speed speed)
{
	*put_link(text, width, speed) = '\0';
	return text;
}

static void check_link(const struct sight *sight, const struct checked_port *port)
{
	unsigned int mbps = ml_link_mbps(port->speed, port->width);
	const struct checked_port *peer;
	char active[WORDS_MAX], best[WORDS_MAX];
	struct ml_rates supported;

	if (!port->has_link || !mbps || mbps >= best_mbps(port->supported))
		return;
	peer = ports_peer(sight->ports, port);
	/* If the ends disagree, one was read before the link last trained. */
	if (!peer || !peer->has_link || port->speed != peer->speed || port->width != peer->width)
		return;
	supported = common(port->supported, peer->supported);
	if (mbps >= best_mbps(supported))
		return;
	findings_add(
		sight->findings,
		&(struct finding_occurrence){
			.kind = FINDING_SLOW_LINK,
			.key = ml_hash(port->entry.key + peer->entry.key, mbps),
			.stamps = { peer->seen, port->seen },
			.suspects = { suspect_port(peer), suspect_port(port) } },
		"the link from " FIRST_PORT " to " SECOND_PORT
		" runs at %s, though both ends support %s; %s",
		link_text(active, port->width, port->speed),
		link_text(best, ml_best_width(supported.widths), ml_best_speed(supported.speeds)),
		mbps < best_mbps(common(port->enabled, peer->enabled)) ? "suspect the cable"
								       : "no more is enabled");
}

/* A port with two cables in one discovery is two ports, of nodes that share a GUID. */
static void plug(const struct sight *sight, struct checked_port *port,
		 const struct checked_port *peer, uint32_t sweep)
{
	const struct checked_port *old = NULL;

	if (port->peer != peer->entry.key && sweep && sweep == port->cable_sweep)
		old = ml_table_find(&sight->ports->ports, port->peer);
	if (old)
		findings_add(sight->findings,
			     &(struct finding_occurrence){
				     .kind = FINDING_DUPLICATE_GUID,
				     .key = port->node,
				     .stamps = { port->cable_seen, sight->stamp },
				     .suspects = { suspect_port(old), suspect_port(peer) } },
			     "two nodes have the GUID 0x%016" PRIx64
			     ": its port %u is cabled both to " FIRST_PORT " and to " SECOND_PORT,
			     port->node, port->number);
	port->peer = peer->entry.key;
	port->cable_seen = sight->stamp;
	port->cable_sweep = sweep;
}

/* @sweep is 0 if the cable says nothing about GUIDs. */
static void connect(const struct sight *sight, const struct known_node *a, unsigned int a_port,
		    const struct known_node *b, unsigned int b_port, uint32_t sweep)
{
	struct checked_port *near, *far;

	if (!a || !b || !a_port || !b_port)
		return;
	near = port_of(sight->ports, a, a_port);
	far = port_of(sight->ports, b, b_port);
	plug(sight, near, far, a->guid && b->guid ? sweep : 0);
	plug(sight, far, near, a->guid && b->guid ? sweep : 0);
	check_link(sight, far);
}

/* A directed answer names the port that the request came in by, and its path the other place. */
static void learn_cable(const struct sight *sight, const struct fact *fact, unsigned int arrival)
{
	struct place before;

	if (fact->place.kind != PLACE_PATH || !fact->place.hops ||
	    known_node_is_guess(sight->nodes, &fact->place))
		return;
	before = place_before(&fact->place);
	if (known_node_is_guess(sight->nodes, &before))
		return;
	connect(sight, known_node_at(sight->nodes, &before), place_exit(&fact->place), sight->node,
		arrival,
		fact->kind == FACT_NODE_INFO ? ml_hash(sight->ports->sweep, fact->requester) | 1
					     : 0);
}

/* Returns the earlier claim if another node made it, and otherwise one with no node. */
static struct claim claim(const struct sight *sight, struct ml_table *table, uint64_t key,
			  const struct known_node *node)
{
	struct claim *kept = ml_table_find_or_add(table, key), old = *kept;

	kept->node = node->entry.key;
	kept->seen = sight->stamp;
	return old.node == kept->node ? (struct claim){ 0 } : old;
}

static struct finding_occurrence clash(const struct sight *sight, enum finding_kind kind,
				       const struct claim *old, const struct known_node *node)
{
	return (struct finding_occurrence){
		.kind = kind,
		.key = ml_hash(0, old->node) + ml_hash(0, node->entry.key),
		.stamps = { old->seen, sight->stamp },
		.suspects = { { .node = old->node }, { .node = node->entry.key } }
	};
}

/* Only what @node claimed, or if that is 0 whatever anybody did. */
static void release_lids(struct port_checks *ports, unsigned int first, unsigned int count,
			 uint64_t node)
{
	for (unsigned int lid = first; lid < first + count; lid++) {
		struct claim *old = ml_table_find(&ports->lids, lid);

		if (old && (!node || old->node == node))
			ml_table_remove(&ports->lids, old);
	}
}

static void claim_lids(const struct sight *sight, const struct known_node *node, unsigned int first,
		       unsigned int count)
{
	for (unsigned int lid = first; ml_lid_is_unicast(first) && lid < first + count; lid++) {
		struct claim old = claim(sight, &sight->ports->lids, lid, node);
		struct finding_occurrence occurrence =
			clash(sight, FINDING_DUPLICATE_LID, &old, node);

		if (old.node)
			findings_add(sight->findings, &occurrence,
				     FIRST_SUBJECT
				     " and " SECOND_SUBJECT
				     " both have LID %u, so only one of them can be reached by it",
				     lid);
	}
}

static void claim_guid(const struct sight *sight, uint64_t guid)
{
	struct finding_occurrence occurrence;
	struct claim old;

	old = claim(sight, &sight->ports->guids, guid, sight->node);
	occurrence = clash(sight, FINDING_DUPLICATE_GUID, &old, sight->node);
	if (guid && old.node)
		findings_add(sight->findings, &occurrence,
			     FIRST_SUBJECT " and " SECOND_SUBJECT
					   " both have the port GUID 0x%016" PRIx64,
			     guid);
}

/* A sniffer never sees a node's SMPs to itself, so the node one hop away may have to do. */
static void note_origin(const struct sight *sight, const struct place *place)
{
	if (place->kind != PLACE_PATH || place->lid != ML_LID_PERMISSIVE)
		return;
	if (!place->hops)
		sight->ports->sweep++;
	if (!place->hops || (place->hops == 1 && !sight->ports->sweep))
		sight->ports->origin = sight->node->entry.key;
}

static void take_node_info(const struct sight *sight, const struct fact *fact, bool is_record)
{
	note_origin(sight, &fact->place);
	learn_cable(sight, fact, fact->port);
	if (!sight->node->guid)
		return;
	if (is_record)
		claim_lids(sight, sight->node, fact->place.lid, 1);
	claim_guid(sight, ml_get(fact->image, NodeInfo_PortGUID));
}

static struct finding_occurrence about_port(const struct sight *sight, enum finding_kind kind,
					    const struct fact *fact)
{
	return (struct finding_occurrence){ .kind = kind,
					    .key = ml_hash(sight->node->entry.key, fact->port),
					    .stamps = { sight->stamp },
					    .suspects = { suspect_at(fact->place.key ? &fact->place
										     : NULL,
								     sight->node, fact->port) } };
}

static void check_capabilities(const struct sight *sight, const struct fact *fact,
			       const struct checked_port *port, const struct port_link *link)
{
	struct finding_occurrence occurrence = about_port(sight, FINDING_CAPABILITY, fact);
	const struct ml_rates *supported = &port->supported;
	char text[WORDS_MAX];

	if (link->missing) {
		/* One mask serves all the ports of a switch. */
		occurrence.key = ml_hash(sight->node->entry.key, (uintptr_t)link->missing);
		findings_add(sight->findings, &occurrence,
			     FIRST_SUBJECT
			     " port %u says that it runs at %s, but %s is clear, so software "
			     "that heeds that bit misreads the link",
			     fact->port, link_text(text, link->width, link->claimed),
			     link->missing);
	} else if (fact->port && ml_link_mbps(link->speed, link->width) && best_mbps(*supported) &&
		   !allows(*supported, link->speed, link->width)) {
		findings_add(sight->findings, &occurrence,
			     FIRST_SUBJECT
			     " port %u says that it runs at %s, which it does not support",
			     fact->port, link_text(text, link->width, link->speed));
	}
}

static struct ml_rates read_abilities(struct ml_span info, enum ml_link_role role,
				      const struct port_link *link)
{
	return (struct ml_rates){ ml_port_speeds(info, role) & link->believed,
				  ml_port_widths(info, role) };
}

/* Whether a PortInfo is of the port that holds the LID, and not of one that may be elsewhere. */
static bool is_of_end_port(const struct sight *sight, const struct fact *fact)
{
	/* Another port of an adapter may be in another subnet. */
	if (fact->port && fact->port != ml_get(fact->image, PortInfo_LocalPortNum))
		return false;
	if (sight->node->guid)
		return known_node_is_end_port(sight->node, fact->port) &&
		       !known_node_is_guess(sight->nodes, &fact->place);
	/* Where the kind of node is unknown, an empty mask marks a switch's other ports. */
	return fact->place.kind == PLACE_LID && ml_get(fact->image, PortInfo_CapabilityMask) &&
	       fact->place.lid == ml_get(fact->image, PortInfo_LID);
}

static void check_lids(const struct sight *sight, const struct fact *fact,
		       struct checked_port *port)
{
	unsigned int lid = ml_get(fact->image, PortInfo_LID);
	unsigned int count = 1U << ml_get(fact->image, PortInfo_LMC);

	if (!is_of_end_port(sight, fact))
		return;
	if (lid != port->lid || count != port->lid_count)
		release_lids(sight->ports, port->lid, port->lid_count, port->node);
	port->lid = lid;
	port->lid_count = count;
	port->requester = fact->requester;
	port->master_lid = ml_get(fact->image, PortInfo_MasterSMLID);
	port->is_manager = ml_get(fact->image, PortInfo_CapabilityMask) & PortCapability_IsSM;
	if (sight->node->guid && ml_get(fact->image, PortInfo_PortState) != PortState_Down)
		claim_lids(sight, sight->node, lid, count);
}

static void take_port_info(const struct sight *sight, const struct fact *fact)
{
	struct port_link link = port_link(fact->image, sight->node, fact->port);
	unsigned int violations = ml_get(fact->image, PortInfo_M_KeyViolations);
	struct finding_occurrence occurrence = about_port(sight, FINDING_M_KEY, fact);
	struct checked_port *port = port_of(sight->ports, sight->node, fact->port);

	occurrence.key = sight->node->entry.key;
	if (violations)
		findings_add(sight->findings, &occurrence,
			     FIRST_SUBJECT " has counted %u SMP%s with a wrong M_Key", violations,
			     violations == 1 ? "" : "s");
	check_lids(sight, fact, port);
	port->seen = sight->stamp;
	port->state = ml_get(fact->image, PortInfo_PortState);
	port->mtu = ml_get(fact->image, PortInfo_NeighborMTU);
	port->mtu_cap = ml_get(fact->image, PortInfo_MTUCap);
	port->has_link = port_has_link(fact->image, &link);
	if (!port->has_link)
		return;
	port->speed = link.claimed;
	port->width = link.width;
	port->supported = read_abilities(fact->image, ML_SUPPORTED, &link);
	port->enabled = read_abilities(fact->image, ML_ENABLED, &link);
	check_capabilities(sight, fact, port, &link);
	check_link(sight, port);
	/* ibportstate asks the far end for nothing but PortInfo. */
	if (!sight->node->guid)
		learn_cable(sight, fact, ml_get(fact->image, PortInfo_LocalPortNum));
}

static void take_link(const struct sight *sight, const struct fact *fact)
{
	struct place to = place_of_lid(ml_get(fact->image, LinkRecord_ToLID));

	connect(sight, sight->node, fact->port, known_node_at(sight->nodes, &to),
		ml_get(fact->image, LinkRecord_ToPort), 0);
}

void ports_take_fact(struct port_checks *ports, struct findings *findings,
		     const struct dissection *dissection, const struct fact *fact,
		     const struct known_node *node)
{
	const struct sight sight = { ports, findings, dissection->nodes,
				     dissection_stamp(dissection), node };

	if (fact->kind == FACT_NODE_INFO)
		take_node_info(&sight, fact, dissection->packet.attribute == LAYOUT_NodeRecord);
	else if (fact->kind == FACT_PORT_INFO)
		take_port_info(&sight, fact);
	else if (fact->kind == FACT_LINK)
		take_link(&sight, fact);
}

/* What a source without PortInfo says of a port. */
static void take_summary(const struct sight *sight, const struct survey_port *surveyed)
{
	struct checked_port *port = port_of(sight->ports, sight->node, surveyed->number);

	port->speed = ml_best_speed(surveyed->active.speeds);
	port->width = ml_best_width(surveyed->active.widths);
	port->has_link = ml_link_mbps(port->speed, port->width);
	port->supported = surveyed->possible;
	port->enabled = surveyed->possible;
	port->state = surveyed->state;
	port->mtu = surveyed->mtu;
	port->mtu_cap = surveyed->mtu_cap;
	port->lid = surveyed->lid;
	port->lid_count = 1U << surveyed->lmc;
	if (surveyed->state != PortState_Down)
		claim_lids(sight, sight->node, port->lid, port->lid_count);
}

static void take_surveyed(const struct sight *sight, const struct survey_port *port)
{
	const struct fact fact = { .kind = FACT_PORT_INFO,
				   .image = survey_image(port, FACT_PORT_INFO),
				   .place = place_of_lid(survey_end_port(port)->lid),
				   .port = port->number };

	if (fact.image.size)
		take_port_info(sight, &fact);
	else
		take_summary(sight, port);
	if (port->guid)
		claim_guid(sight, port->guid);
	if (port->peer && !survey_link_is_down(port))
		connect(sight, sight->node, port->number,
			known_node_by_key(sight->nodes, known_node_key(port->peer->node)),
			port->peer->number, 0);
}

void ports_take_survey(struct port_checks *ports, struct findings *findings,
		       const struct known_nodes *nodes, const struct survey *survey)
{
	struct sight sight = { .ports = ports, .findings = findings, .nodes = nodes };

	/* Another source may be from before or after the LIDs were given out anew. */
	release_lids(ports, 1, ML_LID_MAX_UNICAST, 0);
	survey_for_each_node(node, survey) {
		sight.node = known_node_by_key(nodes, known_node_key(node));
		survey_for_each_port(port, node)
			take_surveyed(&sight, port);
	}
	if (survey->origin)
		ports->origin = known_node_key(survey->origin);
	release_lids(ports, 1, ML_LID_MAX_UNICAST, 0);
}

/* A manager that hands out a LID has taken it from its last owner. */
void ports_take_packet(struct port_checks *ports, const struct dissection *dissection)
{
	const struct packet_layers *packet = &dissection->packet;
	struct ml_span info = dissection->images.bytes;

	if (packet->attribute == LAYOUT_PortInfo && ml_get(packet->mad, MAD_Method) == Method_Set)
		release_lids(ports, ml_get(info, PortInfo_LID), 1U << ml_get(info, PortInfo_LMC),
			     0);
}
