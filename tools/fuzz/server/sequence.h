/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The steps that one daemon got: running them again, and cutting them down. */
#ifndef MADLAB_TOOLS_FUZZ_SERVER_SEQUENCE_H
#define MADLAB_TOOLS_FUZZ_SERVER_SEQUENCE_H

#include "base/yaml_tree.h"
#include "tools/fuzz/server/session.h"

#define SEQUENCE_MAX 50000

struct step_sequence {
	struct daemon_step *steps;
	size_t count;
};

/* Gives the steps to a new daemon. Returns 1 if it fails, 0 if not, or -1. */
int sequence_run(struct daemon_session *session, struct step_sequence sequence, const char *capture,
		 struct failure *failure);

/*
 * Leaves the fewest steps, and the fewest bytes in them, that it finds to cause @failure. It stops
 * early if @is_over() says so. Returns 1 if the failure recurred, 0 if not, or -1.
 */
int sequence_shrink(struct daemon_session *session, struct step_sequence *sequence,
		    const struct failure *failure, bool (*is_over)(void));

/* Free the steps, on failure too. */
int sequence_read(struct step_sequence *sequence, const struct ml_yaml *list,
		  struct ml_error *error);

#endif
