// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Works out which node each responder is, and from that the cables. */
#include <stdlib.h>
#include <sys/param.h>

#include "survey/collector.h"

/* A round can give LIDs that match more responders, and those can give more LIDs. */
#define MAX_ROUNDS 8

static struct survey_port *arrival_by_node_info(struct collector *collector,
						const struct responder *responder)
{
	struct ml_span info = ml_span(responder->node_info->bytes, SIZEOF_NodeInfo);
	struct survey_port *port;

	if (!survey_read_node_info(collector->survey, info, &port))
		collector->out_of_memory = true;
	if (port && !survey_end_port(port)->lid)
		survey_end_port(port)->lid = responder->lid;
	return port;
}

/* The port by which requests for @responder leave the node before it, if that is known. */
static struct survey_port *exit_of(const struct responder *responder)
{
	const struct survey_port *before = responder->parent ? responder->parent->arrival : NULL;

	return before && responder->exit ? survey_port(before->node, responder->exit) : NULL;
}

static struct survey_port *arrival_by_lid(const struct collector *collector,
					  struct survey_port *const *lid_owners,
					  const struct responder *responder)
{
	const struct responder *at_lid =
		ml_index_find(&collector->lids, place_of_lid(responder->lid).key);
	struct survey_port *end = at_lid ? at_lid->arrival : NULL;

	if (!end && ml_lid_is_unicast(responder->lid))
		end = lid_owners[responder->lid];
	return end && responder->parent ? survey_port(end->node, responder->link_arrival) : end;
}

/* Of two links that claim one port, the cable was moved to the later. */
static void note_link(struct survey_port *a, struct survey_port *b, uint64_t time)
{
	if (!a || !b || a == b || !b->number || MAX(a->link_time, b->link_time) > time)
		return;
	survey_connect(a, b);
	a->link_time = time;
	b->link_time = time;
}

static struct survey_port *find_arrival(struct collector *collector,
					struct survey_port *const *lid_owners,
					const struct responder *responder)
{
	const struct survey_port *exit = exit_of(responder);

	if (responder->node_info)
		return arrival_by_node_info(collector, responder);
	if (responder->lid)
		return arrival_by_lid(collector, lid_owners, responder);
	return exit ? exit->peer : NULL;
}

/* Returns whether any was matched that had not been. */
static bool match_responders(struct collector *collector, struct survey_port *const *lid_owners)
{
	bool progress = false;

	for (struct responder *each = collector->first; each; each = each->next) {
		if (!each->arrival) {
			each->arrival = find_arrival(collector, lid_owners, each);
			progress |= each->arrival != NULL;
		}
		if (each->node_info || each->lid)
			note_link(exit_of(each), each->arrival, each->time);
	}
	return progress;
}

/* A sniffer never sees a node's SMPs to itself, so the requester may have to be made up. */
static void match_origin(struct collector *collector, struct responder *origin)
{
	struct survey_node requester = { .type = NodeType_CA }, *node;

	for (const struct responder *each = collector->first; each; each = each->next) {
		if (each->parent != origin || !each->arrival || each->exit > ML_NODE_MAX_PORTS)
			continue;
		if (each->arrival->peer) {
			origin->arrival = each->arrival->peer;
			return;
		}
		requester.port_count = MAX(requester.port_count, each->exit);
	}
	if (!requester.port_count)
		return;
	node = survey_add_node(collector->survey, &requester);
	if (node)
		origin->arrival = &node->ports[node->port_count];
	else
		collector->out_of_memory = true;
}

static struct survey_port *subject_of(const struct answer *answer)
{
	struct survey_port *arrival = answer->responder->arrival;

	/* A requester is made up also where its own NodeInfo made no sense. */
	if (!arrival || (answer->kind == FACT_NODE_INFO && !arrival->node->guid))
		return NULL;
	if (!fact_is_of_port(answer->kind))
		return survey_first_port(arrival->node);
	if (!answer->port && !survey_is_switch(arrival->node))
		return arrival;
	return survey_port(arrival->node, answer->port);
}

static void hand_out_answers(struct collector *collector)
{
	struct survey *survey = collector->survey;

	survey->unplaced_answers = 0;
	for (const struct answer *answer = collector->answers; answer; answer = answer->next) {
		struct survey_port *port = subject_of(answer);

		if (!port)
			survey->unplaced_answers++;
		else if (!survey_set_image(survey, port, answer->kind, answer->image))
			collector->out_of_memory = true;
	}
}

static void read_ports(const struct survey *survey, struct survey_port **lid_owners)
{
	survey_for_each_node(node, survey) {
		survey_for_each_port(port, node) {
			if (!survey_has(port, FACT_PORT_INFO))
				continue;
			survey_read_port_info(port);
			for (unsigned int lid = port->lid; lid < port->lid + (1U << port->lmc);
			     lid++) {
				if (!ml_lid_is_unicast(lid))
					break;
				lid_owners[lid] = port;
			}
		}
	}
}

static void resolve(struct collector *collector, struct survey_port **lid_owners)
{
	struct survey *survey = collector->survey;
	struct responder *origin = collector->first_origin;
	bool progress = true;

	for (int round = 0; progress && round < MAX_ROUNDS; round++) {
		progress = match_responders(collector, lid_owners);
		if (origin && !origin->arrival)
			match_origin(collector, origin);
		hand_out_answers(collector);
		read_ports(survey, lid_owners);
	}
	collector_fill_tables(collector);
	survey_for_each_node(node, survey) {
		if (!survey_read_node(survey, node))
			collector->out_of_memory = true;
	}
	if (origin && origin->arrival)
		survey->origin = origin->arrival->node;
	survey->from_answers = true;
}

int collector_finish(struct collector *collector, const struct ml_log *log)
{
	struct survey_port **lid_owners = survey_lid_owners(collector->survey);

	/* The survey can use their room. */
	ml_index_free(&collector->paths);
	ml_index_free(&collector->questions);
	if (lid_owners)
		resolve(collector, lid_owners);
	else
		collector->out_of_memory = true;
	free(lid_owners);
	if (collector->out_of_memory)
		return survey_fail_for_room(collector->survey, log, 0);
	if (!collector->survey->node_count)
		return ml_log_fail(
			log, 0,
			"no node is described in it; that takes answers with NodeInfo, such as ibnetdiscover gets");
	return 0;
}
