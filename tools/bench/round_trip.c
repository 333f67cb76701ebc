// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Asks the neighbour for PortInfo, one MAD at a time, and prints the seconds that a trip takes. */
#include <err.h>
#include <infiniband/umad.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "codec/frame.h"
#include "codec/mad.h"

#define TIMEOUT_MS 1000
#define TRIPS_PER_BATCH 1000

static void build_request(void *umad)
{
	struct ml_span mad = ml_span(umad_get_mad(umad), ML_MAD_SIZE);

	umad_set_addr(umad, ML_LID_PERMISSIVE, 0, 0, 0);
	ml_set(mad, MAD_BaseVersion, 1);
	ml_set(mad, MAD_MgmtClass, CLASS_SubnDirected);
	ml_set(mad, MAD_ClassVersion, 1);
	ml_set(mad, MAD_Method, Method_Get);
	ml_set(mad, MAD_HopCount, 1);
	ml_set(mad, MAD_AttributeID, ATTR_PortInfo);
	ml_set(mad, MAD_AttributeModifier, 1);
	ml_set(mad, DirectedRoute_DrSLID, ML_LID_PERMISSIVE);
	ml_set(mad, DirectedRoute_DrDLID, ML_LID_PERMISSIVE);
	ml_set(mad, ml_element(DirectedRoute_InitialPath, 1), 1);
}

static void round_trip(int port, int agent, void *request, void *reply, uint32_t id)
{
	struct ml_span answer = ml_span(umad_get_mad(reply), ML_MAD_SIZE);
	int length = ML_MAD_SIZE;

	ml_set(ml_span(umad_get_mad(request), ML_MAD_SIZE), MAD_TransactionID, id);
	if (umad_send(port, agent, request, length, TIMEOUT_MS, 0) < 0 ||
	    umad_recv(port, reply, &length, TIMEOUT_MS) < 0 || umad_status(reply))
		errx(1, "no reply to request %u", id);
	if (ml_get(answer, MAD_Method) != Method_GetResp || ml_get(answer, MAD_DirectedStatus) ||
	    (uint32_t)ml_get(answer, MAD_TransactionID) != id)
		errx(1, "a wrong reply to request %u", id);
}

int main(void)
{
	int port = umad_open_port(NULL, 0);
	int agent = port < 0 ? port : umad_register(port, CLASS_SubnDirected, 1, 0, NULL);
	void *request = umad_alloc(1, umad_size() + ML_MAD_SIZE);
	void *reply = umad_alloc(1, umad_size() + ML_MAD_SIZE);
	uint64_t start = ml_now(CLOCK_MONOTONIC), elapsed;
	uint32_t trips = 0;

	if (agent < 0 || !request || !reply)
		errx(1, "cannot open the local port");
	build_request(request);
	do {
		for (int i = 0; i < TRIPS_PER_BATCH; i++)
			round_trip(port, agent, request, reply, ++trips);
		elapsed = ml_now(CLOCK_MONOTONIC) - start;
	} while (elapsed < ML_NS_PER_S);

	printf("%.12f\n", (double)elapsed / ML_NS_PER_S / trips);
	umad_free(request);
	umad_free(reply);
	return umad_close_port(port) != 0;
}
