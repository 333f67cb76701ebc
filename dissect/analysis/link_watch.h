/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Follows the links of a subnet through a capture, and tells when one goes down or comes up. */
#ifndef MADLAB_DISSECT_ANALYSIS_LINK_WATCH_H
#define MADLAB_DISSECT_ANALYSIS_LINK_WATCH_H

#include "dissect/analysis/known_ports.h"

struct link_end {
	uint64_t node; /* a key for known_node_by_key(), or 0 if the end is unknown */
	uint8_t port;
};

enum link_change {
	LINK_WENT_DOWN, /* a port that had a link is Down */
	LINK_CAME_UP,	/* a port that was Down has a link */
	LINK_RETRAINED, /* a port that was Armed or Active is in Init, so it was down in between */
	LINK_COUNTED,	/* LinkDownedCounter rose; the other changes may have told of those downs */
};

/* What both ends show is told once, of the end that showed it first. */
struct link_event {
	enum link_change change;
	struct link_end end, peer;
	struct stamp seen;  /* the answer that showed it */
	struct stamp since; /* the last that did not */
	uint64_t downs;	    /* how often the link went down; 0 if it came up */
	bool was_told;	    /* a count of one down, which a change of state has shown already */
};

struct link_watch {
	void (*changed)(void *context, const struct link_event *event);
	void *context;
	struct known_ports *ports;
};

/* Takes what a dissector with TRACK_NODES gives its observer, and the fact's @cable. */
void link_watch_fact(struct link_watch *watch, const struct dissection *dissection,
		     const struct fact *fact, const struct known_node *node,
		     struct known_cable cable);

/* The other end of the last cable that was seen at @end. */
struct link_end link_watch_peer(const struct link_watch *watch, struct link_end end);

#endif
