// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* What the SMA refuses, as Linux's qib_mad.c does, and when PortStateChange clears. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "sim/agents/agent.h"
#include "sim/fabric/build.h"
#include "sim/fabric/link.h"

#define NO_ANSWER 0xffff

enum sender {
	MANAGER = 1,
	TOOL,
};

static struct fabric *fabric;
static struct port *host, *second, *leaf;
static uint8_t bytes[ML_MAD_SIZE];

#define MAD ML_SPAN(bytes)
#define DATA ml_slice(MAD, DATA_AT_Subn, SIZEOF_PortInfo)

static struct node *add(const char *device, unsigned int ports)
{
	struct ml_error error;
	struct node_spec spec = { .name = device,
				  .model = fabric_find_model(fabric, device, &error),
				  .port_count = ports };

	assert_non_null(spec.model);
	return fabric_add_node(fabric, &spec, &error);
}

static int set_up(void **state)
{
	struct ml_error error;

	(void)state;
	fabric = fabric_create(NULL, &error);
	host = node_port(add("connectx-6", 2), 1);
	second = node_port(port_node(host), 2);
	leaf = node_port(add("quantum", 4), 1);
	link_connect(fabric, host, leaf, (struct ml_rates){ 0 });
	return fabric_start(fabric, true, &error);
}

static int tear_down(void **state)
{
	(void)state;
	fabric_close(fabric);
	return 0;
}

static void prepare(enum sender sender, unsigned int method, uint16_t id, uint32_t modifier)
{
	memset(bytes, 0, sizeof(bytes));
	ml_set(MAD, MAD_BaseVersion, 1);
	ml_set(MAD, MAD_MgmtClass, CLASS_Subn);
	ml_set(MAD, MAD_ClassVersion, 1);
	ml_set(MAD, MAD_Method, method);
	ml_set(MAD, MAD_TransactionID, (uint64_t)sender << 32);
	ml_set(MAD, MAD_AttributeID, id);
	ml_set(MAD, MAD_AttributeModifier, modifier);
}

/* Returns the status of the answer, which replaces the request. */
static uint64_t send_to(struct port *arrival)
{
	const struct ml_address address = { 0 };
	struct request request = { .fabric = fabric,
				   .port = end_port(arrival),
				   .arrival = arrival,
				   .address = &address,
				   .mad = MAD };

	return sma_handle(&request) == ANSWERED ? ml_get(MAD, MAD_Status) : NO_ANSWER;
}

static uint64_t get(struct port *arrival, uint16_t id, uint32_t modifier)
{
	prepare(TOOL, Method_Get, id, modifier);
	return send_to(arrival);
}

static void prepare_valid_port_info(unsigned int port)
{
	prepare(TOOL, Method_Set, ATTR_PortInfo, port);
	ml_set(DATA, PortInfo_LID, 7);
	ml_set(DATA, PortInfo_MasterSMLID, 9);
	ml_set(DATA, PortInfo_NeighborMTU, MTU_2048);
}

static uint64_t set_port_field(struct port *port, struct ml_bits field, uint64_t value)
{
	prepare_valid_port_info(port->number);
	ml_set(DATA, field, value);
	return send_to(port);
}

static void node_attributes_take_no_modifier(void **state)
{
	(void)state;
	assert_int_equal(get(host, ATTR_NodeInfo, 0), 0);
	assert_int_equal(get(host, ATTR_NodeInfo, 1), 0x1c);
	assert_int_equal(get(leaf, ATTR_NodeInfo, 1U << 31), 0x1c);
	assert_int_equal(get(host, ATTR_NodeDescription, 0), 0);
	assert_int_equal(get(host, ATTR_NodeDescription, 1), 0x1c);
	prepare(TOOL, Method_Set, ATTR_NodeInfo, 1);
	assert_int_equal(send_to(host), 0x0c);
}

