// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "codec/link.h"
#include "codec/wire.h"
#include "tests/codec/unit.h"

TEST(rate_codes)
{
	static const unsigned int codes[ML_SPEEDS][ML_WIDTHS] = {
		[ML_SDR] = { 2, 5, 3, 6, 4 },	   [ML_DDR] = { 5, 3, 6, 7, 8 },
		[ML_QDR] = { 3, 6, 7, 9, 10 },	   [ML_FDR10] = { 3, 6, 7, 9, 10 },
		[ML_FDR] = { 11, 19, 12, 13, 14 }, [ML_EDR] = { 15, 20, 16, 17, 18 },
		[ML_HDR] = { 20, 16, 17, 21, 22 }, [ML_NDR] = { 16, 17, 21, 23, 24 },
		[ML_XDR] = { 17, 21, 23, 25, 25 },
	};

	for (enum ml_speed speed = 0; speed < ML_SPEEDS; speed++) {
		for (enum ml_width width = 0; width < ML_WIDTHS; width++)
			assert_int_equal(ml_rate_code(ml_link_mbps(speed, width)),
					 codes[speed][width]);
	}
	assert_int_equal(ml_link_mbps(ML_SPEEDS, ML_4X), 0);
	assert_int_equal(ml_rate_mbps(63), 0);
}

TEST(each_named_rate_has_its_value)
{
	for (size_t i = 0; i < ENUM_Rate->value_count; i++) {
		const struct ml_name *rate = &ENUM_Rate->values[i];

		assert_int_equal(ml_rate_mbps(rate->value), strtod(rate->name, NULL) * 1000);
	}
}

TEST(names)
{
	assert_int_equal(ml_width_by_name("12X"), ML_12X);
	assert_string_equal(ml_speed_name(ML_XDR), "XDR");
	assert_string_equal(ml_width_name(ml_best_width(0)), "?");
}

TEST(sets_in_port_info)
{
	const unsigned int speeds = 1U << ML_SDR | 1U << ML_HDR | 1U << ML_NDR | 1U << ML_XDR;
	uint8_t bytes[SIZEOF_PortInfo] = { 0 };
	struct ml_span info = ML_SPAN(bytes);

	ml_port_set_speeds(info, ML_SUPPORTED, speeds);
	ml_port_set_widths(info, ML_ACTIVE, 1U << ML_2X);
	ml_port_set_speeds(info, ML_ACTIVE, 1U << ML_FDR10);
	assert_int_equal(ml_get(info, PortInfo_LinkSpeedSupported), 1);
	assert_int_equal(ml_get(info, PortInfo_LinkSpeedExtSupported), 12);
	assert_int_equal(bytes[56], 0x08);
	assert_int_equal(ml_get(info, PortInfo_LinkWidthActive), 16);
	assert_int_equal(ml_port_speeds(info, ML_SUPPORTED), speeds);
	assert_int_equal(ml_port_speeds(info, ML_ACTIVE), 1U << ML_QDR);
	assert_int_equal(ml_best_width(ml_port_widths(info, ML_ACTIVE)), ML_2X);

	ml_set(info, PortInfo_LinkSpeedExtEnabled, LinkSpeedExt_DisableAll);
	assert_int_equal(ml_port_speeds(info, ML_ENABLED), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(rate_codes),
		cmocka_unit_test(each_named_rate_has_its_value),
		cmocka_unit_test(names),
		cmocka_unit_test(sets_in_port_info),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
