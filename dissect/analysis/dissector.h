/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Reads captures one after another and keeps, in bounded memory, what spans their packets. */
#ifndef MADLAB_DISSECT_ANALYSIS_DISSECTOR_H
#define MADLAB_DISSECT_ANALYSIS_DISSECTOR_H

#include "dissect/analysis/nodes.h"
#include "dissect/capture/reader.h"

struct dissector_options {
	const struct ml_schema *schema; /* that of the readers; NULL for the built-in one */
	unsigned int tracking;		/* a set of enum tracking */
	const struct name_map *name_map;
	struct dissector_observer observer;
	const struct ml_table *unanswered; /* from look_ahead() */
};

struct dissector;

struct dissector *dissector_new(const struct dissector_options *options, struct ml_error *error);
void dissector_free(struct dissector *dissector);

/*
 * As reader_next(). Frame numbers and times run on from one reader to the next, provided that
 * each is read until it ends or fails.
 */
int dissector_next(struct dissector *dissector, struct reader *reader,
		   const struct dissection **dissection, struct ml_error *error);

/* Tells the observer of the requests and transfers that are still open. */
void dissector_finish(struct dissector *dissector);

void dissector_report_losses(const struct dissector *dissector, loss_reporter *report);

/* Needs TRACK_NODES. */
struct known_nodes *dissector_nodes(struct dissector *dissector);

#endif
