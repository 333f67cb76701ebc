// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The receiver's half of RMPP: reassembly in any order, ACKs, and duplicates. */
#include "codec/rmpp.h"
#include "sim/umad/rmpp.h"
#include "sim/umad/send.h"

/* For this long a complete message is remembered, and a copy of it dropped. */
#define CLEANUP_TIMEOUT (10 * ML_NS_PER_S)
#define MAX_REMEMBERED 65536

_Static_assert(ML_RMPP_WINDOW <= 64, "rmpp_state.ahead has a bit for each segment of a window");

static void reply(struct umad_file *file, const struct mad_message *cause,
		  const uint8_t mad[ML_MAD_SIZE])
{
	struct ib_user_mad_hdr header;

	file_describe(file, cause, &header);
	send_once(file, &header, mad);
}

void rmpp_ack(struct umad_file *file, const struct mad_message *cause, uint32_t seg_num,
	      uint32_t newwin)
{
	uint8_t ack[ML_MAD_SIZE];

	ml_rmpp_ack(ack, ML_SPAN(cause->mad), newwin);
	ml_set(ML_SPAN(ack), RMPP_SegmentNumber, seg_num);
	reply(file, cause, ack);
}

void rmpp_nack(struct umad_file *file, const struct mad_message *cause, uint8_t status)
{
	uint8_t nack[ML_MAD_SIZE];

	ml_rmpp_abort(nack, ML_SPAN(cause->mad), status);
	reply(file, cause, nack);
}

static void acknowledge(struct umad_file *file, struct entry *recv, const struct mad_message *cause)
{
	recv->rmpp.last_ack = recv->rmpp.seg_num;
	rmpp_ack(file, cause, recv->rmpp.seg_num, recv->rmpp.newwin);
}

static bool is_complete(const struct entry *recv)
{
	return recv->rmpp.seg_count && recv->rmpp.seg_num >= recv->rmpp.seg_count;
}

static bool have_same(const struct mad_message *a, const struct mad_message *b,
		      struct ml_bits field)
{
	return ml_get(ML_SPAN(a->mad), field) == ml_get(ML_SPAN(b->mad), field);
}

static struct entry *find_recv(const struct umad_file *file, const struct mad_message *message)
{
	const struct mad_wc *wc = &message->wc;
	struct entry *recv = NULL;

	while ((recv = queue_find(&file->queue, ENTRY_RMPP_RECV, wc->key, recv))) {
		const struct mad_message *first = &recv->message;

		if (first->wc.agent_id == wc->agent_id &&
		    first->wc.address.slid == wc->address.slid &&
		    first->wc.address.source_qp == wc->address.source_qp &&
		    have_same(first, message, MAD_ClassVersion) &&
		    have_same(first, message, MAD_Method))
			break;
	}
	return recv;
}

static struct entry *new_recv(struct umad_file *file, const struct mad_message *first,
			      uint64_t timeout)
{
	struct entry *recv = queue_alloc(&file->queue);

	if (!recv)
		return NULL;
	recv->message = *first;
	recv->message.file = 0;
	recv->rmpp = (struct rmpp_state){ .seg_num = 1, .newwin = 1, .repwin = 1 };
	queue_schedule(&file->queue, recv, ENTRY_RMPP_RECV,
		       (first->wc.arrives_at ? first->wc.arrives_at : fabric_now()) + timeout);
	return recv;
}

static void remember_whole(struct umad_file *file, const struct mad_message *message)
{
	struct entry *recv = NULL;

	if (file->state->queue.rmpp_recv_count < MAX_REMEMBERED)
		recv = new_recv(file, message, CLEANUP_TIMEOUT);
	if (recv)
		recv->rmpp.seg_count = 1;
}

static size_t data_offset(const struct entry *recv)
{
	return ml_rmpp_data_at(recv->message.wc.key.mgmt_class);
}

/* Where the data of the segment after the first @count lies in the message. */
static size_t end_of_segments(const struct entry *recv, uint32_t count)
{
	return data_offset(recv) + (size_t)count * (ML_MAD_SIZE - data_offset(recv));
}

static void note_if_last(struct entry *recv, struct ml_span segment)
{
	uint32_t seg_num = (uint32_t)ml_get(segment, RMPP_SegmentNumber);
	uint32_t length = (uint32_t)ml_get(segment, RMPP_PayloadLength);

	if (!(ml_get(segment, RMPP_RMPPFlags) & RMPPFlags_Last))
		return;
	recv->rmpp.seg_count = seg_num;
	recv->rmpp.last_pad =
		length <= ML_RMPP_SEGMENT_PAYLOAD ? ML_RMPP_SEGMENT_PAYLOAD - length : 0;
}

