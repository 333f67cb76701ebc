// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/check/managers.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/plural.h"

/* Its key is the GUID in its SMInfo. */
struct manager {
	struct ml_entry entry;
	struct stamp seen;
	uint64_t node, master_since; /* a key and a frame */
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
	const struct packet_layers *packet = &dissection->packet;
	bool is_set = ml_get(packet->mad, MAD_Method) == Method_Set;

	if (packet->attribute == LAYOUT_SMInfo && dissection->role == ROLE_REQUEST &&
	    (dissection->retries || is_set))
		managers->master = 0;
	if (is_set && (packet->attribute == LAYOUT_SMInfo || packet->attribute == LAYOUT_PortInfo))
		managers->last_change = packet->record.number;
}

static void report(struct findings *findings, const struct manager *a, const struct manager *b)
{
	const struct finding_occurrence occurrence = {
		.kind = FINDING_TWO_MASTERS,
		.key = ml_hash(0, a->entry.key) + ml_hash(0, b->entry.key),
		.stamps = { a->seen, b->seen },
		.suspects = { { .place = &a->address.place, .node = a->node },
			      { .place = &b->address.place, .node = b->node } },
	};

	findings_add(findings, &occurrence,
		     FIRST_SUBJECT " (GUID 0x%016" PRIx64 ") and " SECOND_SUBJECT
				   " (GUID 0x%016" PRIx64
				   ") both say that they are the master, with no handover between",
		     a->entry.key, b->entry.key);
}

static void take_sm_info(struct manager_checks *managers, struct findings *findings,
			 struct stamp stamp, const struct fact *fact, const struct known_node *node)
{
	uint64_t guid = ml_get(fact->image, SMInfo_GUID);
	struct manager *manager = ml_table_use(&managers->table, guid);
	const struct manager *master = ml_table_find(&managers->table, managers->master);
	bool was_waiting = manager->seen.frame && manager->state != SMState_Master;

	/* One that seems new may be a standby that was forgotten. */
	if (!manager->seen.frame && managers->table.forgotten)
		was_waiting = true;
	manager->seen = stamp;
	manager->node = node->entry.key;
	manager->state = ml_get(fact->image, SMInfo_SMState);
	place_save(&manager->address, &fact->place);
	if (manager->state != SMState_Master)
		return;
	/* A dump and a capture may be from either side of a handover. */
	if (managers->master && master && master != manager && master->state == SMState_Master &&
	    !was_waiting && !master->seen.frame == !stamp.frame) {
		report(findings, master, manager);
		managers->has_two_masters = true;
	}
	if (managers->master != guid)
		manager->master_since = stamp.frame;
	if (managers->master && managers->master != guid)
		managers->last_change = stamp.frame;
	managers->master = guid;
}

void managers_take_fact(struct manager_checks *managers, struct findings *findings,
			struct stamp stamp, const struct fact *fact, const struct known_node *node)
{
	const struct manager *master;

	if (fact->kind == FACT_SM_INFO)
		take_sm_info(managers, findings, stamp, fact, node);
	if (fact->kind != FACT_PORT_INFO || !managers->master ||
	    !known_node_is_end_port(node, fact->port) ||
	    ml_get(fact->image, PortInfo_CapabilityMask) & PortCapability_IsSM)
		return;
	master = ml_table_find(&managers->table, managers->master);
	if (master && master->node == node->entry.key)
		managers->master = 0;
}

/* The master's LID, and the first and the last readings of ports that name it. */
struct master_claim {
	uint16_t lid;
	const struct manager *manager; /* if an SMInfo gave it */
	const struct known_port *first, *last;
};

/* An earlier reading may be from before the master came to the port. */
static bool names_a_master(const struct manager_checks *managers, const struct known_port *port)
{
	return port->state == PortState_Active && ml_lid_is_unicast(port->lid) &&
	       port->master_lid && port->seen.frame >= managers->last_change;
}

/* 0 unless most ports name one LID, at which a manager is known to run. */
static uint16_t lid_by_majority(const struct known_ports *ports, const uint32_t *votes,
				uint32_t voters)
{
	known_ports_for_each(port, ports) {
		if (port->is_manager && 2 * votes[port->lid] > voters)
			return port->lid;
	}
	return 0;
}

static void find_master(const struct manager_checks *managers, const struct known_nodes *nodes,
			struct master_claim *claim)
{
	const struct manager *master = ml_table_find(&managers->table, managers->master);
	const struct known_node *node;

	if (!managers->master || !master || master->state != SMState_Master ||
	    master->seen.frame < managers->last_change)
		return;
	node = known_node_by_key(nodes, master->node);
	claim->manager = master;
	claim->lid = node ? node->lid : 0;
}

/* A reading from before or after all the evidence could be from across a handover. */
static bool contradicts(const struct master_claim *claim, const struct known_port *port)
{
	if (claim->manager && port->seen.frame >= claim->manager->master_since)
		return true;
	if (!claim->first)
		return false;
	return port->requester == claim->first->requester ||
	       port->requester == claim->last->requester ||
	       (port->seen.frame > claim->first->seen.frame &&
		port->seen.frame < claim->last->seen.frame);
}

static void report_port(struct findings *findings, const struct master_claim *claim,
			const struct known_port *port, uint32_t ports)
{
	const struct place master = place_of_lid(claim->lid);
	const struct finding_occurrence occurrence = {
		.kind = FINDING_WRONG_MASTER,
		.key = port->master_lid,
		.stamps = { port->seen },
		.suspects = { suspect_port(port), { .place = &master } },
	};
	char others[64] = " has";

	if (ports > 1)
		snprintf(others, sizeof(others), " and %u more port%s have", ports - 1,
			 ml_plural(ports - 1));
	findings_add(findings, &occurrence,
		     FIRST_PORT "%s the MasterSMLID %u, but the master is " SECOND_SUBJECT
				", so traps and SA queries go astray",
		     others, port->master_lid);
}

static bool is_same_node(const struct known_nodes *nodes, uint16_t lid, uint16_t other_lid)
{
	const struct place place = place_of_lid(lid), other = place_of_lid(other_lid);

	return lid == other_lid || (known_node_at(nodes, &place) &&
				    known_node_at(nodes, &place) == known_node_at(nodes, &other));
}

int managers_check_ports(const struct manager_checks *managers, struct findings *findings,
			 const struct known_ports *ports, const struct known_nodes *nodes)
{
	uint32_t *votes = calloc(UINT16_MAX + 1, sizeof(*votes)), voters = 0;
	struct master_claim claim = { 0 };

	if (!votes)
		return -1;
	known_ports_for_each(port, ports) {
		if (!names_a_master(managers, port))
			continue;
		votes[port->master_lid]++;
		voters++;
	}
	find_master(managers, nodes, &claim);
	claim.lid = claim.lid ?: lid_by_majority(ports, votes, voters);
	known_ports_for_each(port, ports) {
		if (port->master_lid != claim.lid || !names_a_master(managers, port))
			continue;
		if (!claim.first || port->seen.frame < claim.first->seen.frame)
			claim.first = port;
		if (!claim.last || port->seen.frame > claim.last->seen.frame)
			claim.last = port;
	}
	known_ports_for_each(port, ports) {
		if (claim.lid && !managers->has_two_masters && names_a_master(managers, port) &&
		    !is_same_node(nodes, port->master_lid, claim.lid) && contradicts(&claim, port))
			report_port(findings, &claim, port, votes[port->master_lid]);
	}
	free(votes);
	return 0;
}
