// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Two subnet managers that are master at once, as opposed to one after the other. */
#include <inttypes.h>

#include "dissect/check/internal.h"

/* Its key is the GUID in its SMInfo. */
struct manager {
	struct ml_entry entry;
	uint64_t frame, node;
	unsigned int state;
	struct saved_place address;
};

int managers_init(struct manager_checks *managers)
{
	managers->table =
		(struct ml_table){ .entry_size = sizeof(struct manager), .limit = MAX_KNOWN_LIDS };
	return ml_table_init(&managers->table);
}

/* A Set hands over, and a poll that must be repeated leads to a takeover. */
void managers_take_packet(struct manager_checks *managers, const struct dissection *dissection)
{
	if (dissection->packet.attribute == LAYOUT_SMInfo && dissection->role == ROLE_REQUEST &&
	    (dissection->retries || ml_get(dissection->packet.mad, MAD_Method) == Method_Set))
		managers->master = 0;
}

static void report(struct findings *findings, const struct manager *a, const struct manager *b)
{
	const struct finding_occurrence occurrence = {
		FINDING_TWO_MASTERS,
		ml_hash(0, a->entry.key) + ml_hash(0, b->entry.key),
		{ a->frame, b->frame },
		{ { &a->address.place, a->node }, { &b->address.place, b->node } },
	};

	findings_add(findings, &occurrence,
		     FIRST_SUBJECT " (GUID 0x%016" PRIx64 ") and " SECOND_SUBJECT
				   " (GUID 0x%016" PRIx64
				   ") both say that they are the master, with no handover between",
		     a->entry.key, b->entry.key);
}

static void take_sm_info(struct manager_checks *managers, struct findings *findings, uint64_t frame,
			 const struct fact *fact, const struct known_node *node)
{
	uint64_t guid = ml_get(fact->image, SMInfo_GUID);
	struct manager *manager = ml_table_use(&managers->table, guid);
	const struct manager *master = ml_table_find(&managers->table, managers->master);
	bool was_waiting = manager->frame && manager->state != SMState_Master;

	/* One that seems new may be a standby that was forgotten. */
	if (!manager->frame && managers->table.forgotten)
		was_waiting = true;
	manager->frame = frame;
	manager->node = node->entry.key;
	manager->state = ml_get(fact->image, SMInfo_SMState);
	place_save(&manager->address, &fact->place);
	if (manager->state != SMState_Master)
		return;
	if (managers->master && master && master != manager && master->state == SMState_Master &&
	    !was_waiting)
		report(findings, master, manager);
	managers->master = guid;
}

void managers_take_fact(struct manager_checks *managers, struct findings *findings,
			const struct dissection *dissection, const struct fact *fact,
			const struct known_node *node)
{
	const struct manager *master;

	if (fact->kind == FACT_SM_INFO)
		take_sm_info(managers, findings, dissection->packet.record.number, fact, node);
	if (fact->kind != FACT_PORT_INFO || !managers->master ||
	    !known_node_is_end_port(node, fact->port) ||
	    ml_get(fact->image, PortInfo_CapabilityMask) & PortCapability_IsSM)
		return;
	master = ml_table_find(&managers->table, managers->master);
	if (master && master->node == node->entry.key)
		managers->master = 0;
}
