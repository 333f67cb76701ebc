// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <madlab.h>

#include "tests/codec/unit.h"

static struct madlab *madlab;
static struct madlab_error error;
static uint8_t mad[MADLAB_MAD_SIZE];

static int open_library(void **state __attribute__((unused)))
{
	const char *path = test_schema_path();

	madlab = madlab_open(&path, 1, &error);
	return madlab ? 0 : -1;
}

static int close_library(void **state __attribute__((unused)))
{
	madlab_close(madlab);
	return 0;
}

TEST(a_built_mad_is_identified)
{
	const char *name;

	assert_int_equal(madlab_build(madlab, mad, "GetTable", "PathRecord", &error), 56);
	assert_memory_equal(mad, "\x01\x03\x02\x12", 4);
	assert_int_equal(madlab_build(madlab, mad, "Get", "gadget", &error), 40);
	assert_int_equal(madlab_identify(madlab, mad, sizeof(mad), &name, &error), 40);
	assert_string_equal(name, "Gadget");
	assert_int_equal(madlab_identify(madlab, mad, 23, &name, &error), -1);
}

TEST(numbers_and_text_agree)
{
	uint64_t value;
	char *text;

	assert_int_equal(madlab_set(madlab, mad, 64, "PortInfo.LinkWidthEnabled", 3, &error), 0);
	text = madlab_get_text(madlab, mad, 64, "PortInfo.LinkWidthEnabled", &error);
	assert_string_equal(text, "1x|4x");
	free(text);
	assert_int_equal(madlab_set_text(madlab, mad, 64, "PortInfo.MTUCap", "4096", &error), 0);
	assert_int_equal(madlab_get(madlab, mad, 64, "PortInfo.MTUCap", &value, &error), 0);
	assert_int_equal(value, 5);
}

static void append(void *context, const char *field, const char *text)
{
	fprintf(context, "%s=%s\n", field, text);
}

TEST(decode_visits_what_is_there)
{
	const uint8_t image[12] = { 0x20, [11] = 9 };
	char text[1024] = "";
	FILE *out = fmemopen(text, sizeof(text), "w");

	assert_int_equal(madlab_decode(madlab, image, sizeof(image), "Gadget", append, out, NULL),
			 0);
	fclose(out);
	assert_contains(text, "Gadget.Kind=Green\n");
	assert_contains(text, "Gadget.Pairs[1].Right=9\n");
	assert_null(strstr(text, "Gadget.Detail"));
	assert_null(strstr(text, "Gadget.Label"));
}

TEST(failures_say_why)
{
	uint64_t value;

	assert_int_equal(madlab_get(madlab, mad, 17, "PortInfo.LID", &value, &error), -1);
	assert_contains(error.message, "beyond the 17 bytes");
	assert_int_equal(madlab_get(madlab, mad, 64, "Gadget.Peer", &value, &error), -1);
	assert_contains(error.message, "not a single number");
	assert_int_equal(madlab_set(madlab, mad, 64, "PortInfo.LMC", 8, &error), -1);
	assert_contains(error.message, "does not fit");
	assert_int_equal(madlab_build(madlab, mad, "Get", "LRH", &error), -1);
	assert_contains(error.message, "not an attribute");
	assert_null(madlab_get_text(madlab, mad, 64, "PortInfo.Nope", NULL));
	assert_null(madlab_open((const char *[]){ "/no/such" }, 1, &error));
	assert_contains(error.message, "/no/such: ");
}

TEST(signed_numbers_are_extended)
{
	FILE *file = tmpfile();
	uint8_t data[2] = { 0xff, 0x9c };
	struct madlab *own;
	char path[32], *text;
	uint64_t value;

	fputs("- {struct: S, size: 2, fields: [{name: T, at: 0, bits: 16, type: int, scale: 0.125}]}",
	      file);
	fflush(file);
	snprintf(path, sizeof(path), "/dev/fd/%d", fileno(file));
	own = madlab_open((const char *[]){ path }, 1, NULL);
	assert_int_equal(madlab_get(own, data, sizeof(data), "S.T", &value, NULL), 0);
	assert_true((int64_t)value == -100);
	text = madlab_get_text(own, data, sizeof(data), "S.T", NULL);
	assert_string_equal(text, "-12.5");
	assert_int_equal(madlab_set(own, data, sizeof(data), "S.T", 32768, NULL), -1);
	assert_int_equal(madlab_set(own, data, sizeof(data), "S.T", (uint64_t)-32768, NULL), 0);
	assert_memory_equal(data, "\x80", 2);
	free(text);
	madlab_close(own);
	fclose(file);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(signed_numbers_are_extended),
		cmocka_unit_test(a_built_mad_is_identified),
		cmocka_unit_test(numbers_and_text_agree),
		cmocka_unit_test(decode_visits_what_is_there),
		cmocka_unit_test(failures_say_why),
	};

	return cmocka_run_group_tests(tests, open_library, close_library);
}
