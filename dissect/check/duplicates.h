/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* LIDs and GUIDs that two nodes have. */
#ifndef MADLAB_DISSECT_CHECK_DUPLICATES_H
#define MADLAB_DISSECT_CHECK_DUPLICATES_H

#include "dissect/check/port_context.h"

/* Who last claimed each LID and each port GUID. */
struct duplicate_checks {
	struct ml_table lids, guids;
};

int duplicates_init(struct duplicate_checks *duplicates);
void duplicates_destroy(struct duplicate_checks *duplicates);

/* These claim for the node of @context. */
void duplicates_claim_lids(struct duplicate_checks *duplicates, const struct port_context *context,
			   unsigned int first, unsigned int count);
void duplicates_claim_guid(struct duplicate_checks *duplicates, const struct port_context *context,
			   uint64_t guid);

/* Only what @node claimed, or if that is 0 whatever anybody did. */
void duplicates_release_lids(struct duplicate_checks *duplicates, unsigned int first,
			     unsigned int count, uint64_t node);

/* Takes a cable that is not connected yet. @sweep is 0 if it says nothing about GUIDs. */
void duplicates_check_cable(const struct port_context *context, struct known_cable cable,
			    uint32_t sweep);

#endif
