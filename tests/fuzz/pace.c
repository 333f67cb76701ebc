// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Which requests a long campaign against a daemon holds back, and for how long. */
#include "tools/fuzz/server/pace.h"

#include "base/clock.h"
#include "tests/codec/unit.h"

#define QUICK_NS (100 * ML_NS_PER_US)

static struct request_pace pace;
static struct daemon_step node_query, path_query;
static struct ml_random chance;

static void make_query(struct daemon_step *step, uint16_t attribute)
{
	*step = (struct daemon_step){ .sender = 1, .size = ML_MAD_SIZE };
	ml_set(step_mad(step), MAD_MgmtClass, CLASS_SubnAdm);
	ml_set(step_mad(step), MAD_Method, Method_Get);
	ml_set(step_mad(step), MAD_AttributeID, attribute);
}

static int begin(void **state __attribute__((unused)))
{
	memset(&pace, 0, sizeof(pace));
	pace.schema = &ml_builtin_schema;
	make_query(&node_query, ATTR_NodeRecord);
	make_query(&path_query, ATTR_PathRecord);
	return 0;
}

static void answer(const struct daemon_step *step)
{
	const struct step_outcome answered = { .answer = step_mad(step), .was_delivered = true };

	pace_note_step(&pace, step, answered, QUICK_NS);
}

static void lose(const struct daemon_step *step)
{
	pace_note_step(&pace, step, (struct step_outcome){ 0 }, QUICK_NS);
}

/* How many other requests are answered before the NodeRecord query may be sent again. */
static unsigned int wait_for_node_query(void)
{
	unsigned int steps = 0;

	for (; pace_holds_back(&pace, &node_query, &chance); steps++)
		answer(&path_query);
	return steps;
}

TEST(only_losses_in_a_row_add_up)
{
	lose(&node_query);
	assert_int_equal(wait_for_node_query(), 1000);
	lose(&node_query);
	assert_int_equal(wait_for_node_query(), 2000);
	answer(&node_query);
	lose(&node_query);
	assert_int_equal(wait_for_node_query(), 1000);
}

TEST(restarts_get_a_share_of_the_time)
{
	pace_note_restart(&pace, &node_query, 10 * ML_NS_PER_S);
	assert_int_equal(wait_for_node_query(), 1000);
	pace_note_restart(&pace, &node_query, ML_NS_PER_S);
	assert_false(pace_holds_back(&pace, &path_query, &chance));
	assert_int_equal(1000 + wait_for_node_query(), 8 * ML_NS_PER_S / QUICK_NS);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup(only_losses_in_a_row_add_up, begin),
		cmocka_unit_test_setup(restarts_get_a_share_of_the_time, begin),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
