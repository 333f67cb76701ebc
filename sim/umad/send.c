// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* What write() does to a umad file, with its retries and timeouts. */
#include <stdlib.h>
#include <sys/param.h>

#include "codec/rmpp.h"
#include "sim/fabric/attribute.h"
#include "sim/fabric/sys.h"
#include "sim/fabric/tables.h"
#include "sim/umad/exchange.h"
#include "sim/umad/file_state.h"

/* With more sends than this awaiting other processes, the answers might overflow a plain FIFO. */
#define MANY_WAITING 64

static void fill_grh(const struct umad_file *file, const struct ib_user_mad_hdr *header,
		     struct ml_address *address)
{
	const unsigned int per_block = GUIDInfo_GUID.count, half = ML_GID_SIZE / 2;
	uint8_t guids[SIZEOF_GUIDInfo];

	smp_attribute_read(file->fabric, file->port, LAYOUT_GUIDInfo, header->gid_index / per_block,
			   ML_SPAN(guids));
	ml_store(address->sgid, half, port_get(file->port, PortInfo_GIDPrefix));
	ml_store(address->sgid + half, half,
		 ml_get(ML_SPAN(guids), ml_element(GUIDInfo_GUID, header->gid_index % per_block)));
	memcpy(address->dgid, header->gid, ML_GID_SIZE);
	address->has_grh = true;
	address->flow_label = be32toh(header->flow_label);
	address->traffic_class = header->traffic_class;
	address->hop_limit = header->hop_limit;
}

ML_INLINE void fill_address(const struct umad_file *file, const struct ib_user_mad_hdr *header,
			    struct ml_address *address)
{
	struct port *port = file->port;
	unsigned int qp = file->client->agents[header->id].qp;
	uint64_t path_bits = header->path_bits & ((1U << port_get(port, PortInfo_LMC)) - 1);

	address->slid = (uint16_t)(port_get(port, PortInfo_LID) | path_bits);
	address->dlid = be16toh(header->lid);
	address->sl = header->sl;
	address->source_qp = qp;
	address->dest_qp = qp ? be32toh(header->qpn) : 0;
	address->pkey = qp ? port_pkey(file->fabric, port, header->pkey_index) : DEFAULT_PKEY;
	if (header->grh_present && qp)
		fill_grh(file, header, address);
}

ML_INLINE bool is_whole(const struct umad_file *file, const struct ib_user_mad_hdr *header,
			struct ml_span message)
{
	return file->client->agents[header->id].kernel_rmpp && ml_rmpp_is_active(message);
}

/* The receiver of a whole message gets the RMPP header of its first segment. */
static bool load_whole(struct packet *packet, struct ml_span message)
{
	uint8_t first[ML_MAD_SIZE];

	packet->allocation = calloc(1, MAX(message.size, ML_MAD_SIZE));
	if (!packet->allocation)
		return false;
	packet->envelope.whole = true;
	packet->mad = ml_span(packet->allocation, message.size);
	ml_copy(packet->mad, message);
	ml_rmpp_segment(first, message, 1);
	ml_copy(packet->mad, ml_span(first, SIZEOF_RMPP));
	return true;
}

/* A single MAD makes its whole trip in the entry from which its answer will be read. */
ML_INLINE void load_single(struct packet *packet, struct entry *entry, struct ml_span message)
{
	packet->mad = ML_SPAN(entry->letter.mad);
	if (message.size == ML_MAD_SIZE) {
		memcpy(entry->letter.mad, message.data, ML_MAD_SIZE);
		return;
	}
	memset(entry->letter.mad, 0, ML_MAD_SIZE);
	ml_copy(packet->mad, message);
}

ML_INLINE struct reply_key key_as_sent(const struct umad_file *file,
				       const struct ib_user_mad_hdr *header, struct ml_span message)
{
	struct reply_key key = mad_reply_key(message);

	if (!key.is_response)
		key.tid = (uint64_t)agent_tid(file->client, header->id) << 32 | (uint32_t)key.tid;
	return key;
}

ML_INLINE bool store_arrival(struct umad_file *file, struct entry *entry,
			     const struct packet *packet)
{
	if (packet->mad.data != entry->letter.mad)
		return letter_write(file->fabric, file->client, &entry->letter, &packet->envelope,
				    packet->mad);
	entry->letter.envelope = packet->envelope;
	entry->letter.size = (uint32_t)packet->mad.size;
	return true;
}

/* Returns an outcome, or -1 with errno. If it is RETURNED, *@arrived is what came. */
ML_INLINE int transmit(struct umad_file *file, const struct ib_user_mad_hdr *header,
		       struct ml_span message, bool whole, uint64_t tid, struct entry **arrived)
{
	struct packet packet = { .from = file->port };
	struct entry *entry = entry_new(file);
	int outcome = -1;

	if (!entry)
		return fail_with(ENOMEM);
	if (!whole)
		load_single(&packet, entry, message);
	if (packet.mad.data || load_whole(&packet, message)) {
		ml_set(packet_header(&packet), MAD_TransactionID, tid);
		fill_address(file, header, &packet.envelope.address);
		outcome = exchange(file->fabric, &packet, file->client);
	}
	if (outcome == RETURNED && !store_arrival(file, entry, &packet))
		outcome = SENT;
	if (outcome == RETURNED)
		*arrived = entry;
	else
		entry_free(file, entry);
	if (packet.allocation)
		free(packet.allocation);
	return outcome == REFUSED ? fail_with(EINVAL) : outcome;
}

