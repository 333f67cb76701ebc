// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Decides what to ask next, from each answer of a walk. */
#include <sys/param.h>

#include "base/progress.h"
#include "codec/device/device.h"
#include "survey/live/walker.h"

/* A subnet whose vendor class needs a key drops every such request, and each takes seconds. */
#define MAX_FIRMWARE_TIMEOUTS 16

static void ask(struct walker *walker, struct visit *visit, enum fact_kind kind, unsigned int port)
{
	walker_ask(walker, visit, kind, port, false);
}

static bool is_switch(const struct visit *visit)
{
	return survey_is_switch(visit->arrival->node);
}

/* Of the node that a question for NodeInfo was sent to. NULL if there is no memory. */
static struct visit *add_visit(struct walker *walker, const struct walk_question *question)
{
	struct visit *visit = walker_allocate(walker, sizeof(*visit));

	if (!visit)
		return NULL;
	visit->parent = question->visit;
	visit->exit = question->port;
	visit->hops = visit->parent ? visit->parent->hops + 1 : 0;
	if (walker->last_visit)
		walker->last_visit->next = visit;
	else
		walker->first_visit = visit;
	walker->last_visit = visit;
	return visit;
}

/* An answer by a directed path shows that each link of the path works. */
static void note_path_works(const struct walker *walker, const struct visit *visit)
{
	for (; visit; visit = visit->parent) {
		visit->arrival->link_time = walker->replies;
		if (visit->arrival->peer)
			visit->arrival->peer->link_time = walker->replies;
	}
}

static void explore_node(struct walker *walker, struct visit *visit)
{
	ask(walker, visit, FACT_DESCRIPTION, 0);
	if (is_switch(visit)) {
		ask(walker, visit, FACT_SWITCH_INFO, 0);
		ask(walker, visit, FACT_PORT_INFO, 0);
		return;
	}
	survey_for_each_port(port, visit->arrival->node) {
		if (port != visit->arrival)
			ask(walker, visit, FACT_PORT_INFO, port->number);
	}
}

static void add_cable(const struct walker *walker, const struct walk_question *question,
		      struct survey_port *arrival)
{
	struct survey_port *exit = &question->visit->arrival->node->ports[question->port];

	if (exit == arrival || !arrival->number)
		return;
	survey_connect(exit, arrival);
	exit->link_time = walker->replies;
	arrival->link_time = walker->replies;
}

static void on_node_info(struct walker *walker, const struct walk_question *question,
			 struct ml_span info)
{
	const struct ml_device *device =
		ml_device_by_id(ml_get(info, NodeInfo_VendorID), ml_get(info, NodeInfo_DeviceID));
	bool is_new_node, is_new_port;
	struct survey_port *arrival;
	struct visit *visit;

	walker->has_no_room |= !survey_read_node_info(walker->survey, info, &arrival);
	if (!arrival) {
		walker_on_no_answer(walker, question, false);
		return;
	}
	is_new_node = !survey_has(survey_first_port(arrival->node), FACT_NODE_INFO);
	is_new_port = !survey_is_switch(arrival->node) && !arrival->link_time;
	if (question->visit)
		add_cable(walker, question, arrival);
	visit = is_new_node || is_new_port ? add_visit(walker, question) : NULL;
	if (!visit)
		return;
	visit->arrival = arrival;
	visit->has_fdr10 = device && device->speeds & 1U << ML_FDR10;
	if (is_new_node) {
		walker_keep_image(walker, survey_first_port(arrival->node), FACT_NODE_INFO, info);
		explore_node(walker, visit);
	}
	if (is_new_port)
		ask(walker, visit, FACT_PORT_INFO, arrival->number);
}

/* Each block is asked for once the last has come, which keeps the list of questions short. */
static void ask_for_routes(struct walker *walker, struct visit *visit, unsigned int block)
{
	struct ml_span info = survey_image(survey_end_port(visit->arrival), FACT_SWITCH_INFO);
	unsigned int top = ml_get(info, SwitchInfo_LinearFDBTop);

	if (walker->options->with_routes && top &&
	    block <= MIN(top, ML_LID_MAX_UNICAST) / SURVEY_BLOCK_LIDS)
		ask(walker, visit, FACT_ROUTES, block);
}

