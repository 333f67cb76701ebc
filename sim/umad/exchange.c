// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/umad/exchange.h"

#include <stdlib.h>

#include "codec/rmpp.h"
#include "sim/agents/agent.h"
#include "sim/fabric/tables.h"
#include "sim/umad/capture.h"
#include "sim/umad/fault.h"
#include "sim/umad/issm.h"
#include "sim/umad/registry.h"
#include "sim/umad/tamper.h"
#include "sim/umad/wire.h"
#include "sim/umad/worker.h"

static bool is_get_or_set(struct ml_span mad)
{
	return ml_get(mad, MAD_Method) == Method_Get || ml_get(mad, MAD_Method) == Method_Set;
}

static bool passes_partition_check(struct fabric *fabric, struct packet *packet)
{
	struct port *port = end_port(packet->arrival);
	int index = port_match_pkey(fabric, port, packet->wc.address.pkey);

	packet->wc.pkey_index = (uint16_t)index;
	if (index < 0)
		port_count_violation(port, PortInfo_P_KeyViolations);
	return index >= 0;
}

/* The kernel lets in nothing else of the CM class. */
static bool is_valid_cm(struct ml_span header)
{
	return ml_get(header, MAD_Method) == Method_Send ||
	       ml_get(header, MAD_AttributeID) == ATTR_ClassPortInfo;
}

ML_INLINE bool is_admitted(struct fabric *fabric, struct packet *packet)
{
	struct ml_span header = packet_header(packet);
	const struct ml_address *address = &packet->wc.address;
	bool is_smp = ml_mad_is_smp(header);

	if (ml_get(header, MAD_BaseVersion) != 1 || address->dest_qp != !is_smp ||
	    address->source_qp != !is_smp)
		return false;
	if (!is_smp && !passes_partition_check(fabric, packet))
		return false;
	if (ml_get(header, MAD_MgmtClass) == CLASS_CM && !is_valid_cm(header))
		return false;
	return !fabric->header->faults || faults_on_arrival(fabric, packet);
}

static enum verdict ask_manager(struct request *request)
{
	struct ml_span mad = request->mad;

	if (fabric_ref(request->fabric, request->port) != request->fabric->header->manager ||
	    ml_mad_is_response(mad))
		return PASSED;
	if (ml_mad_is_smp(mad))
		return manager_handle_smp(request);
	if (ml_get(mad, MAD_MgmtClass) != CLASS_SubnAdm)
		return PASSED;
	if (ml_rmpp_is_active(mad) && ml_get(mad, RMPP_RMPPType) != RMPPType_Data)
		return CONSUMED;
	return sa_handle(request);
}

ML_INLINE enum verdict ask_device(struct request *request, struct ml_span header)
{
	switch (ml_get(header, MAD_MgmtClass)) {
	case CLASS_Subn:
	case CLASS_SubnDirected:
		/* IsSM is only as fresh as the last look at the lock of its holder. */
		if (request->port->had_issm && ml_get(header, MAD_AttributeID) == ATTR_PortInfo)
			issm_refresh(request->fabric, request->port);
		return sma_handle(request);
	case CLASS_Perf:
		return is_get_or_set(header) ? pma_handle(request) : PASSED;
	case CLASS_CC:
		return is_get_or_set(header) ? cc_handle(request) : PASSED;
	case CLASS_MlnxCR:
	case CLASS_Mlnx:
		return is_get_or_set(header) ? vendor_handle(request) : PASSED;
	default:
		return PASSED;
	}
}

/* Answers with a single MAD, which is no part of an RMPP transfer. */
static enum verdict answer_with_status(struct request *request, unsigned int status)
{
	if (request->mad.size > ML_MAD_SIZE)
		request->mad.size = ML_MAD_SIZE;
	if (ml_rmpp_is_active(request->mad))
		ml_set(request->mad, RMPP_RMPPFlags, 0);
	return answer(request, status);
}

/* The kernel echoes even an RMPP segment, so a long Set comes back as a long GetResp. */
static enum verdict answer_unclaimed(struct request *request, const struct packet *packet)
{
	if (packet->wc.whole)
		return answer_with_status(request, Status_UnsupportedAttribute);
	if (service_handle_unclaimed(request) == ANSWERED)
		return ANSWERED;
	return answer(request, Status_UnsupportedAttribute);
}

static enum verdict force_status(struct request *request, unsigned int status)
{
	uint64_t method = ml_get(request->mad, MAD_Method);

	answer_with_status(request, status);
	if (method != Method_Set)
		ml_set(request->mad, MAD_Method, method | ML_METHOD_RESPONSE);
	return ANSWERED;
}

