// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * The subnet is a row: an adapter, switches, and another adapter. Node N has the GUID and the LID
 * N + 1. Each switch has the node before it on port 1, and the one after it on port 2.
 */
#include "survey/collector.h"
#include "base/random.h"
#include "tests/codec/unit.h"

#define NODES 6
#define LAST (NODES - 1)
#define SWITCH_PORTS 4
#define ORDERS 200
#define IMAGE_SIZE SIZEOF_GeneralInfo

struct facts {
	struct fact list[8 * NODES];
	uint8_t images[8 * NODES][IMAGE_SIZE];
	unsigned int count;
};

static bool is_switch(unsigned int node)
{
	return node != 0 && node != LAST;
}

static unsigned int port_onwards(unsigned int node)
{
	return is_switch(node) ? 2 : 1;
}

static struct place by_path(unsigned int node)
{
	static const uint8_t path[PLACE_MAX_PATH] = { 0, 1, 2, 2, 2, 2 };

	return place_of_path(ML_LID_PERMISSIVE, path, node);
}

static struct place by_lid(unsigned int node)
{
	return place_of_lid(node + 1);
}

static struct ml_span add_fact(struct facts *facts, enum fact_kind kind, struct place place,
			       unsigned int port)
{
	struct ml_span image = ml_span(facts->images[facts->count], fact_layout(kind)->size);

	facts->list[facts->count++] =
		(struct fact){ .kind = kind, .image = image, .place = place, .port = port };
	return image;
}

static void add_node(struct facts *facts, unsigned int node, struct place place)
{
	struct ml_span image = add_fact(facts, FACT_NODE_INFO, place, 1);

	ml_set(image, NodeInfo_NodeType, is_switch(node) ? NodeType_Switch : NodeType_CA);
	ml_set(image, NodeInfo_NumPorts, is_switch(node) ? SWITCH_PORTS : 1);
	ml_set(image, NodeInfo_NodeGUID, node + 1);
	ml_set(image, NodeInfo_PortGUID, node + 1);
	ml_set(image, NodeInfo_LocalPortNum, 1);

	image = add_fact(facts, FACT_DESCRIPTION, place, 0);
	image.data[0] = 'a' + node;

	image = add_fact(facts, FACT_PORT_INFO, place, is_switch(node) ? 0 : 1);
	ml_set(image, PortInfo_LID, node + 1);
	ml_set(image, PortInfo_M_Key, 0x5ec2e7);

	/* Nothing but the LID in PortInfo ties this answer to a node that was reached by a path. */
	image = add_fact(facts, FACT_COUNTERS, by_lid(node), 1);
	ml_set(image, PortCounters_SymbolErrorCounter, 100 + node);
}

static void collect(struct survey *survey, const struct facts *facts)
{
	struct collector collector = { .survey = survey };
	struct ml_error error;

	for (unsigned int i = 0; i < facts->count; i++)
		collector_add(&collector, &facts->list[i]);
	assert_int_equal(
		collector_finish(&collector, &(struct ml_log){ .source = "test", .error = &error }),
		0);
	collector_free(&collector);
}

static uint64_t symbol_errors(const struct survey_port *port)
{
	return ml_get(survey_image(port, FACT_COUNTERS), PortCounters_SymbolErrorCounter);
}

static void assert_is_row(const struct survey *survey)
{
	assert_int_equal(survey->node_count, NODES);
	assert_int_equal(survey->unplaced_answers, 0);
	for (unsigned int i = 0; i < NODES; i++) {
		const struct survey_node *node = survey_find_node(survey, i + 1);
		const char description[] = { (char)('a' + i), '\0' };
		const struct survey_port *end;

		assert_non_null(node);
		end = survey_first_port(node);
		assert_int_equal(survey_is_switch(node), is_switch(i));
		assert_string_equal(node->description, description);
		assert_int_equal(end->lid, i + 1);
		assert_int_equal(ml_get(survey_image(end, FACT_PORT_INFO), PortInfo_M_Key), 0);
		assert_int_equal(symbol_errors(&node->ports[1]), 100 + i);
		if (i > 0)
			assert_ptr_equal(node->ports[1].peer,
					 &survey_find_node(survey, i)->ports[port_onwards(i - 1)]);
	}
}

static void assert_any_order_gives_row(struct facts *facts)
{
	struct ml_random random = { 1 };

	for (int order = 0; order < ORDERS; order++) {
		struct survey survey = { 0 };

		collect(&survey, facts);
		assert_is_row(&survey);
		survey_free(&survey);
		for (unsigned int i = facts->count - 1; i > 0; i--) {
			unsigned int other = ml_random_below(&random, i + 1);
			struct fact fact = facts->list[i];

			facts->list[i] = facts->list[other];
			facts->list[other] = fact;
		}
	}
}

TEST(directed_answers_come_in_any_order)
{
	struct facts facts = { 0 };

	for (unsigned int node = 0; node < NODES; node++)
		add_node(&facts, node, by_path(node));
	assert_any_order_gives_row(&facts);
}

TEST(records_come_in_any_order)
{
	struct facts facts = { 0 };

	for (unsigned int node = 0; node < NODES; node++)
		add_node(&facts, node, by_lid(node));
	for (unsigned int node = 0; node < LAST; node++) {
		struct ml_span link = add_fact(&facts, FACT_LINK, by_lid(node), port_onwards(node));

		ml_set(link, LinkRecord_ToLID, node + 2);
		ml_set(link, LinkRecord_ToPort, 1);
	}
	assert_any_order_gives_row(&facts);
}

