// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Works out which node each place is, and from that the links. */
#include <stdlib.h>
#include <sys/param.h>

#include "sim/topology/survey/seen.h"

/* A round can give LIDs that match more places, and those can give more LIDs. */
#define MAX_ROUNDS 8

static struct seen_port *port_of(struct seen_node *node, unsigned int number)
{
	if (number > node->port_count || (number == 0 && node->type != NodeType_Switch))
		return NULL;
	return &node->ports[number];
}

static struct seen_node *add_node(struct survey *survey, uint64_t guid, uint8_t type,
				  uint8_t port_count)
{
	struct seen_node *node =
		survey_alloc(survey, sizeof(*node) + (port_count + 1U) * sizeof(node->ports[0]));

	if (!node)
		return NULL;
	*node = (struct seen_node){ .guid = guid, .type = type, .port_count = port_count };
	for (unsigned int number = 0; number <= port_count; number++)
		node->ports[number] = (struct seen_port){ .node = node, .number = (uint8_t)number };
	*(survey->last_node ? &survey->last_node->next : &survey->first_node) = node;
	survey->last_node = node;
	survey_index(survey, &survey->guids, guid, node);
	return node;
}

static struct seen_port *arrival_by_node_info(struct survey *survey, const struct answer *answer)
{
	struct ml_span info = ml_span(answer->image, SIZEOF_NodeInfo);
	uint64_t guid = ml_get(info, NodeInfo_NodeGUID),
		 port_count = ml_get(info, NodeInfo_NumPorts);
	struct seen_node *node = index_find(&survey->guids, guid);
	uint8_t type = ml_get(info, NodeInfo_NodeType);
	struct seen_port *port, *end;

	if (!guid || !ml_generic_device(type) || port_count < 1 || port_count > NODE_MAX_PORTS)
		return NULL;
	if (!node)
		node = add_node(survey, guid, type, port_count);
	port = node ? port_of(node, ml_get(info, NodeInfo_LocalPortNum)) : NULL;
	if (!port)
		return NULL;
	end = node->type == NodeType_Switch ? &node->ports[0] : port;
	end->guid = ml_get(info, NodeInfo_PortGUID);
	if (!end->lid)
		end->lid = answer->place->lid;
	return port;
}

static struct seen_port *exit_of(const struct place *place)
{
	const struct seen_port *before = place->parent ? place->parent->arrival : NULL;

	return before && place->exit ? port_of(before->node, place->exit) : NULL;
}

static struct seen_port *arrival_by_lid(const struct survey *survey,
					struct seen_port *const *owners, const struct place *place)
{
	const struct place *named = index_find(&survey->lids, place->lid);
	struct seen_port *end = named && named->arrival ? named->arrival : NULL;

	if (!end && place->lid <= LID_MAX_UNICAST)
		end = owners[place->lid];
	return end && place->parent ? port_of(end->node, place->link_arrival) : end;
}

/* Of two links that claim one port, the cable was moved to the later. */
static void note_link(struct seen_port *a, struct seen_port *b, uint64_t time)
{
	struct seen_port *ends[] = { a, b };

	if (!a || !b || a == b || !b->number || MAX(a->link_time, b->link_time) > time)
		return;
	for (size_t i = 0; i < ML_COUNT(ends); i++) {
		if (ends[i]->peer)
			ends[i]->peer->peer = NULL;
		ends[i]->link_time = time;
	}
	a->peer = b;
	b->peer = a;
}

static bool match_places(struct survey *survey, struct seen_port *const *owners)
{
	bool progress = false;

	for (struct place *place = survey->first_place; place; place = place->next) {
		if (!place->arrival) {
			if (place->node_info)
				place->arrival = arrival_by_node_info(survey, place->node_info);
			else if (place->lid)
				place->arrival = arrival_by_lid(survey, owners, place);
			else if (exit_of(place))
				place->arrival = exit_of(place)->peer;
			progress |= place->arrival != NULL;
		}
		if (place->node_info || place->lid)
			note_link(exit_of(place), place->arrival, place->time);
	}
	return progress;
}

static struct seen_port *subject_of(const struct answer *answer)
{
	struct seen_port *arrival = answer->place->arrival;

	/* A requester is made up also where its own NodeInfo made no sense. */
	if (!arrival || (answer->topic == SEEN_NODE_INFO && !arrival->node->guid))
		return NULL;
	if (answer->topic < SEEN_PORT_INFO)
		return seen_first_end(arrival->node);
	if (!answer->port && arrival->node->type != NodeType_Switch)
		return arrival;
	return port_of(arrival->node, answer->port);
}

static void hand_out_answers(struct survey *survey)
{
	survey->unplaced = 0;
	for (const struct answer *answer = survey->answers; answer; answer = answer->next) {
		struct seen_port *port = subject_of(answer);
		const struct answer **slot = port ? &port->answers[answer->topic] : NULL;

		if (!slot)
			survey->unplaced++;
		else if (!*slot || (*slot)->time < answer->time)
			*slot = answer;
	}
}

/* A port that no NodeInfo came through may be on another subnet, where its LID means another. */
static void find_lid_owners(const struct survey *survey, struct seen_port **owners)
{
	for (struct seen_node *node = survey->first_node; node; node = node->next) {
		for (struct seen_port *port = seen_first_end(node); port;
		     port = seen_next_port(port)) {
			struct ml_span info = seen_image(port, SEEN_PORT_INFO);
			uint64_t lid = ml_get(info, PortInfo_LID);
			uint64_t end =
				MIN(lid + (1U << ml_get(info, PortInfo_LMC)), LID_MAX_UNICAST + 1U);

			for (; lid && lid < end && (port->guid || !node->guid); lid++)
				owners[lid] = port;
		}
	}
}

/* A sniffer never sees a node's SMPs to itself, so the requester may have to be made up. */
static void match_origin(struct survey *survey, struct place *origin)
{
	unsigned int exit = 0;
	struct seen_node *node;

	for (const struct place *place = survey->first_place; place; place = place->next) {
		if (place->parent != origin || !place->arrival || place->exit > NODE_MAX_PORTS)
			continue;
		if (place->arrival->peer) {
			origin->arrival = place->arrival->peer;
			return;
		}
		exit = MAX(exit, place->exit);
	}
	node = exit ? add_node(survey, 0, NodeType_CA, exit) : NULL;
	origin->arrival = node ? &node->ports[exit] : NULL;
}

void survey_resolve(struct survey *survey)
{
	struct seen_port **owners = calloc(LID_MAX_UNICAST + 1, sizeof(struct seen_port *));
	bool progress = true;

	survey->out_of_memory |= !owners;
	for (int round = 0; owners && progress && round < MAX_ROUNDS; round++) {
		progress = match_places(survey, owners);
		if (survey->first_origin && !survey->first_origin->arrival)
			match_origin(survey, survey->first_origin);
		hand_out_answers(survey);
		find_lid_owners(survey, owners);
	}
	free(owners);
}
