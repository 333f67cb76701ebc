/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Runs a program again and again in several jobs, and saves what makes it fail. */
#ifndef MADLAB_TOOLS_FUZZ_CAMPAIGN_H
#define MADLAB_TOOLS_FUZZ_CAMPAIGN_H

#include "sim/lab/lab.h"

#define PLAIN_RUN_LIMIT_MS 30000

struct campaign_options {
	char **command;
	struct lab_options lab;
	const char *directory;
	uint64_t time_ms; /* 0 for no end */
	uint64_t runs;	  /* 0 for no end */
	uint64_t hang_ms; /* 0 to derive it from a plain run */
	uint64_t jobs;
};

/* Returns the number of findings, or -1. */
int campaign_run(const struct campaign_options *options, struct ml_error *error);

#endif
