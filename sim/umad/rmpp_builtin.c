// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Hands out a whole reply in segments, as the program that reads them opens its window. */
#include <sys/param.h>

#include "codec/rmpp.h"
#include "sim/umad/receive.h"
#include "sim/umad/rmpp.h"

static void deliver_segments(struct umad_file *file, struct entry *transfer, uint64_t newwin)
{
	struct ml_span message = message_map(file->fabric, file_store(file), &transfer->message);
	struct rmpp_state *rmpp = &transfer->rmpp;

	rmpp->seg_count = ml_rmpp_segment_count(message);
	while (message.size && rmpp->seg_num < MIN(newwin, rmpp->seg_count)) {
		struct entry *segment = queue_alloc(&file->queue);

		if (!segment)
			break;
		segment->message.wc = transfer->message.wc;
		segment->message.size = ML_MAD_SIZE;
		ml_rmpp_segment(segment->message.mad, message, ++rmpp->seg_num);
		receive_deliver(file, segment);
	}
	message_unmap(message);
}

void rmpp_builtin_start(struct umad_file *file, struct entry *message)
{
	message->rmpp = (struct rmpp_state){ 0 };
	queue_schedule(&file->queue, message, ENTRY_RMPP_BUILTIN,
		       fabric_now() + RMPP_TOTAL_TIMEOUT);
	deliver_segments(file, message, 1);
}

bool rmpp_builtin_take_reply(struct umad_file *file, unsigned int agent_id, struct ml_span mad)
{
	struct entry *transfer =
		queue_find(&file->queue, ENTRY_RMPP_BUILTIN, mad_reply_key(mad), NULL);
	uint64_t type = ml_get(mad, RMPP_RMPPType);

	if (!transfer || transfer->message.wc.agent_id != agent_id || type == RMPPType_Data)
		return false;
	if (type == RMPPType_Ack && ml_get(mad, RMPP_SegmentNumber) < transfer->rmpp.seg_count)
		deliver_segments(file, transfer, ml_get(mad, RMPP_NewWindowLast));
	else
		file_cancel(file, transfer);
	return true;
}
