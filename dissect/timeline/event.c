// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/timeline/event.h"

#include <inttypes.h>

#include "codec/value.h"
#include "dissect/words/members.h"

#define TIME_MAX 40

const char *event_kind_name(enum event_kind kind)
{
	static const char *const names[EVENT_KINDS] = {
		[EVENT_HEAVY_SWEEP] = "heavy-sweep",
		[EVENT_LIGHT_SWEEP] = "light-sweep",
		[EVENT_LINK_DOWN] = "link-down",
		[EVENT_LINK_UP] = "link-up",
		[EVENT_LINK_BOUNCE] = "link-bounce",
		[EVENT_TRAP] = "trap",
		[EVENT_REPORT] = "report",
		[EVENT_MANAGER] = "manager",
		[EVENT_JOIN] = "join",
		[EVENT_LEAVE] = "leave",
	};

	return names[kind];
}

static bool is_membership(const struct event *event)
{
	return event->kind == EVENT_JOIN || event->kind == EVENT_LEAVE;
}

static bool is_of_link(const struct event *event)
{
	return event->kind == EVENT_LINK_DOWN || event->kind == EVENT_LINK_UP ||
	       event->kind == EVENT_LINK_BOUNCE;
}

bool event_has_failed(const struct event *event)
{
	return is_membership(event) && (!event->membership.is_answered || event->membership.status);
}

char *event_put_time(char *p, uint64_t unix_ns)
{
	const time_t seconds = (time_t)(unix_ns / ML_NS_PER_S);
	struct tm local;

	localtime_r(&seconds, &local);
	p += strftime(p, TIME_MAX, "%F %T", &local);
	return p + sprintf(p, ".%03u", (unsigned int)(unix_ns % ML_NS_PER_S / ML_NS_PER_MS));
}

static char *put_node_at_lid(char *p, const struct known_nodes *nodes, uint16_t lid)
{
	const struct place place = place_of_lid(lid);

	return put_node(p, nodes, 0, lid ? &place : NULL, NODE_SHORT);
}

/* NULL if it has none. Events are copied, so the place in one points at another's bytes. */
static const struct place *place_of_event(const struct event *event, struct place *place)
{
	*place = event->address.place;
	place->bytes = event->address.bytes;
	return place->key ? place : NULL;
}

static char *put_subject(char *p, const struct event *event, const struct known_nodes *nodes)
{
	struct place place;

	p = put_node(p, nodes, event->node, place_of_event(event, &place), NODE_SHORT);
	return event->port ? put_decimal(PUT(p, " port "), event->port) : p;
}

static char *put_sweep(char *p, const struct event *event, const struct known_nodes *nodes)
{
	const struct sweep_details *sweep = &event->sweep;

	p = put_name(p, sweep->by_manager ? "the manager on " : "a program on ");
	p = put_subject(p, event, nodes);
	if (event->kind == EVENT_HEAVY_SWEEP)
		p = put_count(PUT(p, " found "), sweep->nodes, "node", "nodes");
	else
		p = put_count(PUT(p, " polled "), sweep->nodes, "switch", "switches");
	if (event->repeats)
		p = put_count(PUT(p, ", "), event->repeats + 1, "time", "times");
	p = put_duration(PUT(p, " in "), (int64_t)(event->last_ns - event->first_ns));
	if (sweep->sets)
		p = put_count(PUT(p, ", with "), sweep->sets, "Set", "Sets");
	if (sweep->requests > sweep->answers) {
		p = put_count(PUT(p, "; "), sweep->requests - sweep->answers, "request",
			      "requests");
		p = PUT(p, " got no answer");
	}
	return p;
}

static char *put_link_change(char *p, const struct event *event, const struct known_nodes *nodes)
{
	const struct link_details *link = &event->link;

	p = put_subject(p, event, nodes);
	if (link->peer.node) {
		p = put_node(PUT(p, " to "), nodes, link->peer.node, NULL, NODE_SHORT);
		p = put_decimal(PUT(p, " port "), link->peer.port);
	}
	if (event->kind == EVENT_LINK_DOWN)
		p = PUT(p, " is down; it was up ");
	else if (event->kind == EVENT_LINK_UP)
		p = PUT(p, " is up; it was down ");
	else if (!link->counted_downs)
		p = PUT(p, " is back in Init; it was in use ");
	else
		p += sprintf(p, " has a LinkDownedCounter %" PRIu64 " higher than ",
			     link->counted_downs);
	p = put_duration(p, (int64_t)(event->first_ns - link->since_ns));
	return PUT(p, " before");
}

