/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Nodes and ports by the names that users give them. These search the whole fabric. */
#ifndef MADLAB_SIM_FABRIC_FIND_H
#define MADLAB_SIM_FABRIC_FIND_H

#include "sim/fabric/fabric.h"

/* For a caller that will look up many nodes: a node's exact name is then found without a search. */
void fabric_index_names(struct fabric *fabric);

/*
 * A name, a description, a host with one adapter, a node or port GUID, or "lid:N". NULL or "" is
 * the default node.
 */
struct node *fabric_find_node(const struct fabric *fabric, const char *text,
			      struct ml_error *error);

/* The same, but any host will do, and stands for its first adapter. */
struct node *fabric_find_node_or_host(const struct fabric *fabric, const char *text,
				      struct ml_error *error);

/* "NODE/NUMBER", split at the last slash. */
struct port *fabric_find_port(const struct fabric *fabric, const char *text,
			      struct ml_error *error);

/* A port, or else a node, in which case *@port is NULL. */
struct node *fabric_find_target(const struct fabric *fabric, const char *text, struct port **port,
				struct ml_error *error);

#endif
