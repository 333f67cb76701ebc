// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/check/duplicates.h"

#include <inttypes.h>

/* Who last claimed a LID or a port GUID, which is its key. */
struct claim {
	struct ml_entry entry;
	uint64_t node;
	struct stamp seen;
};

int duplicates_init(struct duplicate_checks *duplicates)
{
	duplicates->lids =
		(struct ml_table){ .entry_size = sizeof(struct claim), .limit = MAX_KNOWN_LIDS };
	duplicates->guids =
		(struct ml_table){ .entry_size = sizeof(struct claim), .limit = MAX_KNOWN_PORTS };
	return ml_table_init(&duplicates->lids) ?: ml_table_init(&duplicates->guids);
}

void duplicates_destroy(struct duplicate_checks *duplicates)
{
	ml_table_destroy(&duplicates->lids);
	ml_table_destroy(&duplicates->guids);
}

/* Returns the earlier claim if another node made it, and otherwise one with no node. */
static struct claim claim(const struct port_context *context, struct ml_table *table, uint64_t key)
{
	struct claim *kept = ml_table_find_or_add(table, key), old = *kept;

	kept->node = context->node->entry.key;
	kept->seen = context->stamp;
	return old.node == kept->node ? (struct claim){ 0 } : old;
}

static struct finding_occurrence clash(const struct port_context *context, enum finding_kind kind,
				       const struct claim *old)
{
	return (struct finding_occurrence){
		.kind = kind,
		.key = ml_hash(0, old->node) + ml_hash(0, context->node->entry.key),
		.stamps = { old->seen, context->stamp },
		.suspects = { { .node = old->node }, { .node = context->node->entry.key } }
	};
}

void duplicates_release_lids(struct duplicate_checks *duplicates, unsigned int first,
			     unsigned int count, uint64_t node)
{
	for (unsigned int lid = first; lid < first + count; lid++) {
		struct claim *old = ml_table_find(&duplicates->lids, lid);

		if (old && (!node || old->node == node))
			ml_table_remove(&duplicates->lids, old);
	}
}

void duplicates_claim_lids(struct duplicate_checks *duplicates, const struct port_context *context,
			   unsigned int first, unsigned int count)
{
	for (unsigned int lid = first; ml_lid_is_unicast(first) && lid < first + count; lid++) {
		struct claim old = claim(context, &duplicates->lids, lid);
		struct finding_occurrence occurrence;

		if (!old.node)
			continue;
		occurrence = clash(context, FINDING_DUPLICATE_LID, &old);
		findings_add(context->findings, &occurrence,
			     FIRST_SUBJECT
			     " and " SECOND_SUBJECT
			     " both have LID %u, so only one of them can be reached by it",
			     lid);
	}
}

void duplicates_claim_guid(struct duplicate_checks *duplicates, const struct port_context *context,
			   uint64_t guid)
{
	struct finding_occurrence occurrence;
	struct claim old;

	old = claim(context, &duplicates->guids, guid);
	if (!guid || !old.node)
		return;
	occurrence = clash(context, FINDING_DUPLICATE_GUID, &old);
	findings_add(context->findings, &occurrence,
		     FIRST_SUBJECT " and " SECOND_SUBJECT " both have the port GUID 0x%016" PRIx64,
		     guid);
}

/* A port with two cables in one discovery is two ports, of nodes that share a GUID. */
static void check_end(const struct port_context *context, struct known_port *port,
		      const struct known_port *peer, uint32_t sweep)
{
	const struct known_port *old = NULL;

	if (port->peer != peer->entry.key && sweep && sweep == port->cable_sweep)
		old = known_ports_last_peer(context->ports, port);
	if (old)
		findings_add(context->findings,
			     &(struct finding_occurrence){
				     .kind = FINDING_DUPLICATE_GUID,
				     .key = port->node,
				     .stamps = { port->cable_seen, context->stamp },
				     .suspects = { suspect_port(old), suspect_port(peer) } },
			     "two nodes have the GUID 0x%016" PRIx64
			     ": its port %u is cabled both to " FIRST_PORT " and to " SECOND_PORT,
			     port->node, port->number);
	port->cable_seen = context->stamp;
	port->cable_sweep = sweep;
}

void duplicates_check_cable(const struct port_context *context, struct known_cable cable,
			    uint32_t sweep)
{
	check_end(context, cable.near, cable.far, sweep);
	check_end(context, cable.far, cable.near, sweep);
}