static char *put_notice_details(char *p, struct ml_span notice, const struct known_nodes *nodes)
{
	struct ml_span details = ml_bytes(notice, Notice_DataDetails);

	if (ml_field_present(FIELD_Notice_Trap64, notice, 0))
		return put_gid(PUT(p, " about "), ml_bytes(details, Trap64_GID).data);
	if (ml_field_present(FIELD_Notice_Trap256, notice, 0) &&
	    ml_lid_is_unicast(ml_get(details, Trap256_LID)))
		return put_node_at_lid(PUT(p, " about an SMP from "), nodes,
				       ml_get(details, Trap256_LID));
	if (ml_field_present(FIELD_Notice_Trap257, notice, 0)) {
		p = put_node_at_lid(PUT(p, " about a packet from "), nodes,
				    ml_get(details, Trap257_LID1));
		return put_node_at_lid(PUT(p, " to "), nodes, ml_get(details, Trap257_LID2));
	}
	if (!ml_field_present(FIELD_Notice_Trap144, notice, 0))
		return p;
	if (ml_get(details, Trap144_ChangeFlags))
		p = put_names(PUT(p, ": "), FIELD_Trap144_ChangeFlags->names,
			      ml_get(details, Trap144_ChangeFlags), ", ");
	if (ml_get(details, Trap144_CapabilityMask) & PortCapability_IsSM)
		p = PUT(p, "; it runs a manager");
	return p;
}

static char *put_notice(char *p, const struct event *event, const struct known_nodes *nodes)
{
	const struct ml_span notice = ML_SPAN(event->notice);
	const uint64_t number = ml_get(notice, Notice_TrapNumber);
	const char *name = ml_value_name(ENUM_TrapNumber, number);

	p = put_subject(p, event, nodes);
	p = put_name(p, event->kind == EVENT_TRAP ? " sent " : " was told of ");
	if (!ml_get(notice, Notice_IsGeneric))
		return put_hex(PUT(p, "a trap of the vendor "), ml_get(notice, Notice_VendorID),
			       Notice_VendorID.width);
	p = put_decimal(PUT(p, "trap "), number);
	if (name)
		p += sprintf(p, " (%s)", name);
	return put_notice_details(p, notice, nodes);
}

static char *put_value_name(char *p, const struct ml_enum *names, uint64_t value)
{
	const char *name = ml_value_name(names, value);

	return name ? put_name(p, name) : put_decimal(p, value);
}

static char *put_manager(char *p, const struct event *event, const struct known_nodes *nodes)
{
	const struct manager_details *manager = &event->manager;

	p = put_subject(p, event, nodes);
	if (manager->change == MANAGER_STATE) {
		p = put_value_name(PUT(p, " is in the state "), ENUM_SMState, manager->state);
		p = put_decimal(PUT(p, ", with priority "), manager->priority);
		return put_hex(PUT(p, " and GUID "), manager->guid, 64);
	}
	if (manager->change == MANAGER_CONTROL) {
		p = put_value_name(PUT(p, " was sent "), ENUM_SMControl, manager->control);
		return put_node(PUT(p, " by "), nodes, manager->sender, NULL, NODE_SHORT);
	}
	p = put_decimal(PUT(p, " takes the subnet as its master, at LID "),
			event->address.place.lid);
	if (manager->old_master_lid)
		p = put_node_at_lid(PUT(p, ", from "), nodes, manager->old_master_lid);
	return p;
}

static char *put_membership(char *p, const struct event *event, const struct known_nodes *nodes)
{
	const struct membership_details *membership = &event->membership;
	const struct ml_span record = ML_SPAN(membership->record);
	const struct ml_span mgid = ml_bytes(record, MCMemberRecord_MGID);
	const bool is_join = event->kind == EVENT_JOIN;

	p = put_subject(p, event, nodes);
	if (event_has_failed(event))
		p = put_name(p, is_join ? " asked to join " : " asked to leave ");
	else
		p = put_name(p, is_join ? " joined " : " left ");
	if (bytes_trim_zeros(mgid).size)
		p = put_gid(p, mgid.data);
	else
		p = PUT(p, "a group with no MGID");
	if (!membership->is_answered)
		return PUT(p, ", and got no answer");
	if (membership->status)
		return put_status(PUT(p, ", and was refused: "), membership->class,
				  membership->status);
	if (!is_join)
		return p;
	p = put_hex(PUT(p, " (MLID "), ml_get(record, MCMemberRecord_MLID), 16);
	return put_names(PUT(p, ") as "), ENUM_JoinState, ml_get(record, MCMemberRecord_JoinState),
			 ", ");
}

