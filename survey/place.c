// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "survey/place.h"

#include <sys/param.h>

#include "base/table.h"
#include "codec/mad.h"

#define WORD 8
#define WITHOUT_FIRST_BYTE (UINT64_MAX >> 8)

static struct place place_of_gid(const uint8_t gid[ML_GID_SIZE])
{
	uint64_t key = ml_hash(ml_load(gid, 8), ml_load(gid + 8, 8));

	return (struct place){ .key = key, .bytes = gid, .kind = PLACE_GID };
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

/* These fill in the caller's, since a place that is returned stalls the next load of it. */

ML_INLINE void set_lid(struct place *place, uint16_t lid)
{
	place->key = lid;
	place->bytes = NULL;
	place->lid = lid;
	place->hops = 0;
	place->kind = PLACE_LID;
}

ML_INLINE void set_path(struct place *place, uint16_t lid, const uint8_t *path, unsigned int hops)
{
	set_lid(place, lid);
	place->bytes = path;
	if (!hops && lid != ML_LID_PERMISSIVE)
		return;
	place->key = hash_path(lid, path, hops);
	place->hops = hops;
	place->kind = PLACE_PATH;
}

struct place place_of_path(uint16_t lid, const uint8_t *path, unsigned int hops)
{
	struct place place;

	set_path(&place, lid, path, hops);
	return place;
}

struct place place_before(const struct place *place)
{
	return place_of_path(place->lid, place->bytes, place->hops - 1);
}

ML_INLINE unsigned int hop_count(struct ml_span mad)
{
	return MIN(ml_get(mad, MAD_HopCount), PLACE_MAX_PATH - 1);
}

static bool has_path(struct ml_span mad)
{
	size_t end_of_last_word = hop_count(mad) | (WORD - 1);

	return ml_mad_is_directed(mad) &&
	       ml_fits(mad, ml_element(DirectedRoute_InitialPath, end_of_last_word));
}

void places_of_mad(struct ml_span mad, const struct ml_address *address, bool has_lids,
		   bool is_response, struct place *from, struct place *to)
{
	if (has_path(mad)) {
		const uint8_t *path = ml_bytes(mad, DirectedRoute_InitialPath).data;
		uint16_t requester = ml_get(mad, DirectedRoute_DrSLID);
		uint16_t start = ML_LID_PERMISSIVE;

		/* With a DrSLID, the path starts at the switch that the LRH names. */
		if (requester != ML_LID_PERMISSIVE)
			start = is_response ? address->slid : address->dlid;
		set_path(is_response ? to : from, requester, path, 0);
		set_path(is_response ? from : to, start, path, hop_count(mad));
	} else if (has_lids) {
		set_lid(from, address->slid);
		set_lid(to, address->dlid);
	} else {
		*from = place_of_gid(address->sgid);
		*to = place_of_gid(address->dgid);
	}
}

void place_save(struct saved_place *saved, const struct place *place)
{
	saved->place = *place;
	saved->place.bytes = saved->bytes;
	if (place->kind == PLACE_GID)
		memcpy(saved->bytes, place->bytes, ML_GID_SIZE);
	for (unsigned int at = 0; place->kind == PLACE_PATH && at <= place->hops; at += WORD)
		memcpy(saved->bytes + at, place->bytes + at, WORD);
}
