// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/encode/json.h"

#include <strings.h>

#define LOWER_CASE_BIT ('a' ^ 'A')

ML_INLINE bool has_name(const struct ml_json *member, const char *name)
{
	return (member->key[0] | LOWER_CASE_BIT) == (name[0] | LOWER_CASE_BIT) &&
	       strcasecmp(member->key, name) == 0;
}

struct ml_json *ml_member(struct ml_json *object, const char *name)
{
	size_t count = ml_json_count(object, ML_JSON_OBJECT);
	struct ml_json *member;

	if (!count)
		return NULL;
	member = object->cursor ? (void *)((char *)object + object->cursor) : ml_json_first(object);
	for (size_t i = 0; i < count; i++) {
		struct ml_json *next = ml_json_next(object, member) ?: ml_json_first(object);

		if (has_name(member, name)) {
			object->cursor = (char *)next - (char *)object;
			return member;
		}
		member = next;
	}
	return NULL;
}

const char *ml_json_repeated_key(struct ml_json *object)
{
	if (!ml_json_is(object, ML_JSON_OBJECT))
		return NULL;
	ml_json_for_each(member, object) {
		for (struct ml_json *later = ml_json_next(object, member); later;
		     later = ml_json_next(object, later)) {
			if (later->key[0] == member->key[0] && strcmp(later->key, member->key) == 0)
				return member->key;
		}
	}
	return NULL;
}