static void lids_must_be_unicast(void **state)
{
	const struct ml_bits lids[] = { PortInfo_LID, PortInfo_MasterSMLID };

	(void)state;
	for (size_t i = 0; i < ML_COUNT(lids); i++) {
		port_set(host, lids[i], 0);
		assert_int_equal(set_port_field(host, lids[i], 0), 0x1c);
		assert_int_equal(set_port_field(host, lids[i], 0xbfff), 0);
		assert_int_equal(set_port_field(host, lids[i], 0), 0x1c);
		assert_int_equal(set_port_field(host, lids[i], 0xc000), 0x1c);
		assert_int_equal(ml_get(DATA, lids[i]), 0xbfff);
		/* An external port has neither. */
		assert_int_equal(set_port_field(leaf, lids[i], 0), 0);
	}
}

static void lmc_and_sl_are_refused_with_their_lids(void **state)
{
	(void)state;
	prepare_valid_port_info(1);
	ml_set(DATA, PortInfo_LID, 0);
	ml_set(DATA, PortInfo_LMC, 2);
	ml_set(DATA, PortInfo_MasterSMLID, 0xffff);
	ml_set(DATA, PortInfo_MasterSMSL, 3);
	ml_set(DATA, PortInfo_SubnetTimeOut, 11);
	assert_int_equal(send_to(host), 0x1c);
	assert_int_equal(ml_get(DATA, PortInfo_LMC), 0);
	assert_int_equal(ml_get(DATA, PortInfo_MasterSMSL), 0);
	assert_int_equal(ml_get(DATA, PortInfo_SubnetTimeOut), 11);
}

static void neighbor_mtu_must_be_an_mtu(void **state)
{
	(void)state;
	assert_int_equal(set_port_field(host, PortInfo_NeighborMTU, MTU_256), 0);
	assert_int_equal(set_port_field(host, PortInfo_NeighborMTU, 0), 0x1c);
	assert_int_equal(set_port_field(host, PortInfo_NeighborMTU, 6), 0x1c);
	assert_int_equal(ml_get(DATA, PortInfo_NeighborMTU), MTU_256);
	assert_int_equal(set_port_field(leaf, PortInfo_NeighborMTU, 0), 0x1c);
}

static void an_adapter_ignores_the_fields_of_a_switch(void **state)
{
	uint64_t before = port_get(host, PortInfo_HOQLife);

	(void)state;
	assert_int_equal(set_port_field(host, PortInfo_HOQLife, 5), 0);
	assert_int_equal(ml_get(DATA, PortInfo_HOQLife), before);
	assert_int_equal(set_port_field(leaf, PortInfo_HOQLife, 5), 0);
	assert_int_equal(ml_get(DATA, PortInfo_HOQLife), 5);
}

static void another_port_of_an_adapter_is_only_read(void **state)
{
	(void)state;
	prepare_valid_port_info(2);
	assert_int_equal(send_to(host), 0);
	assert_int_equal(port_get(second, PortInfo_LID), 0);
	assert_int_equal(port_get(host, PortInfo_LID), 0);
}

static void another_port_is_guarded_by_its_own_key(void **state)
{
	(void)state;
	port_set(second, PortInfo_M_Key, 0x12);
	port_set(second, PortInfo_M_KeyProtectBits, 1);
	assert_int_equal(get(host, ATTR_PortInfo, 2), 0);
	assert_int_equal(ml_get(DATA, PortInfo_M_Key), 0);
	port_set(second, PortInfo_M_KeyProtectBits, 2);
	assert_int_equal(get(host, ATTR_PortInfo, 2), NO_ANSWER);
	assert_int_equal(port_get(second, PortInfo_M_KeyViolations), 1);
	assert_int_equal(port_get(host, PortInfo_M_KeyViolations), 0);
}

static void the_version_is_checked_before_the_key(void **state)
{
	(void)state;
	port_set(host, PortInfo_M_Key, 0x12);
	prepare_valid_port_info(1);
	ml_set(MAD, MAD_ClassVersion, 2);
	assert_int_equal(send_to(host), 0x04);
	assert_int_equal(port_get(host, PortInfo_M_KeyViolations), 0);
}

static void only_a_notice_is_repressed(void **state)
{
	(void)state;
	prepare(TOOL, Method_TrapRepress, ATTR_Notice, 0);
	assert_int_equal(send_to(host), NO_ANSWER);
	prepare(TOOL, Method_TrapRepress, ATTR_PortInfo, 0);
	assert_int_equal(send_to(host), 0x0c);
}

