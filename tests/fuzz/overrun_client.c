// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Reads past a table for an unknown node type, which only a sanitizer notices. */
#include <infiniband/mad.h>
#include <stdio.h>
#include <stdlib.h>

static char initials[] = "?CSR";

int main(void)
{
	int classes[] = { IB_SMI_CLASS, IB_SMI_DIRECT_CLASS };
	struct ibmad_port *port = mad_rpc_open_port(NULL, 0, classes, 2);
	uint8_t info[IB_SMP_DATA_SIZE] = { 0 };
	const char *volatile table = initials;
	ib_portid_t self = { 0 };

	if (!port)
		return EXIT_FAILURE;
	if (smp_query_via(info, &self, IB_ATTR_NODE_INFO, 0, 0, port))
		putchar(table[mad_get_field(info, 0, IB_NODE_TYPE_F) % 16]);
	mad_rpc_close_port(port);
	return EXIT_SUCCESS;
}
