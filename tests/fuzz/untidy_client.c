// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * Overflows and leaks in every run, and has one more fault of each kind for some node types. With
 * an argument, it also hangs for types that a campaign tries early.
 */
#include <infiniband/mad.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void *volatile kept;
static volatile int sum = INT_MAX;

static void always_overflow(void)
{
	sum += 1;
}

static void leak(void)
{
	for (int i = 0; i < 8; i++)
		kept = malloc(40);
}

static void spin(void)
{
	for (;;)
		sum = 0;
}

static void doze(void)
{
	pause();
}

int main(int argc, char **argv)
{
	int classes[] = { IB_SMI_CLASS, IB_SMI_DIRECT_CLASS };
	struct ibmad_port *port = mad_rpc_open_port(NULL, 0, classes, 2);
	uint8_t info[IB_SMP_DATA_SIZE] = { 0 };
	ib_portid_t self = { 0 };
	unsigned int type;

	(void)argv;
	always_overflow();
	leak();
	if (!port || !smp_query_via(info, &self, IB_ATTR_NODE_INFO, 0, 0, port))
		return EXIT_FAILURE;
	type = mad_get_field(info, 0, IB_NODE_TYPE_F);
	if (type == 4)
		leak();
	if (type == 5 || (argc > 1 && type == 0))
		spin();
	if (type == 6 || (argc > 1 && type == UINT8_MAX))
		doze();
	if (type == UINT8_MAX)
		sum *= (int)type;
	mad_rpc_close_port(port);
	return EXIT_SUCCESS;
}
