// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/analysis/copies.h"

/* A copy follows its original by no more than the queues between two interfaces hold. */
#define MAX_RECENT 65536

/* The shortest timeout that umad takes, and so the least time before a retry. */
#define SHORTEST_RETRY_NS 1000000

struct original {
	struct ml_entry entry;
	uint64_t frame, unix_ns;
	uint64_t interface; /* a hash of the cooked header, which has the direction too */
};

int copies_init(struct copies *copies)
{
	copies->recent =
		(struct ml_table){ .entry_size = sizeof(struct original), .limit = MAX_RECENT };
	return ml_table_init(&copies->recent);
}

void copies_destroy(struct copies *copies)
{
	ml_table_destroy(&copies->recent);
}

/* Covers what no VLAN, tunnel or router changes. As a rule, a retry has another PSN. */
static uint64_t key_of(const struct packet_layers *packet)
{
	uint64_t key = ml_hash_bytes(0, ML_SPAN(packet->address.sgid));

	key = ml_hash_bytes(key, ML_SPAN(packet->address.dgid));
	for (size_t i = 0; i < packet->layer_count; i++) {
		if (packet->layers[i].layout == LAYOUT_BTH)
			key = ml_hash(key, ml_get(packet->layers[i].bytes, BTH_PSN));
	}
	return ml_hash_bytes(key, packet->mad);
}

uint64_t copies_find_original(struct copies *copies, const struct packet_layers *packet)
{
	const struct packet_layer *cooked = &packet->layers[0];
	uint64_t interface = ml_hash_bytes(0, ml_slice(cooked->bytes, 0, cooked->layout->size));
	struct original *original = ml_table_use(&copies->recent, key_of(packet));
	/* The first version of the header is the same for a bond or a VLAN and what is under it. */
	bool is_too_soon = packet->record.link_type == LINKTYPE_COOKED &&
			   packet->record.unix_ns - original->unix_ns < SHORTEST_RETRY_NS;

	if (original->frame && (original->interface != interface || is_too_soon))
		return original->frame;
	original->frame = packet->record.number;
	original->unix_ns = packet->record.unix_ns;
	original->interface = interface;
	return 0;
}
