/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* A stream of JSON values, each on a line of its own or spread over several. */
#ifndef MADLAB_DISSECT_ENCODE_INPUT_H
#define MADLAB_DISSECT_ENCODE_INPUT_H

#include <jansson.h>

#include "dissect/capture/source.h"

/* Start with { .source = source }, and free @line at the end. */
struct ml_json_input {
	struct ml_source *source;
	unsigned long number;	  /* of the last line read */
	unsigned long first_line; /* of the last value */
	char *line;
	size_t room, length, at, handed;
};

/* 1 for a value, which the caller releases; 0 at the end; -1 on failure. */
int ml_json_next(struct ml_json_input *input, json_t **value, struct ml_error *error);

#endif
