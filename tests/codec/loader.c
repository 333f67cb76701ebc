// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "codec/loader.h"
#include "tests/codec/unit.h"

/* Its fields start on line 4. */
#define STRUCT(fields) "- struct: S\n  size: 4\n  fields:\n" fields
#define FIELD(keys) "  - {" keys "}\n"
#define A "name: A, at: 0, bits: 8"
#define B "name: B, at: 8, bits: 8"

static struct ml_error error;

static const struct ml_schema *load_texts(const char *const *texts, size_t count)
{
	const struct ml_schema *schema;
	char names[2][32];
	FILE *files[2];

	for (size_t i = 0; i < count; i++) {
		files[i] = tmpfile();
		fputs(texts[i], files[i]);
		fflush(files[i]);
		snprintf(names[i], sizeof(names[i]), "/dev/fd/%d", fileno(files[i]));
	}
	schema = ml_schema_load(&ml_builtin_schema, (const char *[]){ names[0], names[1] }, count,
				&error);
	for (size_t i = 0; i < count; i++)
		fclose(files[i]);
	return schema;
}

static const char *const faults[][2] = {
	{ "a: b", ":1: expected a list" },
	{ "- atribute: X", ":1: expected enum, flags, struct, header, attribute or class" },
	{ "- {struct: 2x, size: 1}", ":1: '2x' is not a name" },
	{ "- {struct: S}", ":1: missing key 'size'" },
	{ "- {struct: S, size: 1}\n- {enum: s}", ":2: s is already defined at" },
	{ "- {struct: PortInfo, size: 1}", ":1: PortInfo is built in" },
	{ "- {enum: E, values: {1: A, 0x1: B}}", ":1: 0x1 is already named A" },
	{ "- {enum: E, values: {1: A, 2: a}}", ":1: two values are named a" },
	{ "- {flags: F, bits: {64: A}}", ":1: '64' is not a bit number" },
	{ "- {attribute: X, class: Sub, id: 1}", ":1: no class 'Sub'; did you mean 'Subn'?" },
	{ "- {attribute: X, class: Subn, id: 0x15}", ":1: id 0x0015 of class Subn is taken by" },
	{ "- {attribute: X, class: Subn, id: 0x10000}", ":1: id: expected a number up to 65535" },
	{ "- {attribute: X, class: Subn, id: 0x99, size: 193}", ":1: X overruns a MAD" },
	{ "- {attribute: CableInfo, class: Subn, id: 9}", ":1: CableInfo is built in with id" },
	{ "- {class: C, id: 4, data-at: 64}", ":1: C has the same id as class" },
	{ "- {class: C, id: 9..8, data-at: 64}", ":1: '9..8' is not a range" },
	{ "- {class: C, id: 0x50, data-at: 64, headers: [LRH]}", ":1: LRH is not a header" },
	{ "- {attribute: X, class: CC, id: 9, per: lane}", ":1: unknown per 'lane'" },
	{ "- {attribute: X, class: CC, id: 9, nodes: []}", ":1: no node type" },
	{ "- {attribute: X, class: CC, id: 9, needs: Trap}",
	  ":1: needs takes ATTRIBUTE.FIELD.FLAG" },
	{ "- {attribute: X, class: CC, id: 9, needs: LRH.VL.1}", ":1: LRH.VL is not a single" },
	{ STRUCT(FIELD(A ", scale: 0")), ":4: a scale is a number above 0" },
	{ STRUCT(FIELD(A ", type: hex, scale: 2")), ":4: a scale is for a uint or int" },
	{ STRUCT(FIELD(A ", type: int, enum: PortState")), ":4: A has a sign" },
	{ STRUCT(FIELD(A ", type: int, default: 128")), ":4: A takes a number from -128 to 127" },
	{ STRUCT(FIELD(A ", type: int, set: {min: 1, max: -1}")), ":4: min is above max" },
	{ STRUCT(FIELD(A ", tpye: hex")), ":4: unknown key 'tpye'; did you mean 'type'?" },
	{ STRUCT(FIELD("name: A, bits: 8")), ":4: missing key 'at'" },
	{ STRUCT(FIELD("name: A, at: 0, bits: 0")), ":4: bits must be at least 1" },
	{ STRUCT(FIELD("name: A, at: 25, bits: 8")), ":4: A overruns S: it ends at bit 33 of 32" },
	{ STRUCT(FIELD(A ", count: 5")), ":4: A overruns S" },
	{ STRUCT(FIELD(A ", count: 2, stride: 4")), ":4: A has a stride below its width" },
	{ STRUCT(FIELD("name: A, at: 4, bits: 8, type: bytes")), ":4: A must lie on byte" },
	{ STRUCT(FIELD(A ", type: gid")), ":4: A must have 128 bits" },
	{ STRUCT(FIELD(A ", type: hexa")), ":4: unknown type 'hexa'; did you mean 'hex'?" },
	{ STRUCT(FIELD(A ", enum: PortStat")), ":4: no enum 'PortStat'; did you mean" },
	{ STRUCT(FIELD(A ", flags: PortState")), ":4: PortState is an enum, not flags" },
	{ STRUCT(FIELD(A ", default: 256")), ":4: 256 does not fit A" },
	{ STRUCT(FIELD(A ", variant: new")), ":4: unknown variant 'new'" },
	{ STRUCT(FIELD(A ", set: {all: 1}")), ":4: missing key 'within'" },
	{ STRUCT(FIELD(A ", set: {within: C}")), ":4: S has no field 'C'" },
	{ STRUCT(FIELD(A ", when: {A: 1}")), ":4: S has no field 'A' beside A" },
	{ STRUCT(FIELD("name: A, at: 0, struct: Nope")), ":4: no attribute, header or struct" },
	{ STRUCT(FIELD("name: A, at: 0, struct: S")), ":4: S embeds itself" },
	{ STRUCT(FIELD(A) FIELD("name: B, at: 7, bits: 2")), ":5: B overlaps A on line 4" },
	{ STRUCT(FIELD(A ", count: 2, stride: 16") FIELD("name: B, at: 23, bits: 1")),
	  ":5: B overlaps A" },
	{ "- {struct: S, size: 44, fields: [{name: A, at: 0, struct: CMPath},\n"
	  "                                 {name: B, at: 348, bits: 2}]}",
	  ":2: B overlaps A" },
	{ STRUCT(FIELD(A) FIELD("name: a, at: 8, bits: 1")), ":5: a has the same name as A" },
	{ STRUCT(FIELD(A) FIELD(B ", select: {A: 8}")), ":5: A has only 8 bits" },
	{ STRUCT(FIELD(A) FIELD(B ", valid-if: A.Nope")), ":5: A takes a number" },
	{ STRUCT(FIELD(A ", when: {B: 1}") FIELD(B ", when: {A: 1}")), ":5: the conditions of B" },
	{ STRUCT(FIELD(A) FIELD(B ", when: {A: 1..3}")
			 FIELD("name: C, at: 8, bits: 1, when: {A: 3}")),
	  ":6: C overlaps B" },
	{ STRUCT(FIELD(A) FIELD(B ", when: {A: 1..3}")
			 FIELD("name: C, at: 8, bits: 1, unless: {A: [1, 3]}")),
	  ":6: C overlaps B" },
};

