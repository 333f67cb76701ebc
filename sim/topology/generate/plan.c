// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/topology/generate/plan.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/param.h>

#include "sim/fabric/build.h"
#include "sim/fabric/capability.h"
#include "sim/fabric/link.h"

#define NAME_SIZE 64

unsigned int plan_device_radix(const struct plan *plan)
{
	return MAX(plan->switch_model->device.ports & ~1U, 2);
}

int plan_reserve(struct plan *plan, uint64_t switches, uint64_t ports_needed)
{
	if (plan->hosts + switches > ML_LID_MAX_UNICAST)
		return ml_log_fail(plan->loader->log, 0,
				   "%u hosts and %" PRIu64
				   " switches are over a subnet's limit of %d LIDs",
				   plan->hosts, switches, ML_LID_MAX_UNICAST);
	if (ports_needed > (plan->radix ? plan->radix : ML_NODE_MAX_PORTS))
		return ml_log_fail(plan->loader->log, 0,
				   "that needs switches with %" PRIu64 " ports, not %u",
				   ports_needed, plan->radix ? plan->radix : ML_NODE_MAX_PORTS);
	if (!plan->radix)
		plan->radix = MAX(ports_needed, plan_device_radix(plan));
	plan->switch_nodes = calloc(switches, sizeof(struct node *));
	return plan->switch_nodes ? 0 : ml_log_fail(plan->loader->log, 0, "out of memory");
}

static struct node *add_node(const struct plan *plan, const struct node_spec *spec)
{
	struct loader *loader = plan->loader;
	struct node *node = fabric_add_node(loader->fabric, spec, loader->log->error);

	if (!node) {
		ml_log_fail(loader->log, 0, "%s", loader->log->error->message);
		return NULL;
	}
	for_each_port(port, node) {
		struct capability capability = port->capability;

		if (plan->capability.speeds)
			capability.speeds = plan->capability.speeds;
		if (plan->capability.widths)
			capability.widths = plan->capability.widths;
		if (capability.speeds != port->capability.speeds ||
		    capability.widths != port->capability.widths)
			port_set_capability(loader->fabric, port, capability);
	}
	return node;
}

int plan_add_switch(struct plan *plan, const char *format, ...)
{
	char name[NAME_SIZE];
	struct node_spec spec = { .name = name, .model = plan->switch_model };
	va_list args;

	va_start(args, format);
	vsnprintf(name, sizeof(name), format, args);
	va_end(args);
	if (plan->radix != plan_device_radix(plan) || plan->radix > spec.model->device.ports)
		spec.port_count = (uint8_t)plan->radix;
	plan->switch_nodes[plan->switch_count] = add_node(plan, &spec);
	return plan->switch_nodes[plan->switch_count++] ? 0 : -1;
}

int plan_add_hosts(struct plan *plan, unsigned int switches)
{
	char name[NAME_SIZE];
	const struct node_spec spec = { .name = name,
					.model = plan->adapter_model,
					.port_count = 1 };
	unsigned int host = 0;

	for (unsigned int i = 0; i < switches; i++) {
		unsigned int share = plan->hosts / switches + (i < plan->hosts % switches);

		for (unsigned int number = 1; number <= share; number++) {
			struct node *node;

			snprintf(name, sizeof(name), "host%u", ++host);
			node = add_node(plan, &spec);
			if (!node)
				return -1;
			link_connect(plan->loader->fabric, node_port(node, 1),
				     node_port(plan->switch_nodes[i], number),
				     (struct ml_rates){ 0 });
		}
	}
	return 0;
}

void plan_link(struct plan *plan, unsigned int a, unsigned int a_port, unsigned int b,
	       unsigned int b_port)
{
	link_connect(plan->loader->fabric, node_port(plan->switch_nodes[a], a_port),
		     node_port(plan->switch_nodes[b], b_port), (struct ml_rates){ 0 });
}
