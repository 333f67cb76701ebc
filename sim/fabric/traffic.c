// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * InfiniBand drops nothing: an overfull link slows its flows all the way back to their sources. So
 * a flow has one rate on its whole route, which is its share of the link that slows it most.
 */
#include "sim/fabric/traffic.h"

#include <sys/param.h>

#include "sim/fabric/counters.h"
#include "sim/fabric/route.h"

/* A longer route is taken for a loop. */
#define MAX_ROUTE_LINKS 256

struct flow {
	ref_t next, next_of_source;
	ref_t from, to;
	double rate; /* 0 once it has ended; its memory then serves its source's next flow */
};

struct link_rates {
	double sent, demand;
};

/* What leaves by one port. */
struct link_load {
	ref_t next;
	ref_t port;
	ref_t first_flow; /* of those that start at the port */
	double own_rate;  /* from traffic_set_link() */
	struct link_rates flows;
	struct link_rates counted; /* what the counters were last told */
};

struct flow_route {
	struct port *exits[MAX_ROUTE_LINKS];
	size_t length; /* 0 if the destination cannot be reached */
};

#define for_each_flow(flow_, fabric)                                                 \
	for (struct flow *flow_ = fabric_at(fabric, (fabric)->header->flows); flow_; \
	     flow_ = fabric_at(fabric, flow_->next))

#define for_each_load(load_, fabric)                                                      \
	for (struct link_load *load_ = fabric_at(fabric, (fabric)->header->loads); load_; \
	     load_ = fabric_at(fabric, load_->next))

/* NULL if there is no room. */
static struct link_load *load_of(struct fabric *fabric, struct port *port)
{
	struct port_data *data = port_make_data(fabric, port);
	struct link_load *load;

	if (!data)
		return NULL;
	if (data->load)
		return fabric_object(fabric, data->load);
	load = fabric_alloc(fabric, sizeof(*load));
	if (!load)
		return NULL;
	load->port = fabric_ref(fabric, port);
	load->next = fabric->header->loads;
	__atomic_store_n(&fabric->header->loads, fabric_ref(fabric, load), __ATOMIC_RELEASE);
	__atomic_store_n(&data->load, fabric_ref(fabric, load), __ATOMIC_RELEASE);
	return load;
}

static void trace(struct fabric *fabric, const struct flow *flow, struct flow_route *route)
{
	const struct port *to = fabric_object(fabric, flow->to);
	uint16_t lid = port_lid(to);
	struct port *at = fabric_object(fabric, flow->from);

	route->length = 0;
	for (size_t length = 1; flow->rate > 0 && lid && length <= MAX_ROUTE_LINKS; length++) {
		struct port *exit = route_exit(fabric, at, lid);

		at = exit ? port_peer(fabric, exit) : NULL;
		if (!at || !port_is_linked(exit) || port_capacity(exit) == 0)
			return;
		route->exits[length - 1] = exit;
		if (end_port(at) == to) {
			route->length = length;
			return;
		}
		if (!node_is_switch(port_node(at)))
			return;
	}
}

/* A flow asks no more of a link than the links before it let through. */
static bool add_demand(struct fabric *fabric, const struct flow *flow)
{
	struct flow_route route;
	double rate = flow->rate;

	trace(fabric, flow, &route);
	for (size_t i = 0; i < route.length; i++) {
		struct link_load *load = load_of(fabric, route.exits[i]);

		if (!load)
			return false;
		load->flows.demand += rate;
		rate = MIN(rate, port_capacity(route.exits[i]));
	}
	return true;
}

/* Comes after add_demand() for all flows, which has made the loads. */
static void add_sent(struct fabric *fabric, const struct flow *flow)
{
	double asked = flow->rate, sent = flow->rate;
	struct flow_route route;

	trace(fabric, flow, &route);
	for (size_t i = 0; i < route.length; i++) {
		const struct link_load *load = load_of(fabric, route.exits[i]);
		double capacity = port_capacity(route.exits[i]);

		sent = MIN(sent, capacity * asked / (load->own_rate + load->flows.demand));
		asked = MIN(asked, capacity);
	}
	for (size_t i = 0; i < route.length; i++)
		load_of(fabric, route.exits[i])->flows.sent += sent;
}

static bool tell_counters(struct fabric *fabric, struct link_load *load)
{
	const struct link_rates rates = { load->own_rate + load->flows.sent,
					  load->own_rate + load->flows.demand };

	if (rates.sent == load->counted.sent && rates.demand == load->counted.demand)
		return true;
	if (!counters_set_traffic(fabric, fabric_object(fabric, load->port), rates.sent,
				  rates.demand))
		return false;
	load->counted = rates;
	return true;
}

/* May be cut off anywhere and run again. */
bool traffic_spread_flows(struct fabric *fabric)
{
	fabric->header->traffic_due = true;
	for_each_load(load, fabric)
		load->flows = (struct link_rates){ 0 };
	for_each_flow(flow, fabric) {
		if (!add_demand(fabric, flow))
			return false;
	}
	for_each_flow(flow, fabric)
		add_sent(fabric, flow);
	for_each_load(load, fabric) {
		if (!tell_counters(fabric, load))
			return false;
	}
	fabric->header->traffic_due = false;
	return true;
}

bool traffic_set_link(struct fabric *fabric, struct port *port, uint64_t rate)
{
	struct link_load *load = load_of(fabric, port);

	if (!load)
		return false;
	load->own_rate = (double)rate;
	return load->flows.demand > 0 ? traffic_spread_flows(fabric) : tell_counters(fabric, load);
}

/* The flow between the ports, else one that has ended, else a new one. */
static struct flow *flow_for(struct fabric *fabric, struct link_load *source, ref_t to)
{
	struct flow *unused = NULL;

	for (struct flow *flow = fabric_at(fabric, source->first_flow); flow;
	     flow = fabric_at(fabric, flow->next_of_source)) {
		if (flow->to == to)
			return flow;
		if (flow->rate == 0)
			unused = flow;
	}
	if (unused)
		return unused;
	unused = fabric_alloc(fabric, sizeof(*unused));
	if (!unused)
		return NULL;
	*unused = (struct flow){ .next = fabric->header->flows,
				 .next_of_source = source->first_flow,
				 .from = source->port,
				 .to = to };
	__atomic_store_n(&fabric->header->flows, fabric_ref(fabric, unused), __ATOMIC_RELEASE);
	__atomic_store_n(&source->first_flow, fabric_ref(fabric, unused), __ATOMIC_RELEASE);
	return unused;
}

bool traffic_set_flow(struct fabric *fabric, struct port *from, struct port *to, uint64_t rate)
{
	struct link_load *source = load_of(fabric, from);
	struct flow *flow = source ? flow_for(fabric, source, fabric_ref(fabric, to)) : NULL;

	if (!flow)
		return false;
	flow->to = fabric_ref(fabric, to);
	flow->rate = (double)rate;
	return true;
}

void traffic_follow_routes(struct fabric *fabric)
{
	if (fabric->header->flows && fabric->header->traffic_due)
		traffic_spread_flows(fabric);
}

void traffic_forget(struct fabric *fabric)
{
	for_each_flow(flow, fabric)
		flow->rate = 0;
	for_each_load(load, fabric) {
		load->own_rate = 0;
		load->flows = (struct link_rates){ 0 };
		load->counted = (struct link_rates){ 0 };
	}
}
