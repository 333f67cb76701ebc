// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/analysis/reassembly.h"

#include <stdlib.h>
#include <sys/param.h>

#include "codec/rmpp.h"
#include "codec/wire.h"

#define MAX_BYTES ((size_t)MAX_RMPP_MIB << 20)

/* No window is this wide, so a segment further ahead is not kept. */
#define MAX_AHEAD (16 * ML_RMPP_WINDOW)

bool rmpp_is_packet(const struct ml_class *class, struct ml_span mad)
{
	return class && class->rmpp && ml_get(mad, RMPP_RMPPFlags) & RMPPFlags_Active &&
	       ml_get(mad, RMPP_RMPPType) != RMPPType_None;
}

bool rmpp_is_only_segment(struct ml_span mad)
{
	const uint64_t both = RMPPFlags_First | RMPPFlags_Last;

	return ml_get(mad, RMPP_RMPPType) == RMPPType_Data &&
	       (ml_get(mad, RMPP_RMPPFlags) & both) == both;
}

/* The entry stays, so that late repeats are not taken for a new transfer. */
static void end_transfer(struct reassembly *reassembly, struct rmpp_transfer *transfer)
{
	reassembly->bytes_held -= transfer->bytes_held;
	free(transfer->data);
	free(transfer->seen);
	transfer->data = NULL;
	transfer->seen = NULL;
	transfer->bytes_held = 0;
	transfer->is_over = true;
}

static void give_up(void *context, void *entry)
{
	struct reassembly *reassembly = context;
	struct rmpp_transfer *transfer = entry;

	if (!transfer->is_over)
		reassembly->forgotten++;
	end_transfer(reassembly, transfer);
}

int reassembly_init(struct reassembly *reassembly, const struct dissector_observer *observer)
{
	reassembly->observer = observer;
	reassembly->transfers = (struct ml_table){ .entry_size = sizeof(struct rmpp_transfer),
						   .limit = MAX_TRANSFERS,
						   .forget = give_up,
						   .context = reassembly };
	return ml_table_init(&reassembly->transfers);
}

void reassembly_destroy(struct reassembly *reassembly)
{
	struct rmpp_transfer *transfer = NULL;

	while ((transfer = ml_table_next(&reassembly->transfers, transfer)))
		end_transfer(reassembly, transfer);
	ml_table_destroy(&reassembly->transfers);
	free(reassembly->finished);
}

void reassembly_finish(struct reassembly *reassembly)
{
	const struct dissector_observer *observer = reassembly->observer;
	const struct rmpp_transfer *transfer = NULL;

	if (!observer->unfinished)
		return;
	while ((transfer = ml_table_next(&reassembly->transfers, transfer))) {
		/* One that lacks its first segment may be the rest of one that was forgotten. */
		if (!transfer->is_over && (transfer->in_order || !reassembly->forgotten))
			observer->unfinished(observer->context, transfer);
	}
}

static void give_up_others(struct reassembly *reassembly, const struct rmpp_transfer *kept)
{
	struct rmpp_transfer *next = ml_table_next(&reassembly->transfers, NULL);

	while (next && reassembly->bytes_held > MAX_BYTES) {
		struct rmpp_transfer *transfer = next;

		next = ml_table_next(&reassembly->transfers, transfer);
		if (transfer != kept)
			ml_table_forget(&reassembly->transfers, transfer);
	}
}

static bool make_room(struct reassembly *reassembly, struct rmpp_transfer *transfer,
		      uint32_t segments, size_t share)
{
	size_t room = MIN(2 * (size_t)segments, MAX_BYTES / share);
	void *grown;

	if (segments <= transfer->room)
		return true;
	if (segments > room)
		return false;
	reassembly->bytes_held += room * share - transfer->bytes_held;
	transfer->bytes_held = room * share;
	give_up_others(reassembly, transfer);
	grown = realloc(transfer->data, room * share);
	if (!grown)
		return false;
	transfer->data = grown;
	grown = realloc(transfer->seen, room);
	if (!grown)
		return false;
	transfer->seen = grown;
	memset(transfer->seen + transfer->room, 0, room - transfer->room);
	transfer->room = room;
	return true;
}

/* Several hosts may ask the SA with one transaction ID, so the receiver counts too. */
static uint64_t key_of(struct ml_span mad, const struct place *sender, const struct place *receiver)
{
	uint64_t key = ml_hash(ml_get(mad, MAD_TransactionID), ml_get(mad, MAD_MgmtClass));

	return ml_hash(ml_hash(key, sender->key), receiver->key);
}

