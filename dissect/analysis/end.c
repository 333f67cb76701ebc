// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/analysis/end.h"

#include <sys/param.h>

#include "codec/wire.h"
#include "dissect/analysis/table.h"

struct ml_end ml_lid_end(uint16_t lid)
{
	return (struct ml_end){ .place = lid, .lid = lid, .kind = ML_END_LID };
}

static struct ml_end gid_end(const uint8_t gid[ML_GID_SIZE])
{
	uint64_t place = ml_hash(ml_load(gid, 8), ml_load(gid + 8, 8));

	return (struct ml_end){ .place = place, .bytes = gid, .kind = ML_END_GID };
}

ML_INLINE struct ml_end path_end(uint16_t lid, const uint8_t *path, unsigned int hops)
{
	struct ml_end end = { .bytes = path, .lid = lid, .hops = hops, .kind = ML_END_PATH };

	if (!hops && lid != ML_PERMISSIVE_LID)
		return ml_lid_end(lid);
	end.place = ml_hash(0, lid);
	for (unsigned int hop = 1; hop <= hops; hop++)
		end.place = ml_hash(end.place, path[hop]);
	return end;
}

struct ml_end ml_previous_hop(const struct ml_end *end)
{
	return path_end(end->lid, end->bytes, end->hops - 1);
}

/* With a DrSLID, the path starts at the switch that the LRH names. */
static void directed_ends(const struct ml_packet *packet, bool is_response,
			  struct ml_end *requester, struct ml_end *target)
{
	struct ml_span path = ml_bytes(packet->mad, DirectedRoute_InitialPath);
	uint16_t slid = ml_get(packet->mad, DirectedRoute_DrSLID);
	uint16_t start = is_response ? packet->address.slid : packet->address.dlid;

	*requester = path_end(slid, path.data, 0);
	*target = path_end(slid == ML_PERMISSIVE_LID ? slid : start, path.data,
			   MIN(ml_get(packet->mad, MAD_HopCount), ML_MAX_PATH - 1));
}

static bool has_path(struct ml_span mad)
{
	size_t hops = MIN(ml_get(mad, MAD_HopCount), ML_MAX_PATH - 1);

	return ml_is_directed(mad) && ml_fits(mad, ml_element(DirectedRoute_InitialPath, hops));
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
	if (end->kind != ML_END_LID)
		memcpy(saved->bytes, end->bytes,
		       end->kind == ML_END_GID ? ML_GID_SIZE : end->hops + 1);
}