/* Moves the message to @entry, and leaves @recv to know its duplicates. */
static bool complete(struct umad_file *file, struct entry *recv, struct entry *entry)
{
	uint32_t number = recv->message.file;

	acknowledge(file, recv, &recv->message);
	queue_set_needs_worker(&file->queue, recv, false);
	queue_reschedule(&file->queue, recv, fabric_now() + CLEANUP_TIMEOUT);
	recv->message.file = 0;
	entry->message = recv->message;
	entry->message.file = number;
	entry->message.size =
		(uint32_t)end_of_segments(recv, recv->rmpp.seg_count) - recv->rmpp.last_pad;
	return true;
}

static bool start_recv(struct umad_file *file, struct entry *entry)
{
	struct entry *recv = new_recv(file, &entry->message, RMPP_TOTAL_TIMEOUT);
	struct ml_span segment = ML_SPAN(entry->message.mad);

	if (!recv)
		return false;
	note_if_last(recv, segment);
	if (is_complete(recv))
		return complete(file, recv, entry);
	if (!message_write_at(file->fabric, file_store(file), &recv->message, 0, segment)) {
		file_cancel(file, recv);
		return false;
	}
	queue_set_needs_worker(&file->queue, recv, true);
	recv->rmpp.newwin += ML_RMPP_WINDOW;
	acknowledge(file, recv, &entry->message);
	return false;
}

/* False for a duplicate, and if there is no room. */
static bool store_segment(struct umad_file *file, struct entry *recv, struct ml_span segment,
			  uint32_t seg_num)
{
	struct rmpp_state *rmpp = &recv->rmpp;
	uint64_t bit;

	if (seg_num <= rmpp->seg_num || end_of_segments(recv, seg_num) > MAX_MESSAGE_SIZE)
		return false;
	bit = UINT64_C(1) << (seg_num - rmpp->seg_num - 1);
	if (rmpp->ahead & bit)
		return false;
	if (!message_write_at(file->fabric, file_store(file), &recv->message,
			      end_of_segments(recv, seg_num - 1),
			      ml_from(segment, data_offset(recv))))
		return false;
	note_if_last(recv, segment);
	for (rmpp->ahead |= bit; rmpp->ahead & 1; rmpp->ahead >>= 1)
		rmpp->seg_num++;
	return true;
}

static bool continue_recv(struct umad_file *file, struct entry *recv, struct entry *entry)
{
	struct ml_span segment = ML_SPAN(entry->message.mad);
	uint32_t seg_num = (uint32_t)ml_get(segment, RMPP_SegmentNumber);

	if (seg_num > recv->rmpp.newwin)
		return false;
	if (seg_num <= recv->rmpp.last_ack || is_complete(recv)) {
		acknowledge(file, recv, &entry->message);
		return false;
	}
	if (!store_segment(file, recv, segment, seg_num))
		return false;
	if (is_complete(recv))
		return complete(file, recv, entry);
	if (recv->rmpp.seg_num == recv->rmpp.newwin) {
		recv->rmpp.newwin += ML_RMPP_WINDOW;
		acknowledge(file, recv, &entry->message);
	}
	return false;
}

bool rmpp_recv_data(struct umad_file *file, struct entry *entry)
{
	const struct mad_message *message = &entry->message;
	struct ml_span mad = ML_SPAN(message->mad);
	struct entry *recv = find_recv(file, message);
	bool first = ml_get(mad, RMPP_RMPPFlags) & RMPPFlags_First;

	if (message->wc.whole) {
		if (!recv)
			remember_whole(file, message);
		return !recv;
	}
	if (ml_get(mad, RMPP_RMPPStatus))
		rmpp_nack(file, message, RMPPStatus_IllegalStatus);
	else if (first != (ml_get(mad, RMPP_SegmentNumber) == 1))
		rmpp_nack(file, message, RMPPStatus_InconsistentFirstSegment);
	else if (recv)
		return continue_recv(file, recv, entry);
	else if (first)
		return start_recv(file, entry);
	return false;
}

void rmpp_recv_expire(struct umad_file *file, struct entry *recv)
{
	if (!is_complete(recv))
		rmpp_nack(file, &recv->message, RMPPStatus_TotalTimeTooLong);
	file_cancel(file, recv);
}

void rmpp_recv_offer_window(struct umad_file *file, const struct mad_message *ack, uint32_t newwin)
{
	struct entry *recv = find_recv(file, ack);

	if (recv && is_complete(recv))
		recv->rmpp.repwin = newwin;
}

uint32_t rmpp_recv_first_window(const struct umad_file *file, const struct entry *send)
{
	const struct reply_key key = send->message.wc.key;
	const struct entry *recv = NULL;

	while (key.is_response && (recv = queue_find(&file->queue, ENTRY_RMPP_RECV, key, recv))) {
		const struct mad_wc *wc = &recv->message.wc;

		if (wc->agent_id == send->header.id && !wc->key.is_response &&
		    wc->address.slid == be16toh(send->header.lid))
			return recv->rmpp.repwin;
	}
	return 1;
}
