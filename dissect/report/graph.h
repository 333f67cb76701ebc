/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* A subnet as it is drawn: its switches and the cables between them, with hosts hung on each. */
#ifndef MADLAB_DISSECT_REPORT_GRAPH_H
#define MADLAB_DISSECT_REPORT_GRAPH_H

#include "survey/survey.h"

/* A switch, or a host that is cabled to no switch. */
struct graph_vertex {
	const struct survey_node *node;
	struct graph_vertex **neighbours; /* each once, however many cables lead there */
	unsigned int degree;
	unsigned int host_count; /* its ports that lead to hosts */

	/* The layout sets the rest. */
	unsigned int level, group;
	double x, y; /* of the middle of its box */
	double width, height;
	double angle; /* by which it is turned, with its hosts, in radians */
};

/* Starts zeroed. Nodes without a cable are left out. */
struct graph {
	struct ml_arena arena;
	struct graph_vertex **vertices; /* by name, until a layout sorts them */
	struct graph_vertex **by_node;	/* by the node's index; NULL for one that is no vertex */
	unsigned int count;
	unsigned int link_count; /* pairs of neighbours */
	unsigned int most_hosts; /* of one vertex */
	unsigned int uncabled;	 /* nodes */
};

/* -1 if there is no memory. */
int graph_build(struct graph *graph, const struct survey *survey);
void graph_free(struct graph *graph);

/* Whether @port is a switch's and leads to a host. */
bool graph_leads_to_host(const struct survey_port *port);

/* Orders of vertices. In that by name, leaf2 comes before leaf10. */
typedef int vertex_order(const struct graph_vertex *a, const struct graph_vertex *b);
vertex_order vertex_by_name, vertex_by_guid;
void graph_sort(struct graph *graph, vertex_order *order);

bool vertex_has_neighbour(const struct graph_vertex *vertex, const struct graph_vertex *other);

#define vertex_for_each_neighbour(other_, of_)                       \
	for (struct graph_vertex **at_ = (of_)->neighbours, *other_; \
	     at_ < (of_)->neighbours + (of_)->degree && (other_ = *at_); at_++)

#endif
