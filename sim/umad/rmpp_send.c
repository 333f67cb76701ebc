// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The sender's half of RMPP: windows, ACKs, retries, STOP and ABORT. */
#include <stdlib.h>
#include <sys/param.h>

#include "codec/rmpp.h"
#include "sim/fabric/sys.h"
#include "sim/umad/exchange.h"
#include "sim/umad/rmpp.h"
#include "sim/umad/send.h"

#define ACK_TIMEOUT_MS 2000

static uint64_t ack_timeout(const struct ib_user_mad_hdr *header)
{
	uint32_t ms = header->timeout_ms;

	return (ms && ms < ACK_TIMEOUT_MS ? ms : ACK_TIMEOUT_MS) * ML_NS_PER_MS;
}

enum whole_result {
	WHOLE_NOT_TAKEN, /* the receiver needs segments; nothing was sent */
	WHOLE_LOST,
	WHOLE_ACKNOWLEDGED,
};

/* The receiver of a whole message gets the RMPP header of its first segment. */
static enum whole_result send_whole(struct umad_file *file, const struct ib_user_mad_hdr *header,
				    struct ml_span message)
{
	uint8_t first[ML_MAD_SIZE];
	struct packet packet = { .mad = ML_SPAN(first) };
	enum outcome outcome;

	ml_rmpp_segment(first, message, 1);
	send_address(file, header, &packet);
	if (!exchange_takes_whole(file->fabric, &packet, file->client))
		return WHOLE_NOT_TAKEN;
	packet.allocation = calloc(1, MAX(message.size, ML_MAD_SIZE));
	if (!packet.allocation)
		return WHOLE_LOST;
	packet.wc.whole = true;
	packet.mad = ml_span(packet.allocation, message.size);
	ml_copy(packet.mad, message);
	ml_copy(packet.mad, ml_span(first, SIZEOF_RMPP));
	outcome = exchange(file->fabric, &packet, file->client);
	if (outcome == RETURNED)
		send_take_returned(file, &packet);
	free(packet.allocation);
	return outcome == LOST ? WHOLE_LOST : WHOLE_ACKNOWLEDGED;
}

static void send_window(struct umad_file *file, struct entry *send, struct ml_span message)
{
	struct rmpp_state *rmpp = &send->rmpp;
	uint8_t segment[ML_MAD_SIZE];

	/* The kernel sends one segment even into a closed window. */
	do {
		ml_rmpp_segment(segment, message, ++rmpp->seg_num);
		send_once(file, &send->header, segment);
	} while (rmpp->seg_num < MIN(rmpp->newwin, rmpp->seg_count));
}

/* The last ACK ends a send, unless it waits for a response. */
static void finish(struct umad_file *file, struct entry *send)
{
	send->rmpp.last_ack = send->rmpp.seg_count;
	if (!send->header.timeout_ms) {
		file_cancel(file, send);
		return;
	}
	queue_reschedule(&file->queue, send, fabric_now() + send->header.timeout_ms * ML_NS_PER_MS);
}

int rmpp_send(struct umad_file *file, const struct ib_user_mad_hdr *header, struct ml_span message)
{
	enum whole_result result = send_whole(file, header, message);
	struct entry *send;

	if (result == WHOLE_ACKNOWLEDGED && !header->timeout_ms)
		return 0;
	send = send_add(file, header, message, fabric_now() + ack_timeout(header));
	if (!send)
		return fail_with(ENOMEM);
	send->rmpp.seg_count = ml_rmpp_segment_count(message);
	send->rmpp.newwin = rmpp_recv_first_window(file, send);
	if (result == WHOLE_ACKNOWLEDGED) {
		finish(file, send);
		return 0;
	}
	queue_set_needs_worker(&file->queue, send, true);
	if (result == WHOLE_NOT_TAKEN)
		send_window(file, send, message);
	return 0;
}

void rmpp_retry(struct umad_file *file, struct entry *send)
{
	struct ml_span message = message_map(file->fabric, file_store(file), &send->message);
	enum whole_result result = WHOLE_NOT_TAKEN;

	queue_reschedule(&file->queue, send, send->deadline + ack_timeout(&send->header));
	if (!message.size)
		return;
	send->rmpp.seg_num = send->rmpp.last_ack;
	if (!send->rmpp.last_ack)
		result = send_whole(file, &send->header, message);
	if (result == WHOLE_NOT_TAKEN)
		send_window(file, send, message);
	message_unmap(message);
	if (result == WHOLE_ACKNOWLEDGED)
		finish(file, send);
}

