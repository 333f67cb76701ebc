// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The capability model, for every pair of speeds and widths at a link's two ends. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <sys/param.h>

#include "sim/fabric/attribute.h"
#include "sim/fabric/build.h"
#include "sim/fabric/configure.h"
#include "sim/fabric/link.h"

static const struct {
	const char *name;
	unsigned int legacy, extended, extended2, fdr10, mask2, fec, lane_mbps;
} speeds[] = {
	{ "sdr", 1, 0, 0, 0, 0x0000, 0, 2500 },	  { "ddr", 2, 0, 0, 0, 0x0000, 0, 5000 },
	{ "qdr", 4, 0, 0, 0, 0x0000, 0, 10000 },  { "fdr10", 4, 0, 0, 1, 0x0000, 0, 10000 },
	{ "fdr", 0, 1, 0, 0, 0x0000, 0, 14000 },  { "edr", 0, 2, 0, 0, 0x0000, 2, 25000 },
	{ "hdr", 0, 4, 0, 0, 0x0020, 4, 50000 },  { "ndr", 0, 8, 0, 0, 0x0420, 4, 100000 },
	{ "xdr", 0, 8, 1, 0, 0x1c20, 4, 200000 },
};

#define SPEED_BITS_OF_MASK2 0x1c20

static const struct {
	const char *name;
	unsigned int code, lanes;
} widths[] = { { "1x", 1, 1 }, { "2x", 16, 2 }, { "4x", 2, 4 }, { "8x", 4, 8 }, { "12x", 8, 12 } };

struct pair {
	struct fabric *fabric;
	struct port *host, *leaf;
};

static struct port *add(struct fabric *fabric, const char *device)
{
	struct ml_error error;
	struct node_spec spec = { .name = device,
				  .model = fabric_find_model(fabric, device, &error) };

	assert_non_null(spec.model);
	return node_port(fabric_add_node(fabric, &spec, &error), 1);
}

static int set_up(void **state)
{
	static struct pair pair;
	struct ml_error error;

	pair.fabric = fabric_create(NULL, &error);
	pair.host = add(pair.fabric, "connectx-7");
	pair.leaf = add(pair.fabric, "quantum-2");
	link_connect(pair.fabric, pair.host, pair.leaf, (struct ml_rates){ 0 });
	*state = &pair;
	return fabric_start(pair.fabric, true, &error);
}

static int tear_down(void **state)
{
	fabric_close(((struct pair *)*state)->fabric);
	return 0;
}

static void set(const struct pair *pair, struct port *port, const char *key, const char *value)
{
	struct ml_error error;

	if (port_configure(pair->fabric, port, key, value, &error))
		fail_msg("%s", error.message);
}

static uint64_t get(const struct pair *pair, struct port *port, const struct ml_layout *layout,
		    struct ml_bits field)
{
	uint8_t image[ATTRIBUTE_MAX_SIZE];

	smp_attribute_read(pair->fabric, port, layout, 0, ML_SPAN(image));
	return ml_get(ML_SPAN(image), field);
}

static void assert_runs_at(const struct pair *pair, struct port *port, size_t speed, size_t width)
{
	assert_int_equal(port_get(port, PortInfo_PortState), PortState_Init);
	assert_int_equal(port_get(port, PortInfo_LinkWidthActive), widths[width].code);
	assert_int_equal(port_get(port, PortInfo_LinkSpeedActive), speeds[speed].legacy);
	assert_int_equal(port_get(port, PortInfo_LinkSpeedExtActive), speeds[speed].extended);
	assert_int_equal(port_get(port, PortInfo_LinkSpeedExtActive2), speeds[speed].extended2);
	assert_int_equal(get(pair, port, LAYOUT_MlnxExtPortInfo, MlnxExtPortInfo_LinkSpeedActive),
			 speeds[speed].fdr10);
	assert_int_equal(get(pair, port, LAYOUT_PortInfoExtended, PortInfoExtended_FECModeActive),
			 speeds[speed].fec);
	assert_int_equal(ml_link_mbps(port->speed, port->width),
			 speeds[speed].lane_mbps * widths[width].lanes);
}

static void every_pair_trains_to_the_lower_end(void **state)
{
	const size_t kinds = ML_COUNT(speeds) * ML_COUNT(widths), n = ML_COUNT(widths);
	const struct pair *pair = *state;

	for (size_t a = 0; a < kinds; a++) {
		set(pair, pair->host, "speed", speeds[a / n].name);
		set(pair, pair->host, "width", widths[a % n].name);
		for (size_t b = 0; b < kinds; b++) {
			set(pair, pair->leaf, "speed", speeds[b / n].name);
			set(pair, pair->leaf, "width", widths[b % n].name);
			assert_runs_at(pair, pair->host, MIN(a / n, b / n), MIN(a % n, b % n));
			assert_runs_at(pair, pair->leaf, MIN(a / n, b / n), MIN(a % n, b % n));
		}
	}
}

static void masks_follow_the_speed(void **state)
{
	const struct pair *pair = *state;

	for (size_t i = 0; i < ML_COUNT(speeds); i++) {
		set(pair, pair->host, "speed", speeds[i].name);
		assert_int_equal(port_get(pair->host, PortInfo_CapabilityMask2) &
					 SPEED_BITS_OF_MASK2,
				 speeds[i].mask2);
		assert_int_equal(port_get(pair->host, PortInfo_CapabilityMask) >> 14 & 1,
				 speeds[i].extended != 0);
	}
	set(pair, pair->leaf, "speed", "xdr");
	assert_int_equal(port_get(pair->leaf, PortInfo_CapabilityMask2), 0);
	assert_int_equal(port_get(end_port(pair->leaf), PortInfo_CapabilityMask2), 0x1c3b);
}

static void a_cable_limits_the_link_and_not_its_ends(void **state)
{
	const struct pair *pair = *state;

	link_limit(pair->fabric, pair->host, (struct ml_rates){ 1U << ML_EDR, 1U << ML_2X });
	assert_runs_at(pair, pair->leaf, ML_EDR, ML_2X);
	assert_int_equal(port_get(pair->leaf, PortInfo_LinkSpeedExtEnabled), 15);
}

static void ends_with_nothing_in_common_keep_polling(void **state)
{
	const struct pair *pair = *state;

	set(pair, pair->host, "speed", "only:hdr");
	set(pair, pair->leaf, "enabled-speed", "only:ndr");
	assert_int_equal(port_get(pair->host, PortInfo_PortState), PortState_Down);
	assert_int_equal(port_get(pair->leaf, PortInfo_PortPhysicalState),
			 PortPhysicalState_Polling);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(every_pair_trains_to_the_lower_end),
		TEST(masks_follow_the_speed),
		TEST(a_cable_limits_the_link_and_not_its_ends),
		TEST(ends_with_nothing_in_common_keep_polling),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
