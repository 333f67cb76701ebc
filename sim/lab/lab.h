/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The life of a fabric: making it, joining it and ending it. */
#ifndef MADLAB_SIM_LAB_LAB_H
#define MADLAB_SIM_LAB_LAB_H

#include "sim/lab/runtime.h"

/* All zeros is the built-in fabric. */
struct lab_options {
	const char **sources;
	size_t source_count;
	const char *node;
	const char *capture;
	const char *sm_arguments;
	char *settings; /* an argz vector */
	size_t settings_size;
	const char **schemas;
	size_t schema_count;
	uint64_t seed;
	bool settings_were_saved; /* as for fabric_configure_saved() */
	bool cold, sm, seeded;
};

/* Frees the list of sources and the settings. */
void lab_options_free(struct lab_options *options);

/* Fills an empty fabric from the sources of the options. */
typedef int lab_loader(struct fabric *fabric, const struct lab_options *options,
		       struct ml_error *error);

struct lab {
	struct fabric_home home;
	struct fabric *fabric;
	struct node *node; /* where programs are to run */
	struct capture_queue *capture;
	pid_t maker;
};

/*
 * A started fabric, private unless runtime_publish() follows. Failure leaves nothing behind. The
 * caller confirms the capture, if there is one, once the rest of its start has succeeded.
 */
int lab_create(struct lab *lab, const char *name, const struct lab_options *options,
	       lab_loader *load, struct ml_error *error);

/* The same with no nodes, for a caller that fills the fabric itself. */
int lab_create_empty(struct lab *lab, const char *name, struct ml_error *error);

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
