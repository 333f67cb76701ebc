// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Requests that wait: retries, timeouts, late answers, and agents that go away meanwhile. */
#include <arpa/inet.h>
#include <time.h>

#include "tests/sim/preload/contract/probe.h"

#define SHORT_MS 100
#define TIMED_MS 200

static long now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static long send_get(uint64_t tid, int timeout_ms, uint32_t retries)
{
	prepare(CLASS_PLAIN, Method_Get, tid, timeout_ms);
	out.header.retries = retries;
	return send_mad(client);
}

static void answer_at_once(void)
{
	receive(server, PATIENCE_MS);
	prepare_answer(Method_GetResp, 0);
	send_mad(server);
}

static void drain_both(void)
{
	drain(client, QUIET_MS);
	drain(server, BRIEF_MS);
}

/* Returns the TID in the record. */
static uint64_t the_timeout_record(void)
{
	long start = now_ms();
	uint64_t tid;

	prepare(CLASS_PLAIN, Method_Get, 1, TIMED_MS);
	out.header.retries = 2;
	out.header.length = 1234;
	out.mad[30] = 0x77;
	send_mad(client);
	wait_for_message(client, PATIENCE_MS);
	observe("after", "%ld timeouts", (now_ms() - start + BRIEF_MS) / TIMED_MS);
	observe_result("read_87", read(client.fd, &in, HEADER_SIZE + data_offset(&out) - 1));
	observe_message("returned", client, 0);
	tid = ml_get(IN, MAD_TransactionID);
	observe("returned_header", "timeout %u retries %u qkey %#x byte_30 %#x",
		in.header.timeout_ms, in.header.retries, ntohl(in.header.qkey), in.mad[30]);
	observe("copies", "%d", drain(server, BRIEF_MS));
	return tid;
}

static void a_late_answer(uint64_t returned_tid)
{
	send_get(2, SHORT_MS, 0);
	receive(server, PATIENCE_MS);
	observe("returned_top_half", "%d",
		ml_get(IN, MAD_TransactionID) >> 32 == returned_tid >> 32);
	sleep_ms(3 * SHORT_MS);
	prepare_answer(Method_GetResp, 0);
	send_mad(server);
	sleep_ms(BRIEF_MS);
	observe_message("late_first", client, PATIENCE_MS);
	observe_message("late_second", client, QUIET_MS);
}

static void while_the_client_does_not_read(void)
{
	send_get(3, SHORT_MS, 3);
	sleep_ms(6 * SHORT_MS);
	observe("copies_while_sender_sleeps", "%d", drain(server, QUIET_MS));
	drain_both();

	send_get(4, SHORT_MS, 0);
	sleep_ms(3 * SHORT_MS);
	observe_result("tid_reused_after_unread_timeout", send_mad(client));
	observe("timeouts_read", "%d", drain(client, 2 * QUIET_MS));
	drain(server, BRIEF_MS);

	send_get(5, PATIENCE_MS, 0);
	answer_at_once();
	sleep_ms(SHORT_MS);
	observe_result("tid_reused_after_unread_answer", send_get(5, SHORT_MS, 0));
	drain_both();

	send_get(6, 4 * SHORT_MS, 0);
	answer_at_once();
	sleep_ms(6 * SHORT_MS);
	observe_message("timely_answer_read_late", client, PATIENCE_MS);
	drain(client, BRIEF_MS);
}

static void unusual_timeouts(void)
{
	send_get(7, 0, 3);
	observe_message("no_timeout", client, QUIET_MS);
	observe("no_timeout_copies", "%d", drain(server, BRIEF_MS));

	send_get(8, 5 * SHORT_MS, 0);
	send_get(9, SHORT_MS, 0);
	sleep_ms(7 * SHORT_MS);
	observe_message("order_1", client, PATIENCE_MS);
	observe_message("order_2", client, PATIENCE_MS);

	/* Only the first of these two comes back. */
	send_get(10, SHORT_MS, 0);
	observe_result("timeout_minus_1", send_get(11, -1, 0));
	observe("timeout_minus_1_returns", "%d", drain(client, 2 * QUIET_MS));
}

void probe_timeouts(void)
{
	open_pair(CLASS_PLAIN, NO_RMPP, NO_RMPP);
	a_late_answer(the_timeout_record());
	while_the_client_does_not_read();
	unusual_timeouts();
}

static void with_a_send_pending(void)
{
	send_get(1, 4 * SHORT_MS, 1);
	receive(server, PATIENCE_MS);
	observe_result("with_send_pending", unregister_agent(client.fd, client.id));
	observe_message("timeout_after", client, 10 * SHORT_MS);
	observe("retries_after", "%d", drain(server, BRIEF_MS));
	observe_result("write_after", send_mad(client));
}

static void with_the_id_used_again(void)
{
	static struct message old_request;

	client.id = register_agent(client.fd, registration(CLASS_PLAIN, 0));
	prepare(CLASS_PLAIN, Method_Get, 2, PATIENCE_MS);
	pass_to_server(ML_MAD_SIZE);
	old_request = in;

	unregister_agent(client.fd, client.id);
	client.id = register_agent(client.fd, registration(CLASS_PLAIN, 0));
	pass_to_server(ML_MAD_SIZE);
	observe("new_agent_new_top_half", "%d",
		ml_get(IN, MAD_TransactionID) !=
			ml_get(ML_SPAN(old_request.mad), MAD_TransactionID));

	in = old_request;
	prepare_answer(Method_GetResp, 0);
	send_mad(server);
	observe_message("answer_to_old_agent", client, QUIET_MS);
}

static void with_messages_unread(void)
{
	open_pair(CLASS_PLAIN, NO_RMPP, NO_RMPP);
	prepare(CLASS_PLAIN, Method_Send, 3, 0);
	send_mad(client);
	sleep_ms(SHORT_MS);
	unregister_agent(server.fd, server.id);
	observe_message("arrived_before_unreg", server, QUIET_MS);

	open_pair(CLASS_PLAIN, NO_RMPP, NO_RMPP);
	send_get(4, SHORT_MS, 0);
	sleep_ms(3 * SHORT_MS);
	unregister_agent(client.fd, client.id);
	observe_message("timed_out_before_unreg", client, QUIET_MS);
}

void probe_unregistration(void)
{
	open_pair(CLASS_PLAIN, NO_RMPP, NO_RMPP);
	with_a_send_pending();
	with_the_id_used_again();
	with_messages_unread();
}
