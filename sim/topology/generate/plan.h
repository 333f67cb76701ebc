/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the generators share. */
#ifndef MADLAB_SIM_TOPOLOGY_GENERATE_PLAN_H
#define MADLAB_SIM_TOPOLOGY_GENERATE_PLAN_H

#include "sim/topology/loader/loader.h"

#define TORUS_MAX_DIMENSIONS 6

/* A number is 0 unless the user gave it. */
struct plan {
	struct loader *loader;
	unsigned int hosts, radix, levels, groups, switches;
	unsigned int dimensions[TORUS_MAX_DIMENSIONS], dimension_count;
	const struct model *adapter_model, *switch_model;
	struct capability capability; /* of every port; an empty set is the device's own */
	struct node **switch_nodes;   /* in the order that they were added */
	unsigned int switch_count;
};

/* The ports of the switch model that take cables. An odd last one is the aggregation node's. */
unsigned int plan_device_radix(const struct plan *plan);

/* Checks the size of the fabric, once the radix and the hosts are settled. */
int plan_reserve(struct plan *plan, uint64_t switches, uint64_t ports_needed);

int plan_add_switch(struct plan *plan, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* Spreads the hosts evenly over the first @switches switches, from port 1 on. */
int plan_add_hosts(struct plan *plan, unsigned int switches);

/* Links two switches, by their indexes. */
void plan_link(struct plan *plan, unsigned int a, unsigned int a_port, unsigned int b,
	       unsigned int b_port);

int generate_fat_tree(struct plan *plan);
int generate_torus(struct plan *plan);
int generate_dragonfly(struct plan *plan);

#endif
