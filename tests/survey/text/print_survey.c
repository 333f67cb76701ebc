// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Merges the files that it is given, and prints a line for each node, port and run of routes. */
#include <inttypes.h>
#include <stdlib.h>

#include "survey/lanes.h"
#include "survey/merge.h"
#include "survey/text/read.h"

static void warn(const char *message)
{
	fprintf(stderr, "warning: %s\n", message);
}

static int add_file(struct survey *merged, const char *path, struct ml_error *error)
{
	struct ml_source *source = ml_source_open(&(struct ml_input){ .path = path }, error);
	struct ml_log log = { .source = path, .error = error, .warn = warn };
	struct survey survey = { 0 };
	struct ml_span head;
	bool has_failed;

	if (!source)
		return -1;
	has_failed = survey_read_head(source, &head, error) ||
		     survey_read_text(&survey, head, source, &log) ||
		     survey_merge(merged, &survey, &log);
	survey_free(&survey);
	free(head.data);
	ml_source_close(source);
	return has_failed ? -1 : 0;
}

static void print_rates(const char *label, struct ml_rates rates)
{
	if (rates.widths || rates.speeds)
		printf(" %s=%s%s", label, ml_width_name(ml_best_width(rates.widths)),
		       ml_speed_name(ml_best_speed(rates.speeds)));
}

static void print_lanes(const struct survey_port *port, const char *name)
{
	for (unsigned int in = 0; in <= port->node->port_count; in++) {
		if (survey_lane(port, in, 0) == SURVEY_LANE_UNKNOWN)
			continue;
		printf("lanes %s/%u from %u ", name, port->number, in);
		for (unsigned int sl = 0; sl < SURVEY_SLS; sl++)
			printf("%x", survey_lane(port, in, sl));
		putchar('\n');
	}
	for (unsigned int lid = 1; survey_has_path_sls(port) && lid <= ML_LID_MAX_UNICAST; lid++) {
		if (survey_path_sl(port, lid) != SURVEY_LANE_UNKNOWN)
			printf("path %s/%u to %u sl=%u\n", name, port->number, lid,
			       survey_path_sl(port, lid));
	}
}

static void print_port(const struct survey_port *port, const char *name)
{
	char buffer[GUID_NAME_SIZE];

	printf("port %s/%u", name, port->number);
	if (port->guid || port->lid)
		printf(" guid=%" PRIx64 " lid=%u", port->guid, port->lid);
	if (port->peer)
		printf(" peer=%s/%u", survey_node_name(port->peer->node, buffer),
		       port->peer->number);
	print_rates("rate", port->active);
	print_rates("possible", port->possible);
	if (port->state)
		printf(" state=%u/%u", port->state, port->physical_state);
	for (enum fact_kind kind = 0; kind < FACT_KINDS; kind++) {
		if (survey_has(port, kind))
			printf(" %s", fact_layout(kind)->name);
	}
	putchar('\n');
	if (port->lanes)
		print_lanes(port, name);
}

static void print_routes(const struct survey_node *node, const char *name)
{
	for (unsigned int first = 1, last; first <= ML_LID_MAX_UNICAST; first = last + 1) {
		unsigned int port = survey_route(node, first);

		for (last = first;
		     last < ML_LID_MAX_UNICAST && survey_route(node, last + 1) == port;)
			last++;
		if (port != SURVEY_ROUTE_UNKNOWN)
			printf("route %s %u-%u %u\n", name, first, last, port);
	}
}

static void print_node(const struct survey_node *node)
{
	char buffer[GUID_NAME_SIZE];
	const char *name = survey_node_name(node, buffer);

	printf("node %s type=%u ports=%u guid=%" PRIx64 "%s device=%x firmware=%s%s\n", name,
	       node->type, node->port_count, node->guid, node->guid_is_guessed ? "?" : "",
	       node->device_id, node->firmware ?: "", node->is_inferred ? " inferred" : "");
	survey_for_each_port(port, node)
		print_port(port, name);
	if (node->routes)
		print_routes(node, name);
}

int main(int argc, char **argv)
{
	struct survey survey = { 0 };
	struct ml_error error;
	int status = 0;

	for (int i = 1; i < argc && status == 0; i++)
		status = add_file(&survey, argv[i], &error);
	if (status)
		fprintf(stderr, "%s\n", error.message);
	if (survey.routing_engine)
		printf("engine %s\n", survey.routing_engine);
	survey_for_each_node(node, &survey)
		print_node(node);
	survey_free(&survey);
	return status || !survey.node_count;
}
