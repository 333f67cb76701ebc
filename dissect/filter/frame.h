/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The fields that the dissector works out, as opposed to reads: frame.number and its kin. */
#ifndef MADLAB_DISSECT_FILTER_FRAME_H
#define MADLAB_DISSECT_FILTER_FRAME_H

#include "dissect/words/words.h"

/* One occurrence of a field in a packet. */
struct column_value {
	const struct ml_field *field;
	uint64_t number;
	struct ml_span bytes; /* if the field is no number */
};

enum frame_kind {
	FRAME_NUMBER,
	FRAME_TIME, /* signed nanoseconds */
	FRAME_DATE, /* the same, since 1970 */
	FRAME_GUID,
	FRAME_TEXT,
	FRAME_FLAG, /* 1 if it holds, and absent otherwise */
};

/* False if the packet has no such value. Text may be put in @room, of WORDS_MAX. */
typedef bool frame_getter(const struct dissection *dissection, struct column_value *value,
			  char *room);

struct frame_field {
	const char *name;
	enum frame_kind kind;
	unsigned int tracking;
	bool in_json;
	bool is_since_shown; /* a time from which the printer takes that of its last packet */
	frame_getter *get;
	frame_getter *const *several; /* in place of @get, one for each value, and then NULL */
};

ML_INLINE bool frame_field_is_time(const struct frame_field *field)
{
	return field && (field->kind == FRAME_TIME || field->kind == FRAME_DATE);
}

/* Ends with one that has no name. */
extern const struct frame_field frame_fields[];

/* By its name after "frame.", in any letter case. */
const struct frame_field *frame_field_find(const char *name, struct ml_error *error);

#endif
