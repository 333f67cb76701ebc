// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Tells a fabric file by its section of nodes, since a description in it may read like a dump. */
#include "sim/topology/file/file.h"

#define KEY "nodes"
#define BLANKS " \t"

static const char *back_over_blanks_and_quotes(const char *text, const char *at)
{
	while (at > text && strchr(BLANKS "\"'", at[-1]))
		at--;
	return at;
}

/* Whether the key comes before @colon, and before it only an indent or a flow map's punctuation. */
static bool follows_key(const char *text, const char *colon)
{
	const char *at = back_over_blanks_and_quotes(text, colon);

	if ((size_t)(at - text) < strlen(KEY) ||
	    strncasecmp(at - strlen(KEY), KEY, strlen(KEY)) != 0)
		return false;
	at = back_over_blanks_and_quotes(text, at - strlen(KEY));
	return at == text || strchr("\r\n{,", at[-1]);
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

	at += strspn(at, BLANKS);
	value = skip_comments(at);
	if (*value && strchr("{&!?", *value))
		return true;
	if (value == at || value[-1] != ' ')
		return false;
	end = value + strcspn(value, ":\r\n");
	return *end == ':';
}

bool fabric_file_recognises(struct ml_span bytes)
{
	const char *text = (const char *)bytes.data;

	for (const char *at = strchr(text, ':'); at; at = strchr(at + 1, ':')) {
		if (!follows_key(text, at))
			continue;
		if (has_map_as_value(at + 1))
			return true;
		/* One look for each run of comments keeps the search linear. */
		at = skip_comments(at + 1) - 1;
	}
	return false;
}
