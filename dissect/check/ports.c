// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/check/ports.h"

#include "base/plural.h"
#include "dissect/check/rates.h"

/* Nothing could tell any more that the port has given its LIDs up. */
static void forget_port(void *duplicates, void *entry)
{
	const struct known_port *port = entry;

	duplicates_release_lids(duplicates, port->lid, port->lid_count, port->node);
}

int ports_init(struct port_checks *ports)
{
	if (known_ports_init(&ports->known))
		return -1;
	ports->known.table.forget = forget_port;
	ports->known.table.context = &ports->duplicates;
	return duplicates_init(&ports->duplicates);
}

void ports_destroy(struct port_checks *ports)
{
	known_ports_destroy(&ports->known);
	duplicates_destroy(&ports->duplicates);
}

static void take_cable(const struct port_context *context, struct known_cable cable, uint32_t sweep)
{
	if (!cable.near)
		return;
	duplicates_check_cable(context, cable, sweep);
	known_cable_connect(cable);
	rates_check_link(context, cable.far);
}

/* Identifies the discovery that saw a cable. 0 unless the GUIDs of both ends are known. */
static uint32_t sweep_of(const struct port_checks *ports, const struct port_context *context,
			 const struct fact *fact, struct known_cable cable)
{
	const struct known_node *near = known_node_by_key(context->nodes, cable.near->node);

	if (!near || !near->guid || !context->node->guid)
		return 0;
	return ml_hash(ports->sweep, fact->requester) | 1;
}

/* A sniffer never sees a node's SMPs to itself, so the node one hop away may have to do. */
static void note_origin(struct port_checks *ports, const struct port_context *context,
			const struct place *place)
{
	if (place->kind != PLACE_PATH || place->lid != ML_LID_PERMISSIVE)
		return;
	if (!place->hops)
		ports->sweep++;
	if (!place->hops || (place->hops == 1 && !ports->sweep))
		ports->origin = context->node->entry.key;
}

static void claim_addresses(struct port_checks *ports, const struct port_context *context,
			    const struct fact *fact, bool is_record)
{
	if (!context->node->guid)
		return;
	if (is_record)
		duplicates_claim_lids(&ports->duplicates, context, fact->place.lid, 1);
	duplicates_claim_guid(&ports->duplicates, context, ml_get(fact->image, NodeInfo_PortGUID));
}

/* Whether a PortInfo is of the port that holds the LID, and not of one that may be elsewhere. */
static bool is_of_end_port(const struct port_context *context, const struct fact *fact)
{
	/* Another port of an adapter may be in another subnet. */
	if (fact->port && fact->port != ml_get(fact->image, PortInfo_LocalPortNum))
		return false;
	if (context->node->guid)
		return known_node_is_end_port(context->node, fact->port) &&
		       !known_node_is_guess(context->nodes, &fact->place);
	/* Where the kind of node is unknown, an empty mask marks a switch's other ports. */
	return fact->place.kind == PLACE_LID && ml_get(fact->image, PortInfo_CapabilityMask) &&
	       fact->place.lid == ml_get(fact->image, PortInfo_LID);
}

static void check_lids(struct port_checks *ports, const struct port_context *context,
		       const struct fact *fact, struct known_port *port)
{
	unsigned int lid = ml_get(fact->image, PortInfo_LID);
	unsigned int count = 1U << ml_get(fact->image, PortInfo_LMC);

	if (!is_of_end_port(context, fact))
		return;
	if (lid != port->lid || count != port->lid_count)
		duplicates_release_lids(&ports->duplicates, port->lid, port->lid_count, port->node);
	port->lid = lid;
	port->lid_count = count;
	port->requester = fact->requester;
	port->master_lid = ml_get(fact->image, PortInfo_MasterSMLID);
	port->is_manager = ml_get(fact->image, PortInfo_CapabilityMask) & PortCapability_IsSM;
	if (context->node->guid && ml_get(fact->image, PortInfo_PortState) != PortState_Down)
		duplicates_claim_lids(&ports->duplicates, context, lid, count);
}

static void check_violations(const struct port_context *context, const struct fact *fact)
{
	unsigned int violations = ml_get(fact->image, PortInfo_M_KeyViolations);

	if (violations)
		findings_add(context->findings,
			     &(struct finding_occurrence){
				     .kind = FINDING_M_KEY,
				     .key = context->node->entry.key,
				     .stamps = { context->stamp },
				     .suspects = { port_context_suspect(context, fact) } },
			     FIRST_SUBJECT " has counted %u SMP%s with a wrong M_Key", violations,
			     ml_plural(violations));
}