TEST(the_last_answer_counts_whatever_its_route)
{
	struct facts facts = { 0 };
	struct survey survey = { 0 };

	add_node(&facts, 0, by_path(0));
	ml_set(add_fact(&facts, FACT_COUNTERS, by_path(0), 1), PortCounters_SymbolErrorCounter, 5);
	add_fact(&facts, FACT_COUNTERS, by_lid(LAST), 1);
	collect(&survey, &facts);
	assert_int_equal(symbol_errors(&survey.origin->ports[1]), 5);
	assert_int_equal(survey.unplaced_answers, 1);
	survey_free(&survey);
}

TEST(ports_keep_their_cables_as_they_grow)
{
	const struct survey_node blank = { .type = NodeType_Switch, .port_count = 2 };
	struct survey survey = { 0 };
	struct survey_node *node = survey_add_node(&survey, &blank);
	struct survey_node *other = survey_add_node(&survey, &blank);

	survey_connect(&node->ports[1], &other->ports[2]);
	assert_true(survey_add_ports(&survey, node, 3));
	survey_connect(&node->ports[2], &node->ports[3]);
	for (unsigned int count = 4; count <= ML_NODE_MAX_PORTS; count++) {
		assert_true(survey_add_ports(&survey, node, count));
		assert_int_equal(survey.port_count, count + 2);
		assert_ptr_equal(node->ports[1].peer, &other->ports[2]);
		assert_ptr_equal(other->ports[2].peer, &node->ports[1]);
		assert_ptr_equal(node->ports[2].peer, &node->ports[3]);
		assert_ptr_equal(node->ports[3].peer, &node->ports[2]);
		assert_ptr_equal(node->ports[count].node, node);
		assert_int_equal(node->ports[count].number, count);
		assert_null(node->ports[count].peer);
	}
	assert_true(survey_add_ports(&survey, node, 1));
	assert_int_equal(node->port_count, ML_NODE_MAX_PORTS);
	survey_free(&survey);
}

static void add_block(struct facts *facts, struct place place, uint8_t port)
{
	struct ml_span image = add_fact(facts, FACT_ROUTES, place, 0);

	facts->list[facts->count - 1].part = 1;
	memset(image.data, SURVEY_NO_ROUTE, image.size);
	image.data[5] = port;
}

TEST(the_last_block_of_a_table_counts_whatever_its_route)
{
	struct facts facts = { 0 };
	struct survey survey = { 0 };
	const struct survey_node *node;

	add_node(&facts, 0, by_path(0));
	add_node(&facts, 1, by_path(1));
	add_block(&facts, by_path(1), 1);
	add_block(&facts, by_lid(1), 2);
	add_block(&facts, by_path(1), 3);
	ml_set(add_fact(&facts, FACT_SWITCH_INFO, by_lid(1), 0), SwitchInfo_LinearFDBTop, 200);
	collect(&survey, &facts);

	node = survey_find_node(&survey, 2);
	assert_int_equal(survey_route(node, 64 + 5), 3);
	assert_int_equal(survey_route(node, 64 + 6), SURVEY_NO_ROUTE);
	assert_int_equal(survey_route(node, 5), SURVEY_ROUTE_UNKNOWN);
	assert_int_equal(survey_route(node, 200), SURVEY_ROUTE_UNKNOWN);
	assert_int_equal(survey_route(node, 201), SURVEY_NO_ROUTE);
	survey_free(&survey);
}

TEST(general_info_gives_the_firmware)
{
	struct facts facts = { 0 };
	struct survey survey = { 0 };
	struct ml_span info;

	add_node(&facts, 0, by_path(0));
	info = add_fact(&facts, FACT_GENERAL_INFO, by_lid(0), 0);
	ml_set(info, GeneralInfo_FWExtendedMajor, 28);
	ml_set(info, GeneralInfo_FWExtendedMinor, 39);
	ml_set(info, GeneralInfo_FWExtendedSubMinor, 1002);
	collect(&survey, &facts);
	assert_string_equal(survey.first_node->firmware, "28.39.1002");
	survey_free(&survey);
}

TEST(a_node_is_found_by_what_people_call_it)
{
	const struct survey_node adapter = { .type = NodeType_CA, .port_count = 2 };
	struct survey survey = { 0 };
	struct survey_node *a = survey_add_node(&survey, &adapter);
	struct survey_node *b = survey_add_node(&survey, &adapter);
	struct survey_port *port;
	struct ml_error error;

	a->description = "n1 mlx5_0";
	b->description = "n10 mlx5_0";
	b->ports[2].guid = 0x2c90300000012;
	b->ports[2].lid = 8;
	b->ports[2].lmc = 2;
	assert_ptr_equal(survey_lookup(&survey, "n1", &port, &error), a);
	assert_null(port);
	assert_ptr_equal(survey_lookup(&survey, "11", &port, &error), b);
	assert_ptr_equal(port, &b->ports[2]);
	assert_ptr_equal(survey_lookup(&survey, "0002c90300000012", &port, &error), b);
	assert_null(survey_lookup(&survey, "12", &port, &error));
	b->description = "n1 mlx5_1";
	assert_null(survey_lookup(&survey, "n1", &port, &error));
	assert_ptr_equal(survey_lookup(&survey, "n1 mlx5_1", &port, &error), b);
	survey_free(&survey);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(directed_answers_come_in_any_order),
		cmocka_unit_test(records_come_in_any_order),
		cmocka_unit_test(the_last_answer_counts_whatever_its_route),
		cmocka_unit_test(ports_keep_their_cables_as_they_grow),
		cmocka_unit_test(the_last_block_of_a_table_counts_whatever_its_route),
		cmocka_unit_test(general_info_gives_the_firmware),
		cmocka_unit_test(a_node_is_found_by_what_people_call_it),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
