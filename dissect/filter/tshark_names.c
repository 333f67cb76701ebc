// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/filter/tshark_names.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PREFIX "infiniband."

static const char *const lines[] = {
#include "dissect/filter/tshark_names.inc"
	NULL
};

/* What follows the name in its line, or NULL. A line whose name ends in * matches by prefix. */
static const char *find_line(const char *name)
{
	for (const char *const *line = lines; *line; line++) {
		size_t length = strcspn(*line, "*\t");

		if (strncasecmp(*line, name, length) == 0 &&
		    (!name[length] || (*line)[length] == '*'))
			return strchr(*line, '\t') + 1;
	}
	return NULL;
}

static void take_word(struct tshark_name *found, const char *word)
{
	if (strcmp(word, "%decimal") == 0)
		found->is_decimal = true;
	else if (strcmp(word, "%bytes") == 0)
		found->as_bytes = true;
	else if (strcmp(word, "%word") == 0)
		found->as_word = true;
	else if (strncmp(word, "%hex", strlen("%hex")) == 0)
		found->hex_bits = strtoul(word + strlen("%hex"), NULL, 10);
	else if (found->field_count < TSHARK_MAX_FIELDS)
		found->fields[found->field_count++] = word;
}

int tshark_name_find(struct tshark_name *found, const char *name, struct ml_error *error)
{
	bool has_prefix = strncasecmp(name, PREFIX, strlen(PREFIX)) == 0;
	const char *line = find_line(name);
	char *rest = found->text, *word;

	*found = (struct tshark_name){ 0 };
	if (!line && !has_prefix)
		return 0;
	if (line && *line == '?')
		return ml_fail(error, "madlab has no %.100s;%s", name, line + 1);
	snprintf(found->text, sizeof(found->text), "%s", line ?: "");
	while ((word = strtok_r(rest, " ", &rest)))
		take_word(found, word);
	if (!found->field_count)
		found->fields[found->field_count++] = name + strlen(PREFIX);
	return 1;
}
