/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The cables that were seen, as a graph, to tell what lies behind a link or a switch. */
#ifndef MADLAB_DISSECT_CHECK_CABLING_H
#define MADLAB_DISSECT_CHECK_CABLING_H

#include "dissect/check/findings.h"

/* One direction of a cable. Edges and vertices are numbered, for tables kept beside them. */
struct cabling_edge {
	struct ml_entry entry; /* has the key of @port */
	const struct known_port *port;
	struct cabling_vertex *from, *to;
	struct cabling_edge *next, *back;
	uint32_t index;
};

#define NO_DISTANCE UINT32_MAX

struct cabling_vertex {
	struct ml_entry entry; /* has the key of @node */
	const struct known_node *node;
	struct cabling_edge *edges;
	struct cabling_edge *only_way_in; /* if all shortest ways from the origin end with it */
	uint32_t distance;		  /* in cables from the origin */
	uint32_t index;
};

/* Starts zeroed. */
struct cabling {
	const struct known_nodes *nodes;
	struct ml_table vertices, edges;
	struct cabling_vertex *origin;	     /* where the requests come from; may be NULL */
	struct cabling_vertex **by_distance; /* the vertices that it reaches */
	size_t reached;
};

/* @origin is the key of a node. -1 if there is no memory. */
int cabling_build(struct cabling *cabling, const struct known_ports *ports,
		  const struct known_nodes *nodes, uint64_t origin);
void cabling_free(struct cabling *cabling);

static inline struct cabling_vertex *cabling_find_vertex(const struct cabling *cabling,
							 uint64_t node)
{
	return ml_table_find(&cabling->vertices, node);
}

static inline struct cabling_edge *cabling_find_edge(const struct cabling *cabling, uint64_t node,
						     unsigned int port)
{
	return ml_table_find(&cabling->edges, known_port_key(node, port));
}

static inline bool cabling_forwards(const struct cabling *cabling,
				    const struct cabling_vertex *vertex)
{
	return vertex == cabling->origin || vertex->node->type == NodeType_Switch;
}

/* Whether a walk goes on to the far end of @edge. It must be true at most once for each vertex. */
typedef bool cabling_step(void *context, struct cabling_edge *edge);

/* Walks breadth first from the @count vertices in @queue, adds to it, and returns its length. */
size_t cabling_walk(const struct cabling *cabling, struct cabling_vertex **queue, size_t count,
		    cabling_step *step, void *context);

/* The port that a directed request for @place left by last. Zeros if that is unknown. */
struct suspect cabling_last_exit(const struct cabling *cabling, const struct place *place);

/* The node that @request was meant for, or NULL. */
const struct cabling_vertex *cabling_target(const struct cabling *cabling,
					    const struct open_request *request);

/* The edges that a request for @place is sure to cross, the last first. Returns how many. */
size_t cabling_route(const struct cabling *cabling, const struct place *place, uint64_t node,
		     const struct cabling_edge *route[PLACE_MAX_PATH]);

#define cabling_for_each_edge(edge_, vertex) \
	for (struct cabling_edge *edge_ = (vertex)->edges; edge_; edge_ = edge_->next)

#endif
