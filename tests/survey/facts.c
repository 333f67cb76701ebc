// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The offsets here are those of OpenSM's ib_types.h, so that they also check the schemas. */
#include "codec/wire.h"
#include "survey/fact.h"
#include "tests/codec/unit.h"

#define LID 0x1234
#define PORT 7

static const struct expectation {
	uint16_t attribute;
	uint8_t index, count; /* which of the record's facts it is, and of how many */
	enum fact_kind kind;
	size_t image_at, image_size;
	size_t port_at; /* 0 if the fact names no port */
} expectations[] = {
	{ 0x0011, 0, 2, FACT_NODE_INFO, 4, 40, 4 + 36 },
	{ 0x0011, 1, 2, FACT_DESCRIPTION, 44, 64, 0 },
	{ 0x0012, 0, 1, FACT_PORT_INFO, 4, 64, 2 },
	{ 0x0014, 0, 1, FACT_SWITCH_INFO, 4, 20, 0 },
	{ 0x0018, 0, 1, FACT_SM_INFO, 4, 21, 0 },
	{ 0x0020, 0, 1, FACT_LINK, 0, 6, 2 },
	{ ATTR_PortInfoExtendedRecord, 0, 1, FACT_FEC, 4, SIZEOF_PortInfoExtended, 2 },
};

#define for_each_expectation(each)                          \
	for (const struct expectation *each = expectations; \
	     each < expectations + ML_COUNT(expectations); each++)

static struct ml_span random_record(uint16_t lid)
{
	static uint8_t bytes[200];
	struct ml_span record = ml_span(bytes, sizeof(bytes));

	randomize(record);
	bytes[0] = lid >> 8;
	bytes[1] = lid & 0xff;
	return record;
}

TEST(each_record_gives_its_facts)
{
	for_each_expectation(want)
	{
		struct ml_span record = random_record(LID);
		struct fact facts[RECORD_MAX_FACTS], *fact = &facts[want->index];

		assert_int_equal(facts_of_record(want->attribute, record, facts), want->count);
		assert_int_equal(fact->kind, want->kind);
		assert_int_equal(fact->place.kind, PLACE_LID);
		assert_int_equal(fact->place.lid, LID);
		assert_int_equal(fact->port, want->port_at ? record.data[want->port_at] : 0);
		assert_ptr_equal(fact->image.data, record.data + want->image_at);
		assert_int_equal(fact->image.size, want->image_size);
	}
}

TEST(a_cut_image_gives_no_fact)
{
	for_each_expectation(want)
	{
		size_t size = want->image_at + want->image_size - 1;
		struct ml_span record = ml_slice(random_record(LID), 0, size);
		struct fact facts[RECORD_MAX_FACTS];

		assert_int_equal(facts_of_record(want->attribute, record, facts), want->index);
	}
}

TEST(a_record_needs_a_unicast_lid)
{
	struct fact facts[RECORD_MAX_FACTS];

	for_each_expectation(want)
	{
		assert_int_equal(facts_of_record(want->attribute, random_record(0), facts), 0);
		assert_int_equal(facts_of_record(want->attribute, random_record(0xc000), facts), 0);
	}
}

TEST(other_records_give_nothing)
{
	struct fact facts[RECORD_MAX_FACTS];

	assert_int_equal(facts_of_record(ATTR_ServiceRecord, random_record(LID), facts), 0);
}

TEST(an_answer_is_read_by_its_class)
{
	uint8_t bytes[ML_MAD_SIZE] = { 0 };
	struct ml_span mad = ml_span(bytes, sizeof(bytes));
	struct place place = place_of_lid(LID);
	struct fact fact;

	/* This ID is SwitchInfo in one class and PortCounters in another. */
	ml_set(mad, MAD_AttributeID, 0x0012);
	bytes[64 + 1] = PORT;

	ml_set(mad, MAD_MgmtClass, CLASS_Perf);
	assert_true(fact_of_answer(mad, &place, &fact));
	assert_int_equal(fact.kind, FACT_COUNTERS);
	assert_int_equal(fact.port, PORT);

	ml_set(mad, MAD_MgmtClass, CLASS_SubnDirected);
	assert_true(fact_of_answer(mad, &place, &fact));
	assert_int_equal(fact.kind, FACT_SWITCH_INFO);
	assert_int_equal(fact.port, 0);

	ml_set(mad, MAD_MgmtClass, CLASS_SubnAdm);
	assert_false(fact_of_answer(mad, &place, &fact));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_record_gives_its_facts),
		cmocka_unit_test(a_cut_image_gives_no_fact),
		cmocka_unit_test(a_record_needs_a_unicast_lid),
		cmocka_unit_test(other_records_give_nothing),
		cmocka_unit_test(an_answer_is_read_by_its_class),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
