// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Queries the fabric through libibumad, and fails in a different way for each planted fault. */
#include <infiniband/umad.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "codec/frame.h"
#include "codec/wire.h"
#include "tests/fuzz/faulty.h"

#define TIMEOUT_MS 1000
#define QP1_Q_KEY 0x80010000
#define BUFFER_SIZE 65536

static int port;
static void *umad;

/* One stack is one finding, so each fault fails in a function of its own. */
#define FAIL_AT(number)                                                                          \
	static __attribute__((noinline)) void fail_##number(void)                                \
	{                                                                                        \
		if (fprintf(stderr, "planted fault %d\n", number) > 0 && (number) != FAULT_BUSY) \
			raise(signal_of(number));                                                \
		fflush(stderr);                                                                  \
	}

static int signal_of(enum fault fault)
{
	if (fault == FAULT_NO_PORTS || fault == FAULT_NO_RECORD_OFFSET)
		return SIGFPE;
	return fault % 2 ? SIGSEGV : SIGABRT;
}

FAIL_AT(1)
FAIL_AT(2)
FAIL_AT(3)
FAIL_AT(4)
FAIL_AT(5)
FAIL_AT(6)
FAIL_AT(7)
FAIL_AT(8)
FAIL_AT(9)
FAIL_AT(10)
FAIL_AT(11)
FAIL_AT(12)

/* It returns for FAULT_BUSY, and the caller then asks again, for ever. */
static void fail(enum fault fault)
{
	static void (*const failures[])(
		void) = { fail_1, fail_2, fail_3, fail_4,  fail_5,  fail_6,
			  fail_7, fail_8, fail_9, fail_10, fail_11, fail_12 };

	failures[fault - 1]();
}

static struct ml_span build(uint8_t class, uint8_t method, uint16_t attribute, uint32_t modifier)
{
	static uint32_t transaction;
	struct ml_span mad = ml_span(umad_get_mad(umad), ML_MAD_SIZE);

	memset(umad, 0, umad_size() + ML_MAD_SIZE);
	ml_set(mad, MAD_BaseVersion, 1);
	ml_set(mad, MAD_MgmtClass, class);
	ml_set(mad, MAD_ClassVersion, class == CLASS_SubnAdm ? 2 : 1);
	ml_set(mad, MAD_Method, method);
	ml_set(mad, MAD_TransactionID, ++transaction);
	ml_set(mad, MAD_AttributeID, attribute);
	ml_set(mad, MAD_AttributeModifier, modifier);
	return mad;
}

/* Sends what build() made and leaves the reply in its place. False if it should be sent again. */
static bool exchange(int agent)
{
	int length = BUFFER_SIZE;
	enum fault fault;

	if (umad_send(port, agent, umad, ML_MAD_SIZE, TIMEOUT_MS, 2) < 0 ||
	    umad_recv(port, umad, &length, 4 * TIMEOUT_MS) < 0 || umad_status(umad)) {
		fputs("no reply\n", stderr);
		exit(EXIT_FAILURE);
	}
	fault = faulty_parse(ml_span(umad_get_mad(umad), length));
	if (fault)
		fail(fault);
	return !fault;
}

static struct ml_span get_directed(int agent, uint16_t attribute, uint32_t modifier, int hops)
{
	struct ml_span mad = build(CLASS_SubnDirected, Method_Get, attribute, modifier);

	ml_set(mad, MAD_HopCount, hops);
	ml_set(mad, ml_element(DirectedRoute_InitialPath, 1), hops);
	ml_set(mad, DirectedRoute_DrSLID, UINT16_MAX);
	ml_set(mad, DirectedRoute_DrDLID, UINT16_MAX);
	umad_set_addr(umad, UINT16_MAX, 0, 0, 0);
	exchange(agent);
	return ml_from(mad, DATA_AT_SubnDirected);
}

static void get_by_lid(int agent, uint8_t class, uint8_t method, uint16_t attribute, int lid)
{
	do {
		struct ml_span mad = build(class, method, attribute, 0);

		if (class == CLASS_Perf)
			ml_set(ml_from(mad, DATA_AT_Perf), PortCounters_PortSelect, 1);
		umad_set_addr(umad, lid, 1, 0, (int)QP1_Q_KEY);
	} while (!exchange(agent));
}

int main(void)
{
	int smp, perf, sa, lid, sm_lid;
	struct ml_span data;

	port = umad_open_port(NULL, 0);
	if (port < 0)
		return EXIT_FAILURE;
	smp = umad_register(port, CLASS_SubnDirected, 1, 0, NULL);
	perf = umad_register(port, CLASS_Perf, 1, 0, NULL);
	sa = umad_register(port, CLASS_SubnAdm, 2, 1, NULL);
	umad = umad_alloc(1, umad_size() + BUFFER_SIZE);

	get_directed(smp, ATTR_NodeDescription, 0, 0);
	data = get_directed(smp, ATTR_PortInfo, 1, 0);
	lid = (int)ml_get(data, PortInfo_LID);
	sm_lid = (int)ml_get(data, PortInfo_MasterSMLID);
	get_directed(smp, ATTR_PortInfoExtended, 1, 0);
	data = get_directed(smp, ATTR_NodeInfo, 0, 1);
	if (ml_get(data, NodeInfo_NodeType) == NodeType_Switch)
		get_directed(smp, ATTR_SwitchInfo, 0, 1);
	get_by_lid(perf, CLASS_Perf, Method_Get, ATTR_PortCounters, lid);
	get_by_lid(sa, CLASS_SubnAdm, SAMethod_GetTable, ATTR_NodeRecord, sm_lid);
	umad_free(umad);
	return umad_close_port(port) < 0;
}