static struct rmpp_transfer *transfer_for(struct reassembly *reassembly,
					  const struct dissection *dissection, uint32_t number)
{
	uint64_t key = key_of(dissection->packet.mad, &dissection->from, &dissection->to);
	struct rmpp_transfer *transfer = ml_table_find(&reassembly->transfers, key);

	if (transfer && !(transfer->is_over && number == 1)) {
		ml_table_renew(&reassembly->transfers, transfer);
		return transfer;
	}
	if (transfer)
		ml_table_remove(&reassembly->transfers, transfer);
	transfer = ml_table_add(&reassembly->transfers, key);
	transfer->first_seen = dissection_stamp(dissection);
	transfer->title = title_of(&dissection->packet);
	place_save(&transfer->sender, &dissection->from);
	return transfer;
}

static void store(struct rmpp_transfer *transfer, struct ml_span mad, struct ml_span share,
		  uint32_t number)
{
	size_t before = number - 1;

	memcpy(transfer->data + before * share.size, share.data, share.size);
	transfer->seen[before] = true;
	while (transfer->in_order < transfer->room && transfer->seen[transfer->in_order])
		transfer->in_order++;
	if (number == 1)
		transfer->stated_length = ml_get(mad, RMPP_PayloadLength);
	if (ml_get(mad, RMPP_RMPPFlags) & RMPPFlags_Last) {
		transfer->last = number;
		transfer->length =
			before * ML_RMPP_SEGMENT_PAYLOAD + ml_get(mad, RMPP_PayloadLength);
		transfer->size = before * share.size + ml_rmpp_segment_data(mad).size;
	}
}

static struct ml_span add_segment(struct reassembly *reassembly, struct dissection *dissection,
				  uint32_t number)
{
	const struct packet_layers *packet = &dissection->packet;
	struct rmpp_transfer *transfer = transfer_for(reassembly, dissection, number);
	struct ml_span share = ml_from(packet->mad, packet->class->data_at);
	struct ml_span message = { 0 };

	transfer->last_seen = dissection_stamp(dissection);
	if (transfer->is_over || !share.size || number > transfer->in_order + MAX_AHEAD)
		return message;
	if (!make_room(reassembly, transfer, number, share.size)) {
		give_up(reassembly, transfer);
		return message;
	}
	store(transfer, packet->mad, share, number);
	if (!transfer->last || transfer->in_order < transfer->last)
		return message;
	if (transfer->stated_length && transfer->stated_length != transfer->length)
		dissection->rmpp_fault = "the segments do not add up to the length in the first";
	message = ml_span(transfer->data, transfer->size);
	free(reassembly->finished);
	reassembly->finished = transfer->data;
	transfer->data = NULL;
	end_transfer(reassembly, transfer);
	return message;
}

static const char *header_fault(const struct packet_layers *packet)
{
	struct ml_span mad = packet->mad;
	uint64_t flags = ml_get(mad, RMPP_RMPPFlags), number = ml_get(mad, RMPP_SegmentNumber);
	uint64_t length = ml_get(mad, RMPP_PayloadLength);

	if (ml_get(mad, RMPP_RMPPVersion) != ML_RMPP_VERSION)
		return "the RMPP version is not 1";
	switch (ml_get(mad, RMPP_RMPPType)) {
	case RMPPType_Data:
		break;
	case RMPPType_Ack:
		return ml_get(mad, RMPP_NewWindowLast) < number
			       ? "an ACK ends the window before its own segment"
			       : NULL;
	case RMPPType_Stop:
		return "the receiver stopped the transfer";
	case RMPPType_Abort:
		return "the transfer was aborted";
	default:
		return "the RMPP type is unknown";
	}
	if (!number || (number == 1) != !!(flags & RMPPFlags_First))
		return "the First flag and the segment number disagree";
	if (flags & RMPPFlags_Last &&
	    (length > ML_RMPP_SEGMENT_PAYLOAD || length + SIZEOF_RMPP < packet->class->data_at))
		return "the last segment has an impossible length";
	return NULL;
}

static void abort_transfer(struct reassembly *reassembly, struct ml_span mad,
			   const struct place *sender, const struct place *receiver)
{
	uint64_t key = key_of(mad, sender, receiver);
	struct rmpp_transfer *transfer = ml_table_find(&reassembly->transfers, key);

	if (transfer)
		end_transfer(reassembly, transfer);
}

struct ml_span reassemble(struct reassembly *reassembly, struct dissection *dissection)
{
	struct ml_span mad = dissection->packet.mad;
	uint64_t type = ml_get(mad, RMPP_RMPPType), number = ml_get(mad, RMPP_SegmentNumber);

	if (mad.size < ML_MAD_SIZE)
		return ml_span(NULL, 0);
	dissection->rmpp_fault = header_fault(&dissection->packet);
	if (type == RMPPType_Data && number && !rmpp_is_only_segment(mad))
		return add_segment(reassembly, dissection, number);
	if (type == RMPPType_Stop || type == RMPPType_Abort) {
		abort_transfer(reassembly, mad, &dissection->from, &dissection->to);
		abort_transfer(reassembly, mad, &dissection->to, &dissection->from);
	}
	return ml_span(NULL, 0);
}
