// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/server/sender.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "codec/rmpp.h"

enum sender_agent {
	SENDER_SMP,
	SENDER_GMP,
	SENDER_RMPP,
	SENDER_AGENTS,
};

static struct port *find_end_port(const struct fabric *fabric, uint64_t guid)
{
	for_each_node(node, fabric) {
		for_each_port(port, node) {
			if (port == end_port(port) && port->guid == guid)
				return port;
		}
	}
	return NULL;
}

static int register_agents(struct umad_file *file)
{
	struct ib_user_mad_reg_req2 agents[SENDER_AGENTS] = {
		[SENDER_SMP] = { .qpn = 0 },
		[SENDER_GMP] = { .qpn = 1 },
		[SENDER_RMPP] = { .qpn = 1,
				  .mgmt_class = CLASS_SubnAdm,
				  .mgmt_class_version = VERSION_SubnAdm,
				  .rmpp_version = ML_RMPP_VERSION },
	};

	for (size_t i = 0; i < SENDER_AGENTS; i++) {
		if (umad_file_ioctl(file, IB_USER_MAD_REGISTER_AGENT2, &agents[i]) < 0)
			return -1;
	}
	return 0;
}

struct daemon_sender *sender_get(struct daemon_senders *senders, struct fabric *fabric,
				 uint64_t guid, struct ml_error *error)
{
	struct daemon_sender *sender = senders->list;

	for (; sender < senders->list + senders->count; sender++) {
		if (sender->port->guid == guid)
			return sender;
	}
	if (senders->count == SENDERS_MAX) {
		ml_fail(error, "requests may come from at most %d ports", SENDERS_MAX);
		return NULL;
	}
	sender->port = find_end_port(fabric, guid);
	if (!sender->port) {
		ml_fail(error, "the fabric has no port %#" PRIx64 " to send from", guid);
		return NULL;
	}
	sender->file = umad_file_open(fabric, sender->port, UMAD_QP0 | UMAD_QP1,
				      O_RDWR | O_NONBLOCK | O_CLOEXEC, &sender->fd);
	senders->count += sender->file != NULL;
	if (sender->file && register_agents(sender->file) == 0) {
		umad_file_mark_fuzzers(sender->file);
		return sender;
	}
	ml_fail(error, "cannot open port %#" PRIx64 ": %s", guid, strerror(errno));
	return NULL;
}

void senders_close(struct daemon_senders *senders)
{
	for (size_t i = 0; i < senders->count; i++) {
		close(senders->list[i].fd);
		umad_file_release(senders->list[i].file);
	}
	free(senders->received);
	*senders = (struct daemon_senders){ 0 };
}

static enum sender_agent agent_for(const struct daemon_step *step)
{
	struct ml_span mad = step_mad(step);

	if (ml_mad_is_smp(mad))
		return SENDER_SMP;
	if (step->is_raw || !ml_rmpp_data_at(ml_get(mad, MAD_MgmtClass)))
		return SENDER_GMP;
	return SENDER_RMPP;
}

uint32_t sender_send(struct daemon_senders *senders, const struct daemon_sender *sender,
		     const struct daemon_step *step, const struct port *to, uint32_t timeout_ms)
{
	struct {
		struct ib_user_mad_hdr header;
		uint8_t mad[STEP_MAD_MAX];
	} message;
	struct ml_span mad = ml_span(message.mad, step->size);
	bool is_directed = ml_mad_is_directed(step_mad(step));
	/* Raw segments that follow each other make one transfer. */
	bool continues = step->is_raw && ml_get(step_mad(step), RMPP_SegmentNumber) > 1;

	message.header = (struct ib_user_mad_hdr){
		.id = agent_for(step),
		.timeout_ms = timeout_ms,
		.qpn = htobe32(agent_for(step) != SENDER_SMP),
		.lid = htobe16(is_directed ? ML_LID_PERMISSIVE : port_get(to, PortInfo_LID)),
	};
	ml_copy(mad, step_mad(step));
	if (!continues || !senders->last_tid)
		senders->last_tid++;
	ml_set(mad, MAD_TransactionID, senders->last_tid);
	if (umad_file_write(sender->file, &message, sizeof(message.header) + mad.size) < 0)
		return 0;
	return senders->last_tid;
}

static bool grow(struct daemon_senders *senders, size_t room)
{
	void *larger = realloc(senders->received, room);

	if (larger) {
		senders->received = larger;
		senders->room = room;
	}
	return larger;
}

struct ml_span sender_receive(struct daemon_senders *senders, const struct daemon_sender *sender)
{
	const size_t header_size = sizeof(*senders->received);

	if (!senders->room && !grow(senders, header_size + ML_MAD_SIZE))
		return ml_span(NULL, 0);
	while (umad_file_readable(sender->file)) {
		ssize_t size = umad_file_read(sender->file, senders->received, senders->room);

		if (size < 0 && (errno != ENOSPC || !grow(senders, senders->received->length)))
			break;
		/* A status tells of a request that timed out. */
		if (size > 0 && !senders->received->status)
			return ml_span(senders->received + 1, size - header_size);
	}
	return ml_span(NULL, 0);
}

void sender_wait(const struct daemon_sender *sender, int other_fd, uint64_t ns)
{
	struct pollfd fds[] = { { sender->fd, POLLIN, 0 }, { other_fd, POLLIN, 0 } };
	struct timespec timeout = ml_timespec(ns);

	umad_file_watch(sender->file);
	if (!umad_file_readable(sender->file))
		ppoll(fds, ML_COUNT(fds), &timeout, NULL);
	umad_file_unwatch(sender->file);
}