void file_transmit(struct umad_file *file, const struct ib_user_mad_hdr *header,
		   struct ml_span message, bool whole)
{
	struct entry *arrived = NULL;

	transmit(file, header, message, whole, ml_get(message, MAD_TransactionID), &arrived);
	if (arrived)
		file_accept(file, arrived);
}

static int start_waiting(struct umad_file *file, const struct ib_user_mad_hdr *header,
			 struct ml_span message, struct reply_key key)
{
	const struct envelope envelope = { .key = key };
	struct entry *send = entry_new(file);

	if (!send)
		return fail_with(ENOMEM);
	if (!letter_write(file->fabric, file->client, &send->letter, &envelope, message)) {
		entry_free(file, send);
		return fail_with(ENOMEM);
	}
	send->header = *header;
	send->progress = header->retries;
	list_schedule(file, &file->state->waiting, send,
		      fabric_now() + header->timeout_ms * NS_PER_MS);
	if (++file->state->waiting_count == MANY_WAITING)
		file_grow_inbox(file);
	return 0;
}

void file_stop_waiting(struct umad_file *file, struct entry *send)
{
	list_remove(file, &file->state->waiting, send);
	file->state->waiting_count--;
}

void file_retry(struct umad_file *file, struct entry *send)
{
	const struct ib_user_mad_hdr header = send->header;
	uint64_t tid = send->letter.envelope.key.tid;
	struct ml_span message;

	if (!send->progress) {
		file_stop_waiting(file, send);
		ml_set(ML_SPAN(send->letter.mad), MAD_TransactionID, tid);
		send->timed_out = true;
		send->header.status = ETIMEDOUT;
		send->letter.size = SIZEOF_MAD;
		list_append(file, &file->state->ready, send);
		return;
	}
	/* From the last deadline, not from now: the program may not have looked for a while. */
	send->progress--;
	list_remove(file, &file->state->waiting, send);
	list_schedule(file, &file->state->waiting, send,
		      send->deadline + header.timeout_ms * NS_PER_MS);
	message = entry_load(file, send);
	if (ml_set(message, MAD_TransactionID, tid))
		file_transmit(file, &header, message, is_whole(file, &header, message));
	free(message.data);
}

static bool is_duplicate(const struct umad_file *file, struct reply_key key)
{
	for_each_entry(send, file, &file->state->waiting) {
		const struct reply_key *other = &send->letter.envelope.key;

		if (other->tid == key.tid && other->mgmt_class == key.mgmt_class &&
		    !other->is_response && !key.is_response)
			return true;
	}
	return false;
}

ML_INLINE int check_message(const struct umad_file *file, const struct ib_user_mad_hdr *header,
			    struct ml_span message)
{
	if (header->id >= MAX_AGENTS)
		return fail_with(EINVAL);
	if (!file->client->agents[header->id].registered || file->fabric->header->ended)
		return fail_with(EIO);
	if (message.size == ML_MAD_SIZE)
		return 0;
	if (message.size < ml_rmpp_data_at((uint8_t)ml_get(message, MAD_MgmtClass)) ||
	    (message.size > ML_MAD_SIZE && !is_whole(file, header, message)))
		return fail_with(EINVAL);
	return message.size > MAX_MESSAGE_SIZE ? fail_with(ENOMEM) : 0;
}

/* Most answers are there before write() returns, and their sends need never be remembered. */
ML_INLINE bool is_prompt_answer(const struct entry *arrived, const struct ib_user_mad_hdr *header,
				struct reply_key sent)
{
	const struct envelope *envelope = &arrived->letter.envelope;

	return header->timeout_ms && !sent.is_response && envelope->key.is_response &&
	       !envelope->due;
}

ssize_t file_send(struct umad_file *file, const void *buffer, size_t size)
{
	struct ml_span message = ml_from(ml_span(buffer, size), header_size(file));
	struct ib_user_mad_hdr header = { 0 };
	struct entry *arrived = NULL;
	struct reply_key key;
	bool raw_rmpp;
	int outcome;

	if (message.size < SIZEOF_RMPP)
		return fail_with(EINVAL);
	memcpy(&header, buffer, sizeof(header));
	if (!file->state->long_header)
		header.pkey_index = 0;
	if (check_message(file, &header, message))
		return -1;
	key = key_as_sent(file, &header, message);
	raw_rmpp = !mad_is_smp(message) && !file->client->agents[header.id].kernel_rmpp &&
		   ml_rmpp_is_active(message);
	if (raw_rmpp && transfer_acknowledge(file, header.id, message))
		return (ssize_t)size;
	if (!raw_rmpp && file->state->waiting.first && is_duplicate(file, key))
		return fail_with(EINVAL);

	outcome = transmit(file, &header, message, is_whole(file, &header, message), key.tid,
			   &arrived);
	if (arrived && is_prompt_answer(arrived, &header, key)) {
		file_deliver(file, arrived);
		return (ssize_t)size;
	}
	if (outcome >= 0 && outcome != UNCLAIMED && header.timeout_ms &&
	    start_waiting(file, &header, message, key))
		outcome = -1;
	if (arrived)
		file_accept(file, arrived);
	return outcome < 0 ? -1 : (ssize_t)size;
}
