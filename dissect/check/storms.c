// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/check/storms.h"

#include "base/clock.h"

/* A storm is this many retries to one address, none far behind the one before. */
#define STORM_RETRIES 10
#define STORM_GAP_SECONDS 5

struct storm {
	struct ml_entry entry;
	uint64_t last_ns, count;
	struct stamp stamps[STORM_RETRIES];
};

int storms_init(struct storm_checks *storms)
{
	storms->targets =
		(struct ml_table){ .entry_size = sizeof(struct storm), .limit = MAX_KNOWN_PORTS };
	return ml_table_init(&storms->targets);
}

void storms_take_retry(struct storm_checks *storms, struct findings *findings,
		       const struct dissection *dissection)
{
	struct storm *storm = ml_table_use(&storms->targets, dissection->to.key);
	const struct stamp now = dissection_stamp(dissection);
	struct finding_occurrence occurrence = {
		.kind = FINDING_RETRY_STORM,
		.key = dissection->to.key,
		.suspects = { suspect_at(&dissection->to, dissection->to_node, 0),
			      suspect_at(&dissection->from, dissection->from_node, 0) },
	};
	size_t first_new;

	if (now.unix_ns > storm->last_ns + STORM_GAP_SECONDS * ML_NS_PER_S)
		storm->count = 0;
	storm->last_ns = now.unix_ns;
	storm->stamps[MIN(storm->count, STORM_RETRIES - 1)] = now;
	storm->count++;
	if (storm->count < STORM_RETRIES)
		return;
	/* Once the storm has been reported, only its latest frame is new. */
	first_new = storm->count > STORM_RETRIES ? STORM_RETRIES - 1 : 0;
	for (size_t i = first_new; i < STORM_RETRIES; i++) {
		occurrence.stamps[0] = storm->stamps[i];
		findings_add(findings, &occurrence,
			     "requests to " FIRST_SUBJECT
			     " are sent again and again, so it is slow to answer "
			     "or the way to it loses MADs");
	}
}
