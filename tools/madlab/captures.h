/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the subcommands that read captures share: their options, and the loop over the files. */
#ifndef MADLAB_TOOLS_MADLAB_CAPTURES_H
#define MADLAB_TOOLS_MADLAB_CAPTURES_H

#include <argp.h>

#include "dissect/analysis/dissector.h"
#include "tools/common/overwrite.h"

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

/* Starts zeroed. */
struct captures {
	const char **paths;
	size_t count;
	struct schema_option schema_option;
	const char *name_map_path, *attribute_name;
	struct read_options read; /* has the schema */
	struct name_map *name_map;
	struct dissector *dissector;
	enum capture_format format; /* of the file being read */
	uint64_t records;
	uint64_t mads; /* without the copies from other interfaces */
};

/* An argp child for the files and how to read them, whose input is a struct captures. */
extern const struct argp captures_argp;

/* An argp child for -T text or -T json, whose input is a bool that is true for JSON. */
extern const struct argp text_or_json_argp;

/* Loads the schemas and the node name map. */
int captures_prepare(struct captures *captures, struct ml_error *error);
void captures_free(struct captures *captures);

struct captures_visitor {
	unsigned int tracking;
	struct dissector_observer observer; /* its context serves the calls below too */
	/* Returns false to stop. */
	bool (*packet)(void *context, const struct dissection *dissection);
	/* Optional. Comes before a wait for input and before any message. */
	void (*flush)(void *context);
	bool prints_packets; /* so that progress would disturb a terminal */
};

/* Reads every file, going on after one that fails. Reports failures, and returns an exit status. */
int captures_read(struct captures *captures, const struct captures_visitor *visitor);

/* An loss_reporter. */
void report_loss(const char *what, uint64_t count);

/* As report(). */
int report_no_memory(void);

/* Whether the standard output is a terminal and NO_COLOR does not forbid colour. */
bool wants_colour(void);

/* Appends to a list, which the caller frees. Exits if there is no memory. */
void add_argument(struct argp_state *state, const char ***list, size_t *count,
		  const char *argument);

#endif
