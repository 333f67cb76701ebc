// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The analysis agrees with a walk of every path by itself, on random subnets with random tables. */
#include <stdlib.h>

#include "survey/routes/routes.h"
#include "tests/codec/unit.h"

#define SUBNETS 500
#define SWITCHES 5
#define SWITCH_PORTS 8
#define HOSTS 10

struct subnet {
	struct survey survey;
	struct survey_node *switches[SWITCHES];
	struct survey_port *hosts[HOSTS];
	unsigned int seed, lid_count;
};

static unsigned int below(struct subnet *subnet, unsigned int limit)
{
	return (unsigned int)rand_r(&subnet->seed) % limit;
}

static struct survey_node *add_node(struct survey *survey, uint8_t type, uint8_t port_count)
{
	const struct survey_node node = { .type = type, .port_count = port_count };

	return survey_add_node(survey, &node);
}

static struct survey_port *free_port(struct subnet *subnet)
{
	struct survey_port *port;

	do {
		struct survey_node *node = subnet->switches[below(subnet, SWITCHES)];

		port = &node->ports[1 + below(subnet, SWITCH_PORTS)];
	} while (port->peer);
	return port;
}

/* A ring of switches, with adapters and routers of two ports on it. */
static void build(struct subnet *subnet)
{
	struct survey_node *node = NULL;

	for (int i = 0; i < SWITCHES; i++)
		subnet->switches[i] = add_node(&subnet->survey, NodeType_Switch, SWITCH_PORTS);
	for (int i = 0; i < SWITCHES; i++)
		survey_connect(&subnet->switches[i]->ports[1],
			       &subnet->switches[(i + 1) % SWITCHES]->ports[2]);
	for (int i = 0; i < HOSTS; i++) {
		if (i % 2 == 0)
			node = add_node(&subnet->survey, i ? NodeType_CA : NodeType_Router, 2);
		subnet->hosts[i] = &node->ports[1 + i % 2];
		subnet->hosts[i]->lid = 60 + 2 * i;
		subnet->hosts[i]->lmc = subnet->lid_count / 2;
		survey_connect(subnet->hosts[i], free_port(subnet));
	}
}

/* Clockwise, but for one entry in ten. */
static void route(struct subnet *subnet, const struct survey_port *host, unsigned int lid)
{
	for (int i = 0; i < SWITCHES; i++) {
		struct survey_node *node = subnet->switches[i];
		unsigned int port = host->peer->node == node ? host->peer->number : 1;
		unsigned int chance = below(subnet, 50);

		if (chance == 0)
			continue;
		if (chance == 1)
			port = SURVEY_NO_ROUTE;
		else if (chance < 5)
			port = below(subnet, SWITCH_PORTS + 2);
		assert_true(survey_set_route(&subnet->survey, node, lid, port));
	}
}

/* The hops of a path, 0 if it is unknown, and -1 if it fails. */
static int walk(const struct survey_port *from, const struct survey_port *to, unsigned int lid)
{
	const struct survey_port *at = from->peer;

	for (int hops = 1; at && hops <= SWITCHES + 1; hops++) {
		unsigned int port = survey_route(at->node, lid);

		if (!survey_is_switch(at->node))
			return at == to ? hops : -1;
		if (port == SURVEY_ROUTE_UNKNOWN)
			return 0;
		at = port <= SWITCH_PORTS ? at->node->ports[port].peer : NULL;
	}
	return -1;
}

static void compare(const struct subnet *subnet, const struct routes_report *report)
{
	uint64_t hops[ROUTES_MAX_HOPS + 1] = { 0 }, unreachable = 0, unknown = 0, failed_paths = 0;

	for (int pair = 0; pair < HOSTS * HOSTS; pair++) {
		const struct survey_port *from = subnet->hosts[pair / HOSTS];
		const struct survey_port *to = subnet->hosts[pair % HOSTS];
		int worst = 1;

		for (unsigned int i = 0; from != to && i < subnet->lid_count; i++) {
			int result = walk(from, to, to->lid + i);

			worst = MIN(worst, result);
			failed_paths += result < 0;
			if (result > 0)
				hops[result]++;
		}
		unreachable += worst < 0;
		unknown += worst == 0;
	}
	assert_int_equal(report->pairs, HOSTS * (HOSTS - 1));
	assert_int_equal(report->unreachable_pairs, unreachable);
	assert_int_equal(report->unknown_pairs, unknown);
	assert_memory_equal(report->hops, hops, sizeof(hops));
	for (size_t i = 0; i < report->fault_count; i++) {
		const struct route_fault *fault = &report->faults[i];
		char *text = route_fault_text(fault);

		assert_int_equal(walk(fault->source, fault->destination, fault->lid), -1);
		assert_non_null(text);
		free(text);
		failed_paths -= fault->paths;
	}
	assert_int_equal(failed_paths, 0);
}

static void random_tables(void **state)
{
	(void)state;
	for (unsigned int seed = 0; seed < SUBNETS; seed++) {
		struct subnet subnet = { .seed = seed, .lid_count = 1 + seed % 2 };
		struct routes_report report;
		struct ml_error error;

		build(&subnet);
		for (int host = 0; host < HOSTS; host++) {
			for (unsigned int i = 0; i < subnet.lid_count; i++)
				route(&subnet, subnet.hosts[host], subnet.hosts[host]->lid + i);
		}
		assert_int_equal(routes_analyse(&subnet.survey, &report, &error), 0);
		compare(&subnet, &report);
		routes_report_free(&report);
		survey_free(&subnet.survey);
	}
}

/* Two adapters on a switch each, whose second ports are cabled back to back with the same LIDs. */
static void back_to_back_and_cut_off(void **state)
{
	struct survey survey = { 0 };
	struct survey_node *adapters[2], *switches[2];
	struct routes_report report;
	struct ml_error error;

	(void)state;
	for (int i = 0; i < 2; i++) {
		adapters[i] = add_node(&survey, NodeType_CA, 2);
		switches[i] = add_node(&survey, NodeType_Switch, 2);
		adapters[i]->ports[1].lid = 1 + i;
		adapters[i]->ports[2].lid = 1 + i;
		survey_connect(&adapters[i]->ports[1], &switches[i]->ports[1]);
	}
	survey_connect(&adapters[0]->ports[2], &adapters[1]->ports[2]);
	assert_int_equal(routes_analyse(&survey, &report, &error), 0);
	assert_int_equal(report.subnets, 3);
	assert_int_equal(report.pairs, 2);
	assert_int_equal(report.hops[1], 2);
	assert_int_equal(report.fault_count, 0);
	routes_report_free(&report);

	survey_connect(&switches[0]->ports[2], &switches[1]->ports[2]);
	switches[0]->ports[2].state = PortState_Down;
	assert_int_equal(routes_analyse(&survey, &report, &error), 0);
	assert_int_equal(report.pairs, 4);
	assert_int_equal(report.unreachable_pairs, 2);
	assert_int_equal(report.fault_count, 1);
	assert_int_equal(report.faults[0].cause, ROUTE_CUT_OFF);
	routes_report_free(&report);
	survey_free(&survey);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(random_tables),
		cmocka_unit_test(back_to_back_and_cut_off),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
