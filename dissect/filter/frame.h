/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The fields that the dissector works out, as opposed to reads: frame.number and its kin. */
#ifndef MADLAB_DISSECT_FILTER_FRAME_H
#define MADLAB_DISSECT_FILTER_FRAME_H

#include "dissect/words.h"

/* One occurrence of a field in a packet. */
struct ml_value {
	const struct ml_field *field;
	uint64_t number;
	struct ml_span bytes; /* if the field is no number */
};

enum ml_frame_kind {
	ML_FRAME_NUMBER,
	ML_FRAME_TIME, /* signed nanoseconds */
	ML_FRAME_DATE, /* the same, since 1970 */
	ML_FRAME_TEXT,
	ML_FRAME_FLAG, /* 1 if it holds, and absent otherwise */
};

struct ml_frame_field {
	const char *name;
	enum ml_frame_kind kind;
	unsigned int tracking;
	bool in_json;
	/* False if the packet has no such value. Text may be put in @room, of ML_WORDS_MAX. */
	bool (*get)(const struct ml_dissection *dissection, struct ml_value *value, char *room);
};

ML_INLINE bool ml_is_time(const struct ml_frame_field *field)
{
	return field && (field->kind == ML_FRAME_TIME || field->kind == ML_FRAME_DATE);
}

/* Ends with one that has no name. */
extern const struct ml_frame_field ml_frame_fields[];

/* By its name after "frame.", in any letter case. */
const struct ml_frame_field *ml_frame_field_find(const char *name, struct ml_error *error);

#endif
