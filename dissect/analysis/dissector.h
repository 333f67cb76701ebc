/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Reads captures one after another and keeps, in bounded memory, what spans their packets. */
#ifndef MADLAB_DISSECT_ANALYSIS_DISSECTOR_H
#define MADLAB_DISSECT_ANALYSIS_DISSECTOR_H

#include "dissect/analysis/nodes.h"
#include "dissect/capture/reader.h"

struct ml_dissector_options {
	const struct ml_schema *schema; /* that of the readers; NULL for the built-in one */
	unsigned int tracking;		/* a set of enum ml_tracking */
	const struct ml_name_map *name_map;
	struct ml_observer observer;
};

struct ml_dissector;

struct ml_dissector *ml_dissector_new(const struct ml_dissector_options *options,
				      struct ml_error *error);
void ml_dissector_free(struct ml_dissector *dissector);

/*
 * As ml_reader_next(). Frame numbers and times run on from one reader to the next, provided that
 * each is read until it ends or fails.
 */
int ml_dissector_next(struct ml_dissector *dissector, struct ml_reader *reader,
		      const struct ml_dissection **dissection, struct ml_error *error);

/* Tells the observer of the requests and transfers that are still open. */
void ml_dissector_finish(struct ml_dissector *dissector);

void ml_dissector_report_losses(const struct ml_dissector *dissector, ml_loss_reporter *report);

/* Needs ML_TRACK_NODES. */
const struct ml_nodes *ml_dissector_nodes(const struct ml_dissector *dissector);

#endif
