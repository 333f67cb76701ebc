// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/analysis/end.h"

#include <sys/param.h>

#include "codec/wire.h"
#include "dissect/analysis/table.h"

#define WORD 8

struct ml_end ml_lid_end(uint16_t lid)
{
	return (struct ml_end){ .place = lid, .lid = lid, .kind = ML_END_LID };
}

static struct ml_end gid_end(const uint8_t gid[ML_GID_SIZE])
{
	uint64_t place = ml_hash(ml_load(gid, 8), ml_load(gid + 8, 8));

	return (struct ml_end){ .place = place, .bytes = gid, .kind = ML_END_GID };
}

/* Hashes whole words of the path, without element 0 and what follows the last hop. */
ML_INLINE void set_path(struct ml_end *end, uint16_t lid, const uint8_t *path, unsigned int hops)
{
	uint64_t place = hops << 16 | lid, word = ml_load(path, WORD) << 8 >> 8;
	bool is_lid = !hops && lid != ML_PERMISSIVE_LID;

	for (unsigned int at = WORD; at <= hops; at += WORD) {
		place = ml_hash(place, word);
		word = ml_load(path + at, WORD);
	}
	end->place = is_lid ? lid : ml_hash(place, word >> 8 * (WORD - 1 - hops % WORD));
	end->bytes = path;
	end->lid = lid;
	end->hops = hops;
	end->kind = is_lid ? ML_END_LID : ML_END_PATH;
}

struct ml_end ml_previous_hop(const struct ml_end *end)
{
	struct ml_end previous;

	set_path(&previous, end->lid, end->bytes, end->hops - 1);
	return previous;
}

/* With a DrSLID, the path starts at the switch that the LRH names. */
ML_INLINE void directed_ends(const struct ml_packet *packet, bool is_response,
			     struct ml_end *requester, struct ml_end *target)
{
	struct ml_span path = ml_bytes(packet->mad, DirectedRoute_InitialPath);
	uint16_t slid = ml_get(packet->mad, DirectedRoute_DrSLID);
	uint16_t start = is_response ? packet->address.slid : packet->address.dlid;

	set_path(requester, slid, path.data, 0);
	set_path(target, slid == ML_PERMISSIVE_LID ? slid : start, path.data,
		 MIN(ml_get(packet->mad, MAD_HopCount), ML_MAX_PATH - 1));
}

static bool has_path(struct ml_span mad)
{
	size_t hops = MIN(ml_get(mad, MAD_HopCount), ML_MAX_PATH - 1);

	return ml_is_directed(mad) &&
	       ml_fits(mad, ml_element(DirectedRoute_InitialPath, hops | (WORD - 1)));
}

void ml_packet_ends(const struct ml_packet *packet, bool is_response, struct ml_end *from,
		    struct ml_end *to)
{
	if (has_path(packet->mad)) {
		directed_ends(packet, is_response, is_response ? to : from,
			      is_response ? from : to);
	} else if (packet->lrh.size) {
		*from = ml_lid_end(packet->address.slid);
		*to = ml_lid_end(packet->address.dlid);
	} else {
		*from = gid_end(packet->address.sgid);
		*to = gid_end(packet->address.dgid);
	}
}

void ml_end_save(struct ml_saved_end *saved, const struct ml_end *end)
{
	saved->end = *end;
	saved->end.bytes = saved->bytes;
	if (end->kind == ML_END_GID)
		memcpy(saved->bytes, end->bytes, ML_GID_SIZE);
	for (unsigned int at = 0; end->kind == ML_END_PATH && at <= end->hops; at += WORD)
		memcpy(saved->bytes + at, end->bytes + at, WORD);
}
