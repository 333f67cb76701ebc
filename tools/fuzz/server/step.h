/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* One thing that is done to a daemon, and its line in a case. */
#ifndef MADLAB_TOOLS_FUZZ_SERVER_STEP_H
#define MADLAB_TOOLS_FUZZ_SERVER_STEP_H

#include <stdio.h>

#include "codec/frame.h"
#include "codec/mutate/edit.h"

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

static inline struct ml_span step_mad(const struct daemon_step *step)
{
	return ml_span(step->mad, step->size);
}

/* "SubnAdm Set MCMemberRecord, MCMemberRecord.JoinState = 1", with each field that is not 0. */
void step_describe(FILE *file, const struct ml_schema *schema, const struct daemon_step *step);

/* "from 0x2c90300000001, 256 bytes, 01030202", without the zeros at the end. */
void step_print(FILE *file, const struct daemon_step *step);
bool step_parse(const char *text, struct daemon_step *step);

#endif
