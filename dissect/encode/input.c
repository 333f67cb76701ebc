// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/encode/input.h"

#include <sys/param.h>

static bool read_line(struct ml_json_input *input)
{
	ssize_t length = getline(&input->line, &input->room, ml_source_stream(input->source));

	if (length <= 0)
		return false;
	input->number++;
	input->length = length;
	input->at = ml_skip_bom(input->line) - input->line;
	return true;
}

/* Never more than the rest of a line, so that what the parser leaves can be taken back. */
static size_t feed(void *buffer, size_t size, void *context)
{
	struct ml_json_input *input = context;

	while (input->at == input->length) {
		if (!read_line(input))
			return 0;
	}
	size = MIN(size, input->length - input->at);
	memcpy(buffer, input->line + input->at, size);
	input->at += size;
	input->handed += size;
	return size;
}

/* A line that starts with #, // or a Markdown fence is a comment. */
static bool skip_blanks_and_comments(struct ml_json_input *input)
{
	do {
		if (input->at < input->length)
			input->at += strspn(input->line + input->at, " \t\r\n,");
		if (input->at < input->length && !strchr("#/`", input->line[input->at] ?: '?'))
			return true;
	} while (read_line(input));
	return false;
}

int ml_json_next(struct ml_json_input *input, json_t **value, struct ml_error *error)
{
	json_error_t failure;

	if (!skip_blanks_and_comments(input))
		return ml_source_check(input->source, error);
	input->first_line = input->number;
	input->handed = 0;
	*value = json_load_callback(feed, input, JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES,
				    &failure);
	if (*value) {
		input->at -= MIN(input->at, input->handed - failure.position);
		return 1;
	}
	if (ml_source_check(input->source, error))
		return -1;
	if (input->number == input->first_line)
		return ml_fail(error, "%s:%lu: column %d: not JSON: %s",
			       ml_source_name(input->source), input->number, failure.column,
			       failure.text);
	return ml_fail(error, "%s:%lu: not JSON: %s, in the object that starts on line %lu",
		       ml_source_name(input->source), input->number, failure.text,
		       input->first_line);
}
