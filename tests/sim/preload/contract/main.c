// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <arpa/inet.h>
#include <stdarg.h>
#include <stdlib.h>

#include "tests/sim/preload/contract/probe.h"

#define USAGE "usage: probe DEVICE LID|GID [TOPIC]\nThe address is that of the device itself.\n"
#define QP1_QKEY 0x80010000
#define HOP_LIMIT 64

static const struct topic {
	const char *name;
	void (*probe)(void);
} topics[] = {
	{ "reg", probe_registration },	  { "abi", probe_header_versions },
	{ "file", probe_file },		  { "write", probe_writes },
	{ "tid", probe_transaction_ids }, { "timeout", probe_timeouts },
	{ "unclaimed", probe_unclaimed }, { "unreg", probe_unregistration },
	{ "rmpp", probe_rmpp },		  { "segments", probe_segments },
	{ "burst", probe_burst },
};

static const struct topic *topic;

const char *device_path;
struct ib_user_mad_hdr own_address;

void observe(const char *name, const char *format, ...)
{
	va_list arguments;

	printf("%s.%s: ", topic->name, name);
	va_start(arguments, format);
	vprintf(format, arguments);
	va_end(arguments);
	putchar('\n');
	fflush(stdout);
}

const char *result_text(long result)
{
	static char text[32];

	if (result < 0)
		return strerrorname_np(errno);
	snprintf(text, sizeof(text), "%ld", result);
	return text;
}

void observe_result(const char *name, long result)
{
	observe(name, "%s", result_text(result));
}

/* The low 32 bits of a field of the message read last. */
static unsigned int field(struct ml_bits bits)
{
	return (uint32_t)ml_get(IN, bits);
}

long observe_message(const char *name, struct agent agent, int wait_ms)
{
	long result = receive(agent, wait_ms);
	size_t size = (size_t)result - HEADER_SIZE;
	char rmpp[128] = "";

	if (result < 0) {
		observe(name, "%s", errno == EAGAIN ? "nothing" : result_text(result));
		return result;
	}
	if (size >= SIZEOF_RMPP && data_offset(&in) > SIZEOF_RMPP)
		snprintf(rmpp, sizeof(rmpp), " rmpp v%u type %u flags %#x status %u seg %u len %u",
			 field(RMPP_RMPPVersion), field(RMPP_RMPPType),
			 field(RMPP_RRespTime) << 3 | field(RMPP_RMPPFlags), field(RMPP_RMPPStatus),
			 field(RMPP_SegmentNumber), field(RMPP_PayloadLength));
	observe(name, "%zu bytes id %u errno %u length %u method %#x status %#x tid.lo %#x%s", size,
		in.header.id, in.header.status, in.header.length, field(MAD_Method),
		field(MAD_Status), field(MAD_TransactionID), rmpp);
	return result;
}

static void set_own_address(const char *text)
{
	own_address.qpn = htonl(1);
	own_address.qkey = htonl(QP1_QKEY);
	if (inet_pton(AF_INET6, text, own_address.gid) == 1) {
		own_address.grh_present = 1;
		own_address.hop_limit = HOP_LIMIT;
	} else {
		own_address.lid = htons((uint16_t)strtoul(text, NULL, 0));
	}
}

int main(int argc, char **argv)
{
	if (argc != 3 && argc != 4) {
		fputs(USAGE, stderr);
		return 2;
	}
	device_path = argv[1];
	set_own_address(argv[2]);
	for (topic = topics; topic < topics + ML_COUNT(topics); topic++) {
		if (argc == 4 && strcmp(argv[3], topic->name) != 0)
			continue;
		topic->probe();
		close_all();
	}
	return 0;
}
