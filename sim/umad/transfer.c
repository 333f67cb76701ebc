// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* RMPP between a program that handles segments itself and one that leaves them to its kernel. */
#include <stdlib.h>
#include <sys/param.h>

#include "codec/rmpp.h"
#include "sim/umad/file_state.h"

#define TRANSFER_LIFETIME (40 * NS_PER_S)

static void end_transfer(struct umad_file *file, struct entry *transfer)
{
	list_remove(file, &file->state->transfers, transfer);
	entry_free(file, transfer);
}

static void begin_transfer(struct umad_file *file, struct entry *transfer)
{
	struct list *transfers = &file->state->transfers;
	uint64_t now = fabric_now();

	while (transfers->first && entry_at(file, transfers->first)->deadline < now)
		end_transfer(file, entry_at(file, transfers->first));
	transfer->deadline = now + TRANSFER_LIFETIME;
	list_append(file, transfers, transfer);
}

static struct entry *find_transfer(const struct umad_file *file, unsigned int agent,
				   struct ml_span mad)
{
	for_each_entry(transfer, file, &file->state->transfers) {
		const struct envelope *envelope = &transfer->letter.envelope;

		if (envelope->agent == agent &&
		    envelope->key.tid == ml_get(mad, MAD_TransactionID) &&
		    envelope->key.mgmt_class == ml_get(mad, MAD_MgmtClass))
			return transfer;
	}
	return NULL;
}

static void acknowledge(struct umad_file *file, const struct entry *segment, uint32_t window_last)
{
	struct ib_user_mad_hdr header;
	uint8_t ack[ML_MAD_SIZE];

	entry_header(file, segment, &header);
	ml_rmpp_ack(ack, entry_mad(segment), window_last);
	file_transmit(file, &header, ML_SPAN(ack), false);
}

static bool append_data(struct umad_file *file, struct entry *transfer, struct ml_span data)
{
	struct letter *letter = &transfer->letter;

	if (!letter->spill)
		letter->spill = spill_create(file->fabric, file->client, entry_mad(transfer));
	letter->size += (uint32_t)data.size;
	transfer->progress++;
	return letter->spill && letter->size <= MAX_MESSAGE_SIZE &&
	       spill_append(file->fabric, file->client, letter->spill, data);
}

/* The first segment becomes the message, to which the data of the others is added. */
static struct entry *first_segment(struct umad_file *file, const struct entry *segment)
{
	struct ml_span mad = entry_mad(segment), data = ml_rmpp_segment_data(mad);
	struct entry *transfer = entry_new(file);

	if (!transfer)
		return NULL;
	transfer->letter = segment->letter;
	transfer->letter.size = (uint32_t)(data.data - mad.data + data.size);
	transfer->letter.envelope.whole = true;
	transfer->progress = 1;
	begin_transfer(file, transfer);
	return transfer;
}

/* The transfer that @segment is the next part of, with that part added. */
static struct entry *advance(struct umad_file *file, const struct entry *segment)
{
	struct ml_span mad = entry_mad(segment);
	struct entry *transfer = find_transfer(file, segment->letter.envelope.agent, mad);
	uint64_t number = ml_get(mad, RMPP_SegmentNumber), type = ml_get(mad, RMPP_RMPPType);
	bool first = ml_get(mad, RMPP_RMPPFlags) & RMPPFlags_First;

	if (transfer && (type == RMPPType_Stop || type == RMPPType_Abort))
		end_transfer(file, transfer);
	if (type != RMPPType_Data || first != (number == 1))
		return NULL;
	if (!transfer)
		return first ? first_segment(file, segment) : NULL;
	if (number != transfer->progress + 1)
		return NULL;
	if (append_data(file, transfer, ml_rmpp_segment_data(mad)))
		return transfer;
	end_transfer(file, transfer);
	return NULL;
}

struct entry *transfer_join(struct umad_file *file, struct entry *segment)
{
	bool last = ml_get(entry_mad(segment), RMPP_RMPPFlags) & RMPPFlags_Last;
	struct entry *transfer = advance(file, segment);
	uint32_t number = transfer ? transfer->progress : 0;

	if (transfer && last)
		list_remove(file, &file->state->transfers, transfer);
	if (transfer && (last || number % ML_RMPP_WINDOW == 1))
		acknowledge(file, segment, last ? number : number + ML_RMPP_WINDOW);
	entry_free(file, segment);
	return last ? transfer : NULL;
}

static void release_segments(struct umad_file *file, struct entry *transfer, struct ml_span message,
			     uint64_t window_last)
{
	while (message.size &&
	       transfer->progress < MIN(window_last, ml_rmpp_segment_count(message))) {
		struct entry *segment = entry_new(file);

		if (!segment)
			return;
		segment->letter.envelope = transfer->letter.envelope;
		segment->letter.size = ML_MAD_SIZE;
		ml_rmpp_segment(segment->letter.mad, message, ++transfer->progress);
		list_append(file, &file->state->ready, segment);
	}
}

void transfer_cut(struct umad_file *file, struct entry *message)
{
	struct ml_span bytes = entry_load(file, message);

	message->progress = 0;
	begin_transfer(file, message);
	release_segments(file, message, bytes, 1);
	free(bytes.data);
}

bool transfer_acknowledge(struct umad_file *file, unsigned int agent, struct ml_span mad)
{
	struct entry *transfer = find_transfer(file, agent, mad);
	uint64_t type = ml_get(mad, RMPP_RMPPType);
	struct ml_span message;

	if (!transfer || type == RMPPType_Data)
		return false;
	message = entry_load(file, transfer);
	if (type == RMPPType_Ack && message.size &&
	    ml_get(mad, RMPP_SegmentNumber) < ml_rmpp_segment_count(message))
		release_segments(file, transfer, message, ml_get(mad, RMPP_NewWindowLast));
	else
		end_transfer(file, transfer);
	free(message.data);
	return true;
}
