// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/analysis/end.h"

#include <sys/param.h>

#include "codec/wire.h"
#include "dissect/analysis/table.h"

#define WORD 8
#define WITHOUT_FIRST_BYTE (UINT64_MAX >> 8)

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
ML_INLINE uint64_t hash_path(uint16_t lid, const uint8_t *path, unsigned int hops)
{
	unsigned int bytes_past_end = WORD - 1 - hops % WORD;
	uint64_t word = ml_load(path, WORD) & WITHOUT_FIRST_BYTE;
	uint64_t hash = hops << 16 | lid;

	for (unsigned int at = WORD; at <= hops; at += WORD) {
		hash = ml_hash(hash, word);
		word = ml_load(path + at, WORD);
	}
	return ml_hash(hash, word >> (8 * bytes_past_end));
}

ML_INLINE void set_path(struct ml_end *end, uint16_t lid, const uint8_t *path, unsigned int hops)
{
	end->bytes = path;
	end->lid = lid;
	end->hops = hops;
	if (!hops && lid != ML_PERMISSIVE_LID) {
		end->kind = ML_END_LID;
		end->place = lid;
	} else {
		end->kind = ML_END_PATH;
		end->place = hash_path(lid, path, hops);
	}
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
	size_t end_of_last_word = hops | (WORD - 1);

	return ml_is_directed(mad) &&
	       ml_fits(mad, ml_element(DirectedRoute_InitialPath, end_of_last_word));
}

/* RoCE has no LRH, and a recording made on it has one whose LIDs are both 0. */
static bool has_lids(const struct ml_packet *packet)
{
	if (!packet->lrh.size)
		return false;
	return packet->address.slid || packet->address.dlid || !packet->grh.size;
}

void ml_packet_ends(const struct ml_packet *packet, bool is_response, struct ml_end *from,
		    struct ml_end *to)
{
	if (has_path(packet->mad)) {
		struct ml_end *requester = is_response ? to : from;
		struct ml_end *target = is_response ? from : to;

		directed_ends(packet, is_response, requester, target);
	} else if (has_lids(packet)) {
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
