// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "survey/live/walk.h"

#include <sys/param.h>

#include "base/escape.h"
#include "base/progress.h"
#include "codec/device/device.h"
#include "survey/collector.h"

#define REPLIES_PER_PROGRESS 64
#define DESCRIPTION_TEXT_SIZE ML_ESCAPED_SIZE(SIZEOF_NodeDescription)

/* One way to a node. A switch is explored by the first alone, an adapter by one for each port. */
struct visit {
	struct visit *parent, *first; /* @first is the node's first visit */
	struct visit *next_silent;
	const char *description;
	struct mad_route *redirected; /* to its PMA, if that is elsewhere */
	uint64_t guid, port_guid;
	uint32_t mask;
	uint16_t mask2, lid, top_lid;
	uint8_t exit, hops; /* the parent's port, and the length of the path */
	uint8_t type, port_count, arrival;
	bool has_fdr10;
	const char *unanswered; /* the first attribute that timed out */
};

struct walk_question {
	struct walk_question *next;
	struct visit *visit;
	const struct ml_layout *attribute;
	uint32_t tid;
	uint16_t port;	   /* or the block of a table */
	uint8_t redirects; /* that its route had come through */
	bool with_extended_speeds;
};

struct walk {
	struct mad_port *port;
	const struct walk_options *options;
	struct collector collector;
	struct ml_log *log;
	struct ml_arena arena;
	struct ml_index nodes;
	struct walk_question *first, *last, *spare;
	struct walk_question *under_way[WALK_MAX_WINDOW];
	unsigned int under_way_count, replies;
	struct visit *silent;
	bool out_of_memory, sa_is_silent;
};

static void *allocate(struct walk *walk, size_t size)
{
	void *memory = ml_arena_alloc(&walk->arena, 1, size);

	walk->out_of_memory |= !memory;
	return memory;
}

/* Questions go out in the order that they came up, which keeps paths short. */
static void ask(struct walk *walk, struct visit *visit, const struct ml_layout *attribute,
		unsigned int port, bool with_extended_speeds)
{
	struct walk_question *question =
		walk->spare ? walk->spare : allocate(walk, sizeof(*question));

	if (!question)
		return;
	walk->spare = question->next;
	*question = (struct walk_question){ .visit = visit,
					    .attribute = attribute,
					    .port = (uint16_t)port,
					    .with_extended_speeds = with_extended_speeds };
	if (walk->first)
		walk->last->next = question;
	else
		walk->first = question;
	walk->last = question;
}

static void look_beyond(struct walk *walk, struct visit *parent, uint8_t exit)
{
	struct visit *visit = allocate(walk, sizeof(*visit));

	if (!visit)
		return;
	*visit = (struct visit){ .parent = parent,
				 .first = visit,
				 .exit = exit,
				 .hops = parent ? parent->hops + 1 : 0 };
	ask(walk, visit, LAYOUT_NodeInfo, 0, false);
}

static struct mad_route path_to(const struct visit *visit)
{
	struct mad_route route = { .hops = visit->hops };

	for (; visit->parent; visit = visit->parent)
		route.path[visit->hops] = visit->exit;
	return route;
}

static bool is_switch(const struct visit *visit)
{
	return visit->type == NodeType_Switch;
}

static void explore_node(struct walk *walk, struct visit *visit)
{
	walk->out_of_memory |= !ml_index_add(&walk->nodes, visit->guid, visit);
	ask(walk, visit, LAYOUT_NodeDescription, 0, false);
	if (is_switch(visit)) {
		ask(walk, visit, LAYOUT_SwitchInfo, 0, false);
		ask(walk, visit, LAYOUT_PortInfo, 0, false);
		return;
	}
	for (unsigned int port = 1; port <= visit->port_count; port++) {
		if (port != visit->arrival)
			ask(walk, visit, LAYOUT_PortInfo, port, false);
	}
}

