// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "survey/routes/trace.h"

#include "survey/routes/map.h"

/* One end of the pair, as the user named it. */
struct named {
	struct survey_node *node;
	struct survey_port *port; /* NULL for all */
	uint64_t lid;		  /* 0 for all */
};

struct tracer {
	struct route_map map;
	struct ml_arena *arena;
	struct route_link *links; /* of the path that is being followed */
	uint32_t *visits;	  /* by switch: how many links the path had there, plus 1 */
	struct route_trace *first, **last;
	bool out_of_memory;
};

static void follow_switches(struct tracer *tracer, struct route_trace *trace, uint32_t at)
{
	const struct route_map *map = &tracer->map;
	struct route_fault *outcome = &trace->outcome;

	memset(tracer->visits, 0, map->switch_count * sizeof(*tracer->visits));
	while (!tracer->visits[at]) {
		struct route_step step =
			route_map_step(map, at, outcome->destination, outcome->lid);
		bool crosses = step.end == ROUTE_DELIVERED || step.end == ROUTE_MISDELIVERED;

		tracer->visits[at] = trace->length + 1;
		outcome->port = map->channels[step.channel].port;
		outcome->cause = step.end;
		if (crosses && outcome->port->number)
			tracer->links[trace->length++].port = outcome->port;
		if (step.next == ROUTE_NONE)
			return;
		at = step.next;
	}
	outcome->cause = ROUTE_LOOP;
	outcome->loop_length = trace->length - (tracer->visits[at] - 1);
}

static void follow(struct tracer *tracer, struct route_trace *trace)
{
	struct route_fault *outcome = &trace->outcome;
	const struct survey_port *at = outcome->source;

	outcome->port = at;
	if (at == outcome->destination)
		return;
	if (!survey_is_switch(at->node)) {
		outcome->cause = route_map_cross(&tracer->map, at);
		if (outcome->cause != ROUTE_DELIVERED)
			return;
		tracer->links[trace->length++].port = at;
		at = at->peer;
	}
	if (survey_is_switch(at->node))
		follow_switches(tracer, trace, tracer->map.switch_of_node[at->node->index]);
	else if (at != outcome->destination)
		outcome->cause = ROUTE_MISDELIVERED;
}

static void add_trace(struct tracer *tracer, const struct survey_port *source,
		      const struct survey_port *destination, unsigned int lid)
{
	struct route_trace *trace = ml_arena_alloc(tracer->arena, 1, sizeof(*trace));

	if (!trace) {
		tracer->out_of_memory = true;
		return;
	}
	trace->outcome = (struct route_fault){
		.paths = 1, .lid_count = 1, .source = source, .destination = destination, .lid = lid
	};
	follow(tracer, trace);
	trace->links = ml_arena_alloc(tracer->arena, trace->length, sizeof(*trace->links));
	if (!trace->links) {
		tracer->out_of_memory = true;
		return;
	}
	memcpy(trace->links, tracer->links, trace->length * sizeof(*trace->links));
	trace->outcome.loop = trace->links + trace->length - trace->outcome.loop_length;
	*tracer->last = trace;
	tracer->last = &trace->next;
}

/* A port whose link is down is traced only if the node has no better one. */
static bool is_meant(const struct route_map *map, const struct named *named,
		     const struct survey_port *port)
{
	if (named->port)
		return port == named->port;
	if (survey_end_port(port) != port || !ml_lid_is_unicast(port->lid))
		return false;
	survey_for_each_port(other, named->node) {
		if (route_map_is_host(map, other))
			return route_map_is_host(map, port);
	}
	return true;
}

static bool may_share_subnet(const struct route_map *map, const struct survey_port *a,
			     const struct survey_port *b)
{
	const struct survey_port *ends[] = { a, b };
	uint32_t subnets[2];

	for (size_t i = 0; i < ML_COUNT(ends); i++) {
		const struct survey_port *entry = ends[i]->number ? ends[i]->peer : ends[i];
		uint32_t index;

		if (!entry || a == b)
			return true;
		if (!survey_is_switch(entry->node))
			return a->peer == b;
		index = map->switch_of_node[entry->node->index];
		subnets[i] = map->islands[map->switches[index].island].subnet;
	}
	return subnets[0] == subnets[1];
}

static void add_traces_from(struct tracer *tracer, const struct survey_port *source,
			    const struct named *to)
{
	survey_for_each_port(port, to->node) {
		if (!is_meant(&tracer->map, to, port) || !ml_lid_is_unicast(port->lid) ||
		    !may_share_subnet(&tracer->map, source, port))
			continue;
		for (unsigned int lid = port->lid; lid < route_lids_end(&tracer->map, port);
		     lid++) {
			if (!to->lid || lid == to->lid)
				add_trace(tracer, source, port, lid);
		}
	}
}

static bool add_traces(struct tracer *tracer, const struct survey *survey, const struct named *from,
		       const struct named *to)
{
	struct route_map *map = &tracer->map;

	if (!route_map_init(map, survey))
		return false;
	tracer->links = ml_arena_alloc(&map->arena, map->switch_count + 1, sizeof(*tracer->links));
	tracer->visits = ml_arena_alloc(&map->arena, map->switch_count, sizeof(*tracer->visits));
	if (!tracer->links || !tracer->visits)
		return false;
	survey_for_each_port(port, from->node) {
		if (is_meant(map, from, port))
			add_traces_from(tracer, port, to);
	}
	return !tracer->out_of_memory;
}

static int look_up(const struct survey *survey, const char *text, struct named *named,
		   struct ml_error *error)
{
	bool has_lid = false;

	*named = (struct named){ 0 };
	named->node = survey_lookup(survey, text, &named->port, error);
	if (!named->node)
		return -1;
	survey_for_each_port(port, named->node)
		has_lid |= ml_lid_is_unicast(port->lid) && (!named->port || port == named->port);
	if (!has_lid)
		return ml_fail(error, "no source gives '%s' a LID", text);
	if (named->port && survey_parse_lid(text) != named->port->guid)
		named->lid = survey_parse_lid(text);
	return 0;
}

struct route_trace *route_traces(const struct survey *survey, const char *from, const char *to,
				 struct ml_arena *arena, struct ml_error *error)
{
	struct tracer tracer = { .arena = arena, .last = &tracer.first };
	struct named source, destination;
	bool done;

	if (look_up(survey, from, &source, error) || look_up(survey, to, &destination, error))
		return NULL;
	done = add_traces(&tracer, survey, &source, &destination);
	route_map_free(&tracer.map);
	if (!done)
		ml_fail(error, "out of memory");
	else if (!tracer.first)
		ml_fail(error, "the sources show no cables that join '%s' and '%s'", from, to);
	return done ? tracer.first : NULL;
}