static void take_port_info(struct port_checks *ports, const struct port_context *context,
			   const struct fact *fact)
{
	struct port_link link = port_link(fact->image, context->node, fact->port);
	struct known_port *port =
		known_ports_use(context->ports, context->node->entry.key, fact->port);

	check_violations(context, fact);
	check_lids(ports, context, fact, port);
	port->seen = context->stamp;
	port->state = ml_get(fact->image, PortInfo_PortState);
	port->mtu = ml_get(fact->image, PortInfo_NeighborMTU);
	port->mtu_cap = ml_get(fact->image, PortInfo_MTUCap);
	port->has_link = port_has_link(fact->image, &link);
	if (!port->has_link)
		return;
	rates_take_port_info(context, fact, port, &link);
	/* ibportstate asks the far end for nothing but PortInfo. */
	if (!context->node->guid)
		take_cable(context,
			   known_cable_to(context->ports, context->nodes, &fact->place,
					  context->node,
					  ml_get(fact->image, PortInfo_LocalPortNum)),
			   0);
}

struct known_cable ports_take_fact(struct port_checks *ports, struct findings *findings,
				   const struct dissection *dissection, const struct fact *fact,
				   const struct known_node *node)
{
	const struct port_context context = { findings, &ports->known, dissection->nodes, node,
					      dissection_stamp(dissection) };
	const struct known_cable cable =
		known_cable_of_fact(context.ports, context.nodes, fact, node);

	if (fact->kind == FACT_NODE_INFO) {
		note_origin(ports, &context, &fact->place);
		if (cable.near)
			take_cable(&context, cable, sweep_of(ports, &context, fact, cable));
		claim_addresses(ports, &context, fact,
				dissection->packet.attribute == LAYOUT_NodeRecord);
	} else if (fact->kind == FACT_PORT_INFO) {
		take_port_info(ports, &context, fact);
	} else {
		take_cable(&context, cable, 0);
	}
	return cable;
}

/* What a source without PortInfo says of a port. */
static void take_summary(struct port_checks *ports, const struct port_context *context,
			 const struct survey_port *surveyed)
{
	struct known_port *port =
		known_ports_use(context->ports, context->node->entry.key, surveyed->number);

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
		duplicates_claim_lids(&ports->duplicates, context, port->lid, port->lid_count);
}

static void take_surveyed(struct port_checks *ports, const struct port_context *context,
			  const struct survey_port *port)
{
	const struct fact fact = { .kind = FACT_PORT_INFO,
				   .image = survey_image(port, FACT_PORT_INFO),
				   .place = place_of_lid(survey_end_port(port)->lid),
				   .port = port->number };

	if (fact.image.size)
		take_port_info(ports, context, &fact);
	else if (port->peer || port->lid || port->state)
		take_summary(ports, context, port);
	if (port->guid)
		duplicates_claim_guid(&ports->duplicates, context, port->guid);
	if (port->peer && !survey_link_is_down(port))
		take_cable(context,
			   known_cable_between(context->ports, context->node, port->number,
					       known_node_by_key(context->nodes,
								 known_node_key(port->peer->node)),
					       port->peer->number),
			   0);
}

void ports_take_survey(struct port_checks *ports, struct findings *findings,
		       const struct known_nodes *nodes, const struct survey *survey)
{
	struct port_context context = { .ports = &ports->known,
					.findings = findings,
					.nodes = nodes };

	/* Another source may be from before or after the LIDs were given out anew. */
	duplicates_release_lids(&ports->duplicates, 1, ML_LID_MAX_UNICAST, 0);
	survey_for_each_node(node, survey) {
		context.node = known_node_by_key(nodes, known_node_key(node));
		survey_for_each_port(port, node)
			take_surveyed(ports, &context, port);
	}
	if (survey->origin)
		ports->origin = known_node_key(survey->origin);
	duplicates_release_lids(&ports->duplicates, 1, ML_LID_MAX_UNICAST, 0);
}

/* A manager that hands out a LID has taken it from its last owner. */
void ports_take_packet(struct port_checks *ports, const struct dissection *dissection)
{
	const struct packet_layers *packet = &dissection->packet;
	struct ml_span info = dissection->images.bytes;

	if (packet->attribute == LAYOUT_PortInfo && ml_get(packet->mad, MAD_Method) == Method_Set)
		duplicates_release_lids(&ports->duplicates, ml_get(info, PortInfo_LID),
					1U << ml_get(info, PortInfo_LMC), 0);
}
