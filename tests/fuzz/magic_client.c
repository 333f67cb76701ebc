// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Passes a few replies to magic_parser.c. With an argument, it asks for another reply first. */
#include <dlfcn.h>
#include <infiniband/mad.h>
#include <infiniband/umad.h>
#include <stdlib.h>

#include "tests/fuzz/magic_parser.h"

#define MOST_REQUESTS 16

/* Ends a run that asks without end, so that only the planted faults are found. */
int umad_send(int port, int agent, void *umad, int length, int timeout_ms, int retries)
{
	__typeof__(umad_send) *real = dlsym(RTLD_NEXT, "umad_send");
	static int sent;

	if (++sent > MOST_REQUESTS)
		exit(EXIT_FAILURE);
	return real(port, agent, umad, length, timeout_ms, retries);
}

int main(int argc, char **argv)
{
	int classes[] = { IB_SMI_CLASS, IB_SMI_DIRECT_CLASS };
	struct ibmad_port *port = mad_rpc_open_port(NULL, 0, classes, 2);
	ib_portid_t self = { 0 }, leaf = { .drpath = { .cnt = 1, .p = { 0, 1 } } };
	uint8_t data[IB_SMP_DATA_SIZE + 1] = { 0 };

	(void)argv;
	if (!port)
		return EXIT_FAILURE;
	if (argc > 1)
		smp_query_via(data, &leaf, IB_ATTR_PORT_INFO, 2, 0, port);
	for (int i = 0; i < 2; i++) {
		if (smp_query_via(data, i ? &leaf : &self, IB_ATTR_NODE_INFO, 0, 0, port))
			parse_node_info(data);
	}
	if (smp_query_via(data, &self, IB_ATTR_NODE_DESC, 0, 0, port))
		parse_description((char *)data);
	if (smp_query_via(data, &self, IB_ATTR_PORT_INFO, 1, 0, port))
		parse_port_info(data);
	mad_rpc_close_port(port);
	return EXIT_SUCCESS;
}
