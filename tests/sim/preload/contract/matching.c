// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* How a response finds its request, and what becomes of a request that no agent takes. */
#include "tests/sim/preload/contract/probe.h"

#define OTHER_CLASS 0x0b
#define CALLERS_TOP_HALF 0xdeadbeef
#define CONNECT_REQUEST 0x10
#define SHORT_TIMEOUT_MS 200

/* Leaves a request waiting, and returns its TID as the server saw it. */
static uint64_t first_request(void)
{
	uint64_t tid;

	prepare(CLASS_PLAIN, Method_Get, (uint64_t)CALLERS_TOP_HALF << 32 | 7, PATIENCE_MS);
	send_mad(client);
	observe_message("request", server, PATIENCE_MS);
	tid = ml_get(IN, MAD_TransactionID);
	observe("top_half", "replaced %d below_2^24 %d caller's_buffer_kept %d",
		tid >> 32 != CALLERS_TOP_HALF, tid >> 56 == 0,
		ml_get(OUT, MAD_TransactionID) >> 32 == CALLERS_TOP_HALF);
	return tid;
}

static void duplicates(uint64_t first)
{
	struct agent second = { .fd = client.fd };

	observe_result("duplicate", send_mad(client));
	ml_set(OUT, MAD_TransactionID, UINT64_C(1) << 32 | 7);
	observe_result("duplicate_other_top", send_mad(client));
	out.header.timeout_ms = 0;
	observe_result("duplicate_no_timeout", send_mad(client));
	ml_set(OUT, MAD_MgmtClass, OTHER_CLASS);
	observe_result("same_tid_other_class", send_mad(client));

	second.id = register_agent(client.fd, registration(CLASS_PLAIN, 0));
	prepare(CLASS_PLAIN, Method_Get, 7, 0);
	observe_result("same_tid_other_agent", send_mad(second));
	receive(server, PATIENCE_MS);
	observe("agents_differ", "%d", ml_get(IN, MAD_TransactionID) != first);
}

static void respond(const char *name, int wait_ms)
{
	send_mad(server);
	observe_message(name, client, wait_ms);
}

static void responses(uint64_t first)
{
	prepare_answer(Method_GetResp, 0);
	respond("response_to_no_timeout", QUIET_MS);
	ml_set(OUT, MAD_TransactionID, first + 1);
	respond("response_wrong_tid", QUIET_MS);
	ml_set(OUT, MAD_TransactionID, first);
	ml_set(OUT, MAD_MgmtClass, OTHER_CLASS);
	respond("response_wrong_class", QUIET_MS);
	ml_set(OUT, MAD_MgmtClass, CLASS_PLAIN);
	ml_set(OUT, MAD_ClassVersion, 9);
	ml_set(OUT, MAD_Method, RESPONSE | 0x19);
	respond("response_odd_version_method", PATIENCE_MS);
	observe("response_tid_whole", "%d", ml_get(IN, MAD_TransactionID) == first);
	respond("second_response", QUIET_MS);
}

static void unusual_responses(void)
{
	prepare(CLASS_PLAIN, Method_Trap, 8, PATIENCE_MS);
	pass_to_server(ML_MAD_SIZE);
	prepare_answer(Method_TrapRepress, 0);
	respond("trap_repress", PATIENCE_MS);

	prepare(CLASS_PLAIN, Method_Get, 9, 0);
	pass_to_server(ML_MAD_SIZE);
	prepare_answer(Method_GetResp, 500);
	observe_result("response_with_timeout", send_mad(server));
	observe_result("duplicate_response", send_mad(server));
	observe_message("response_times_out", server, PATIENCE_MS);

	/* Baseboard management marks a response in the modifier. */
	open_pair(CLASS_BM, NO_RMPP, NO_RMPP);
	prepare(CLASS_BM, Method_Send, 10, PATIENCE_MS);
	pass_to_server(ML_MAD_SIZE);
	prepare_answer(Method_Send, 0);
	ml_set(OUT, MAD_AttributeModifier, 1);
	respond("bm_response", PATIENCE_MS);
}

void probe_transaction_ids(void)
{
	uint64_t first;

	open_pair(CLASS_PLAIN, NO_RMPP, NO_RMPP);
	first = first_request();
	duplicates(first);
	responses(first);
	unusual_responses();
}

static void ask(const char *name, size_t size)
{
	send_bytes(client, size);
	observe_message(name, client, PATIENCE_MS);
}

static void unclaimed_methods(void)
{
	static const uint8_t methods[] = { Method_Get,	Method_Set,    Method_Send,
					   Method_Trap, Method_Report, SAMethod_GetTable };
	char name[40];

	for (size_t i = 0; i < ML_COUNT(methods); i++) {
		snprintf(name, sizeof(name), "method_%#x", methods[i]);
		prepare(CLASS_PLAIN, methods[i], i, SHORT_TIMEOUT_MS);
		out.mad[200] = 0x42;
		ask(name, ML_MAD_SIZE);
		if (methods[i] == Method_Get)
			observe("payload_echoed", "%#x", in.mad[200]);
	}
}

static void unclaimed_classes(void)
{
	prepare(CLASS_CM, Method_Get, 20, SHORT_TIMEOUT_MS);
	ml_set(OUT, MAD_ClassVersion, 2);
	ml_set(OUT, MAD_AttributeID, CONNECT_REQUEST);
	ask("cm_get_req", ML_MAD_SIZE);
	prepare(CLASS_RESERVED, Method_Get, 21, PATIENCE_MS);
	ask("class_60", ML_MAD_SIZE);

	open_pair(CLASS_VENDOR, NO_RMPP, NO_RMPP);
	prepare(CLASS_VENDOR, Method_Get, 22, PATIENCE_MS);
	ml_set(OUT, Vendor_OUI, PROBE_OUI + 1);
	ask("other_oui", ML_MAD_SIZE);
	prepare(CLASS_VENDOR, Method_Get, 23, PATIENCE_MS);
	ml_set(OUT, MAD_ClassVersion, 2);
	ask("other_version", ML_MAD_SIZE);
}

static void ask_with_rmpp(const char *name, uint8_t method, uint64_t tid, int timeout_ms,
			  size_t size)
{
	prepare(CLASS_VENDOR, method, tid, timeout_ms);
	make_long(size);
	ask(name, size);
}

void probe_unclaimed(void)
{
	client = open_agent(CLASS_PLAIN, NO_RMPP, 0);
	unclaimed_methods();
	unclaimed_classes();
	close_all();
	client = open_agent(CLASS_VENDOR, KERNEL_RMPP, 0);
	ask_with_rmpp("long_set", Method_Set, 24, SHORT_TIMEOUT_MS, 1000);
	ask_with_rmpp("one_segment_set", Method_Set, 25, SHORT_TIMEOUT_MS, 100);
	ask_with_rmpp("long_send_no_timeout", Method_Send, 26, 0, 1000);
}
