// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * A non-blocking fat tree. All switches of a level are cabled alike, and every leaf has a host,
 * since opensm's ftree engine accepts nothing less.
 */
#include <sys/param.h>

#include "sim/topology/generate/plan.h"

#define DEFAULT_HOSTS 64

static unsigned int capacity(unsigned int radix, unsigned int levels)
{
	unsigned int half = radix / 2;

	return 2 * half * half * (levels == 3 ? half : 1);
}

/* The fewest top switches that share the @half uplinks of each of @below switches evenly. */
static unsigned int top_count(unsigned int half, unsigned int below)
{
	unsigned int tops = 1;

	while (half % tops || half / tops * below > 2 * half)
		tops++;
	return tops;
}

/* Cables the uplinks of the @position'th switch under a row of @tops that starts at @first_top. */
static void link_up(struct plan *plan, unsigned int lower, unsigned int position,
		    unsigned int first_top, unsigned int tops)
{
	unsigned int half = plan->radix / 2, parallel = half / tops;

	for (unsigned int i = 0; i < half; i++)
		plan_link(plan, lower, half + 1 + i, first_top + i / parallel,
			  1 + position * parallel + i % parallel);
}

static int add_row(struct plan *plan, const char *name, unsigned int count)
{
	for (unsigned int i = 1; i <= count; i++) {
		if (plan_add_switch(plan, "%s%u", name, i))
			return -1;
	}
	return 0;
}

static int one_level(struct plan *plan)
{
	if (plan_reserve(plan, 1, plan->hosts) || add_row(plan, "leaf", 1))
		return -1;
	return plan_add_hosts(plan, 1);
}

static int two_levels(struct plan *plan)
{
	unsigned int half = plan->radix / 2;
	unsigned int leaves = MAX(howmany(plan->hosts, half), MIN(plan->hosts, 2));
	unsigned int spines = top_count(half, leaves);

	if (plan_reserve(plan, leaves + spines, 0) || add_row(plan, "leaf", leaves) ||
	    add_row(plan, "spine", spines))
		return -1;
	for (unsigned int leaf = 0; leaf < leaves; leaf++)
		link_up(plan, leaf, leaf, leaves, spines);
	return plan_add_hosts(plan, leaves);
}

/* Pods of leaves and spines. The n'th spines of all pods share one row of cores. */
static int three_levels(struct plan *plan)
{
	unsigned int half = plan->radix / 2;
	unsigned int pods = MAX(howmany(plan->hosts, half * half), MIN(plan->hosts, 2));
	unsigned int pod_leaves = howmany(howmany(plan->hosts, half), pods);
	unsigned int leaves = pods * pod_leaves, spines = pods * half, row = top_count(half, pods);

	if (plan_reserve(plan, leaves + spines + half * row, 0) || add_row(plan, "leaf", leaves) ||
	    add_row(plan, "spine", spines) || add_row(plan, "core", half * row))
		return -1;
	for (unsigned int leaf = 0; leaf < leaves; leaf++)
		link_up(plan, leaf, leaf % pod_leaves, leaves + leaf / pod_leaves * half, half);
	for (unsigned int pod = 0; pod < pods; pod++) {
		for (unsigned int n = 0; n < half; n++)
			link_up(plan, leaves + pod * half + n, pod, leaves + spines + n * row, row);
	}
	return plan_add_hosts(plan, leaves);
}

int generate_fat_tree(struct plan *plan)
{
	unsigned int most_levels = plan->levels ? plan->levels : 3;

	if (!plan->hosts)
		plan->hosts = DEFAULT_HOSTS;
	if (plan->levels == 1)
		return one_level(plan);
	if (!plan->radix) {
		plan->radix = plan_device_radix(plan);
		while (plan->radix < ML_NODE_MAX_PORTS &&
		       capacity(plan->radix, most_levels) < plan->hosts)
			plan->radix += 2;
	}
	if (capacity(plan->radix, most_levels) < plan->hosts)
		return ml_log_fail(plan->loader->log, 0,
				   "%u levels of %u-port switches hold at most %u hosts",
				   most_levels, plan->radix, capacity(plan->radix, most_levels));
	if (plan->levels == 3 || capacity(plan->radix, 2) < plan->hosts)
		return three_levels(plan);
	return two_levels(plan);
}
