// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/encode/json.h"

#include <strings.h>

#define LOWER_CASE_BIT ('a' ^ 'A')

ML_INLINE bool has_name(const struct json *member, const char *name)
{
	return (member->key[0] | LOWER_CASE_BIT) == (name[0] | LOWER_CASE_BIT) &&
	       strcasecmp(member->key, name) == 0;
}

struct json *json_member(struct json *object, const char *name)
{
	size_t count = json_count(object, JSON_OBJECT);
	struct json *member;

	if (!count)
		return NULL;
	member = object->cursor ? (void *)((char *)object + object->cursor) : json_first(object);
	for (size_t i = 0; i < count; i++) {
		struct json *next = json_next(object, member) ?: json_first(object);

		if (has_name(member, name)) {
			object->cursor = (char *)next - (char *)object;
			return member;
		}
		member = next;
	}
	return NULL;
}

const char *json_repeated_key(struct json *object)
{
	if (!json_is(object, JSON_OBJECT))
		return NULL;
	json_for_each(member, object) {
		for (struct json *later = json_next(object, member); later;
		     later = json_next(object, later)) {
			if (later->key[0] == member->key[0] && strcmp(later->key, member->key) == 0)
				return member->key;
		}
	}
	return NULL;
}
