/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The link that a PortInfo describes, in the light of the capability masks that apply to it. */
#ifndef MADLAB_DISSECT_ANALYSIS_PORT_H
#define MADLAB_DISSECT_ANALYSIS_PORT_H

#include "codec/link.h"
#include "dissect/analysis/dissection.h"

struct port_link {
	enum ml_width width;
	enum ml_speed speed;   /* what a reader who heeds IsExtendedSpeedsSupported sees */
	enum ml_speed claimed; /* the best that any speed field says */
	unsigned int believed; /* the set of speeds that such a reader can see */
	const char *missing;   /* a capability that @claimed or @width needs and lacks, or NULL */
};

/* @node may be NULL. Where the masks are unknown, the fields are believed. */
struct port_link port_link(struct ml_span port_info, const struct known_node *node,
			   unsigned int port);

/* The speed and width of a port that is down mean nothing. */
bool port_has_link(struct ml_span port_info, const struct port_link *link);

/* The PortInfo of a good answer that holds exactly one. Empty for any other packet. */
struct ml_span dissection_port(const struct dissection *dissection, struct port_link *link);

#endif
