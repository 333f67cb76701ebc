// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/umad/capture.h"

#include "codec/rmpp.h"
#include "sim/capture/queue.h"

struct captured_transfer {
	struct capture_queue *queue;
	const struct ml_address *address;
	uint64_t unix_ns;
};

static struct capture_queue *_Atomic last_used;

static void add_record(void *context, struct ml_span mad, bool is_ack)
{
	const struct captured_transfer *transfer = context;
	struct capture_slot *slot = capture_queue_claim(transfer->queue);

	if (!slot)
		return;
	slot->packet.unix_ns = transfer->unix_ns;
	slot->packet.address = *transfer->address;
	if (is_ack)
		ml_address_reverse(&slot->packet.address);
	ml_copy(ML_SPAN(slot->packet.mad), mad);
	if (mad.size < ML_MAD_SIZE)
		memset(slot->packet.mad + mad.size, 0, ML_MAD_SIZE - mad.size);
	capture_queue_publish(transfer->queue, slot);
}

void capture_add(struct fabric *fabric, const struct packet *packet)
{
	struct captured_transfer transfer = {
		.queue = fabric_at(fabric, fabric->header->capture),
		.address = &packet->wc.address,
	};

	if (!transfer.queue)
		return;
	atomic_store_explicit(&last_used, transfer.queue, memory_order_relaxed);
	transfer.unix_ns = ml_now(CLOCK_REALTIME) + packet->delay;
	if (packet->wc.whole)
		ml_rmpp_transfer(packet->mad, add_record, &transfer);
	else
		add_record(&transfer, packet->mad, false);
}

void capture_flush(void)
{
	struct capture_queue *queue = atomic_load(&last_used);

	if (queue)
		capture_queue_flush(queue);
}