static void on_node_info(struct walk *walk, struct visit *visit, struct ml_span info)
{
	const struct ml_device *device =
		ml_device_by_id(ml_get(info, NodeInfo_VendorID), ml_get(info, NodeInfo_DeviceID));
	struct visit *first;

	visit->guid = ml_get(info, NodeInfo_NodeGUID);
	visit->port_guid = ml_get(info, NodeInfo_PortGUID);
	visit->type = ml_get(info, NodeInfo_NodeType);
	visit->port_count = ml_get(info, NodeInfo_NumPorts);
	visit->arrival = ml_get(info, NodeInfo_LocalPortNum);
	visit->has_fdr10 = device && device->speeds & 1U << ML_FDR10;
	first = ml_index_find(&walk->nodes, visit->guid);
	if (first)
		visit->first = first;
	else
		explore_node(walk, visit);
	if (!is_switch(visit) && (!first || visit->arrival != first->arrival))
		ask(walk, visit, LAYOUT_PortInfo, visit->arrival, false);
}

static void on_description(struct walk *walk, struct visit *visit, struct ml_span description)
{
	char text[DESCRIPTION_TEXT_SIZE];

	description.size = strnlen((const char *)description.data, description.size);
	ml_escape(text, description, ML_TEXT_TERMINAL);
	visit->description = ml_arena_string(&walk->arena, text);
}

/* Each block is asked for once the last has come, which keeps the list of questions short. */
static void ask_for_routes(struct walk *walk, struct visit *visit, unsigned int block)
{
	if (walk->options->with_routes && visit->top_lid &&
	    block <= MIN(visit->top_lid, ML_LID_MAX_UNICAST) / SURVEY_BLOCK_LIDS)
		ask(walk, visit, LAYOUT_LinearForwardingTable, block, false);
}

static void on_switch_info(struct walk *walk, struct visit *visit, struct ml_span info)
{
	visit->top_lid = ml_get(info, SwitchInfo_LinearFDBTop);
	ask_for_routes(walk, visit, 0);
}

static void explore_switch_ports(struct walk *walk, struct visit *visit)
{
	for (unsigned int port = 1; port <= visit->port_count; port++)
		ask(walk, visit, LAYOUT_PortInfo, port,
		    visit->mask & PortCapability_IsExtendedSpeedsSupported);
}

/* The port that holds the LID and the masks, and by which this visit reaches the node. */
static void on_end_port(struct walk *walk, struct visit *visit, struct ml_span info)
{
	visit->mask = ml_get(info, PortInfo_CapabilityMask);
	visit->mask2 = ml_get(info, PortInfo_CapabilityMask2);
	visit->lid = ml_get(info, PortInfo_LID);
	if (is_switch(visit))
		explore_switch_ports(walk, visit);
	if (!walk->options->skip_counters && walk->port->is_active && visit->lid &&
	    visit->lid <= ML_LID_MAX_UNICAST &&
	    (is_switch(visit) || ml_get(info, PortInfo_PortState) == PortState_Active))
		ask(walk, visit, LAYOUT_ClassPortInfo, 0, false);
}

static bool leads_on(const struct visit *visit, unsigned int port)
{
	if (visit->hops == MAD_MAX_HOPS)
		return false;
	return is_switch(visit) ? port != visit->arrival : !visit->parent && port == visit->arrival;
}

static void on_port_info(struct walk *walk, const struct walk_question *question,
			 struct ml_span info)
{
	struct visit *visit = question->visit;
	bool is_external = is_switch(visit) && question->port;
	uint64_t mask = is_external ? visit->mask : ml_get(info, PortInfo_CapabilityMask);
	uint64_t mask2 = is_external ? visit->mask2 : ml_get(info, PortInfo_CapabilityMask2);