static char *put_folded(char *p, const struct event *event)
{
	p = put_decimal(PUT(p, "and "), event->folded);
	p = put_name(p, event_has_failed(event) ? " more that failed, in " : " more, in ");
	return put_duration(p, (int64_t)(event->last_ns - event->first_ns));
}

char *event_put_text(char *p, const struct event *event, const struct known_nodes *nodes)
{
	if (event->folded)
		return put_folded(p, event);
	if (is_of_link(event))
		return put_link_change(p, event, nodes);
	if (is_membership(event))
		return put_membership(p, event, nodes);
	if (event->kind == EVENT_MANAGER)
		return put_manager(p, event, nodes);
	if (event->kind == EVENT_TRAP || event->kind == EVENT_REPORT)
		return put_notice(p, event, nodes);
	return put_sweep(p, event, nodes);
}

void event_print_text(const struct event *event, const struct known_nodes *nodes, FILE *out)
{
	char time[TIME_MAX], text[EVENT_TEXT_MAX];

	event_put_time(time, event->first_ns);
	*event_put_text(text, event, nodes) = '\0';
	fprintf(out, "%s  %-11s  %s\n", time, event_kind_name(event->kind), text);
}

static void print_json_node(const struct known_node *node, const char *guid_key,
			    const char *name_key, FILE *out)
{
	if (node && node->guid)
		member_print_guid(out, guid_key, node->guid);
	if (known_node_name(node).size)
		member_print_text(out, name_key, known_node_name(node));
}

static void print_json_sweep(const struct event *event, FILE *out)
{
	const struct sweep_details *sweep = &event->sweep;

	member_print_time(out, "end_time", event->last_ns);
	fprintf(out, ",\"by_manager\":%s,\"nodes\":%u,\"requests\":%u,\"sets\":%u,\"answers\":%u",
		sweep->by_manager ? "true" : "false", sweep->nodes, sweep->requests, sweep->sets,
		sweep->answers);
}

static void print_json_link(const struct link_details *link, const struct known_nodes *nodes,
			    FILE *out)
{
	if (link->peer.node) {
		print_json_node(known_node_by_key(nodes, link->peer.node), "peer_guid", "peer_name",
				out);
		fprintf(out, ",\"peer_port\":%u", link->peer.port);
	}
	member_print_time(out, "since", link->since_ns);
	if (link->counted_downs)
		fprintf(out, ",\"downs\":%" PRIu64, link->counted_downs);
}

static void print_json_membership(const struct membership_details *membership, FILE *out)
{
	char gid[WORDS_MAX];

	*put_gid(gid, ml_bytes(ML_SPAN(membership->record), MCMemberRecord_MGID).data) = '\0';
	fprintf(out, ",\"mgid\":\"%s\"", gid);
	if (membership->is_answered)
		fprintf(out, ",\"status\":%u", membership->status);
}

static void print_json_details(const struct event *event, const struct known_nodes *nodes,
			       FILE *out)
{
	const struct ml_span notice = ML_SPAN(event->notice);

	if (is_of_link(event))
		print_json_link(&event->link, nodes, out);
	else if (is_membership(event))
		print_json_membership(&event->membership, out);
	else if (event->kind == EVENT_HEAVY_SWEEP || event->kind == EVENT_LIGHT_SWEEP)
		print_json_sweep(event, out);
	else if (event->kind != EVENT_MANAGER && ml_get(notice, Notice_IsGeneric))
		fprintf(out, ",\"trap\":%" PRIu64, ml_get(notice, Notice_TrapNumber));
}

void event_print_json(const struct event *event, const struct known_nodes *nodes, FILE *out)
{
	struct place room;
	const struct place *place = place_of_event(event, &room);
	char text[EVENT_TEXT_MAX];

	fprintf(out, "{\"event\":\"%s\"", event_kind_name(event->kind));
	member_print_time(out, "time", event->first_ns);
	fprintf(out, ",\"frame\":%" PRIu64, event->frame);
	print_json_node(known_node_identify(nodes, event->node, place), "guid", "name", out);
	if (place && place->kind == PLACE_LID)
		fprintf(out, ",\"lid\":%u", place->lid);
	if (event->port)
		fprintf(out, ",\"port\":%u", event->port);
	print_json_details(event, nodes, out);
	member_print_text(out, "text", ml_span(text, event_put_text(text, event, nodes) - text));
	fputs("}\n", out);
}
