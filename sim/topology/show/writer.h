/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the writers of fabrics share. */
#ifndef MADLAB_SIM_TOPOLOGY_SHOW_WRITER_H
#define MADLAB_SIM_TOPOLOGY_SHOW_WRITER_H

#include <stdio.h>

#include "base/escape.h"
#include "sim/fabric/fabric.h"

/* In double quotes, for JSON or YAML. */
void show_quoted(FILE *out, struct ml_span text);
void show_string(FILE *out, const char *text);

struct ml_span shown_name(const struct fabric *fabric, const struct node *node);
struct ml_span shown_description(const struct node *node);

/* Port 0 of a switch, or port 1. */
struct port *node_first_end_port(const struct node *node);

/* Visits one end of each cable. */
#define for_each_link(port_, fabric)        \
	for_each_node(node_, fabric)        \
		for_each_port(port_, node_) \
			if (port_->peer > fabric_ref(fabric, port_))

/* "Down", "Init", "Armed" or "Active": the lower of the ends' states. */
const char *link_state_name(const struct port *port, const struct port *peer);

/* These fail only if memory runs out. */
int show_table(struct fabric *fabric, FILE *out);
int show_yaml(struct fabric *fabric, FILE *out);
int show_json(struct fabric *fabric, FILE *out);
int show_dot(struct fabric *fabric, FILE *out);

#endif
