// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/record/observer.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "codec/mad.h"
#include "codec/rmpp.h"
#include "tools/record/output.h"
#include "tools/record/port.h"

#define MAX_AGENTS 32
#define MAX_UNSETTLED 1024

/* Process ids are below 2^22. */
#define MADE_UP_NUMBER(pid, serial) \
	(CAPTURE_MADE_UP_AGENT | (uint32_t)(pid) << 9 | (serial) % (1U << 9))

/*
 * The kernel puts an agent's number in the top half of each request's TID, and only a reply shows
 * it. Requests are written at once under a made-up number, and corrected when the first reply
 * comes. If they cannot be, as in a pipe, the made-up number stays and the replies get it too.
 */
struct recorded_agent {
	uint32_t number;
	bool settled;
	bool kernel_rmpp;
	struct capture_packet *unsettled;
	size_t unsettled_count;
};

struct observer {
	unsigned int users;
	size_t header_size;
	bool used;
	struct recorded_port port;
	struct recorded_agent agents[MAX_AGENTS];
};

struct observed_transfer {
	struct recorded_agent *agent; /* if the TID is one of its own */
	struct ml_address address;
	uint64_t unix_ns;
	enum capture_witness witness;
};

struct observer *observer_new(const char *device)
{
	struct observer *observer = calloc(1, sizeof(*observer));

	if (!observer)
		return NULL;
	observer->header_size = sizeof(struct ib_user_mad_hdr_old);
	recorded_port_init(&observer->port, device);
	return observer_get(observer);
}

struct observer *observer_get(struct observer *observer)
{
	if (observer)
		observer->users++;
	return observer;
}

void observer_put(struct observer *observer)
{
	if (!observer || --observer->users)
		return;
	for (size_t i = 0; i < MAX_AGENTS; i++)
		free(observer->agents[i].unsettled);
	free(observer);
}

static void add_agent(struct observer *observer, uint32_t id, bool kernel_rmpp)
{
	static unsigned int serial;
	struct recorded_agent *agent = &observer->agents[id % MAX_AGENTS];

	free(agent->unsettled);
	*agent = (struct recorded_agent){ .number = MADE_UP_NUMBER(getpid(), serial++),
					  .kernel_rmpp = kernel_rmpp };
	observer->used = true;
}

void observe_ioctl(struct observer *observer, unsigned int request, const void *argument)
{
	const struct ib_user_mad_reg_req *first = argument;
	const struct ib_user_mad_reg_req2 *second = argument;

	if (request == IB_USER_MAD_ENABLE_PKEY ||
	    (request == IB_USER_MAD_REGISTER_AGENT2 && !observer->used))
		observer->header_size = sizeof(struct ib_user_mad_hdr);
	if (request == IB_USER_MAD_REGISTER_AGENT)
		add_agent(observer, first->id, first->rmpp_version);
	if (request == IB_USER_MAD_REGISTER_AGENT2)
		add_agent(observer, second->id,
			  second->rmpp_version && !(second->flags & IB_USER_MAD_USER_RMPP));
}

static void put_agent_number(struct capture_packet *packet, uint32_t number)
{
	uint32_t own_half = ml_get(ML_SPAN(packet->mad), MAD_TransactionID);

	ml_set(ML_SPAN(packet->mad), MAD_TransactionID, (uint64_t)number << 32 | own_half);
}

static void settle(struct recorded_agent *agent, uint32_t number)
{
	for (size_t i = 0; i < agent->unsettled_count && number != agent->number; i++) {
		struct capture_packet *packet = &agent->unsettled[i];

		put_agent_number(packet, number);
		packet->is_correction = true;
		output_add(packet);
	}
	free(agent->unsettled);
	*agent = (struct recorded_agent){ .number = number,
					  .settled = true,
					  .kernel_rmpp = agent->kernel_rmpp };
}

static void keep_for_correction(struct recorded_agent *agent, struct capture_packet *packet)
{
	struct capture_packet *grown = NULL;

	packet->label = output_label();
	if (packet->label && agent->unsettled_count < MAX_UNSETTLED)
		grown = reallocarray(agent->unsettled, agent->unsettled_count + 1, sizeof(*grown));
	if (!grown) {
		settle(agent, agent->number);
		return;
	}
	grown[agent->unsettled_count++] = *packet;
	agent->unsettled = grown;
}

static void emit(void *context, struct ml_span mad, bool is_ack)
{
	const struct observed_transfer *transfer = context;
	struct capture_packet packet = {
		.unix_ns = transfer->unix_ns,
		.address = transfer->address,
		.witness = transfer->witness,
	};

	if (is_ack)
		ml_address_reverse(&packet.address);
	ml_copy(ML_SPAN(packet.mad), mad);
	if (transfer->agent)
		put_agent_number(&packet, transfer->agent->number);
	if (transfer->agent && !transfer->agent->settled)
		keep_for_correction(transfer->agent, &packet);
	output_add(&packet);
}

void observe_message(struct observer *observer, struct ml_span message, bool sent, uint64_t unix_ns)
{
	struct ml_span mad = ml_from(message, observer->header_size);
	struct observed_transfer transfer = {
		.unix_ns = unix_ns,
		.witness = sent ? CAPTURE_AT_SENDER : CAPTURE_AT_RECEIVER,
	};
	struct ib_user_mad_hdr header = { 0 };
	struct recorded_agent *agent;
	bool returned, is_outgoing;

	ml_copy(ml_span(&header, observer->header_size), message);
	if (mad.size < SIZEOF_MAD || header.id >= MAX_AGENTS)
		return;
	agent = &observer->agents[header.id];

	/* A request that timed out comes back from the kernel, not from the wire. */
	returned = !sent && header.status;
	is_outgoing = sent || returned;
	/* The agent's number is in its own requests, and in the responses to them. */
	if (is_outgoing != ml_mad_is_response(mad))
		transfer.agent = agent;
	if (transfer.agent && !sent && !agent->settled)
		settle(agent, ml_mad_agent(mad));
	if (returned)
		return;

	transfer.address = recorded_port_address(&observer->port, &header, mad, sent, unix_ns);
	if (agent->kernel_rmpp && ml_rmpp_is_active(mad))
		ml_rmpp_transfer(mad, emit, &transfer);
	else
		emit(&transfer, mad, false);
}
