// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/check/flaps.h"

#include <inttypes.h>
#include <sys/param.h>

#include "base/clock.h"
#include "dissect/check/counters.h"

/* Three flaps. Fewer traps are common when cables are moved. */
#define FLAP_TRAPS 6
#define TRAP_SKEW_NS (100 * ML_NS_PER_MS)

/* Its key is a switch's LID. */
struct link_traps {
	struct ml_entry entry;
	struct stamp first, last;
	uint64_t count, explained;
};

static uint64_t key_of(struct link_end end)
{
	return known_port_key(end.node, end.port);
}

static bool is_same_end(struct link_end a, struct link_end b)
{
	return a.node == b.node && a.port == b.port;
}

static struct link_history *history_of(struct flap_checks *flaps, const struct link_event *event)
{
	struct link_history *link = ml_table_find(&flaps->links, key_of(event->peer));

	if (link && is_same_end(link->peer, event->end))
		return link;
	link = ml_table_use(&flaps->links, key_of(event->end));
	link->end = event->end;
	link->peer = event->peer;
	return link;
}

static void take_event(void *flaps, const struct link_event *event)
{
	struct link_history *link = history_of(flaps, event);

	if (!link->changes)
		link->first_up = event->since;
	link->stamps[MIN(link->changes, FINDING_FRAMES - 1)] = event->seen;
	link->changes++;
	if (event->change == LINK_COUNTED) {
		link->counted_downs += event->downs;
		return;
	}
	link->last_up = event->since;
	link->seen_downs += event->downs;
	link->is_down = event->change == LINK_WENT_DOWN;
}

int flaps_init(struct flap_checks *flaps, struct known_ports *ports)
{
	flaps->watch = (struct link_watch){ take_event, flaps, ports };
	flaps->links = (struct ml_table){ .entry_size = sizeof(struct link_history),
					  .limit = MAX_KNOWN_PORTS };
	flaps->traps = (struct ml_table){ .entry_size = sizeof(struct link_traps),
					  .limit = MAX_KNOWN_LIDS };
	if (ml_table_init(&flaps->links))
		return -1;
	return ml_table_init(&flaps->traps);
}

void flaps_destroy(struct flap_checks *flaps)
{
	ml_table_destroy(&flaps->links);
	ml_table_destroy(&flaps->traps);
}

const struct link_history *flaps_find_link(const struct flap_checks *flaps, struct link_end end)
{
	return ml_table_find(&flaps->links, key_of(end))
		       ?: ml_table_find(&flaps->links, key_of(link_watch_peer(&flaps->watch, end)));
}

/* By trap 128 a switch says that one of its links changed state, but not which. */
static bool is_link_trap(const struct packet_layers *packet)
{
	return ml_mad_is_smp(packet->mad) && ml_get(packet->mad, MAD_Method) == Method_Trap &&
	       ml_get(packet->data, Notice_IsGeneric) &&
	       ml_get(packet->data, Notice_TrapNumber) == TrapNumber_LinkStateChange;
}

void flaps_take_packet(struct flap_checks *flaps, const struct dissection *dissection)
{
	struct link_traps *traps;

	if (!is_link_trap(&dissection->packet) || dissection->retries)
		return;
	traps = ml_table_find_or_add(&flaps->traps,
				     ml_get(dissection->packet.data, Notice_IssuerLID));
	traps->last = dissection_stamp(dissection);
	if (!traps->count++)
		traps->first = traps->last;
}

static void report_link(struct findings *findings, const struct link_history *link)
{
	const struct finding_occurrence occurrence = {
		.kind = FINDING_LINK_FLAP,
		.key = link->entry.key,
		.stamps = { link->first_up },
		.suspects = { { .node = link->end.node, .port = link->end.port },
			      { .node = link->peer.node, .port = link->peer.port } },
	};

	findings_add(findings, &occurrence, "the link %s went down %s%" PRIu64 " times%s",
		     link->peer.node ? "from " FIRST_PORT " to " SECOND_PORT : "of " FIRST_PORT,
		     link->counted_downs < link->seen_downs ? "at least " : "",
		     MAX(link->seen_downs, link->counted_downs),
		     link->is_down ? ", and was down when last seen" : "");
	for (size_t i = 0; i < ML_COUNT(link->stamps); i++)
		findings_add_stamp(findings, occurrence.kind, occurrence.key, link->stamps[i]);
}

/* The traps and the counter of one end tell of the same changes. */
static void explain_end(struct flap_checks *flaps, struct findings *findings,
			const struct known_nodes *nodes, const struct link_history *link,
			struct link_end end)
{
	const struct known_node *node = known_node_by_key(nodes, end.node);
	uint16_t lid = node ? node->lid : end.node;
	struct link_traps *traps = ml_table_find(&flaps->traps, lid);

	if (link_flaps(link) ||
	    (link->is_down && is_same_end(link_watch_peer(&flaps->watch, link->peer), link->end)))
		counters_withdraw_link_downed(findings, lid, end.port);
	if (traps)
		traps->explained += link_flaps(link) ? traps->count : 2 * (uint64_t)link->changes;
}

static bool are_unexplained(const struct link_traps *traps)
{
	return traps && traps->count >= traps->explained + FLAP_TRAPS;
}

/* The two ends of a link send their traps together. */
static bool are_in_step(const struct link_traps *a, const struct link_traps *b)
{
	return are_unexplained(b) && a->count == b->count &&
	       b->first.unix_ns - a->first.unix_ns < TRAP_SKEW_NS;
}

/* @other may be NULL. */
static void report_traps(struct findings *findings, const struct link_traps *traps,
			 const struct link_traps *other)
{
	const struct place place = place_of_lid(traps->entry.key);
	const struct place other_place = place_of_lid(other ? other->entry.key : 0);
	const struct finding_occurrence occurrence = {
		.kind = FINDING_LINK_FLAP,
		.key = traps->entry.key,
		.stamps = { traps->first, traps->last },
		.suspects = { { .place = &place }, { .place = other ? &other_place : NULL } },
	};

	findings_add(findings, &occurrence,
		     FIRST_SUBJECT
		     "%s told by trap 128 of %" PRIu64
		     " changes of link state; LinkDownedCounter will show on which port",
		     other ? " and " SECOND_SUBJECT " each" : "", traps->count);
}

void flaps_report(struct flap_checks *flaps, struct findings *findings,
		  const struct known_nodes *nodes)
{
	const struct link_traps *traps = NULL;

	flaps_for_each_link(link, flaps) {
		if (link_flaps(link))
			report_link(findings, link);
		explain_end(flaps, findings, nodes, link, link->end);
		explain_end(flaps, findings, nodes, link, link->peer);
	}
	while ((traps = ml_table_next(&flaps->traps, traps))) {
		const struct link_traps *next = ml_table_next(&flaps->traps, traps);

		if (!are_unexplained(traps))
			continue;
		if (!are_in_step(traps, next))
			next = NULL;
		report_traps(findings, traps, next);
		traps = next ?: traps;
	}
}
