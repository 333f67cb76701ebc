/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the parts of a campaign against a daemon share. */
#ifndef MADLAB_TOOLS_FUZZ_SERVER_CAMPAIGN_H
#define MADLAB_TOOLS_FUZZ_SERVER_CAMPAIGN_H

#include "tools/fuzz/campaign.h"
#include "tools/fuzz/findings.h"
#include "tools/fuzz/server/search.h"
#include "tools/fuzz/server/sequence.h"

struct server_campaign {
	const struct campaign_options *options;
	struct daemon_session session;
	struct request_search search;
	struct step_sequence history; /* since the daemon's start */
	struct fuzz_findings findings;
	uint64_t hang_ms; /* the whole time limit; the session has a part of it */
	uint64_t started_at, status_at, requests, restarts;
	bool has_told_of_exit;
};

bool server_is_interrupted(void);

/* Shrinks the history and saves it with @failure, unless that is known. It may end the daemon. */
int server_record(struct server_campaign *campaign, struct failure *failure);

#endif