static void explore_switch_ports(struct walker *walker, struct visit *visit)
{
	for (unsigned int port = 1; port <= visit->arrival->node->port_count; port++)
		walker_ask(walker, visit, FACT_PORT_INFO, port,
			   visit->mask & PortCapability_IsExtendedSpeedsSupported);
}

/* The port that holds the LID and the masks, and by which this visit reaches the node. */
static void on_end_port(struct walker *walker, struct visit *visit, struct ml_span info)
{
	visit->mask = ml_get(info, PortInfo_CapabilityMask);
	visit->mask2 = ml_get(info, PortInfo_CapabilityMask2);
	visit->lid = ml_get(info, PortInfo_LID);
	visit->takes_gmps =
		walker->port->is_active && ml_lid_is_unicast(visit->lid) &&
		(is_switch(visit) || ml_get(info, PortInfo_PortState) == PortState_Active);
	if (is_switch(visit))
		explore_switch_ports(walker, visit);
	if (visit->takes_gmps && !walker->options->skip_counters)
		ask(walker, visit, FACT_PERF_CLASS, 0);
}

static bool leads_on(const struct visit *visit, unsigned int port)
{
	if (visit->hops == MAD_MAX_HOPS)
		return false;
	if (is_switch(visit))
		return port != visit->arrival->number;
	return !visit->parent && port == visit->arrival->number;
}

static void on_port_info(struct walker *walker, const struct walk_question *question,
			 struct ml_span info)
{
	struct visit *visit = question->visit;
	bool is_external = is_switch(visit) && question->port;
	uint64_t mask = is_external ? visit->mask : ml_get(info, PortInfo_CapabilityMask);
	uint64_t mask2 = is_external ? visit->mask2 : ml_get(info, PortInfo_CapabilityMask2);

	/* Without the flag a port may add QDR for old managers; with it an old port may refuse. */
	if (mask & PortCapability_IsExtendedSpeedsSupported && !question->with_extended_speeds) {
		walker_ask(walker, visit, FACT_PORT_INFO, question->port, true);
		return;
	}
	if (question->port == survey_end_port(visit->arrival)->number)
		on_end_port(walker, visit, info);
	if (!question->port)
		return;
	if (visit->has_fdr10)
		ask(walker, visit, FACT_FDR10, question->port);
	if (ml_get(info, PortInfo_PortState) <= PortState_Down)
		return;
	if (mask & PortCapability_IsCapabilityMask2Supported &&
	    mask2 & PortCapability2_IsPortInfoExtendedSupported)
		ask(walker, visit, FACT_FEC, question->port);
	if (leads_on(visit, question->port))
		ask(walker, visit, FACT_NODE_INFO, question->port);
}

static void on_perf_class(struct walker *walker, struct visit *visit, struct ml_span info)
{
	bool has_wide_counters = ml_get(info, ClassPortInfo_CapabilityMask) &
				 (PerfCapability_IsExtendedWidthSupported |
				  PerfCapability_IsExtendedWidthSupportedNoIETF);

	survey_for_each_port(port, visit->arrival->node) {
		if (is_switch(visit) ? !port->number : port != visit->arrival)
			continue;
		ask(walker, visit, FACT_COUNTERS, port->number);
		if (has_wide_counters)
			ask(walker, visit, FACT_EXTENDED_COUNTERS, port->number);
		if (visit->mask & PortCapability_IsExtendedSpeedsSupported)
			ask(walker, visit, FACT_SPEED_COUNTERS, port->number);
	}
}

static void keep_answer(struct walker *walker, const struct walk_question *question,
			struct ml_span image)
{
	struct survey_node *node = question->visit->arrival->node;

	if (question->kind == FACT_ROUTES)
		walker->has_no_room |=
			!survey_set_route_block(walker->survey, node, question->port, image.data);
	else if (fact_is_of_port(question->kind))
		walker_keep_image(walker, &node->ports[question->port], question->kind, image);
	else
		walker_keep_image(walker, survey_first_port(node), question->kind, image);
}

