/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * A JSON value in one piece of memory: this header, its key, and then its text or the values that
 * it holds. The functions take NULL for a value that is absent.
 */
#ifndef MADLAB_DISSECT_ENCODE_JSON_H
#define MADLAB_DISSECT_ENCODE_JSON_H

#include "codec/bits.h"

enum ml_json_type {
	ML_JSON_NULL,
	ML_JSON_BOOLEAN,
	ML_JSON_INTEGER,
	ML_JSON_REAL,
	ML_JSON_STRING,
	ML_JSON_ARRAY,
	ML_JSON_OBJECT,
};

struct ml_json {
	uint32_t size;	   /* of the whole piece */
	uint16_t key_room; /* 0 unless it is a member of an object */
	uint8_t type;
	union {
		int64_t integer; /* 0 or 1 for a boolean */
		double real;
		struct {
			uint32_t count;	 /* of a string's bytes, or of the values held */
			uint32_t cursor; /* the offset of the member after the last one found */
		};
	};
	char key[];
};

ML_INLINE bool ml_json_is(const struct ml_json *value, enum ml_json_type type)
{
	return value && value->type == type;
}

/* The bytes of a string, elements of an array or members of an object; 0 for another @type. */
ML_INLINE size_t ml_json_count(const struct ml_json *value, enum ml_json_type type)
{
	return ml_json_is(value, type) ? value->count : 0;
}

ML_INLINE const char *ml_json_string(const struct ml_json *value)
{
	return ml_json_is(value, ML_JSON_STRING) ? value->key + value->key_room : NULL;
}

ML_INLINE struct ml_json *ml_json_first(struct ml_json *parent)
{
	if (!ml_json_count(parent, ML_JSON_ARRAY) && !ml_json_count(parent, ML_JSON_OBJECT))
		return NULL;
	return (void *)(parent->key + parent->key_room);
}

ML_INLINE struct ml_json *ml_json_next(struct ml_json *parent, struct ml_json *child)
{
	char *next = (char *)child + child->size;

	return next < (char *)parent + parent->size ? (void *)next : NULL;
}

#define ml_json_for_each(child, parent)                            \
	for (struct ml_json *child = ml_json_first(parent); child; \
	     child = ml_json_next(parent, child))

/* In any letter case. Fastest if members are asked for in their order. */
struct ml_json *ml_member(struct ml_json *object, const char *name);

/* A key that @object has twice, or NULL. */
const char *ml_json_repeated_key(struct ml_json *object);

#endif
