// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "codec/mutate/mutate.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#include "codec/device/device.h"
#include "codec/frame.h"
#include "codec/mutate/odd.h"
#include "codec/mutate/seed.h"
#include "codec/wire.h"
#include "tests/fuzz/faulty.h"

static const struct ml_schema *const schema = &ml_builtin_schema;

static struct ml_span seed_of(uint8_t seed[ML_SEED_MAX], uint8_t class_id,
			      const struct ml_layout *attribute, unsigned int index)
{
	return ml_span(seed, ml_seed(ml_class_by_id(schema, class_id, 0), attribute, index, seed));
}

static void for_each_seed(ml_site_visitor *visit)
{
	for (size_t i = 0; i < schema->class_count; i++) {
		const struct ml_class *class = schema->classes[i];

		for (size_t j = 0; j < class->attribute_count; j++) {
			const struct ml_layout *attribute = class->attributes[j];

			for (unsigned int k = 0; k < ml_seed_count(class, attribute); k++) {
				uint8_t seed[ML_SEED_MAX];
				struct ml_span mad =
					ml_span(seed, ml_seed(class, attribute, k, seed));

				assert_ptr_equal(ml_shape_of(schema, mad).attribute, attribute);
				assert_int_equal(faulty_parse(mad), 0);
				ml_sites_visit(schema, mad, visit, &mad);
			}
		}
	}
}

static void check_consistent(void *context, const struct ml_site *site)
{
	const struct ml_span *mad = context;
	const struct ml_field *field = site->field;

	if (field && field->limit)
		assert_true(ml_get(*mad, site->bits) <=
			    ml_get(*mad, ml_site_sibling(site, field->limit)));
	if (field && field->valid_if)
		assert_true(ml_get(*mad, ml_site_sibling(site, field->valid_if)) &
			    field->valid_mask);
}

static void seeds_are_valid(void **state)
{
	(void)state;
	for_each_seed(check_consistent);
}

static void check_name_and_values(void *context, const struct ml_site *site)
{
	const struct ml_span *mad = context;
	char name[ML_SITE_NAME_MAX], text[ML_EDIT_TEXT_MAX];
	struct ml_odd_values odd;
	struct ml_site found;
	uint64_t parsed;

	if (site->is_inner || site->role == ML_SITE_DELIVERY)
		return;
	ml_site_name(site, name);
	assert_true(ml_site_find(schema, *mad, name, &found));
	assert_ptr_equal(found.field, site->field);
	assert_int_equal(found.bits.at, site->bits.at);

	ml_odd_values(site, *mad, &odd);
	assert_true(odd.count > 0);
	for (unsigned int i = 0; i < odd.count; i++) {
		ml_edit_format(site, odd.values[i], text);
		assert_true(ml_edit_parse(text, &parsed));
		assert_int_equal(parsed, odd.values[i]);
	}
}

static void every_edit_can_be_written_and_read(void **state)
{
	(void)state;
	for_each_seed(check_name_and_values);
}

static bool offers(struct ml_span mad, const char *name, uint64_t value)
{
	struct ml_odd_values odd;
	struct ml_site site;

	assert_true(ml_site_find(schema, mad, name, &site));
	ml_odd_values(&site, mad, &odd);
	for (unsigned int i = 0; i < odd.count; i++) {
		if (odd.values[i] == value)
			return true;
	}
	return false;
}

static void odd_values_follow_the_schema(void **state)
{
	uint8_t seed[ML_SEED_MAX];
	struct ml_span mad = seed_of(seed, CLASS_Subn, LAYOUT_PortInfo, 0);

	(void)state;
	assert_true(offers(mad, "PortInfo.NeighborMTU", MTU_4096 + 1));
	assert_true(offers(mad, "PortInfo.LinkWidthActive", LinkWidth_1x | LinkWidth_12x));
	assert_true(offers(mad, "PortInfo.LID", 0xc000));
	assert_true(offers(mad, "MAD.Status", Status_Redirect));

	mad = seed_of(seed, CLASS_Subn, LAYOUT_NodeInfo, 0);
	ml_set(ml_from(mad, DATA_AT_Subn), NodeInfo_NumPorts, 40);
	assert_true(offers(mad, "NodeInfo.LocalPortNum", 41));
	assert_true(offers(mad, "NodeInfo.DeviceID", ml_device_by_name("switchx")->ids[0]));

	mad = seed_of(seed, CLASS_SubnAdm, LAYOUT_NodeRecord, 1);
	assert_true(offers(mad, "NodeRecord[2].NodeDescription.NodeString", ML_FILL_UNTERMINATED));
	assert_true(offers(mad, "MAD.Status", SAStatus_NoRecords << 8));
	assert_true(offers(mad, "SA.AttributeOffset", 0));
	assert_true(offers(mad, "length", mad.size - 1));
}

struct difference {
	struct ml_span before, after;
	unsigned int fields;
	bool undeliverable;
};

static void count_difference(void *context, const struct ml_site *site)
{
	struct difference *difference = context;

	if (site->field &&
	    ml_get(difference->before, site->bits) != ml_get(difference->after, site->bits)) {
		difference->fields++;
		difference->undeliverable |= site->role == ML_SITE_DELIVERY;
	}
}

static void most_mutations_are_small_and_deliverable(void **state)
{
	uint8_t seed[ML_SEED_MAX], mutated[ML_MAD_SIZE];
	struct ml_span mad = seed_of(seed, CLASS_SubnDirected, LAYOUT_PortInfo, 0);
	struct ml_random random = { 1 };
	unsigned int small = 0;

	(void)state;
	for (int i = 0; i < 1000; i++) {
		struct difference difference = { .before = mad, .after = ML_SPAN(mutated) };

		ml_copy(ML_SPAN(mutated), mad);
		ml_mutate(schema, &random, ML_SPAN(mutated), mad.size);
		ml_sites_visit(schema, mad, count_difference, &difference);
		small += difference.fields >= 1 && difference.fields <= 3 &&
			 !difference.undeliverable;
	}
	assert_in_range(small, 700, 999);
}

static void a_seed_repeats_and_any_buffer_will_do(void **state)
{
	struct ml_random first = { 7 }, second = { 7 };

	(void)state;
	for (size_t room = 1; room < 600; room++) {
		uint8_t *a = calloc(1, room), *b = calloc(1, room);
		size_t size_a = 0, size_b = 0;

		for (int i = 0; i < 20; i++) {
			size_a = ml_mutate(schema, &first, ml_span(a, room), size_a);
			size_b = ml_mutate(schema, &second, ml_span(b, room), size_b);
			assert_in_range(size_a, 0, room);
			assert_int_equal(size_a, size_b);
			assert_memory_equal(a, b, room);
		}
		free(a);
		free(b);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(seeds_are_valid),
		cmocka_unit_test(every_edit_can_be_written_and_read),
		cmocka_unit_test(odd_values_follow_the_schema),
		cmocka_unit_test(most_mutations_are_small_and_deliverable),
		cmocka_unit_test(a_seed_repeats_and_any_buffer_will_do),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
