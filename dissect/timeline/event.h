/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* One thing that happened on a subnet, and the words for it. */
#ifndef MADLAB_DISSECT_TIMELINE_EVENT_H
#define MADLAB_DISSECT_TIMELINE_EVENT_H

#include <stdio.h>

#include "dissect/analysis/link_watch.h"
#include "dissect/words/words.h"

enum event_kind {
	EVENT_HEAVY_SWEEP,
	EVENT_LIGHT_SWEEP,
	EVENT_LINK_DOWN,
	EVENT_LINK_UP,
	EVENT_LINK_BOUNCE,
	EVENT_TRAP,
	EVENT_REPORT,
	EVENT_MANAGER,
	EVENT_JOIN,
	EVENT_LEAVE,
	EVENT_KINDS,
};

struct sweep_details {
	uint32_t nodes; /* that answered; in a light sweep, switches */
	uint32_t requests, sets, answers;
	bool by_manager;
};

struct link_details {
	struct link_end peer;
	uint64_t counted_downs; /* the rise of LinkDownedCounter, or 0 if a state showed it */
	uint64_t since_ns;	/* when the link was last seen before the change */
};

enum manager_change {
	MANAGER_STATE,	 /* its SMInfo shows a state */
	MANAGER_CONTROL, /* it was sent a Set of SMInfo */
	MANAGER_CLAIM,	 /* it gives ports its LID as their MasterSMLID */
};

struct manager_details {
	enum manager_change change;
	uint64_t guid;	  /* of its port, from its SMInfo */
	uint64_t sender;  /* of a control: a node's key */
	uint32_t control; /* an SMControl */
	uint16_t old_master_lid;
	uint8_t state, priority;
};

struct membership_details {
	uint8_t record[SIZEOF_MCMemberRecord];
	const struct ml_class *class;
	uint16_t status;
	bool is_answered;
};

struct event {
	struct ml_entry entry;
	enum event_kind kind;
	uint64_t frame;
	uint64_t first_ns, last_ns;
	uint64_t node;		    /* the key of the node that it is about, or 0 */
	struct saved_place address; /* of that node; its key is 0 if there is none */
	uint8_t port;		    /* of that node, or 0 */
	bool is_tentative;	    /* may turn out to be no event */
	uint64_t repeats;	    /* of a light sweep: how many like it followed */
	uint64_t folded;	    /* if not 0, it only stands for that many more of its kind */
	union {
		struct sweep_details sweep;
		struct link_details link;
		struct manager_details manager;
		struct membership_details membership;
		uint8_t notice[SIZEOF_Notice];
	};
};

/* "link-down". */
const char *event_kind_name(enum event_kind kind);

/* Whether it is a join or a leave that was refused or not answered. */
bool event_has_failed(const struct event *event);

/* A sentence without a full stop, safe for a terminal. It takes at most EVENT_TEXT_MAX. */
#define EVENT_TEXT_MAX (4 * WORDS_MAX)
char *event_put_text(char *p, const struct event *event, const struct known_nodes *nodes);

/* "2026-03-01 14:05:09.250", in the local time zone. */
char *event_put_time(char *p, uint64_t unix_ns);

/* Each prints one line. */
void event_print_text(const struct event *event, const struct known_nodes *nodes, FILE *out);
void event_print_json(const struct event *event, const struct known_nodes *nodes, FILE *out);

#endif
