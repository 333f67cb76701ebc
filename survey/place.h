/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Where a MAD comes from or goes to: a LID, a GID, or the end of a directed path. */
#ifndef MADLAB_SURVEY_PLACE_H
#define MADLAB_SURVEY_PLACE_H

#include "codec/frame.h"

#define PLACE_MAX_PATH 64

enum place_kind {
	PLACE_LID,
	PLACE_GID,
	PLACE_PATH,
};

struct place {
	uint64_t key;	      /* a hash of the address, so equal places have equal keys */
	const uint8_t *bytes; /* a GID, or a path that counts from element 1 */
	uint16_t lid;	      /* for a path, where it starts; permissive if at the requester */
	uint8_t hops;
	uint8_t kind;
};

/* A place that outlives its MAD. It must not be moved. */
struct saved_place {
	struct place place;
	uint8_t bytes[PLACE_MAX_PATH];
};

ML_INLINE struct place place_of_lid(uint16_t lid)
{
	return (struct place){ .key = lid, .lid = lid, .kind = PLACE_LID };
}

/* @path is read in whole words of 8 bytes. */
struct place place_of_path(uint16_t lid, const uint8_t *path, unsigned int hops);

/* The sender and the receiver of @mad. Without @has_lids, as on RoCE, they are its GIDs. */
void places_of_mad(struct ml_span mad, const struct ml_address *address, bool has_lids,
		   bool is_response, struct place *from, struct place *to);

/* For a path of at least one hop: the place one hop short of it, and the port that leads on. */
struct place place_before(const struct place *place);

ML_INLINE uint8_t place_exit(const struct place *place)
{
	return place->bytes[place->hops];
}

void place_save(struct saved_place *saved, const struct place *place);

#endif
