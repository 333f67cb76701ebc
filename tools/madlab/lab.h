/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Makes a fabric from the options that run, up and fuzz have in common. */
#ifndef MADLAB_TOOLS_MADLAB_LAB_H
#define MADLAB_TOOLS_MADLAB_LAB_H

#include <argp.h>

#include "tools/madlab/runtime.h"

/* All zeros is the built-in fabric. */
struct lab_options {
	const char *source;
	const char *node;
	const char *capture;
	char *settings; /* an argz vector, for the caller to free */
	size_t settings_size;
	uint64_t seed;
	bool cold, sm, seeded;
};

/* -f, -n, --cold, --sm, --set, --capture and --seed: a child whose input is a lab_options. */
extern const struct argp lab_argp;

struct lab {
	struct fabric_home home;
	struct fabric *fabric;
	struct node *node; /* where programs are to run */
	struct capture_queue *capture;
};

/*
 * A started fabric, private unless runtime_publish() follows. Failure leaves nothing behind. The
 * caller confirms the capture, if there is one, once the rest of its start has succeeded.
 */
int lab_create(struct lab *lab, const char *name, const struct lab_options *options,
	       struct ml_error *error);

/* Opens a fabric as runtime_open() does, and applies -n and --set. */
int lab_join(struct lab *lab, const char *name, const struct lab_options *options,
	     struct ml_error *error);

/* Has the fabric's traffic written to @path. */
int lab_start_capture(struct lab *lab, const char *path, struct ml_error *error);

/* Ends the capture, if there is one. Fails if it is not whole. */
int lab_stop_capture(struct lab *lab, struct ml_error *error);

/* Ends a fabric. Fails, having ended it, if its capture is not whole. */
int lab_destroy(struct lab *lab, struct ml_error *error);

#endif
