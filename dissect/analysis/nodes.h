/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Learns from facts, as they come, which node is at which LID or path, and what it is like. */
#ifndef MADLAB_DISSECT_ANALYSIS_NODES_H
#define MADLAB_DISSECT_ANALYSIS_NODES_H

#include "dissect/analysis/dissection.h"
#include "dissect/analysis/name_map.h"
#include "survey/survey.h"

struct known_nodes {
	struct ml_table nodes, places, earlier_places, fec_modes;
	const struct name_map *name_map;
	uint32_t requester; /* of the current packet: the kernel's half of its transaction ID */
};

/* Set @name_map before. */
int nodes_init(struct known_nodes *nodes);
void nodes_destroy(struct known_nodes *nodes);

/* Returns the node that @fact is about, or NULL. An adapter's port 0 becomes its real number. */
const struct known_node *nodes_learn(struct known_nodes *nodes, struct fact *fact);

/* Learns the name and the LIDs of a node that another source describes, and returns it. */
const struct known_node *nodes_learn_surveyed(struct known_nodes *nodes,
					      const struct survey_node *surveyed);

/* Puts the names of the node name map in the place of the descriptions of @survey. */
void nodes_rename_surveyed(const struct known_nodes *nodes, struct survey *survey);

/* The key under which such a node is known. */
uint64_t known_node_key(const struct survey_node *surveyed);

/* A node that only ever answered at a LID has that as its key. */
static inline bool known_node_key_is_lid(uint64_t key)
{
	return key && key <= UINT16_MAX;
}

/* Sets the packet's nodes and, if it depends on FEC, its variant. */
void nodes_name_ends(struct known_nodes *nodes, struct dissection *dissection);

/* These return NULL if nothing is known. */
const struct known_node *known_node_at(const struct known_nodes *nodes, const struct place *place);
const struct known_node *known_node_by_key(const struct known_nodes *nodes, uint64_t key);

/* What is known by now of a node that was noted by its @key or its @place. Either is optional. */
const struct known_node *known_node_identify(const struct known_nodes *nodes, uint64_t key,
					     const struct place *place);

/* Whether only other requesters have shown where this path leads. */
bool known_node_is_guess(const struct known_nodes *nodes, const struct place *place);

/* Its name in the map, or else its description. Empty if it has neither or @node is NULL. */
struct ml_span known_node_name(const struct known_node *node);

/* Whether a port has a LID of its own, as far as is known. @node may be NULL. */
bool known_node_is_end_port(const struct known_node *node, unsigned int port);

#endif
