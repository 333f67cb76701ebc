/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the files of this folder share. */
#ifndef MADLAB_SIM_TOPOLOGY_TWIN_INTERNAL_H
#define MADLAB_SIM_TOPOLOGY_TWIN_INTERNAL_H

#include "sim/fabric/attribute.h"
#include "sim/topology/twin/twin.h"

struct twin {
	const struct survey *survey;
	struct fabric *fabric;
	struct ml_log *log;
	const struct twin_options *options;
	struct node **nodes; /* by the index of the survey's */
	/* The ports whose links run at a rate that their own answers do not allow. */
	struct ml_index rate_assumed;
	struct ml_index firmware_models;
	uint8_t fixed_bits[FACT_FEC + 1][ATTRIBUTE_MAX_SIZE]; /* the fields that a twin overrides */
};

static inline struct port *twin_port(const struct twin *twin, const struct survey_port *seen)
{
	return &twin->nodes[seen->node->index]->ports[seen->number];
}

/* link.c: sets what a port supports and enables. */
void twin_set_capability(struct twin *twin, const struct survey_port *seen);

/* Cables a port to its peer so that they train as they were seen to. False if there is no room. */
bool twin_link(struct twin *twin, const struct survey_port *seen);

/* fields.c: fills in @twin->fixed_bits. */
void twin_find_fixed_bits(struct twin *twin);

/* Overrides the fixed fields in which an image differs from @expected. */
bool twin_override(struct twin *twin, const struct survey_port *seen, enum fact_kind kind,
		   struct ml_span expected);

/* Sets the fields and counters of a port, once the links of its node are there. */
bool twin_set_fields(struct twin *twin, const struct survey_port *seen);

/* routes.c: false if there is no room. */
bool twin_set_routes(const struct twin *twin);
void twin_warn_of_stray_table(struct ml_log *log, const struct survey_node *seen);

/* files.c: applies the settings of the fabric files among the sources. */
int twin_apply_files(const struct twin *twin);

/* report.c: warns of what no answer told. */
void twin_report(const struct twin *twin);

#endif
