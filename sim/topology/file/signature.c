// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Tells a fabric file by its section of nodes, since a description in it may read like a dump. */
#include "sim/topology/file/file.h"

#define KEY "nodes"
#define BLANKS " \t"

/* Whether only an indent, or the punctuation of a flow map, comes before @key. */
static bool is_where_keys_go(const char *text, const char *key)
{
	while (key > text && strchr(BLANKS "\"'", key[-1]))
		key--;
	return key == text || strchr("\r\n{,", key[-1]);
}

static const char *skip_comments(const char *at)
{
	at += strspn(at, BLANKS "\r\n");
	while (*at == '#') {
		at += strcspn(at, "\r\n");
		at += strspn(at, BLANKS "\r\n");
	}
	return at;
}

/* "Nodes:" in a mail, or as the name of pdsh's host, is not followed by a map. */
static bool has_map_as_value(const char *at)
{
	const char *value, *end;

	at += strspn(at, BLANKS "\"'");
	if (*at != ':')
		return false;
	at += 1 + strspn(at + 1, BLANKS);
	value = skip_comments(at);
	if (*value && strchr("{&!?", *value))
		return true;
	if (value == at || value[-1] != ' ')
		return false;
	end = value + strcspn(value, ":\r\n");
	return *end == ':';
}

bool is_fabric_file(struct ml_span bytes)
{
	const char *text = (const char *)bytes.data;

	for (const char *key = strcasestr(text, KEY); key; key = strcasestr(key + 1, KEY)) {
		if (is_where_keys_go(text, key) && has_map_as_value(key + strlen(KEY)))
			return true;
		/* One look for each run of comments keeps the search linear. */
		key = skip_comments(key + strlen(KEY) + strspn(key + strlen(KEY), BLANKS "\"':")) -
		      1;
	}
	return false;
}
