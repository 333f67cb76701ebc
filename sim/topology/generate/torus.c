// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* A torus of switches. Each dimension takes two ports after those of the hosts: up, then down. */
#include <sys/param.h>

#include "sim/topology/generate/plan.h"

#define DEFAULT_SIDE 3
#define DEFAULT_DIMENSIONS 3
#define MOST_HOSTS_PER_SWITCH 16

static void choose_dimensions(struct plan *plan)
{
	unsigned int side = DEFAULT_SIDE;

	while (side * side * side * MOST_HOSTS_PER_SWITCH < plan->hosts)
		side++;
	while (plan->dimension_count < DEFAULT_DIMENSIONS)
		plan->dimensions[plan->dimension_count++] = side;
}

/* Named by its coordinates, of which the first varies fastest: "switch2-0-1". */
static int add_switch(struct plan *plan, unsigned int index)
{
	char coordinates[TORUS_MAX_DIMENSIONS * sizeof("-49151")], *at = coordinates;

	for (unsigned int i = 0; i < plan->dimension_count; index /= plan->dimensions[i++])
		at += sprintf(at, "-%u", index % plan->dimensions[i]);
	return plan_add_switch(plan, "switch%s", coordinates + 1);
}

static void link_rings(struct plan *plan, unsigned int index, unsigned int port)
{
	unsigned int stride = 1;

	for (unsigned int i = 0; i < plan->dimension_count; i++, port += 2) {
		unsigned int size = plan->dimensions[i], position = index / stride % size;
		unsigned int next = index - position * stride + (position + 1) % size * stride;

		if (size > 1)
			plan_link(plan, index, port, next, port + 1);
		stride *= size;
	}
}

int generate_torus(struct plan *plan)
{
	uint64_t switches = 1;
	unsigned int host_ports;

	if (!plan->dimension_count)
		choose_dimensions(plan);
	for (unsigned int i = 0; i < plan->dimension_count; i++) {
		switches *= plan->dimensions[i];
		if (switches > ML_LID_MAX_UNICAST)
			return ml_log_fail(
				plan->loader->log, 0,
				"that many switches are over a subnet's limit of %d LIDs",
				ML_LID_MAX_UNICAST);
	}
	if (!plan->hosts)
		plan->hosts = switches;
	host_ports = howmany(plan->hosts, switches);
	if (plan_reserve(plan, switches, host_ports + 2 * plan->dimension_count))
		return -1;
	for (unsigned int i = 0; i < switches; i++) {
		if (add_switch(plan, i))
			return -1;
	}
	for (unsigned int i = 0; i < switches; i++)
		link_rings(plan, i, host_ports + 1);
	return plan_add_hosts(plan, switches);
}
