// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* RMPP between the server's kernel and a client that handles the segments itself. */
#include "tests/sim/preload/contract/probe.h"

#define FIRST RMPPFlags_First
#define LAST RMPPFlags_Last

/* PayloadLength counts the SA header in each segment. */
#define FULL_PAYLOAD 220
#define FIVE_SEGMENTS 1056

static void start_table(uint64_t tid, size_t size, int timeout_ms, uint32_t retries)
{
	prepare(CLASS_SubnAdm, SAMethod_GetTable, tid, PATIENCE_MS);
	pass_to_server(ML_MAD_SIZE);
	prepare_answer(SAMethod_GetTableResp, timeout_ms);
	out.header.retries = retries;
	make_long(size);
	send_bytes(server, size);
}

static long acknowledge(uint32_t segment, uint32_t window_last)
{
	set_rmpp(RMPPType_Ack, 0, segment, window_last);
	return send_mad(client);
}

static void the_kernel_keeps_to_the_window(void)
{
	start_table(1, FIVE_SEGMENTS, 0, 0);
	observe_message("rx_segment_1", client, PATIENCE_MS);
	prepare_answer(SAMethod_GetTable, 0);
	observe_message("rx_before_ack", client, QUIET_MS);
	observe_result("ack", acknowledge(1, 3));
	observe_message("rx_segment_2", client, PATIENCE_MS);
	observe_message("rx_segment_3", client, PATIENCE_MS);
	observe_message("rx_window_shut", client, QUIET_MS);
	acknowledge(3, 9);
	observe_message("rx_segment_4", client, PATIENCE_MS);
	observe_message("rx_segment_5", client, PATIENCE_MS);
	acknowledge(5, 9);
	observe_message("server_after_last_ack", server, QUIET_MS);
}

static void the_kernel_gives_up(void)
{
	start_table(2, 1000, 200, 2);
	observe_message("unacked_server", server, PATIENCE_MS);
	observe("unacked_copies", "%d", drain(client, BRIEF_MS));

	start_table(3, 1000, 0, 0);
	receive(client, PATIENCE_MS);
	prepare_answer(SAMethod_GetTable, 0);
	acknowledge(3, 2);
	observe_message("ack_window_too_small", client, PATIENCE_MS);

	open_pair(CLASS_SubnAdm, NO_RMPP, KERNEL_RMPP);
	start_table(4, 1000, 0, 0);
	observe_message("no_rmpp_agent", client, PATIENCE_MS);
	observe_message("no_rmpp_server", server, PATIENCE_MS);
}

static void prepare_segment(uint64_t tid, uint8_t flags, uint32_t number, uint32_t length)
{
	prepare(CLASS_SubnAdm, Method_Send, tid, 0);
	set_rmpp(RMPPType_Data, flags, number, length);
}

/* Sends a segment while the server polls, and observes what the client is told. */
static void send_segment(const char *name, uint64_t tid, uint8_t flags, uint32_t number,
			 uint32_t length)
{
	prepare_segment(tid, flags, number, length);
	send_mad(client);
	wait_for_message(server, BRIEF_MS);
	observe_message(name, client, QUIET_MS);
}

static void the_kernel_acknowledges(void)
{
	open_pair(CLASS_SubnAdm, USER_RMPP, KERNEL_RMPP);
	prepare_segment(4, FIRST, 1, 3 * FULL_PAYLOAD);
	send_mad(client);
	observe_message("tx_ack_while_receiver_sleeps", client, PATIENCE_MS);

	open_pair(CLASS_SubnAdm, USER_RMPP, KERNEL_RMPP);
	send_segment("tx_ack_1", 5, FIRST, 1, 3 * FULL_PAYLOAD);
	send_segment("tx_no_ack_2", 5, 0, 2, 0);
	send_segment("tx_ack_3", 5, LAST, 3, FULL_PAYLOAD);
	observe_message("tx_whole", server, PATIENCE_MS);
	send_segment("tx_last_again", 5, LAST, 3, FULL_PAYLOAD);
}

static void segments_out_of_order(void)
{
	send_segment("seen_ack_1", 6, FIRST, 1, 3 * FULL_PAYLOAD);
	send_segment("seen_first_again", 6, FIRST, 1, 3 * FULL_PAYLOAD);
	send_segment("seen_3_before_2", 6, LAST, 3, FULL_PAYLOAD);
	send_segment("seen_2", 6, 0, 2, 0);
	observe_message("out_of_order_whole", server, QUIET_MS);
}

static void unusual_segments(void)
{
	send_segment("seen_one_segment", 7, FIRST | LAST, 1, 120);
	observe_message("one_segment_whole", server, QUIET_MS);
	send_segment("seen_1_without_first", 8, 0, 1, 0);
	send_segment("seen_2_with_first", 9, FIRST, 2, 0);
	send_segment("seen_a", 11, FIRST, 1, 2 * FULL_PAYLOAD);
	send_segment("seen_b", 11, LAST, 2, 10);
	observe_message("last_length_below_class_header", server, QUIET_MS);

	prepare_segment(10, FIRST | LAST, 1, 120);
	ml_set(OUT, RMPP_RMPPVersion, 2);
	send_mad(client);
	observe_message("version_2_delivered", server, QUIET_MS);
	observe_message("version_2_answer", client, QUIET_MS);
}

void probe_segments(void)
{
	open_pair(CLASS_SubnAdm, USER_RMPP, KERNEL_RMPP);
	the_kernel_keeps_to_the_window();
	the_kernel_gives_up();
	the_kernel_acknowledges();
	segments_out_of_order();
	unusual_segments();
}