	/* Without the flag a port may add QDR for old managers; with it an old port may refuse. */
	if (mask & PortCapability_IsExtendedSpeedsSupported && !question->with_extended_speeds) {
		ask(walk, visit, LAYOUT_PortInfo, question->port, true);
		return;
	}
	if (question->port == (is_switch(visit) ? 0 : visit->arrival))
		on_end_port(walk, visit, info);
	if (!question->port)
		return;
	if (visit->has_fdr10)
		ask(walk, visit, LAYOUT_MlnxExtPortInfo, question->port, false);
	if (ml_get(info, PortInfo_PortState) <= PortState_Down)
		return;
	if (mask & PortCapability_IsCapabilityMask2Supported &&
	    mask2 & PortCapability2_IsPortInfoExtendedSupported)
		ask(walk, visit, LAYOUT_PortInfoExtended, question->port, false);
	if (leads_on(visit, question->port))
		look_beyond(walk, visit, question->port);
}

static void on_perf_class(struct walk *walk, struct visit *visit, struct ml_span info)
{
	bool has_wide_counters = ml_get(info, ClassPortInfo_CapabilityMask) &
				 (PerfCapability_IsExtendedWidthSupported |
				  PerfCapability_IsExtendedWidthSupportedNoIETF);
	unsigned int last = is_switch(visit) ? visit->port_count : visit->arrival;

	for (unsigned int port = is_switch(visit) ? 1 : last; port <= last; port++) {
		ask(walk, visit, LAYOUT_PortCounters, port, false);
		if (has_wide_counters)
			ask(walk, visit, LAYOUT_PortCountersExtended, port, false);
		if (visit->mask & PortCapability_IsExtendedSpeedsSupported)
			ask(walk, visit, LAYOUT_PortExtendedSpeedsCounters, port, false);
	}
}

static struct mad_request request_for(const struct walk_question *question)
{
	struct mad_route route = path_to(question->visit);
	struct mad_request request = mad_get(&route, question->attribute, question->port);

	if (question->attribute == LAYOUT_ClassPortInfo || !mad_request_is_smp(&request)) {
		request.class = ml_class_by_id(&ml_builtin_schema, CLASS_Perf, 0);
		request.route.lid = question->visit->lid;
		request.route.guid = question->visit->port_guid;
		if (question->visit->redirected)
			request.route = *question->visit->redirected;
		request.modifier = 0;
		ml_set(ML_SPAN(request.data), PortCounters_PortSelect, question->port);
	} else if (question->with_extended_speeds) {
		request.modifier = mad_with_extended_speeds(question->port);
	}
	return request;
}

/* These counters are the largest that a port gives, and all 0 on most. */
static bool tells_nothing(const struct fact *fact)
{
	static const uint8_t zeros[SIZEOF_PortExtendedSpeedsCounters];
	size_t first = PortExtendedSpeedsCounters_SyncHeaderErrorCounter.at / 8;

	return fact->kind == FACT_SPEED_COUNTERS &&
	       memcmp(fact->image.data + first, zeros, fact->image.size - first) == 0;
}

/* A PMA that redirects still answers for the port that was asked. */
static void collect(struct walk *walk, const struct visit *visit, struct ml_span mad)
{
	const struct ml_address address = { .slid = visit->lid };
	struct place from, to;
	struct fact fact;

	places_of_mad(mad, &address, true, true, &from, &to);
	if (fact_of_answer(mad, &from, &fact) && !tells_nothing(&fact))
		collector_add(&walk->collector, &fact);
}

static void on_answer(struct walk *walk, const struct walk_question *question, struct ml_span mad)
{
	const struct ml_layout *attribute = question->attribute;
	struct ml_span data = ml_slice(mad, DATA_AT_Subn, attribute->size);

	collect(walk, question->visit, mad);
	if (attribute == LAYOUT_NodeInfo)
		on_node_info(walk, question->visit, data);
	else if (attribute == LAYOUT_NodeDescription)
		on_description(walk, question->visit, data);
	else if (attribute == LAYOUT_SwitchInfo)
		on_switch_info(walk, question->visit, data);
	else if (attribute == LAYOUT_LinearForwardingTable)
		ask_for_routes(walk, question->visit, question->port + 1);
	else if (attribute == LAYOUT_PortInfo)
		on_port_info(walk, question, data);
	else if (attribute == LAYOUT_ClassPortInfo)
		on_perf_class(walk, question->visit, ml_from(mad, DATA_AT_Perf));
}

