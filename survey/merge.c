// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "survey/merge.h"

#include <stdlib.h>

#include "survey/lanes.h"

struct merge {
	struct survey *survey;
	struct survey_node **nodes; /* by the index of the later survey's node */
	uint64_t time;		    /* added to the later survey's times */
};

uint64_t survey_latest_time(const struct survey *survey)
{
	uint64_t time = 0;

	survey_for_each_node(node, survey) {
		survey_for_each_port(port, node) {
			time = MAX(time, port->link_time);
			for (enum fact_kind kind = 0; survey_has_images(port) && kind < FACT_LINK;
			     kind++)
				time = MAX(time, survey_image_time(port, kind));
		}
	}
	return time;
}

static bool copy_images(const struct merge *merge, struct survey_port *to,
			const struct survey_port *from)
{
	for (enum fact_kind kind = 0; survey_has_images(from) && kind < FACT_LINK; kind++) {
		struct ml_span bytes = survey_image(from, kind);
		struct survey_image *image;

		if (!bytes.size)
			continue;
		image = survey_new_image(merge->survey, kind, bytes.size,
					 merge->time + survey_image_time(from, kind));
		if (!image)
			return false;
		memcpy(image->bytes, bytes.data, bytes.size);
		if (!survey_set_image(merge->survey, to, kind, image))
			return false;
	}
	return true;
}

/* An earlier PortInfo must not contradict what later text says of its port. */
static void update_port_info(struct ml_span info, const struct survey_port *from)
{
	struct ml_rates shown = ml_rates_best(ml_port_rates(info, ML_ACTIVE));

	if (from->lid)
		ml_set(info, PortInfo_LID, from->lid);
	if (from->lid && from->has_lmc)
		ml_set(info, PortInfo_LMC, from->lmc);
	if (from->state)
		ml_set(info, PortInfo_PortState, from->state);
	if (from->physical_state)
		ml_set(info, PortInfo_PortPhysicalState, from->physical_state);
	if (from->active.speeds && from->active.speeds != shown.speeds)
		ml_port_set_speeds(info, ML_ACTIVE, from->active.speeds);
	if (from->active.widths)
		ml_port_set_widths(info, ML_ACTIVE, from->active.widths);
}

static void merge_addresses(struct survey_port *to, const struct survey_port *from)
{
	to->guid = from->guid ?: to->guid;
	to->lid = from->lid ?: to->lid;
	if (from->lmc || (from->lid && from->has_lmc)) {
		to->lmc = from->lmc;
		to->has_lmc = true;
	}
}

static bool merge_port(const struct merge *merge, struct survey_port *to,
		       const struct survey_port *from)
{
	merge_addresses(survey_end_port(to), from);
	if (from->state == PortState_Down)
		to->active = (struct ml_rates){ 0 };
	/* A port that is up in a source that tells no states is no longer down. */
	if (from->peer && to->state == PortState_Down) {
		to->state = 0;
		to->physical_state = 0;
	}
	if (from->state || from->active.speeds)
		to->possible = from->possible;
	to->active.speeds = from->active.speeds ?: to->active.speeds;
	to->active.widths = from->active.widths ?: to->active.widths;
	to->state = from->state ?: to->state;
	to->physical_state = from->physical_state ?: to->physical_state;
	to->mtu = from->mtu ?: to->mtu;
	to->mtu_cap = from->mtu_cap ?: to->mtu_cap;
	to->vl_cap = from->vl_cap ?: to->vl_cap;
	if (survey_has(to, FACT_PORT_INFO) && !survey_has(from, FACT_PORT_INFO))
		update_port_info(survey_image(to, FACT_PORT_INFO), from);
	return copy_images(merge, to, from) && survey_copy_lanes(merge->survey, to, from);
}

static bool merge_guid(struct survey *survey, struct survey_node *to,
		       const struct survey_node *from)
{
	if (!from->guid || (to->guid && from->guid_is_guessed))
		return true;
	to->guid = from->guid;
	to->guid_is_guessed = from->guid_is_guessed;
	return ml_index_add(&survey->guids, to->guid, to);
}

