/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Runs a program with the changes of a saved case, or of each case in a folder. */
#ifndef MADLAB_TOOLS_FUZZ_REPLAY_H
#define MADLAB_TOOLS_FUZZ_REPLAY_H

#include "tools/fuzz/campaign.h"
#include "tools/fuzz/replay_report.h"

/* Returns the worst verdict, or -1. */
int replay_run(const char *path, enum replay_format format, const struct campaign_options *options,
	       struct ml_error *error);

#endif