static void on_no_answer(struct walk *walk, const struct walk_question *question, bool timed_out)
{
	struct visit *visit = question->visit;
	bool is_optional = question->attribute != LAYOUT_NodeInfo &&
			   question->attribute != LAYOUT_PortInfo &&
			   question->attribute != LAYOUT_LinearForwardingTable;

	/* What lies beyond a switch does not depend on its port 0. */
	if (question->attribute == LAYOUT_PortInfo && is_switch(visit) && !question->port)
		explore_switch_ports(walk, visit);
	if (question->attribute == LAYOUT_LinearForwardingTable && !visit->unanswered)
		ask_for_routes(walk, visit, question->port + 1);
	if (visit->unanswered || (is_optional && !timed_out))
		return;
	visit->unanswered = question->attribute->name;
	visit->next_silent = walk->silent;
	walk->silent = visit;
}

/* Only the first redirection of those that were under way together moves the route. */
static void on_redirect(struct walk *walk, const struct walk_question *question,
			const struct mad_reply *reply)
{
	struct mad_request request = request_for(question);
	struct visit *visit = question->visit;
	struct ml_error cause;

	if (question->redirects == request.route.redirect.count) {
		if (mad_redirect(walk->port, &request, reply, &cause)) {
			on_no_answer(walk, question, true);
			return;
		}
		if (!visit->redirected)
			visit->redirected = allocate(walk, sizeof(*visit->redirected));
		if (!visit->redirected)
			return;
		*visit->redirected = request.route;
	}
	ask(walk, visit, question->attribute, question->port, false);
}

static void on_failure(struct walk *walk, const struct walk_question *question,
		       const struct mad_reply *reply)
{
	struct mad_request request = request_for(question);

	if (mad_is_redirect(&request, reply))
		on_redirect(walk, question, reply);
	else
		on_no_answer(walk, question, reply->timed_out);
}

static int send_questions(struct walk *walk, struct ml_error *error)
{
	while (walk->first && walk->under_way_count < walk->options->window) {
		struct walk_question *question = walk->first;
		struct mad_request request = request_for(question);
		struct visit *visit = question->visit;
		bool needs_lookup = mad_needs_lookup(walk->port, &request);

		if (needs_lookup && walk->under_way_count)
			break;
		walk->first = question->next;
		if (mad_send(walk->port, &request, error)) {
			if (!needs_lookup)
				return -1;
			on_no_answer(walk, question, true);
			continue;
		}
		if (needs_lookup && visit->redirected)
			*visit->redirected = request.route;
		question->tid = walk->port->last_tid;
		question->redirects = request.route.redirect.count;
		walk->under_way[walk->under_way_count++] = question;
	}
	return 0;
}

static int take_reply(struct walk *walk, struct ml_error *error)
{
	struct mad_reply reply;

	if (mad_receive(walk->port, &reply, error))
		return -1;
	if (++walk->replies % REPLIES_PER_PROGRESS == 0 || reply.timed_out)
		ml_progress_show("%u nodes, %u replies", walk->nodes.table.count, walk->replies);
	for (unsigned int i = 0; i < walk->under_way_count; i++) {
		struct walk_question *question = walk->under_way[i];

		if (question->tid != reply.tid)
			continue;
		walk->under_way[i] = walk->under_way[--walk->under_way_count];
		if (reply.timed_out || reply.status)
			on_failure(walk, question, &reply);
		else
			on_answer(walk, question, reply.mad);
		question->next = walk->spare;
		walk->spare = question;
		break;
	}
	return 0;
}

