// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/umad/send.h"

#include <stdlib.h>

#include "codec/rmpp.h"
#include "sim/fabric/sys.h"
#include "sim/fabric/tables.h"
#include "sim/umad/exchange.h"
#include "sim/umad/receive.h"
#include "sim/umad/rmpp.h"
#include "sim/umad/tamper.h"

static void fill_grh(const struct umad_file *file, const struct ib_user_mad_hdr *header,
		     struct ml_address *address)
{
	const unsigned int half = ML_GID_SIZE / 2;

	ml_store(address->sgid, half, port_get(file->port, PortInfo_GIDPrefix));
	ml_store(address->sgid + half, half,
		 port_guid_at(file->fabric, file->port, header->gid_index));
	memcpy(address->dgid, header->gid, ML_GID_SIZE);
	address->has_grh = true;
	address->flow_label = be32toh(header->flow_label);
	address->traffic_class = header->traffic_class;
	address->hop_limit = header->hop_limit;
}

inline void send_address(const struct umad_file *file, const struct ib_user_mad_hdr *header,
			 struct packet *packet)
{
	struct ml_address *address = &packet->wc.address;
	struct port *port = file->port;
	unsigned int qp = file_agent(file, header->id)->qp;

	packet->from = port;
	address->slid =
		(uint16_t)(port_get(port, PortInfo_LID) | port_path_bits(port, header->path_bits));
	address->dlid = be16toh(header->lid);
	address->sl = header->sl;
	address->source_qp = qp;
	address->dest_qp = qp ? be32toh(header->qpn) : 0;
	address->pkey = qp ? port_pkey(file->fabric, port, header->pkey_index) : ML_DEFAULT_PKEY;
	if (header->grh_present && qp)
		fill_grh(file, header, address);
}

void send_take_returned(struct umad_file *file, const struct packet *packet)
{
	struct entry *entry = queue_alloc(&file->queue);

	if (!entry)
		return;
	entry->message.wc = packet->wc;
	if (message_set(file->fabric, file_store(file), &entry->message, packet->mad))
		receive_schedule(file, entry);
	else
		file_discard(file, entry);
}

void send_once(struct umad_file *file, const struct ib_user_mad_hdr *header,
	       const uint8_t mad[ML_MAD_SIZE])
{
	uint8_t copy[ML_MAD_SIZE];
	struct packet packet = { .mad = ML_SPAN(copy) };

	memcpy(copy, mad, ML_MAD_SIZE);
	send_address(file, header, &packet);
	if (exchange(file->fabric, &packet, file->client) == RETURNED)
		send_take_returned(file, &packet);
	free(packet.allocation);
}

struct entry *send_add(struct umad_file *file, const struct ib_user_mad_hdr *header,
		       struct ml_span message, uint64_t deadline)
{
	struct entry *send = queue_alloc(&file->queue);

	if (!send)
		return NULL;
	if (!message_set(file->fabric, file_store(file), &send->message, message)) {
		file_discard(file, send);
		return NULL;
	}
	send->message.wc =
		(struct mad_wc){ .key = mad_reply_key(message), .agent_id = (uint8_t)header->id };
	send->header = *header;
	send->retries_left = header->retries;
	send->rmpp = (struct rmpp_state){ 0 };
	queue_schedule(&file->queue, send, ENTRY_SEND, deadline);
	return send;
}

/* Most responses are there before write() returns, and their sends need never be remembered. */
ML_INLINE bool is_prompt_response(const struct umad_file *file, const struct packet *packet,
				  const struct ib_user_mad_hdr *header, struct ml_span sent)
{
	if (!header->timeout_ms || !packet->wc.key.is_response || packet->wc.arrives_at ||
	    packet->wc.whole || packet->mad.size != ML_MAD_SIZE || ml_mad_is_response(sent))
		return false;
	return !file_agent(file, header->id)->kernel_rmpp ||
	       !arrives_by_rmpp(&packet->wc, packet->mad);
}

static uint64_t time_to_wait(const struct umad_file *file, const struct ib_user_mad_hdr *header,
			     enum outcome outcome)
{
	if (outcome == LOST && file->fabric->header->tamper &&
	    header->timeout_ms == TAMPER_TIMEOUT_MS)
		return 0;
	return header->timeout_ms * ML_NS_PER_MS;
}

