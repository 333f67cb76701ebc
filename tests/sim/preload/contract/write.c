// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Which writes the kernel accepts, and what arrives of them. */
#include <arpa/inet.h>

#include "tests/sim/preload/contract/probe.h"

#define SHORT_SIZE 100
#define BURST 3000

static void each_size(const char *prefix, uint8_t class, enum rmpp_mode mode)
{
	static const size_t sizes[] = { 0, 24, 35, 36, 55, 56, 100, 255, 256, 257 };
	char name[40];

	open_pair(class, mode, mode);
	for (size_t i = 0; i < ML_COUNT(sizes); i++) {
		snprintf(name, sizeof(name), "%s_%zu", prefix, sizes[i]);
		prepare(class, Method_Send, i, 0);
		observe_result(name, send_bytes(client, sizes[i]));
	}
}

static void on_rmpp_agents(void)
{
	open_pair(CLASS_SubnAdm, KERNEL_RMPP, KERNEL_RMPP);
	prepare(CLASS_PLAIN, Method_Send, 1, 0);
	observe_result("plain_class_on_rmpp_agent", send_mad(client));

	open_pair(CLASS_SubnAdm, USER_RMPP, KERNEL_RMPP);
	observe_result("plain_class_on_user_rmpp_agent", send_mad(client));
	prepare(CLASS_SubnAdm, Method_Send, 1, 0);
	make_long(500);
	observe_result("long_on_user_rmpp_agent", send_bytes(client, 500));
}

static void a_short_mad(void)
{
	size_t start;

	prepare(CLASS_PLAIN, Method_Send, 1, 0);
	start = data_offset(&out);
	memset(out.mad + start, 0x55, ML_MAD_SIZE - start);
	pass_to_server(SHORT_SIZE);
	observe("short_is_padded", "%#x %#x", in.mad[SHORT_SIZE - 1], in.mad[SHORT_SIZE]);
	observe("rx_header", "qpn %u qkey %#x timeout %u retries %u pkey_index %u",
		ntohl(in.header.qpn), ntohl(in.header.qkey), in.header.timeout_ms,
		in.header.retries, in.header.pkey_index);
}

static void odd_headers(void)
{
	observe_result("unknown_agent", send_mad((struct agent){ client.fd, 5 }));
	observe_result("agent_32", send_mad((struct agent){ client.fd, 32 }));

	prepare(CLASS_PLAIN, Method_Send, 2, 0);
	out.header.qkey = 0;
	send_mad(client);
	observe_message("qkey_0", server, PATIENCE_MS);

	prepare(CLASS_PLAIN, Method_Send, 3, 0);
	out.header.qpn = htonl(77);
	observe_result("qpn_77", send_mad(client));
	observe_message("qpn_77_arrives", server, QUIET_MS);

	prepare(CLASS_PLAIN, Method_Send, 4, 0);
	ml_set(OUT, MAD_BaseVersion, 2);
	observe_result("base_version_2", send_mad(client));
	observe_message("base_version_2_arrives", server, QUIET_MS);

	prepare(CLASS_PLAIN, Method_Send, 5, 0);
	out.header.grh_present = 1;
	out.header.gid_index = 5;
	observe_result("empty_gid_index", send_mad(client));
}

void probe_writes(void)
{
	each_size("plain", CLASS_PLAIN, NO_RMPP);
	each_size("sa", CLASS_SubnAdm, KERNEL_RMPP);
	on_rmpp_agents();
	open_pair(CLASS_PLAIN, NO_RMPP, NO_RMPP);
	a_short_mad();
	odd_headers();
}

void probe_burst(void)
{
	int sent = 0;

	open_pair(CLASS_PLAIN, NO_RMPP, NO_RMPP);
	for (int i = 1; i <= BURST; i++) {
		prepare(CLASS_PLAIN, Method_Send, i, 0);
		if (send_mad(client) > 0)
			sent++;
		/* A real device drops what comes faster than the kernel posts receive buffers. */
		if (i % 20 == 0)
			sleep_ms(10);
	}
	observe("unread_3000", "%d sent %d read", sent, drain(server, QUIET_MS));
}