static struct ml_span ask_sa(struct walk *walk, struct mad_request *request)
{
	struct mad_reply reply;
	struct ml_error unused;

	request->route.lid = walk->port->sm_lid;
	if (walk->sa_is_silent || !request->route.lid || !walk->port->is_active)
		return ml_span(NULL, 0);
	if (mad_call(walk->port, request, &reply, &unused) == 0)
		return mad_data(request, &reply);
	walk->sa_is_silent = !reply.status;
	return ml_span(NULL, 0);
}

/* A node that answers nothing may still be known to the subnet manager. */
static void identify(struct walk *walk, struct visit *visit)
{
	struct mad_request link = mad_get(&(struct mad_route){ 0 }, LAYOUT_LinkRecord, 0);
	struct mad_request node = mad_get(&link.route, LAYOUT_NodeRecord, 0);
	struct ml_span record;

	mad_match(&link, FIELD_LinkRecord_FromLID->component, LinkRecord_FromLID,
		  visit->parent->lid);
	mad_match(&link, FIELD_LinkRecord_FromPort->component, LinkRecord_FromPort, visit->exit);
	visit->lid = ml_get(ask_sa(walk, &link), LinkRecord_ToLID);
	if (!visit->lid)
		return;
	mad_match(&node, FIELD_NodeRecord_LID->component, NodeRecord_LID, visit->lid);
	record = ask_sa(walk, &node);
	if (!record.size)
		return;
	visit->guid = ml_get(record, ml_within(NodeRecord_NodeInfo, NodeInfo_NodeGUID));
	visit->type = ml_get(record, ml_within(NodeRecord_NodeInfo, NodeInfo_NodeType));
	on_description(walk, visit, ml_bytes(record, NodeRecord_NodeDescription));
}

static void report_silent(struct walk *walk, struct visit *visit)
{
	char name[GUID_NAME_SIZE], path[MAD_ROUTE_TEXT_SIZE];
	struct mad_route route = path_to(visit);
	const char *description;
	struct ml_error warning;

	if (!visit->guid && visit->parent)
		identify(walk, visit);
	description = visit->first->description;
	ml_fail(&warning, "%s%s%s%s at %s gave no %s",
		visit->guid ? guid_name(name, visit->type, visit->guid) : "the node",
		description ? " (\"" : "", description ? description : "", description ? "\")" : "",
		mad_route_text(&route, path), visit->unanswered);
	walk->log->warn(warning.message);
}

int walk_subnet(struct survey *survey, struct mad_port *port, const struct walk_options *options,
		struct ml_log *log)
{
	struct walk walk = { .port = port,
			     .options = options,
			     .collector = { .survey = survey, .asks_once = true },
			     .log = log };
	struct ml_error *error = log->error;
	int status = 0;

	look_beyond(&walk, NULL, 0);
	while (status == 0 && (walk.first || walk.under_way_count)) {
		status = send_questions(&walk, error);
		if (status == 0 && walk.under_way_count)
			status = take_reply(&walk, error);
		if (walk.nodes.table.count > ML_SUBNET_MAX_NODES)
			status = ml_fail(error, "a fabric is limited to %d nodes",
					 ML_SUBNET_MAX_NODES);
	}
	ml_progress_clear();
	for (struct visit *visit = walk.silent; status == 0 && visit; visit = visit->next_silent)
		report_silent(&walk, visit);
	if (status == 0 && !walk.nodes.table.count)
		status = ml_fail(error,
				 "the local node does not answer; if it has an M_Key, give -y");
	if (walk.out_of_memory)
		status = ml_fail(error, "out of memory");
	ml_index_free(&walk.nodes);
	ml_arena_free(&walk.arena);
	survey->without_counters = options->skip_counters;
	if (status == 0)
		status = collector_finish(&walk.collector, log);
	collector_free(&walk.collector);
	return status;
}
