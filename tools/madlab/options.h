/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The parsing of options, and those that several commands take. */
#ifndef MADLAB_TOOLS_MADLAB_OPTIONS_H
#define MADLAB_TOOLS_MADLAB_OPTIONS_H

#include <argp.h>

#include "codec/value.h"

/* These exit on a mistake. */
void options_parse(const struct argp *argp, int argc, char **argv, unsigned int flags, void *input);
uint64_t option_number(const struct argp_state *state, const char *option, const char *text,
		       uint64_t min, uint64_t max);

/* Whether the standard output is a terminal and NO_COLOR does not forbid colour. */
bool wants_colour(void);

/* Appends to a list, which the caller frees. Exits if there is no memory. */
void add_argument(struct argp_state *state, const char ***list, size_t *count,
		  const char *argument);

/* Starts zeroed. */
struct schema_option {
	const char **paths;
	size_t count;
	const struct ml_schema *loaded;
};

/* An argp child for --schema, whose input is a struct schema_option. */
extern const struct argp schema_argp;

/* The built-in schema with the user's files added. NULL on failure. */
const struct ml_schema *schema_option_load(struct schema_option *option, struct ml_error *error);
void schema_option_free(struct schema_option *option);

/* An argp child for -T text or -T json, whose input is a bool that is true for JSON. */
extern const struct argp text_or_json_argp;

/* -f, -n and the other options of a new fabric: a child whose input is a lab_options. */
extern const struct argp lab_argp;

/* -C, -P, -t and -y, as in infiniband-diags. Its input is a struct mad_options. */
extern const struct argp mad_options_argp;

#endif
