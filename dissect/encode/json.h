/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * A JSON value in one piece of memory: this header, its key, and then its text or the values that
 * it holds. The functions take NULL for a value that is absent.
 */
#ifndef MADLAB_DISSECT_ENCODE_JSON_H
#define MADLAB_DISSECT_ENCODE_JSON_H

#include "codec/bits.h"

enum json_type {
	JSON_NULL,
	JSON_BOOLEAN,
	JSON_INTEGER,
	JSON_REAL,
	JSON_STRING,
	JSON_ARRAY,
	JSON_OBJECT,
};

struct json {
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

ML_INLINE bool json_is(const struct json *value, enum json_type type)
{
	return value && value->type == type;
}

/* The bytes of a string, elements of an array or members of an object; 0 for another @type. */
ML_INLINE size_t json_count(const struct json *value, enum json_type type)
{
	return json_is(value, type) ? value->count : 0;
}

ML_INLINE const char *json_string(const struct json *value)
{
	return json_is(value, JSON_STRING) ? value->key + value->key_room : NULL;
}

ML_INLINE struct json *json_first(struct json *parent)
{
	if (!json_count(parent, JSON_ARRAY) && !json_count(parent, JSON_OBJECT))
		return NULL;
	return (void *)(parent->key + parent->key_room);
}

ML_INLINE struct json *json_next(struct json *parent, struct json *child)
{
	char *next = (char *)child + child->size;

	return next < (char *)parent + parent->size ? (void *)next : NULL;
}

#define json_for_each(child, parent) \
	for (struct json *child = json_first(parent); child; child = json_next(parent, child))

/* In any letter case. Fastest if members are asked for in their order. */
struct json *json_member(struct json *object, const char *name);

/* A key that @object has twice, or NULL. */
const char *json_repeated_key(struct json *object);

#endif