/* The rest of send_post(), for a send that got no prompt response. */
static int await_response(struct umad_file *file, const struct ib_user_mad_hdr *header,
			  struct ml_span sent, const struct packet *packet, enum outcome outcome)
{
	struct entry *send;
	bool gets_segments;

	if (outcome == REFUSED)
		return fail_with(EINVAL);
	if (outcome == RETURNED)
		send_take_returned(file, packet);
	if (outcome == UNCLAIMED || !header->timeout_ms)
		return 0;
	send = send_add(file, header, sent, fabric_now() + time_to_wait(file, header, outcome));
	if (!send)
		return fail_with(ENOMEM);
	gets_segments = packet->taken_by_user_rmpp && file_agent(file, header->id)->kernel_rmpp;
	queue_set_needs_worker(&file->queue, send, header->retries || gets_segments);
	return 0;
}

/* The MAD makes its whole trip in the entry from which a prompt response will be read. */
int send_post(struct umad_file *file, const struct ib_user_mad_hdr *header, struct entry *entry)
{
	struct packet packet = { .mad = ML_SPAN(entry->message.mad) };
	uint8_t sent[ML_MAD_SIZE];
	enum outcome outcome;
	int result;

	memcpy(sent, entry->message.mad, ML_MAD_SIZE);
	send_address(file, header, &packet);
	outcome = exchange(file->fabric, &packet, file->client);
	if (outcome == RETURNED && is_prompt_response(file, &packet, header, ML_SPAN(sent))) {
		entry->message.wc = packet.wc;
		entry->message.size = ML_MAD_SIZE;
		receive_deliver(file, entry);
		return 0;
	}
	result = await_response(file, header, ML_SPAN(sent), &packet, outcome);
	file_discard(file, entry);
	free(packet.allocation);
	return result;
}

/* Whether what has arrived belongs to the same two ports as the send. */
static bool has_same_path(const struct umad_file *file, const struct entry *send,
			  const struct mad_wc *wc)
{
	const struct ib_user_mad_hdr *header = &send->header;
	const struct ml_address *address = &wc->address;

	if (wc->key.mgmt_class == CLASS_SubnDirected)
		return true;
	if (address->dest_qp && !header->grh_present != !address->has_grh)
		return false;
	if (wc->key.is_response)
		return address->has_grh || port_path_bits(file->port, header->path_bits) ==
						   port_path_bits(file->port, address->dlid);
	if (address->has_grh)
		return memcmp(header->gid, address->sgid, ML_GID_SIZE) == 0;
	return be16toh(header->lid) == address->slid;
}

struct entry *send_find(const struct umad_file *file, const struct mad_wc *wc)
{
	struct entry *send = NULL;

	while ((send = queue_find(&file->queue, ENTRY_SEND, wc->key, send))) {
		if (send->header.id == wc->agent_id &&
		    send->message.wc.key.is_response != wc->key.is_response &&
		    has_same_path(file, send, wc))
			break;
	}
	return send;
}

static void time_out(struct umad_file *file, struct entry *send)
{
	queue_unschedule(&file->queue, send);
	message_remove_file(file->fabric, file_store(file), &send->message);
	send->timed_out = true;
	send->header.status = ETIMEDOUT;
	send->message.size = SIZEOF_MAD;
	queue_push_received(&file->queue, send);
}

void send_expire(struct umad_file *file, struct entry *send)
{
	bool is_rmpp = send->rmpp.seg_count;

	/* The kernel does not repeat an RMPP message that was acknowledged. */
	if (!send->retries_left || (is_rmpp && rmpp_is_acknowledged(send))) {
		time_out(file, send);
		return;
	}
	send->retries_left--;
	if (is_rmpp) {
		rmpp_retry(file, send);
		return;
	}
	/* From the last deadline, so that lateness does not add up. */
	queue_reschedule(&file->queue, send,
			 send->deadline + send->header.timeout_ms * ML_NS_PER_MS);
	send_once(file, &send->header, send->message.mad);
}
