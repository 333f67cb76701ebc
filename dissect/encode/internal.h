/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the parts of the encoder share. */
#ifndef MADLAB_DISSECT_ENCODE_INTERNAL_H
#define MADLAB_DISSECT_ENCODE_INTERNAL_H

#include <sys/types.h>

#include "dissect/capture/packet.h"
#include "dissect/encode/json.h"

#define JSON_MAX_KEY 160

/* A member of the packet's object that is named after a layout. */
struct draft_part {
	const struct ml_layout *layout;
	const char *key;
	struct json *value; /* NULL if the object leaves the part out */
	struct ml_span bytes;
};

/* One object, sorted out. */
struct draft {
	const struct ml_schema *schema;
	struct ml_error *error;
	struct json *reserved, *payload, *trailer;
	const char *variant;
	bool is_exact; /* the packet was cut short, so what is missing gets no default */
	size_t part_count;
	struct draft_part parts[MAX_LAYERS];
};

/* The request that a response answers unless it says otherwise. */
struct encoded_exchange {
	uint64_t id;
	uint16_t requester, target;
	bool is_open;
};

/* The part with @layout, or one without a value. */
struct draft_part draft_part(const struct draft *draft, const struct ml_layout *layout);

/* Writes the hex digits in @value, which may be NULL, to the start of @to. The count, or -1. */
ssize_t encode_hex(const struct draft *draft, const char *name, struct json *value,
		   struct ml_span to);

/* Both write into zeroed bytes: first the reserved bits, and then the fields or their defaults. */
int encode_reserved(const struct draft *draft, const struct draft_part *part);
int encode_fields(const struct draft *draft, const struct draft_part *part);

/* Sets a field that follows from others, unless the object gives it. */
void draft_derive(const struct draft *draft, const struct draft_part *part,
		  const struct ml_field *field, uint64_t value);

/* A MAD, or a table to be cut into RMPP segments. The caller frees its data, on failure too. */
struct encoded_message {
	struct ml_span bytes;
	bool needs_segments;
};

int encode_message(const struct draft *draft, struct encoded_exchange *exchange,
		   struct encoded_message *message);

/* Whether @layout can come before the MAD. */
bool layer_is_link(const struct ml_layout *layout);

/* Builds the packet for @mad in @room, which holds RECORD_MAX, and sets the record's bytes. */
int encode_layers(const struct draft *draft, struct encoded_exchange *exchange, struct ml_span mad,
		  uint8_t *room, struct capture_record *record);

#endif
