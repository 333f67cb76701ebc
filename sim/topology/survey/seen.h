/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * An answer seldom says which node it is from. So answers are first filed under the place that
 * they came from, a LID or a directed path, and places are matched to nodes at the end.
 */
#ifndef MADLAB_SIM_TOPOLOGY_SURVEY_SEEN_H
#define MADLAB_SIM_TOPOLOGY_SURVEY_SEEN_H

#include "codec/arena.h"
#include "codec/schema.h"
#include "sim/topology/index.h"
#include "sim/topology/loader.h"
#include "sim/topology/survey.h"

enum topic {
	/* Of a node, and filed with its first end port. */
	SEEN_NODE_INFO,
	SEEN_DESCRIPTION,
	SEEN_SWITCH_INFO,
	SEEN_PERF_CLASS,
	/* Of a port. */
	SEEN_PORT_INFO,
	SEEN_FEC,
	SEEN_FDR10,
	SEEN_COUNTERS,
	SEEN_EXTENDED_COUNTERS,
	SEEN_SPEED_COUNTERS,
	TOPICS,
};

const struct ml_layout *topic_layout(enum topic topic);
uint8_t topic_class(enum topic topic);

struct answer {
	struct answer *next;
	struct place *place;
	uint64_t time; /* counts answers */
	uint8_t topic;
	uint8_t port; /* as asked, so 0 may be an adapter's arrival port */
	uint8_t image[];
};

/* The start of directed paths, a LID, or one hop on from another place. */
struct place {
	struct place *next, *parent;
	const struct answer *node_info;
	struct seen_port *arrival; /* once the place is matched */
	uint64_t time;		   /* of the last answer that came through it */
	uint32_t id;
	uint16_t lid;	      /* 0 unless it is known by one */
	uint8_t exit;	      /* of the parent */
	uint8_t link_arrival; /* where a LinkRecord says that the hop ends */
};

struct seen_port {
	struct seen_node *node;
	struct seen_port *peer;
	const struct answer *answers[TOPICS];
	uint64_t guid;	    /* 0 unless a NodeInfo came through it */
	uint64_t link_time; /* when the link last carried an answer */
	uint16_t lid;	    /* at which it answered, if it did */
	uint8_t number;
	bool rate_assumed; /* its link runs at a rate that its own answers do not allow */
};

struct seen_node {
	struct seen_node *next;
	struct node *node;
	const char *description;
	uint64_t guid; /* 0 for a requester that never described itself */
	uint8_t type, port_count;
	bool is_named_by_description;
	struct seen_port ports[];
};

struct survey {
	struct ml_arena arena;
	struct index hops, lids, origins, agents, combined_routes, questions, guids;
	struct place *first_place, *last_place, *origin, *first_origin;
	struct answer *answers;
	struct seen_node *first_node, *last_node;
	uint64_t time;
	uint32_t place_count;
	size_t unplaced; /* answers from places that match no node */
	bool wants_counters, out_of_memory;
};

void *survey_alloc(struct survey *survey, size_t size);
void survey_index(struct survey *survey, struct index *index, uint64_t key, void *value);

/* Matches places to nodes, and gives each port its answers. */
void survey_resolve(struct survey *survey);

static inline struct seen_port *seen_first_end(struct seen_node *node)
{
	return &node->ports[node->type != NodeType_Switch];
}

/* An empty span if there was no such answer. */
static inline struct ml_span seen_image(const struct seen_port *port, enum topic topic)
{
	const struct answer *answer = port->answers[topic];

	return answer ? ml_span(answer->image, topic_layout(topic)->size) : ml_span(NULL, 0);
}

static inline struct port *built_port(const struct seen_port *port)
{
	return node_port(port->node->node, port->number);
}

/* NULL after the node's last port. */
static inline struct seen_port *seen_next_port(struct seen_port *port)
{
	return port->number < port->node->port_count ? port + 1 : NULL;
}

/* Sets what the port supports and enables. */
void survey_set_capability(struct fabric *fabric, const struct seen_port *seen);

/* Cables two ports so that they train as they were seen to. False if the fabric has no room. */
bool survey_link(struct fabric *fabric, struct seen_port *a, struct seen_port *b);

/* Overrides the fixed fields in which the answer on @topic differs from @expected. */
bool survey_override(struct fabric *fabric, const struct seen_port *seen, enum topic topic,
		     struct ml_span expected);

/* Warns of what was not seen. */
void survey_report(const struct survey *survey, struct loader *loader);

#endif
