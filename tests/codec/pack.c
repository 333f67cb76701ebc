// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "codec/pack.h"
#include "codec/describe.h"
#include "codec/loader.h"
#include "tests/codec/unit.h"

static void describe_layout(FILE *out, const struct ml_schema *schema,
			    const struct ml_layout *layout)
{
	const struct ml_name *name;

	fprintf(out, "%s %s %s ", layout->name, layout->doc ?: "", layout->service.need.text ?: "");
	ml_describe_layout(out, schema, layout);
	ml_for_each_field(field, layout) {
		fprintf(out, "\n%s %s %s %s ", field->name, field->doc ?: "", ml_type_text(field),
			field->limit ? field->limit->name : "");
		ml_describe_rules(out, layout, field, "; ");
		for (size_t i = 0; (name = ml_nth_name(field->names, i)); i++)
			fputs(name->name, out);
	}
}

static char *describe(const struct ml_schema *schema)
{
	char *text;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	for (size_t i = 0; i < schema->layout_count; i++)
		describe_layout(out, schema, schema->layouts[i]);
	for (size_t i = 0; i < schema->class_count; i++) {
		ml_describe_class(out, schema->classes[i]);
		fputs(schema->classes[i]->methods->name, out);
	}
	fclose(out);
	return text;
}

/* With an empty base, every built-in table is packed too. */
static void check_round_trip(const struct ml_schema *base)
{
	struct ml_error error;
	const struct ml_schema *loaded = ml_schema_load(
		&ml_builtin_schema, (const char *[]){ test_schema_path() }, 1, &error);
	struct ml_span packed = ml_schema_pack(loaded, base);
	struct ml_schema *unpacked = ml_schema_unpack(packed, base);
	char *before = describe(loaded), *after;

	ml_schema_free(loaded);
	free(packed.data);
	after = describe(unpacked);
	assert_string_equal(before, after);
	assert_int_equal(unpacked->layouts[0] == ml_builtin_schema.layouts[0],
			 base == &ml_builtin_schema);
	free(before);
	free(after);
	free(unpacked);
}

TEST(a_schema_is_the_same_when_unpacked)
{
	check_round_trip(&ml_builtin_schema);
	check_round_trip(&(struct ml_schema){ 0 });
}

int main(void)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(a_schema_is_the_same_when_unpacked) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
