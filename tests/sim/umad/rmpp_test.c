// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* RMPP between agents that leave it to the kernel and agents that do not. */
#include "tests/sim/umad/support.h"

static struct ml_span build_long(struct message *message, size_t size)
{
	struct ml_span mad = build(message, OWN_LID, TEST_CLASS, Method_Send, 1);

	message->header.timeout_ms = 0;
	ml_set(mad, MAD_TransactionID, size);
	ml_set(mad, RMPP_RMPPFlags, RMPPFlags_Active);
	for (size_t i = VENDOR_DATA_AT; i < size; i++)
		message->mad[i] = (uint8_t)(i * 7 + i / 251);
	return ml_slice(mad, 0, size);
}

static void assert_same_data(struct ml_span a, struct ml_span b)
{
	assert_int_equal(a.size, b.size);
	assert_memory_equal(a.data + VENDOR_DATA_AT, b.data + VENDOR_DATA_AT,
			    a.size - VENDOR_DATA_AT);
}

static const size_t long_sizes[] = { 40, 100, 256, 257, 472, 20000 };

static void a_long_message_waits_for_a_big_enough_read(void **state)
{
	int server = open_agent(TEST_CLASS, 1 << Method_Send, false);
	int client = open_agent(TEST_CLASS, 0, false);
	struct message sent, got;

	(void)state;
	for (size_t i = 0; i < ML_COUNT(long_sizes); i++) {
		struct ml_span whole = build_long(&sent, long_sizes[i]);

		put(client, &sent, whole.size);
		if (whole.size > 256) {
			assert_fails(read(server, &got, HEADER + 256), ENOSPC);
			assert_int_equal(got.header.length, HEADER + whole.size);
		}
		assert_same_data(take(server, &got), whole);
	}
	close(client);
	close(server);
}

static void raw_segments_are_joined_and_acknowledged(void **state)
{
	int server = open_agent(TEST_CLASS, 1 << Method_Send, false);
	int client = open_agent(TEST_CLASS, 0, true);
	struct message sent, segment, got;

	(void)state;
	for (size_t i = 0; i < ML_COUNT(long_sizes); i++) {
		struct ml_span whole = build_long(&sent, long_sizes[i]);
		uint64_t window = 1, count = ml_rmpp_segment_count(whole);

		segment.header = sent.header;
		for (uint32_t number = 1; number <= count; number++) {
			ml_rmpp_segment(segment.mad, whole, number);
			put(client, &segment, 256);
			if (number != window && number != count)
				continue;
			assert_int_equal(readable(server, 0), number == count);
			window = ml_get(take(client, &got), RMPP_NewWindowLast);
			assert_int_equal(ml_get(ML_SPAN(got.mad), RMPP_SegmentNumber), number);
		}
		assert_same_data(take(server, &got), whole);
	}
	close(client);
	close(server);
}

static void a_raw_reader_gets_segments_as_it_opens_the_window(void **state)
{
	int fd = open_agent(CLASS_SubnAdm, 0, true);
	struct message message, ack;
	struct ml_span segment;
	uint32_t number = 0;

	(void)state;
	build(&message, MANAGER_LID, CLASS_SubnAdm, SAMethod_GetTable, ATTR_NodeRecord);
	ack.header = message.header;
	ack.header.timeout_ms = 0;
	put(fd, &message, 256);
	do {
		segment = take(fd, &message);
		assert_int_equal(ml_get(segment, RMPP_SegmentNumber), ++number);
		assert_false(readable(fd, 0));
		ml_rmpp_ack(ack.mad, segment, number + 1);
		put(fd, &ack, 256);
	} while (!(ml_get(segment, RMPP_RMPPFlags) & RMPPFlags_Last));
	assert_int_equal(number, (8 * 112 + 199) / 200);
	close(fd);
}

static void put_segment(int fd, const struct message *whole, size_t size, uint32_t number)
{
	struct message segment = { .header = whole->header };

	ml_rmpp_segment(segment.mad, ml_span(whole->mad, size), number);
	put(fd, &segment, 256);
}

static void a_window_is_joined_backwards_and_twice_over(void **state)
{
	const size_t size = VENDOR_DATA_AT + (ML_RMPP_WINDOW + 1) * (256 - VENDOR_DATA_AT);
	int server = open_agent(TEST_CLASS, 1 << Method_Send, false);
	int client = open_agent(TEST_CLASS, 0, true);
	struct message sent, got;
	struct ml_span whole = build_long(&sent, size);

	(void)state;
	put_segment(client, &sent, size, 1);
	assert_int_equal(ml_get(take(client, &got), RMPP_NewWindowLast), ML_RMPP_WINDOW + 1);
	for (uint32_t number = ML_RMPP_WINDOW + 1; number > 1; number--) {
		put_segment(client, &sent, size, number);
		put_segment(client, &sent, size, number);
	}
	assert_int_equal(ml_get(take(client, &got), RMPP_SegmentNumber), ML_RMPP_WINDOW + 1);
	assert_same_data(take(server, &got), whole);
	assert_false(readable(server, 0));
	close(client);
	close(server);
}

static void a_sender_that_makes_no_call_goes_on_with_each_ack(void **state)
{
	int server = open_agent(TEST_CLASS, 1 << Method_Send, true);
	int client = open_agent(TEST_CLASS, 0, false);
	struct message sent, got, ack;
	struct ml_span whole = build_long(&sent, 20000);
	uint8_t expected[256];

	(void)state;
	sent.header.retries = 10;
	put(client, &sent, whole.size);
	for (uint32_t number = 1; number <= ml_rmpp_segment_count(whole); number++) {
		struct ml_span segment;

		do
			segment = take(server, &got);
		while (ml_get(segment, RMPP_SegmentNumber) < number);
		ml_rmpp_segment(expected, whole, number);
		assert_memory_equal(got.mad + SIZEOF_MAD, expected + SIZEOF_MAD, 256 - SIZEOF_MAD);
		ack.header = got.header;
		ml_rmpp_ack(ack.mad, segment, number + 1);
		put(server, &ack, 256);
	}
	assert_false(readable(client, 0));
	close(client);
	close(server);
}

static void an_ack_past_the_window_is_aborted(void **state)
{
	int server = open_agent(TEST_CLASS, 1 << Method_Send, true);
	int client = open_agent(TEST_CLASS, 0, false);
	struct message sent, got, ack;
	struct ml_span mad;

	(void)state;
	build_long(&sent, 1000);
	sent.header.retries = 10;
	put(client, &sent, 1000);
	ml_rmpp_ack(ack.mad, take(server, &got), 9);
	ack.header = got.header;
	ml_set(ML_SPAN(ack.mad), RMPP_SegmentNumber, 2);
	put(server, &ack, 256);
	do
		mad = take(server, &got);
	while (ml_get(mad, RMPP_RMPPType) == RMPPType_Data);
	assert_int_equal(ml_get(mad, RMPP_RMPPType), RMPPType_Abort);
	assert_int_equal(ml_get(mad, RMPP_RMPPStatus), RMPPStatus_SegmentNumberTooBig);
	close(client);
	close(server);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_long_message_waits_for_a_big_enough_read),
		cmocka_unit_test(raw_segments_are_joined_and_acknowledged),
		cmocka_unit_test(a_raw_reader_gets_segments_as_it_opens_the_window),
		cmocka_unit_test(a_window_is_joined_backwards_and_twice_over),
		cmocka_unit_test(a_sender_that_makes_no_call_goes_on_with_each_ack),
		cmocka_unit_test(an_ack_past_the_window_is_aborted),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
