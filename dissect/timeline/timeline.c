// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/timeline/timeline.h"

#include <stdlib.h>

#include "dissect/timeline/sweeps.h"

/* Its key is the GUID in its SMInfo. */
struct seen_manager {
	struct ml_entry entry;
	uint8_t state, priority;
	bool is_known;
};

struct timeline {
	struct timeline_options options;
	const struct known_nodes *nodes;
	struct event_queue queue;
	struct known_ports ports;
	struct link_watch links;
	struct sweeps sweeps;
	struct ml_table managers;
};

static void release(void *context, struct event *event)
{
	struct timeline *timeline = context;

	/* A sweep sees that a port is up before it learns what is behind it. */
	if (event->kind == EVENT_LINK_UP && !event->link.peer.node)
		event->link.peer = link_watch_peer(&timeline->links,
						   (struct link_end){ event->node, event->port });
	timeline->options.event(timeline->options.context, event, timeline->nodes);
}

static void take_link_event(void *context, const struct link_event *change)
{
	static const enum event_kind kinds[] = {
		[LINK_WENT_DOWN] = EVENT_LINK_DOWN,
		[LINK_CAME_UP] = EVENT_LINK_UP,
		[LINK_RETRAINED] = EVENT_LINK_BOUNCE,
		[LINK_COUNTED] = EVENT_LINK_BOUNCE,
	};
	struct timeline *timeline = context;
	struct event *event;

	if (change->was_told)
		return;
	event = event_queue_add(&timeline->queue, kinds[change->change], change->seen.frame,
				change->seen.unix_ns);
	event->node = change->end.node;
	event->port = change->end.port;
	event->link.since_ns = change->since.unix_ns;
	/* A link that comes up may have another cable than it had. */
	if (change->change != LINK_CAME_UP)
		event->link.peer = change->peer;
	if (change->change == LINK_COUNTED)
		event->link.counted_downs = change->downs;
}

struct timeline *timeline_new(const struct timeline_options *options)
{
	struct timeline *timeline = calloc(1, sizeof(*timeline));

	if (!timeline)
		return NULL;
	timeline->options = *options;
	timeline->queue.release = release;
	timeline->queue.context = timeline;
	timeline->queue.folds = options->folds;
	timeline->links = (struct link_watch){ take_link_event, timeline, &timeline->ports };
	timeline->managers = (struct ml_table){ .entry_size = sizeof(struct seen_manager),
						.limit = MAX_KNOWN_LIDS };
	if (event_queue_init(&timeline->queue) || known_ports_init(&timeline->ports) ||
	    sweeps_init(&timeline->sweeps, &timeline->queue) ||
	    ml_table_init(&timeline->managers)) {
		timeline_free(timeline);
		return NULL;
	}
	return timeline;
}

void timeline_free(struct timeline *timeline)
{
	if (!timeline)
		return;
	event_queue_destroy(&timeline->queue);
	known_ports_destroy(&timeline->ports);
	sweeps_destroy(&timeline->sweeps);
	ml_table_destroy(&timeline->managers);
	free(timeline);
}

/* An event about the node at @place, which is @node if that is known. */
static struct event *add_event(struct timeline *timeline, enum event_kind kind,
			       const struct dissection *dissection, const struct place *place,
			       const struct known_node *node)
{
	const struct capture_record *record = &dissection->packet.record;
	struct event *event =
		event_queue_add(&timeline->queue, kind, record->number, record->unix_ns);

	event->node = node ? node->entry.key : 0;
	place_save(&event->address, place);
	return event;
}

static void take_sm_info(struct timeline *timeline, const struct dissection *dissection,
			 const struct fact *fact, const struct known_node *node)
{
	struct seen_manager *manager =
		ml_table_use(&timeline->managers, ml_get(fact->image, SMInfo_GUID));
	uint8_t state = ml_get(fact->image, SMInfo_SMState);
	uint8_t priority = ml_get(fact->image, SMInfo_Priority);
	struct event *event;

	if (manager->is_known && manager->state == state && manager->priority == priority)
		return;
	manager->is_known = true;
	manager->state = state;
	manager->priority = priority;
	event = add_event(timeline, EVENT_MANAGER, dissection, &fact->place, node);
	event->manager.change = MANAGER_STATE;
	event->manager.guid = manager->entry.key;
	event->manager.state = state;
	event->manager.priority = priority;
}

static void watch_links(struct timeline *timeline, const struct dissection *dissection,
			const struct fact *fact, const struct known_node *node)
{
	const struct known_cable cable =
		known_cable_of_fact(&timeline->ports, dissection->nodes, fact, node);

	if (cable.near)
		known_cable_connect(cable);
	link_watch_fact(&timeline->links, dissection, fact, node, cable);
}

