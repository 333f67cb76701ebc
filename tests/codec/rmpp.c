// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "codec/rmpp.h"
#include "codec/wire.h"
#include "tests/codec/unit.h"

#define SA_DATA 200
#define MOST_SEGMENTS 140

struct receiver {
	uint8_t data[MOST_SEGMENTS * SA_DATA];
	size_t size, announced;
	uint32_t segments, acks, window_last;
	bool ended;
};

static void receive(void *context, struct ml_span mad, bool is_ack)
{
	struct receiver *receiver = context;
	uint64_t flags = ml_get(mad, RMPP_RMPPFlags);

	assert_true(ml_rmpp_is_active(mad));
	assert_int_equal(ml_get(mad, RMPP_RMPPType), is_ack ? RMPPType_Ack : RMPPType_Data);
	assert_int_equal(ml_get(mad, MAD_Method), is_ack ? 0x12 : 0x92);
	assert_int_equal(ml_get(mad, RMPP_SegmentNumber), receiver->segments + !is_ack);
	if (is_ack) {
		receiver->acks++;
		receiver->window_last = ml_get(mad, RMPP_NewWindowLast);
		return;
	}
	assert_false(receiver->ended);
	assert_in_range(++receiver->segments, 1, receiver->window_last);
	assert_int_equal(!!(flags & RMPPFlags_First), receiver->segments == 1);
	if (flags & RMPPFlags_First)
		receiver->announced = ml_get(mad, RMPP_PayloadLength);
	receiver->ended = flags & RMPPFlags_Last;
	ml_copy(ml_from(ML_SPAN(receiver->data), receiver->size), ml_rmpp_segment_data(mad));
	receiver->size += ml_rmpp_segment_data(mad).size;
}

static void check_transfer(size_t size, uint32_t segments, uint32_t acks)
{
	static uint8_t bytes[DATA_AT_SubnAdm + MOST_SEGMENTS * SA_DATA];
	struct ml_span message = ml_span(bytes, DATA_AT_SubnAdm + size);
	struct receiver receiver = { .window_last = 1 };

	randomize(message);
	ml_set(message, MAD_MgmtClass, CLASS_SubnAdm);
	ml_set(message, MAD_Method, 0x92);
	ml_rmpp_transfer(message, receive, &receiver);
	assert_true(receiver.ended);
	assert_int_equal(receiver.segments, segments);
	assert_int_equal(receiver.acks, acks);
	assert_int_equal(receiver.announced, size + 20 * segments);
	assert_int_equal(receiver.size, size);
	assert_memory_equal(receiver.data, bytes + DATA_AT_SubnAdm, size);
}

TEST(transfers_give_back_the_message)
{
	check_transfer(0, 1, 1);
	check_transfer(1, 1, 1);
	check_transfer(SA_DATA, 1, 1);
	check_transfer(SA_DATA + 1, 2, 2);
	check_transfer(65 * SA_DATA, 65, 2);
	check_transfer(65 * SA_DATA + 1, 66, 3);
	check_transfer(MOST_SEGMENTS * SA_DATA - 7, MOST_SEGMENTS, 4);
}

TEST(classes_with_rmpp)
{
	for (unsigned int id = 0; id <= UINT8_MAX; id++) {
		size_t expected = id >= 0x30 && id <= 0x4f ? 40 : id == 0x03 ? 56 : 0;

		if (id == 0x06 || id == 0x10 || id == 0x12)
			expected = 64;
		assert_int_equal(ml_rmpp_data_at(id), expected);
	}
}

TEST(an_impossible_length_stays_inside_the_segment)
{
	uint8_t bytes[ML_MAD_SIZE] = { 0 };
	struct ml_span mad = ML_SPAN(bytes);

	ml_set(mad, MAD_MgmtClass, CLASS_SubnAdm);
	ml_set(mad, RMPP_RMPPFlags, RMPPFlags_Active | RMPPFlags_Last);
	ml_set(mad, RMPP_PayloadLength, UINT32_MAX);
	assert_int_equal(ml_rmpp_segment_data(mad).size, SA_DATA);
	assert_int_equal(ml_rmpp_segment_data(ml_slice(mad, 0, 60)).size, 4);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(transfers_give_back_the_message),
		cmocka_unit_test(classes_with_rmpp),
		cmocka_unit_test(an_impossible_length_stays_inside_the_segment),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
