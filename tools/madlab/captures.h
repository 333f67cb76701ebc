/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the subcommands that read captures share: their options, and the loop over the files. */
#ifndef MADLAB_TOOLS_MADLAB_CAPTURES_H
#define MADLAB_TOOLS_MADLAB_CAPTURES_H

#include "dissect/analysis/dissector.h"
#include "tools/madlab/options.h"

/* Starts zeroed. */
struct captures {
	const char **paths;
	size_t count;
	struct schema_option schema_option;
	const char *name_map_path, *attribute_name;
	struct read_options read; /* has the schema */
	struct name_map *name_map;
	struct dissector *dissector;
	struct ml_table unanswered; /* with TRACK_AHEAD */
	enum capture_format format; /* of the file being read */
	uint64_t records;
	uint64_t mads; /* without the copies from other interfaces */
};

/* An argp child for the files and how to read them, whose input is a struct captures. */
extern const struct argp captures_argp;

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

/* A loss_reporter. */
void report_loss(const char *what, uint64_t count);

/* As report(). */
int report_no_memory(void);

#endif