static void continue_send(struct umad_file *file, struct entry *send)
{
	struct ml_span message = message_map(file->fabric, file_store(file), &send->message);

	queue_reschedule(&file->queue, send, fabric_now() + ack_timeout(&send->header));
	if (message.size)
		send_window(file, send, message);
	message_unmap(message);
}

/* The program is told nothing: only a timeout comes back to it. */
static void abort_send(struct umad_file *file, const struct mad_message *cause)
{
	struct entry *send = send_find(file, &cause->wc);

	if (send && !rmpp_is_acknowledged(send))
		file_cancel(file, send);
}

static void reject(struct umad_file *file, const struct mad_message *cause, uint8_t status)
{
	abort_send(file, cause);
	rmpp_nack(file, cause, status);
}

/* A requester whose message is all acknowledged opens the window for the response. */
static void switch_direction(struct umad_file *file, const struct mad_message *ack,
			     uint32_t seg_num)
{
	/* A port with no agent echoes this ACK. Answering the echo would never end. */
	if (seg_num)
		rmpp_ack(file, ack, 0, 1);
}

static void advance_window(struct umad_file *file, struct entry *send,
			   const struct mad_message *ack, uint32_t seg_num, uint32_t newwin)
{
	struct rmpp_state *rmpp = &send->rmpp;

	if (newwin < rmpp->newwin || seg_num < rmpp->last_ack)
		return;
	if (seg_num > rmpp->last_ack)
		send->retries_left = send->header.retries;
	rmpp->last_ack = seg_num;
	rmpp->newwin = newwin;
	if (rmpp_is_acknowledged(send)) {
		if (send->header.timeout_ms)
			switch_direction(file, ack, seg_num);
		finish(file, send);
	} else if (rmpp->seg_num < MIN(newwin, rmpp->seg_count)) {
		continue_send(file, send);
	}
}

static void process_ack(struct umad_file *file, const struct mad_message *ack)
{
	uint32_t seg_num = (uint32_t)ml_get(ML_SPAN(ack->mad), RMPP_SegmentNumber);
	uint32_t newwin = (uint32_t)ml_get(ML_SPAN(ack->mad), RMPP_NewWindowLast);
	struct entry *send = send_find(file, &ack->wc);

	if (ml_get(ML_SPAN(ack->mad), RMPP_RMPPStatus))
		reject(file, ack, RMPPStatus_IllegalStatus);
	else if (newwin < seg_num)
		reject(file, ack, RMPPStatus_NewWindowLastTooSmall);
	else if (!send && !seg_num)
		rmpp_recv_offer_window(file, ack, newwin);
	else if (!send)
		return;
	else if (rmpp_is_acknowledged(send))
		switch_direction(file, ack, seg_num);
	else if (seg_num > MIN(send->rmpp.seg_count, send->rmpp.newwin))
		reject(file, ack, RMPPStatus_SegmentNumberTooBig);
	else
		advance_window(file, send, ack, seg_num, newwin);
}

static bool status_fits(uint64_t type, uint64_t status)
{
	if (type == RMPPType_Stop)
		return status == RMPPStatus_ResourcesExhausted;
	return status >= RMPPStatus_TotalTimeTooLong && status <= RMPPStatus_Unspecified;
}

bool rmpp_process(struct umad_file *file, struct entry *entry)
{
	const struct mad_message *message = &entry->message;
	struct ml_span mad = ML_SPAN(message->mad);
	uint64_t type = message->wc.whole ? RMPPType_Data : ml_get(mad, RMPP_RMPPType);

	/* Data that answers no send is not even acknowledged. */
	if (type == RMPPType_Data && message->wc.key.is_response && !send_find(file, &message->wc))
		return false;
	if (!message->wc.whole && ml_get(mad, RMPP_RMPPVersion) != ML_RMPP_VERSION)
		reject(file, message, RMPPStatus_UnsupportedVersion);
	else if (type == RMPPType_Data)
		return rmpp_recv_data(file, entry);
	else if (type == RMPPType_Ack)
		process_ack(file, message);
	else if (type != RMPPType_Stop && type != RMPPType_Abort)
		reject(file, message, RMPPStatus_BadType);
	else if (!status_fits(type, ml_get(mad, RMPP_RMPPStatus)))
		reject(file, message, RMPPStatus_IllegalStatus);
	else
		abort_send(file, message);
	return false;
}
