// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "base/yaml_tree.h"
#include "tests/codec/unit.h"

static struct ml_error error;

static struct ml_yaml *parse(const char *text)
{
	return ml_yaml_parse("f.yaml", ml_span(text, strlen(text)), &error);
}

TEST(nodes_know_their_keys_and_lines)
{
	struct ml_yaml *root =
		parse("\xef\xbb\xbf---\r\na: 1\r\nList:\r\n  - x\r\n  - y\r\n---\r\n");
	const struct ml_yaml *list = ml_yaml_find(root, "list");

	assert_int_equal(root->count, 2);
	assert_int_equal(list->line, 3);
	assert_int_equal(list->items[1].line, 5);
	assert_string_equal(list->items[1].text, "y");
	assert_null(list->items[1].key);
	ml_yaml_free(root);
}

TEST(an_empty_file_is_an_empty_scalar)
{
	struct ml_yaml *root = parse("# nothing\n");

	assert_true(ml_yaml_is_empty(root));
	ml_yaml_free(root);
}

TEST(aliases_and_merges)
{
	struct ml_yaml *root = parse("a: &a {x: 1, y: 2}\nb: *a\nc: {<<: [*a], y: 3}");
	const struct ml_yaml *merged = ml_yaml_find(root, "c");

	assert_string_equal(ml_yaml_find(ml_yaml_find(root, "b"), "y")->text, "2");
	assert_int_equal(merged->count, 2);
	assert_string_equal(ml_yaml_find(merged, "x")->text, "1");
	assert_string_equal(ml_yaml_find(merged, "y")->text, "3");
	ml_yaml_free(root);
}

TEST(faults)
{
	static const char *const cases[][2] = {
		{ "a: 1\nb: 2\na: 3", "f.yaml:3: duplicate key 'a'" },
		{ "a:\n\tb: 1", "f.yaml:2: YAML is indented by spaces" },
		{ "a: [1,\nb: 2\n", "from line 1" },
		{ "a: 1\nb: \x01", "f.yaml:2: control characters" },
		{ "a: \"x\\0\"", "f.yaml:1: a value holds a NUL" },
		{ "[a]: 1", "f.yaml:1: a key must be plain text" },
		{ "a: &a [*a]", "f.yaml:1: no anchor 'a'" },
		{ "a: 1\n---\nb: 2", "f.yaml:3: a second document" },
	};

	for (size_t i = 0; i < ML_COUNT(cases); i++) {
		assert_null(parse(cases[i][0]));
		assert_contains(error.message, cases[i][1]);
	}
}

static void assert_chain_is_refused(const char *items, int length)
{
	char text[4096] = "- &a [x]\n";

	/* Each line takes the name over from the one before. */
	for (int i = 0; i < length; i++)
		snprintf(strchr(text, '\0'), 64, "- &a [%s]\n", items);
	assert_null(parse(text));
	assert_contains(error.message, "aliases expand too far");
}

TEST(limits)
{
	static char deep[100000];

	memset(deep, '[', sizeof(deep) - 1);
	assert_null(parse(deep));
	assert_contains(error.message, "nested more than 32 deep");
	assert_chain_is_refused("*a, *a, *a, *a, *a, *a, *a, *a", 10);
	assert_chain_is_refused("*a", 40);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(nodes_know_their_keys_and_lines),
		cmocka_unit_test(an_empty_file_is_an_empty_scalar),
		cmocka_unit_test(aliases_and_merges),
		cmocka_unit_test(faults),
		cmocka_unit_test(limits),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