static void vl_tables_need_their_capabilities(void **state)
{
	(void)state;
	assert_int_equal(get(host, ATTR_SLtoVLMappingTable, 0), 0);
	assert_int_equal(get(host, ATTR_VLArbitrationTable, 1 << 16), 0);
	ml_set_flags(ML_SPAN(host->info), PortInfo_CapabilityMask,
		     PortCapability_IsSLMappingSupported, false);
	port_set(host, PortInfo_VLCap, VLs_VL0);
	assert_int_equal(get(host, ATTR_SLtoVLMappingTable, 0), 0x08);
	assert_int_equal(get(host, ATTR_VLArbitrationTable, 1 << 16), 0x08);
}

static void reserved_bits_name_no_other_multicast_block(void **state)
{
	const struct ml_bits mask = ml_element(MulticastForwardingTable_PortMask, 0);

	(void)state;
	prepare(TOOL, Method_Set, ATTR_MulticastForwardingTable, 0x00ff0001);
	ml_set(DATA, mask, 6);
	assert_int_equal(send_to(leaf), 0);
	assert_int_equal(get(leaf, ATTR_MulticastForwardingTable, 1), 0);
	assert_int_equal(ml_get(DATA, mask), 6);
}

/* Returns the PortStateChange of the answer. A Set asks to clear it. */
static bool state_change(enum sender sender, unsigned int method)
{
	prepare(sender, method, ATTR_SwitchInfo, 0);
	ml_set(DATA, SwitchInfo_PortStateChange, method == Method_Set);
	assert_int_equal(send_to(leaf), 0);
	return ml_get(DATA, SwitchInfo_PortStateChange);
}

static void retrain(void)
{
	link_retrain(fabric, leaf);
}

static void unplug(void)
{
	link_plug(fabric, leaf, false);
}

static void plug(void)
{
	link_plug(fabric, leaf, true);
}

/* The order in which opensm reads and clears, with a change after it has read the ports. */
static void a_change_during_a_sweep_is_left_for_the_next(void **state)
{
	void (*const changes[])(void) = { retrain, unplug, plug };

	(void)state;
	assert_false(state_change(MANAGER, Method_Set));
	for (size_t i = 0; i < ML_COUNT(changes); i++) {
		state_change(MANAGER, Method_Get);
		changes[i]();
		assert_true(state_change(TOOL, Method_Get));
		assert_true(state_change(MANAGER, Method_Set));
		/* opensm writes the answer back when it sets LinearFDBTop. */
		assert_true(state_change(MANAGER, Method_Set));

		assert_true(state_change(MANAGER, Method_Get));
		assert_false(state_change(MANAGER, Method_Set));
	}
}

static void any_other_set_clears_the_change(void **state)
{
	(void)state;
	assert_false(state_change(MANAGER, Method_Set));
	state_change(MANAGER, Method_Get);
	retrain();
	assert_false(state_change(TOOL, Method_Set));
	retrain();
	assert_false(state_change(TOOL, Method_Set));
}

#define ON_NEW_FABRIC(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		ON_NEW_FABRIC(node_attributes_take_no_modifier),
		ON_NEW_FABRIC(lids_must_be_unicast),
		ON_NEW_FABRIC(lmc_and_sl_are_refused_with_their_lids),
		ON_NEW_FABRIC(neighbor_mtu_must_be_an_mtu),
		ON_NEW_FABRIC(an_adapter_ignores_the_fields_of_a_switch),
		ON_NEW_FABRIC(another_port_of_an_adapter_is_only_read),
		ON_NEW_FABRIC(another_port_is_guarded_by_its_own_key),
		ON_NEW_FABRIC(the_version_is_checked_before_the_key),
		ON_NEW_FABRIC(only_a_notice_is_repressed),
		ON_NEW_FABRIC(vl_tables_need_their_capabilities),
		ON_NEW_FABRIC(reserved_bits_name_no_other_multicast_block),
		ON_NEW_FABRIC(a_change_during_a_sweep_is_left_for_the_next),
		ON_NEW_FABRIC(any_other_set_clears_the_change),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