static bool merge_node(const struct merge *merge, struct survey_node *to,
		       const struct survey_node *from)
{
	struct survey *survey = merge->survey;

	/* The type of a node that only its peers describe may be a guess. */
	if (!from->is_inferred || from->routes)
		to->type = from->type;
	to->is_inferred &= from->is_inferred;
	to->system_guid = from->system_guid ?: to->system_guid;
	to->oui = from->oui ?: to->oui;
	to->device_id = from->device_id ?: to->device_id;
	to->port0_kind = from->port0_kind ?: to->port0_kind;
	/* A name is a label and no fact, and users' commands go by the first. */
	if (!survey_keep_text(survey, &to->name, to->name ? NULL : from->name) ||
	    !survey_keep_text(survey, &to->description, from->description) ||
	    !survey_keep_text(survey, &to->firmware, from->firmware) ||
	    !survey_keep_text(survey, &to->device, from->device) || !merge_guid(survey, to, from) ||
	    !survey_add_ports(survey, to, from->port_count) ||
	    !survey_copy_routes(survey, to, from))
		return false;
	survey_for_each_port(port, from) {
		if (!merge_port(merge, &to->ports[port->number], port))
			return false;
	}
	return true;
}

static void merge_cable(const struct merge *merge, const struct survey_port *from)
{
	struct survey_port *to = &merge->nodes[from->node->index]->ports[from->number];

	if (from->peer) {
		const struct survey_node *peer = merge->nodes[from->peer->node->index];

		survey_connect(to, &peer->ports[from->peer->number]);
		to->link_time = merge->time + from->link_time;
	} else if (to->peer && from->state == PortState_Down && !survey_has(from, FACT_PORT_INFO)) {
		/* With a PortInfo the cable can stay, since survey_link_is_down() then tells. */
		to->peer->peer = NULL;
		to->peer = NULL;
	}
}

static bool merge_nodes(const struct merge *merge, const struct survey *later)
{
	survey_for_each_node(from, later) {
		const struct survey_node blank = { .type = from->type,
						   .port_count = from->port_count,
						   .line = from->line,
						   .is_inferred = true };
		struct survey_node **to = &merge->nodes[from->index];

		if (!*to)
			*to = survey_add_node(merge->survey, &blank);
		if (!*to || !merge_node(merge, *to, from))
			return false;
	}
	survey_for_each_node(from, later) {
		survey_for_each_port(port, from)
			merge_cable(merge, port);
	}
	return true;
}

/* Such a node was known only as the end of a cable, which a later source gave to another. */
static bool is_superseded(const struct survey_node *node)
{
	if (!node->is_inferred || node->guid || node->name)
		return false;
	survey_for_each_port(port, node) {
		if (port->peer || port->state == PortState_Down || survey_has_images(port))
			return false;
	}
	return node->description;
}

static void drop_superseded(struct survey *survey)
{
	struct survey_node **link = &survey->first_node;

	survey->node_count = 0;
	survey->last_node = NULL;
	while (*link) {
		struct survey_node *node = *link;

		if (is_superseded(node) && node != survey->origin) {
			survey->port_count -= node->port_count;
			*link = node->next;
			continue;
		}
		node->index = survey->node_count++;
		survey->last_node = node;
		link = &node->next;
	}
}

int survey_merge(struct survey *survey, const struct survey *later, const struct ml_log *log)
{
	const struct merge merge = { survey, survey_match(survey, later),
				     survey_latest_time(survey) };
	bool was_empty = !survey->node_count;
	bool has_room = merge.nodes && merge_nodes(&merge, later) &&
			survey_keep_text(survey, &survey->routing_engine, later->routing_engine);

	if (has_room && later->origin)
		survey->origin = merge.nodes[later->origin->index];
	free(merge.nodes);
	drop_superseded(survey);
	survey->unplaced_answers += later->unplaced_answers;
	survey->from_answers = later->from_answers && (was_empty || survey->from_answers);
	survey->without_counters |= later->without_counters;
	return has_room ? 0 : survey_fail_for_room(survey, log, 0);
}