/* Makes the packet the answer that an agent left in @request. */
ML_INLINE void turn_around(struct fabric *fabric, struct packet *packet,
			   const struct request *request)
{
	struct mad_wc *wc = &packet->wc;

	if (request->long_reply.data) {
		free(packet->allocation);
		packet->allocation = request->long_reply.data;
		packet->mad = request->long_reply;
	} else {
		packet->mad.size = ML_MAD_SIZE;
	}
	wc->whole = request->long_reply.data;
	packet->from = request->port;
	packet->forced_status = 0;
	ml_address_reverse(&wc->address);
	if (wc->address.source_qp)
		wc->address.pkey = port_pkey(fabric, request->port, wc->pkey_index);
	if (ml_mad_is_directed(packet_header(packet)))
		ml_set(packet_header(packet), MAD_D, 1);
}

static __attribute__((noinline)) void capture_copies(struct fabric *fabric,
						     const struct packet *packet)
{
	for (unsigned int i = 0; i <= packet->copies; i++)
		capture_add(fabric, packet);
}

/* A response is captured as it arrives, a request as it leaves: what the requester's port sees. */
ML_INLINE void receive_response(struct fabric *fabric, struct packet *packet,
				const struct client *client)
{
	bool directed = ml_mad_is_directed(packet_header(packet));

	if (client && fabric->header->tamper && !client->is_fuzzers) {
		packet->wc.fuzzed_plain = !ml_rmpp_is_active(packet->mad);
		tamper_reply(fabric, &packet->mad, packet->wc.address.slid);
	}
	if (fabric->header->capture)
		capture_copies(fabric, packet);
	if (directed && ml_get(packet->mad, MAD_HopPointer) == 1)
		ml_set(packet->mad, MAD_HopPointer, 0);
}

static enum outcome post(struct fabric *fabric, struct packet *packet, struct client *client)
{
	bool kernel_rmpp = client->agents[packet->wc.agent_id].kernel_rmpp;
	bool posted = false;

	packet->wc.arrives_at = fabric_now() + packet->delay;
	packet->taken_by_user_rmpp = !kernel_rmpp;
	for (unsigned int i = 0; i <= packet->copies; i++)
		posted |= inbox_post(fabric, &client->inbox, &packet->wc, packet->mad);
	/* A segment must be acknowledged even if the receiving program sleeps. */
	if (kernel_rmpp && !packet->wc.whole && ml_rmpp_is_active(packet->mad))
		worker_wake(fabric, client);
	return posted ? POSTED : LOST;
}

ML_INLINE enum outcome hand_over(struct fabric *fabric, struct packet *packet,
				 struct client *client, const struct client *self)
{
	if (client != self)
		return post(fabric, packet, client);
	packet->wc.arrives_at = packet->delay ? fabric_now() + packet->delay : 0;
	return RETURNED;
}

ML_INLINE enum outcome travel(struct fabric *fabric, struct packet *packet, struct client *self)
{
	while (wire_carry(fabric, packet) && is_admitted(fabric, packet)) {
		struct ml_span header = packet_header(packet);
		struct request request = { fabric,	    end_port(packet->arrival),
					   packet->arrival, &packet->wc.address,
					   packet->mad,	    { NULL, 0 } };
		struct client *client = NULL;
		enum verdict verdict = PASSED;

		packet->wc.key = mad_reply_key(header);
		if (packet->wc.key.is_response) {
			client = registry_find(fabric, packet, self);
			receive_response(fabric, packet, client);
			if (!client && ml_mad_is_smp(header))
				sma_handle(&request);
			return client ? hand_over(fabric, packet, client, self) : LOST;
		}

		if (packet->forced_status && ml_get(header, MAD_Method) != Method_Trap)
			verdict = force_status(&request, packet->forced_status);
		if (verdict == PASSED)
			verdict = ask_device(&request, header);
		if (verdict == PASSED)
			verdict = ask_manager(&request);
		if (verdict == PASSED) {
			client = registry_find(fabric, packet, self);
			if (client)
				return hand_over(fabric, packet, client, self);
			if (packet->wc.local)
				return UNCLAIMED;
			if (is_get_or_set(header))
				verdict = answer_unclaimed(&request, packet);
		}
		if (verdict != ANSWERED)
			break;
		turn_around(fabric, packet, &request);
		if (!wire_depart(packet))
			break;
	}
	return LOST;
}

enum outcome exchange(struct fabric *fabric, struct packet *packet, struct client *self)
{
	if (!wire_depart(packet))
		return REFUSED;
	if (fabric->header->capture && !ml_mad_is_response(packet->mad))
		capture_add(fabric, packet);
	return travel(fabric, packet, self);
}

bool exchange_takes_whole(struct fabric *fabric, struct packet *packet, struct client *self)
{
	const struct client *client;

	packet->arrival = wire_destination(fabric, packet);
	if (!packet->arrival)
		return false;
	packet->wc.key = mad_reply_key(packet_header(packet));
	if (fabric_ref(fabric, end_port(packet->arrival)) == fabric->header->manager &&
	    packet->wc.key.mgmt_class == CLASS_SubnAdm && !packet->wc.key.is_response)
		return true;
	client = registry_find(fabric, packet, self);
	return client && client->agents[packet->wc.agent_id].kernel_rmpp;
}