void timeline_fact(struct timeline *timeline, const struct dissection *dissection,
		   const struct fact *fact, const struct known_node *node)
{
	timeline->nodes = dissection->nodes;
	if (fact->kind == FACT_SM_INFO)
		take_sm_info(timeline, dissection, fact, node);
	else
		watch_links(timeline, dissection, fact, node);
}

static void take_control(struct timeline *timeline, const struct dissection *dissection)
{
	struct event *event = add_event(timeline, EVENT_MANAGER, dissection, &dissection->to,
					dissection->to_node);

	event->manager.change = MANAGER_CONTROL;
	event->manager.control = ml_get(dissection->packet.mad, MAD_AttributeModifier);
	event->manager.sender = dissection->from_node ? dissection->from_node->entry.key : 0;
}

static void take_notice(struct timeline *timeline, const struct dissection *dissection,
			unsigned int method)
{
	const struct ml_span notice = dissection->packet.data;
	struct event *event;

	if (method == Method_Trap)
		event = add_event(timeline, EVENT_TRAP, dissection, &dissection->from,
				  dissection->from_node);
	else if (method == Method_Report)
		event = add_event(timeline, EVENT_REPORT, dissection, &dissection->to,
				  dissection->to_node);
	else
		return;
	ml_copy(ML_SPAN(event->notice), dissection->images.bytes);
	if (method == Method_Trap && ml_field_present(FIELD_Notice_Trap129, notice, 0))
		event->port = ml_get(notice, ml_within(Notice_Trap129, Trap129_PortNum));
}

static void take_membership(struct timeline *timeline, const struct dissection *dissection,
			    unsigned int method)
{
	struct event *event;

	if (method != Method_Set && method != SAMethod_Delete)
		return;
	event = add_event(timeline, method == Method_Set ? EVENT_JOIN : EVENT_LEAVE, dissection,
			  &dissection->from, dissection->from_node);
	ml_copy(ML_SPAN(event->membership.record), dissection->packet.data);
}

static void take_first_try(struct timeline *timeline, const struct dissection *dissection)
{
	const struct ml_layout *attribute = dissection->packet.attribute;
	unsigned int method = ml_get(dissection->packet.mad, MAD_Method);

	if (attribute == LAYOUT_Notice)
		take_notice(timeline, dissection, method);
	else if (attribute == LAYOUT_MCMemberRecord)
		take_membership(timeline, dissection, method);
	else if (attribute == LAYOUT_SMInfo && method == Method_Set)
		take_control(timeline, dissection);
}

/* Takes an answer, or a retry, which keeps the event in the queue to wait for one. */
static void follow_membership(struct timeline *timeline, const struct dissection *dissection)
{
	const struct packet_layers *packet = &dissection->packet;
	unsigned int method = ml_get(packet->mad, MAD_Method) & ~ML_METHOD_RESPONSE;
	enum event_kind kind = method == SAMethod_Delete ? EVENT_LEAVE : EVENT_JOIN;
	struct event *event = event_queue_find(&timeline->queue, kind, dissection->request);

	if (!event)
		return;
	event->last_ns = MAX(event->last_ns, packet->record.unix_ns);
	if (dissection->role != ROLE_RESPONSE)
		return;
	event->membership.is_answered = true;
	event->membership.class = packet->class;
	event->membership.status = ml_mad_status(packet->mad);
	/* The SA chooses the MLID, and the MGID if the request has none. */
	if (!event->membership.status)
		ml_copy(ML_SPAN(event->membership.record), packet->data);
}

void timeline_packet(struct timeline *timeline, const struct dissection *dissection)
{
	const struct packet_layers *packet = &dissection->packet;

	if (dissection->original)
		return;
	timeline->nodes = dissection->nodes;
	event_queue_advance(&timeline->queue, packet->record.unix_ns);
	if (ml_mad_is_directed(packet->mad))
		sweeps_take_packet(&timeline->sweeps, dissection);
	if (dissection->role != ROLE_RESPONSE && !dissection->retries)
		take_first_try(timeline, dissection);
	else if (packet->attribute == LAYOUT_MCMemberRecord)
		follow_membership(timeline, dissection);
}

void timeline_finish(struct timeline *timeline)
{
	event_queue_finish(&timeline->queue);
}

void timeline_report_losses(const struct timeline *timeline, loss_reporter *report)
{
	report("states of ports", timeline->ports.table.forgotten);
}
