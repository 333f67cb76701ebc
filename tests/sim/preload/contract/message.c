// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <poll.h>

#include "tests/sim/preload/contract/probe.h"

#define UNKNOWN_ATTRIBUTE 0xff10
#define NODE_RECORD 0x11
#define NODE_RECORD_WORDS 14
#define PATTERN_PERIOD 251
#define UNWRITTEN 0xee

struct message out, in;

uint8_t class_version(uint8_t class)
{
	return class == CLASS_SubnAdm ? 2 : 1;
}

/* The kernel's IB_MGMT_*_HDR, so that the probe does not take madlab's word for them. */
size_t data_offset(const struct message *message)
{
	switch (ml_get(ML_SPAN(message->mad), MAD_MgmtClass)) {
	case CLASS_SubnAdm:
		return 56;
	case CLASS_VENDOR:
		return 40;
	case CLASS_DevMgt:
		return 64;
	default:
		return 24;
	}
}

static void start_message(int timeout_ms)
{
	memset(&out, 0, sizeof(out));
	out.header = own_address;
	out.header.timeout_ms = (uint32_t)timeout_ms;
}

void prepare(uint8_t class, uint8_t method, uint64_t tid, int timeout_ms)
{
	start_message(timeout_ms);
	ml_set(OUT, MAD_BaseVersion, 1);
	ml_set(OUT, MAD_MgmtClass, class);
	ml_set(OUT, MAD_ClassVersion, class_version(class));
	ml_set(OUT, MAD_Method, method);
	ml_set(OUT, MAD_TransactionID, tid);
	ml_set(OUT, MAD_AttributeID, UNKNOWN_ATTRIBUTE);
	if (class == CLASS_VENDOR)
		ml_set(OUT, Vendor_OUI, PROBE_OUI);
	if (class == CLASS_SubnAdm) {
		ml_set(OUT, MAD_AttributeID, NODE_RECORD);
		ml_set(OUT, SA_AttributeOffset, NODE_RECORD_WORDS);
	}
}

void prepare_answer(uint8_t method, int timeout_ms)
{
	start_message(timeout_ms);
	memcpy(out.mad, in.mad, data_offset(&in));
	ml_set(OUT, MAD_Method, method);
}

void set_rmpp(uint8_t type, uint8_t flags, uint32_t segment, uint32_t length)
{
	ml_set(OUT, RMPP_RMPPVersion, 1);
	ml_set(OUT, RMPP_RMPPType, type);
	ml_set(OUT, RMPP_RRespTime, 0);
	ml_set(OUT, RMPP_RMPPFlags, RMPPFlags_Active | flags);
	ml_set(OUT, RMPP_RMPPStatus, 0);
	ml_set(OUT, RMPP_SegmentNumber, segment);
	ml_set(OUT, RMPP_PayloadLength, length);
}

void make_long(size_t size)
{
	set_rmpp(RMPPType_Data, 0, 0, 0);
	for (size_t i = data_offset(&out); i < size; i++)
		out.mad[i] = i % PATTERN_PERIOD;
}

bool has_pattern(size_t size)
{
	for (size_t i = data_offset(&in); i < size; i++) {
		if (in.mad[i] != i % PATTERN_PERIOD)
			return false;
	}
	return true;
}

long send_bytes(struct agent agent, size_t size)
{
	out.header.id = (uint32_t)agent.id;
	return write(agent.fd, &out, HEADER_SIZE + size);
}

long send_mad(struct agent agent)
{
	return send_bytes(agent, ML_MAD_SIZE);
}

void pass_to_server(size_t size)
{
	send_bytes(client, size);
	receive(server, PATIENCE_MS);
}

void wait_for_message(struct agent agent, int wait_ms)
{
	struct pollfd readable = { .fd = agent.fd, .events = POLLIN };

	poll(&readable, 1, wait_ms);
}

long receive(struct agent agent, int wait_ms)
{
	wait_for_message(agent, wait_ms);
	memset(&in, UNWRITTEN, sizeof(in));
	return read(agent.fd, &in, sizeof(in));
}

int drain(struct agent agent, int wait_ms)
{
	int count = 0;

	while (receive(agent, wait_ms) > 0)
		count++;
	return count;
}

void sleep_ms(unsigned int ms)
{
	usleep(ms * 1000);
}
