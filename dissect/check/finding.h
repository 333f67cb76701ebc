/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What check has found, as plain data for a printer to walk. */
#ifndef MADLAB_DISSECT_CHECK_FINDING_H
#define MADLAB_DISSECT_CHECK_FINDING_H

#include <stdint.h>
#include <stdio.h>

#include "base/arena.h"

enum finding_kind {
	FINDING_UNANSWERED,
	FINDING_RETRY_STORM,
	FINDING_ERROR_STATUS,
	FINDING_BAD_CRC,
	FINDING_BROKEN_RMPP,
	FINDING_SLOW_LINK,
	FINDING_CAPABILITY,
	FINDING_DUPLICATE_LID,
	FINDING_DUPLICATE_GUID,
	FINDING_TWO_MASTERS,
	FINDING_M_KEY,
	FINDING_ERROR_COUNTER,
	FINDING_CM_REJECT,
	FINDING_LINK_FLAP,
	FINDING_LINK_LOST,
	FINDING_SATURATED_COUNTER,
	FINDING_LOSSY_LINK,
	FINDING_SLOW_NODE,
	FINDING_WRONG_MASTER,
	FINDING_MTU,
	FINDING_UNREACHABLE,
	FINDING_CREDIT_LOOP,
};

/* The worst first. */
enum finding_severity {
	SEVERITY_CRITICAL, /* nodes cannot be reached, or the whole subnet is at risk */
	SEVERITY_ERROR,	   /* something is being lost or refused */
	SEVERITY_WARNING,  /* it works, but worse than it should */
};

/* 0 or NULL means unknown. */
struct finding_subject {
	uint64_t guid;	  /* of the node */
	const char *name; /* as it came from the wire, so it needs escapes */
	uint16_t lid;
	uint8_t port; /* 0 for the node as a whole */
};

#define FINDING_FRAMES 6
#define FINDING_MAX_TEXT 16384

struct finding {
	enum finding_kind kind;
	enum finding_severity severity;
	uint64_t frame_count;		 /* 0 if it does not come from a capture */
	uint64_t frames[FINDING_FRAMES]; /* the first of them */
	uint64_t first_ns, last_ns;	 /* since 1970; 0 if the source has no times */
	const char *text;		 /* a sentence with its full stop, safe for a terminal */
	/* The one at fault is first. A link is its two ends, and a loop the ports that it leaves
	 * by. */
	const struct finding_subject *subjects;
	size_t subject_count;
	uint32_t cut_off; /* how many further nodes lie behind the fault */
};

/* Starts zeroed. The worst findings come first, and among equals the earliest. */
struct finding_list {
	struct finding *findings;
	size_t count;
	struct ml_arena arena;
};

void finding_list_free(struct finding_list *list);

/* "slow-link" and "warning". */
const char *finding_kind_name(enum finding_kind kind);
const char *finding_severity_name(enum finding_severity severity);

enum finding_severity finding_kind_severity(enum finding_kind kind);

/* Each prints one line. */
void finding_print_text(const struct finding *finding, FILE *out);
void finding_print_json(const struct finding *finding, FILE *out);

#endif
