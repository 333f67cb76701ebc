/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the subcommands that read captures share: their options, and the loop over the files. */
#ifndef MADLAB_TOOLS_MADLAB_CAPTURES_H
#define MADLAB_TOOLS_MADLAB_CAPTURES_H

#include "dissect/analysis/dissector.h"
#include "dissect/analysis/frame_set.h"
#include "dissect/filter/filter.h"
#include "tools/madlab/options.h"

/* Starts zeroed. */
struct captures {
	const char **paths;
	size_t count;
	struct schema_option schema_option;
	const char *name_map_path, *attribute_name, *filter_text;
	struct read_options read; /* has the schema */
	struct name_map *name_map;
	struct filter *filter;
	struct frame_set selected; /* by the filter, so far */
	struct dissector *dissector;
	struct ml_table unanswered; /* with TRACK_AHEAD */
	enum capture_format format; /* of the file being read */
	uint64_t records;
	uint64_t mads; /* without the copies from other interfaces */
	bool has_failed;
};

/* An argp child for the files and how to read them, whose input is a struct captures. */
extern const struct argp captures_argp;

/* Another such child, for -Y. The visitor still gets every packet, and asks the selection. */
extern const struct argp captures_filter_argp;

/* NULL, which has every frame, if there is no filter. */
static inline const struct frame_set *captures_selection(const struct captures *captures)
{
	return captures->filter ? &captures->selected : NULL;
}

/* Loads the schemas and the node name map, and compiles the filter. */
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

/* The steps of captures_read(). A visit reports its failure. It is true if the visitor stops. */
int captures_start(struct captures *captures, const struct captures_visitor *visitor,
		   struct ml_error *error);
bool captures_visit(struct captures *captures, struct reader *reader,
		    const struct captures_visitor *visitor);

/* A loss_reporter. */
void report_loss(const char *what, uint64_t count);

#endif
