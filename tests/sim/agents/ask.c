// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * Sends a MAD that no stock tool would, and prints the reply's method and status, then its data in
 * hex: a line for each record of an SA table. OFFSET=HEX puts bytes into the request, so that the
 * tests do not share their idea of a layout with the schemas.
 */
#include <err.h>
#include <infiniband/umad.h>
#include <infiniband/umad_types.h>
#include <stdio.h>
#include <stdlib.h>

#include "codec/frame.h"
#include "codec/wire.h"

#define TIMEOUT_MS 10000
#define REPLY_MAX (1 << 20)

static void patch(struct ml_span mad, const char *text)
{
	char *hex;
	size_t at = strtoul(text, &hex, 10);

	for (hex++; at < mad.size && hex[0] && hex[1]; hex += 2)
		mad.data[at++] = (uint8_t)strtoul((char[]){ hex[0], hex[1], 0 }, NULL, 16);
}

static void print_reply(struct ml_span mad)
{
	bool is_sa = ml_get(mad, MAD_MgmtClass) == CLASS_SubnAdm;
	struct ml_span data = ml_from(mad, is_sa ? DATA_AT_SubnAdm : DATA_AT_Perf);
	size_t line = is_sa ? ml_get(mad, SA_AttributeOffset) * 8 : data.size;

	printf("method 0x%02x status 0x%04x\n", (unsigned int)ml_get(mad, MAD_Method),
	       (unsigned int)ml_get(mad, MAD_Status));
	if (ml_get(mad, MAD_Method) == Method_GetResp)
		data = ml_slice(data, 0, line);
	for (size_t i = 0; line && i < data.size; i++)
		printf("%02x%s", data.data[i], (i + 1) % line ? "" : "\n");
}

int main(int argc, char **argv)
{
	int port, agent, length = REPLY_MAX;
	struct ml_span mad;
	uint8_t class;
	void *umad;

	if (argc < 5)
		errx(2, "usage: ask LID CLASS METHOD ATTRIBUTE [OFFSET=HEX]...");
	class = (uint8_t)strtoul(argv[2], NULL, 0);
	port = umad_open_port(NULL, 0);
	agent = port < 0 ? port : umad_register(port, class, 1, class == CLASS_SubnAdm, NULL);
	umad = umad_alloc(1, umad_size() + REPLY_MAX);
	if (agent < 0 || !umad)
		errx(1, "cannot open the local port");

	mad = ml_span(umad_get_mad(umad), ML_MAD_SIZE);
	ml_set(mad, MAD_BaseVersion, 1);
	ml_set(mad, MAD_MgmtClass, class);
	ml_set(mad, MAD_ClassVersion, class == CLASS_SubnAdm || class == CLASS_CC ? 2 : 1);
	ml_set(mad, MAD_Method, strtoul(argv[3], NULL, 0));
	ml_set(mad, MAD_TransactionID, 1);
	ml_set(mad, MAD_AttributeID, strtoul(argv[4], NULL, 0));
	for (int i = 5; i < argc; i++)
		patch(mad, argv[i]);
	umad_set_addr(umad, (int)strtol(argv[1], NULL, 0), class != CLASS_Subn, 0, (int)UMAD_QKEY);

	if (umad_send(port, agent, umad, ML_MAD_SIZE, TIMEOUT_MS, 0) < 0 ||
	    umad_recv(port, umad, &length, -1) < 0 || umad_status(umad))
		errx(1, "no reply");
	print_reply(ml_span(mad.data, length));
	umad_free(umad);
	return umad_close_port(port) != 0;
}
