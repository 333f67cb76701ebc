// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/lab/capture_copies.h"

#include "base/hash.h"
#include "codec/mad.h"
#include "codec/rmpp.h"

/* Most MADs are seen at one end only, so the oldest give way. */
#define MAX_SIGHTINGS (1 << 17)

struct sighting {
	struct ml_entry entry;
	uint32_t agent;	 /* the top half of the TID */
	int32_t balance; /* copies seen at the sender, less those seen at the receiver */
};

int capture_copies_init(struct capture_copies *copies, bool adjust_responses)
{
	copies->adjust_responses = adjust_responses;
	copies->sightings =
		(struct ml_table){ .entry_size = sizeof(struct sighting), .limit = MAX_SIGHTINGS };
	return ml_table_init(&copies->sightings);
}

static uint64_t end_key(const struct ml_address *address, bool source)
{
	if (address->has_grh)
		return ml_hash_bytes(1,
				     ml_span(source ? address->sgid : address->dgid, ML_GID_SIZE));
	return source ? address->slid : address->dlid;
}

/* The same for a request and its response. */
static uint64_t transaction_key(const struct capture_packet *packet)
{
	struct ml_span mad = ML_SPAN(packet->mad);
	uint64_t key = ml_hash(1, (uint32_t)ml_get(mad, MAD_TransactionID));

	key = ml_hash(key, ml_get(mad, MAD_MgmtClass));
	return ml_hash(key, end_key(&packet->address, !ml_mad_is_response(mad)));
}

/* Made of what no kernel and no switch changes on the way. */
static uint64_t packet_key(const struct capture_packet *packet, uint64_t transaction)
{
	struct ml_span mad = ML_SPAN(packet->mad);
	uint64_t key = ml_hash(transaction, end_key(&packet->address, ml_mad_is_response(mad)));

	key = ml_hash(key, ml_get(mad, MAD_Method));
	key = ml_hash(key, ml_get(mad, MAD_AttributeID));
	key = ml_hash(key, ml_get(mad, MAD_AttributeModifier));
	if (ml_mad_is_directed(mad))
		key = ml_hash_bytes(key, ml_bytes(mad, DirectedRoute_InitialPath));
	if (ml_rmpp_is_active(mad)) {
		key = ml_hash(key, ml_get(mad, RMPP_RMPPType));
		key = ml_hash(key, ml_get(mad, RMPP_SegmentNumber));
	}
	return key;
}

/* One end knows the real number, and the other may have had to make one up. */
static bool may_be_one_agent(uint32_t first, uint32_t second)
{
	return first == second || (first ^ second) & CAPTURE_MADE_UP_AGENT;
}

static struct sighting *find_or_add(struct capture_copies *copies, uint64_t key, uint32_t agent)
{
	struct sighting *sighting = ml_table_find(&copies->sightings, key);

	while (sighting && !may_be_one_agent(sighting->agent, agent))
		sighting = ml_table_find_next(&sighting->entry);
	if (!sighting) {
		sighting = ml_table_add(&copies->sightings, key);
		sighting->agent = agent;
	}
	return sighting;
}

static void keep_transaction_together(struct capture_copies *copies, struct ml_span mad,
				      uint64_t transaction)
{
	const struct sighting *first = find_or_add(copies, transaction, ml_mad_agent(mad));
	uint32_t own_half = ml_get(mad, MAD_TransactionID);

	ml_set(mad, MAD_TransactionID, (uint64_t)first->agent << 32 | own_half);
}

bool capture_copies_admit(struct capture_copies *copies, struct capture_packet *packet)
{
	struct ml_span mad = ML_SPAN(packet->mad);
	uint64_t transaction = transaction_key(packet);
	uint64_t key = packet_key(packet, transaction);
	struct sighting *sighting = find_or_add(copies, key, ml_mad_agent(mad));
	int step = packet->witness == CAPTURE_AT_SENDER ? 1 : -1;
	bool is_copy = sighting->balance * step < 0;

	sighting->balance += step;
	/* Seen at both ends, it is done with: another agent may use the same TID. */
	if (!sighting->balance)
		ml_table_remove(&copies->sightings, sighting);
	if (!is_copy && copies->adjust_responses)
		keep_transaction_together(copies, mad, transaction);
	return !is_copy;
}