TEST(faults_name_their_line_and_cause)
{
	for (size_t i = 0; i < ML_COUNT(faults); i++) {
		if (load_texts(faults[i], 1))
			fail_msg("accepted: %s", faults[i][0]);
		assert_contains(error.message, "/dev/fd/");
		assert_contains(error.message, faults[i][1]);
	}
}

TEST(unreadable_files)
{
	assert_null(ml_schema_load(NULL, (const char *[]){ "/no/such.yaml" }, 1, &error));
	assert_string_equal(error.message, "/no/such.yaml: No such file or directory");
	assert_null(ml_schema_load(NULL, (const char *[]){ "/" }, 1, &error));
	assert_string_equal(error.message, "/: Is a directory");
}

TEST(names_reach_into_later_files)
{
	const char *texts[] = { STRUCT(FIELD(A ", enum: E, default: On")),
				"- {enum: E, values: {5: On}}" };
	const struct ml_schema *schema = load_texts(texts, 2);

	assert_non_null(schema);
	assert_int_equal(ml_layout_by_name(schema, "S")->fields[0].default_value, 5);
	ml_schema_free(schema);
}

TEST(an_attribute_known_by_id_takes_a_layout)
{
	const char *text = "- {attribute: CableInfo, class: Subn, id: 0x32, size: 64}";
	const struct ml_schema *schema = load_texts(&text, 1);

	assert_non_null(schema);
	assert_int_equal(schema->layout_count, ml_builtin_schema.layout_count);
	assert_int_equal(ml_attribute_by_id(ml_class_by_id(schema, 0x81, 0), 0x32)->size, 64);
	assert_int_equal(ml_layout_by_name(&ml_builtin_schema, "CableInfo")->size, 0);
	ml_schema_free(schema);
}

/* Whatever one wrong character does to a file, the loader takes it or names a line. */
TEST(damaged_files)
{
	static const char damage[] = "0179:,[]{}- \nAx.";
	static char text[8192];
	FILE *file = fopen(test_schema_path(), "r");
	size_t size = fread(text, 1, sizeof(text) - 1, file);

	fclose(file);
	for (size_t at = 0; at < size; at++) {
		const struct ml_schema *schema;
		char original = text[at];

		text[at] = damage[random_number() % strlen(damage)];
		schema = load_texts((const char *[]){ text }, 1);
		if (!schema)
			assert_contains(error.message, "/dev/fd/");
		ml_schema_free(schema);
		text[at] = original;
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(faults_name_their_line_and_cause),
		cmocka_unit_test(unreadable_files),
		cmocka_unit_test(names_reach_into_later_files),
		cmocka_unit_test(an_attribute_known_by_id_takes_a_layout),
		cmocka_unit_test(damaged_files),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