void walker_on_answer(struct walker *walker, const struct walk_question *question,
		      struct ml_span image)
{
	if (fact_class(question->kind) == CLASS_Subn)
		note_path_works(walker, question->visit);
	if (question->kind == FACT_NODE_INFO) {
		on_node_info(walker, question, image);
		return;
	}
	keep_answer(walker, question, image);
	if (question->kind == FACT_SWITCH_INFO)
		ask_for_routes(walker, question->visit, 0);
	else if (question->kind == FACT_ROUTES)
		ask_for_routes(walker, question->visit, question->port + 1);
	else if (question->kind == FACT_PORT_INFO)
		on_port_info(walker, question, image);
	else if (question->kind == FACT_PERF_CLASS)
		on_perf_class(walker, question->visit, image);
	else if (question->kind == FACT_GENERAL_INFO)
		walker->firmware_timeouts = 0;
}

static void on_no_firmware(struct walker *walker, bool timed_out)
{
	if (!timed_out || ++walker->firmware_timeouts != MAX_FIRMWARE_TIMEOUTS)
		return;
	/* Nothing else is left to ask. */
	walker->first = NULL;
	ml_log_warn(
		walker->log, 0,
		"%d nodes in a row gave no firmware version; the rest were not asked for theirs",
		MAX_FIRMWARE_TIMEOUTS);
}

void walker_on_no_answer(struct walker *walker, const struct walk_question *question,
			 bool timed_out)
{
	enum fact_kind kind = question->kind;
	bool may_be_refused =
		kind != FACT_NODE_INFO && kind != FACT_PORT_INFO && kind != FACT_ROUTES;
	struct visit *visit =
		kind == FACT_NODE_INFO ? add_visit(walker, question) : question->visit;

	if (kind == FACT_GENERAL_INFO) {
		on_no_firmware(walker, timed_out);
		return;
	}
	/* What lies beyond a switch does not depend on its port 0. */
	if (kind == FACT_PORT_INFO && !question->port)
		explore_switch_ports(walker, visit);
	if (kind == FACT_ROUTES && !visit->unanswered)
		ask_for_routes(walker, visit, question->port + 1);
	if (visit && !visit->unanswered && (timed_out || !may_be_refused))
		visit->unanswered = fact_layout(kind)->name;
}

/* The class of GeneralInfo has no OUI, so another vendor may mean something else by it. */
static bool has_known_vendor(const struct survey_node *node)
{
	struct ml_span info = survey_image(survey_first_port(node), FACT_NODE_INFO);

	for (size_t i = 0; i < ml_device_count; i++) {
		const struct ml_device *device = &ml_devices[i];

		if (device->id_count && !device->ethernet &&
		    device->oui == ml_get(info, NodeInfo_VendorID))
			return true;
	}
	return false;
}

static void ask_for_firmware(struct walker *walker)
{
	for (struct visit *visit = walker->first_visit; visit; visit = visit->next) {
		if (visit->takes_gmps && visit->mask & PortCapability_IsVendorClassSupported &&
		    has_known_vendor(visit->arrival->node))
			ask(walker, visit, FACT_GENERAL_INFO, 0);
	}
}

static int finish_survey(const struct walker *walker)
{
	struct survey *survey = walker->survey;

	if (!walker->first_visit->arrival)
		return ml_fail(walker->log->error,
			       "the local node does not answer; if it has an M_Key, give -y");
	if (!walker_share_image_lists(survey))
		return survey_fail_for_room(survey, walker->log, 0);
	survey->origin = walker->first_visit->arrival->node;
	survey->from_answers = true;
	survey->without_counters = walker->options->skip_counters;
	survey_for_each_node(node, survey) {
		survey_for_each_port(port, node) {
			if (survey_has(port, FACT_PORT_INFO))
				survey_read_port_info(port);
		}
		if (!survey_read_node(survey, node))
			return survey_fail_for_room(survey, walker->log, 0);
	}
	return 0;
}

static int walk(struct walker *walker)
{
	ask(walker, NULL, FACT_NODE_INFO, 0);
	if (walker_run(walker))
		return -1;
	ask_for_firmware(walker);
	if (walker_run(walker))
		return -1;
	walker_report_silent(walker);
	return finish_survey(walker);
}

int walk_subnet(struct survey *survey, struct mad_port *port, const struct walk_options *options,
		struct ml_log *log)
{
	struct walker walker = { .survey = survey, .port = port, .options = options, .log = log };
	int status = walk(&walker);

	ml_progress_clear();
	ml_arena_free(&walker.arena);
	return status;
}
