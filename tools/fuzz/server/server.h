/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* madlab fuzz --server: sends a daemon odd requests, and saves what makes it fail. */
#ifndef MADLAB_TOOLS_FUZZ_SERVER_SERVER_H
#define MADLAB_TOOLS_FUZZ_SERVER_SERVER_H

#include "base/yaml_tree.h"
#include "tools/fuzz/campaign.h"
#include "tools/fuzz/failure.h"

#define SERVER_HANG_MS 5000

/* Returns the number of failures that it found, or -1. */
int server_campaign_run(const struct campaign_options *options, struct ml_error *error);

/* Gives a new daemon the @requests of a case. Returns 1 if it fails, 0 if not, or -1. */
int server_replay(const struct campaign_options *options, const struct ml_yaml *requests,
		  bool shows_output, struct failure *failure, struct ml_error *error);

#endif
