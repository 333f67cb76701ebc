// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Long messages between two agents that both leave RMPP to the kernel. */
#include "tests/sim/preload/contract/probe.h"

#define WHOLE (HEADER_SIZE + ML_MAD_SIZE)
#define LONG_SIZE 1000

static void fetch_table(uint64_t tid, size_t size)
{
	prepare(CLASS_SubnAdm, SAMethod_GetTable, tid, PATIENCE_MS);
	pass_to_server(ML_MAD_SIZE);
	prepare_answer(SAMethod_GetTableResp, 0);
	make_long(size);
	send_bytes(server, size);
	wait_for_message(client, PATIENCE_MS);
}

/* The sizes lie around the ends of the first two segments. The last takes several windows. */
static void tables_of_each_size(void)
{
	static const size_t sizes[] = { 56, 57, 168, 256, 257, 456, 457, 28056 };
	char name[40];

	for (size_t i = 0; i < ML_COUNT(sizes); i++) {
		fetch_table(i, sizes[i]);
		snprintf(name, sizeof(name), "table_%zu", sizes[i]);
		observe_message(name, client, 0);
		snprintf(name, sizeof(name), "table_%zu_intact", sizes[i]);
		observe(name, "%d", has_pattern(sizes[i]));
	}
}

static void short_reads(void)
{
	long result;

	fetch_table(20, 1064);
	observe_result("read_319", read(client.fd, &in, WHOLE - 1));
	memset(&in, 0, sizeof(in));
	result = read(client.fd, &in, WHOLE);
	observe("read_320", "%s length %u first_segment %d", result_text(result), in.header.length,
		has_pattern(ML_MAD_SIZE));
	observe_result("read_1127", read(client.fd, &in, HEADER_SIZE + 1063));
	observe_result("read_1128", read(client.fd, &in, HEADER_SIZE + 1064));

	fetch_table(21, 168);
	observe_result("small_read_231", read(client.fd, &in, HEADER_SIZE + 167));
	observe_result("small_read_232", read(client.fd, &in, HEADER_SIZE + 168));
}

static void long_requests(void)
{
	prepare(CLASS_VENDOR, Method_Set, 22, PATIENCE_MS);
	make_long(LONG_SIZE);
	observe_result("long_request", send_bytes(client, LONG_SIZE));
	observe_message("long_request_arrives", server, PATIENCE_MS);
	prepare_answer(Method_GetResp, 0);
	make_long(2 * LONG_SIZE);
	send_bytes(server, 2 * LONG_SIZE);
	observe_message("long_answer_to_long_request", client, PATIENCE_MS);

	prepare(CLASS_VENDOR, Method_Set, 23, 200);
	out.header.retries = 2;
	make_long(LONG_SIZE);
	send_bytes(client, LONG_SIZE);
	observe_message("unanswered_long_request", client, PATIENCE_MS);
	observe("long_request_copies", "%d", drain(server, BRIEF_MS));
}

static void long_sends(void)
{
	prepare(CLASS_VENDOR, Method_Send, 24, 0);
	make_long(LONG_SIZE);
	pass_to_server(LONG_SIZE);
	sleep_ms(100);
	send_bytes(client, LONG_SIZE);
	observe_message("long_send_same_tid_again", server, QUIET_MS);

	prepare(CLASS_VENDOR, Method_Send, 25, 0);
	set_rmpp(RMPPType_None, 0, 9, 9);
	ml_set(OUT, RMPP_RMPPVersion, 0);
	ml_set(OUT, RMPP_RRespTime, 5);
	ml_set(OUT, RMPP_RMPPStatus, 7);
	send_bytes(client, 500);
	observe_message("junk_rmpp_header", server, PATIENCE_MS);

	open_pair(CLASS_DevMgt, KERNEL_RMPP, KERNEL_RMPP);
	prepare(CLASS_DevMgt, Method_Send, 26, 0);
	make_long(LONG_SIZE);
	send_bytes(client, LONG_SIZE);
	observe_message("devmgt", server, PATIENCE_MS);
}

void probe_rmpp(void)
{
	open_pair(CLASS_SubnAdm, KERNEL_RMPP, KERNEL_RMPP);
	tables_of_each_size();
	short_reads();
	open_pair(CLASS_VENDOR, KERNEL_RMPP, KERNEL_RMPP);
	long_requests();
	long_sends();
}
