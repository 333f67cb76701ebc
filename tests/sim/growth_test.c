// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Doing the same again must not make a fabric larger or slower. */
#include "sim/fabric/link.h"
#include "sim/fabric/route.h"
#include "sim/fabric/subnet.h"
#include "sim/umad/fault.h"
#include "tests/sim/small_fabric.h"

#define ROUNDS 20

static const struct fault_effects drops = { .drop = 0.5 };

static void rewritten_tables_reuse_their_memory(void **state)
{
	const struct small_fabric *small = *state;
	struct fabric *fabric = small->fabric;
	uint16_t lid = (uint16_t)port_get(small->hosts[1], PortInfo_LID);
	uint8_t block[SIZEOF_LinearForwardingTable];
	uint32_t used = 0;

	for (uint8_t round = 0; round < ROUNDS; round++) {
		memset(block, 10 + round, sizeof(block));
		assert_true(route_write_block(fabric, small->leaf, 0, ML_SPAN(block)));
		assert_int_equal(route_lookup(fabric, small->leaf, lid), 10 + round);
		link_plug(fabric, small->hosts[0], round % 2);
		subnet_sweep(fabric);
		assert_int_equal(route_lookup(fabric, small->leaf, lid), 2);
		if (round == 0)
			used = fabric->header->used;
	}
	assert_int_equal(fabric->header->used, used);
}

static void ended_faults_leave_nothing_behind(void **state)
{
	const struct small_fabric *small = *state;
	struct fabric *fabric = small->fabric;
	uint32_t used = 0;

	for_each_node(node, fabric) {
		for_each_port(port, node) {
			const struct fault_scope scope = { .node = node, .port = port };

			assert_true(fault_set(fabric, &scope, &drops));
			assert_true(port->has_faults);
			fault_clear(fabric, &scope);
			assert_false(port->has_faults);
			assert_int_equal(fabric->header->faults, 0);
			if (!used)
				used = fabric->header->used;
		}
	}
	assert_int_equal(fabric->header->used, used);
}

static void a_fault_outlasts_its_neighbours(void **state)
{
	const struct small_fabric *small = *state;
	struct fabric *fabric = small->fabric;
	const struct fault_scope lasting = { .node = small->leaf,
					     .port = node_port(small->leaf, 1) };
	uint32_t used = 0;

	assert_true(fault_set(fabric, &lasting, &drops));
	for (unsigned int number = 2; number < ROUNDS; number++) {
		const struct fault_scope scope = { .node = small->leaf,
						   .port = node_port(small->leaf, number),
						   .attribute = NULL };

		assert_true(fault_set(fabric, &scope,
				      &(struct fault_effects){ .flap_period = ML_NS_PER_S }));
		assert_int_not_equal(fabric->header->next_flap, 0);
		assert_true(fault_set(fabric, &scope, &(struct fault_effects){ 0 }));
		assert_int_equal(fabric->header->next_flap, 0);
		if (!used)
			used = fabric->header->used;
	}
	assert_int_equal(fabric->header->used, used);
	assert_true(lasting.port->has_faults);
	assert_true(fault_get(fabric, &lasting).drop == drops.drop);
}

static void a_fabric_notes_that_it_is_full(void **state)
{
	struct fabric *fabric = ((struct small_fabric *)*state)->fabric;

	assert_int_equal(fabric->header->no_room_errno, 0);
	assert_null(fabric_alloc(fabric, fabric->header->capacity));
	assert_int_not_equal(fabric->header->no_room_errno, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(rewritten_tables_reuse_their_memory),
		TEST(ended_faults_leave_nothing_behind),
		TEST(a_fault_outlasts_its_neighbours),
		TEST(a_fabric_notes_that_it_is_full),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
