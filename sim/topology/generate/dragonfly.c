// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * A dragonfly: one link between any two switches of a group, and one between any two groups. A
 * switch has its hosts first, then its group, then its links to other groups.
 */
#include <sys/param.h>

#include "sim/topology/generate/plan.h"

/* A balanced dragonfly has 2n switches a group, each with n hosts and n global links. */
static unsigned int balanced_group_size(unsigned int hosts)
{
	unsigned int n = 2;

	while (2 * n * n * (2 * n * n + 1) < hosts)
		n++;
	return 2 * n;
}

static void link_group(struct plan *plan, unsigned int group, unsigned int first_port)
{
	unsigned int first = group * plan->switches;

	for (unsigned int a = 0; a < plan->switches; a++) {
		for (unsigned int b = a + 1; b < plan->switches; b++)
			plan_link(plan, first + a, first_port + b - 1, first + b, first_port + a);
	}
}

/* A group deals its links to the other groups out to its switches in turn. */
static void link_to_later_groups(struct plan *plan, unsigned int a, unsigned int first_port)
{
	unsigned int size = plan->switches;

	for (unsigned int b = a + 1; b < plan->groups; b++)
		plan_link(plan, a * size + (b - 1) % size, first_port + (b - 1) / size,
			  b * size + a % size, first_port + a / size);
}

int generate_dragonfly(struct plan *plan)
{
	unsigned int switches, host_ports, group_hosts;

	if (!plan->switches)
		plan->switches = balanced_group_size(plan->hosts);
	group_hosts = plan->switches * howmany(plan->switches, 2);
	if (!plan->groups)
		plan->groups =
			plan->hosts ? MAX(howmany(plan->hosts, group_hosts), 2) : group_hosts + 1;
	if (!plan->hosts)
		plan->hosts = plan->groups * group_hosts;
	switches = plan->groups * plan->switches;
	host_ports = howmany(plan->hosts, switches);
	if (plan_reserve(plan, switches,
			 host_ports + plan->switches - 1 +
				 howmany(plan->groups - 1, plan->switches)))
		return -1;
	for (unsigned int i = 0; i < switches; i++) {
		if (plan_add_switch(plan, "group%u-switch%u", i / plan->switches + 1,
				    i % plan->switches + 1))
			return -1;
	}
	for (unsigned int group = 0; group < plan->groups; group++) {
		link_group(plan, group, host_ports + 1);
		link_to_later_groups(plan, group, host_ports + plan->switches);
	}
	return plan_add_hosts(plan, switches);
}
