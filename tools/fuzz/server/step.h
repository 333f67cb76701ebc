/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* One thing that is done to a daemon, and its line in a case. */
#ifndef MADLAB_TOOLS_FUZZ_SERVER_STEP_H
#define MADLAB_TOOLS_FUZZ_SERVER_STEP_H

#include <stdio.h>

#include "codec/frame.h"
#include "codec/mad.h"
#include "codec/mutate/edit.h"
#include "sim/umad/tamper.h"

/* Enough for a message of three RMPP segments. */
#define STEP_MAD_MAX 640
/* umad takes nothing shorter than the headers of its class. */
#define STEP_MAD_MIN 64

/* A request to send. With no sender, a change to the next reply that looks like @mad. */
struct daemon_step {
	uint64_t sender; /* a port GUID */
	struct ml_edit edit;
	uint16_t size;
	bool is_raw; /* the RMPP header goes out as it is, and not as the kernel would make it */
	uint8_t mad[STEP_MAD_MAX];
};

/* What became of a step. */
struct step_outcome {
	struct ml_span answer; /* empty if there was none */
	uint64_t work_ns;      /* the daemon's processor time */
	bool was_delivered;    /* an adapter keeps some requests for itself */
};

static inline struct ml_span step_mad(const struct daemon_step *step)
{
	return ml_span(step->mad, step->size);
}

/* The method, class and attribute, as struct tally has them. */
static inline uint32_t step_kind(const struct daemon_step *step)
{
	return tamper_kind_of(step_mad(step));
}

/* "SubnAdm Set MCMemberRecord". */
void step_print_title(FILE *file, const struct ml_schema *schema, const struct daemon_step *step);

/* The title, and each field that is not 0, as in ", MCMemberRecord.JoinState = 1". */
void step_describe(FILE *file, const struct ml_schema *schema, const struct daemon_step *step);

/* As an item of a YAML list, described in a comment. */
void step_print_item(FILE *file, const struct ml_schema *schema, const struct daemon_step *step);

/* An item's text, as in "from 0x2c90300000001, 256 bytes, 01030202". Zeros follow the hex. */
bool step_parse(const char *text, struct daemon_step *step);

#endif
