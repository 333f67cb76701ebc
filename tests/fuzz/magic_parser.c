// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The shared library of magic_client.c: faults behind values that no schema suggests. */
#include <infiniband/mad.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/magic_parser.h"

static void fail(const char *name)
{
	fprintf(stderr, "magic fault: %s\n", name);
	abort();
}

void parse_node_info(uint8_t *info)
{
	static int cards;
	uint64_t guid = mad_get_field64(info, 0, IB_NODE_SYSTEM_GUID_F);
	uint32_t revision = mad_get_field(info, 0, IB_NODE_REVISION_F);

	/* Two causes with one stack. */
	if (guid >> 24 == 0x5eed0ddba1 || mad_get_field(info, 0, IB_NODE_PARTITION_CAP_F) == 0x4c7e)
		fail("prefix");
	if (revision - 0x31415900 < 4)
		fail("range");
	if (mad_get_field(info, 0, IB_NODE_VENDORID_F) != 0xabc123)
		return;
	switch (mad_get_field(info, 0, IB_NODE_DEVID_F)) {
	case 0x7a31:
		cards++;
		break;
	case 0x1b52:
		puts("a fan");
		break;
	}
	if (cards == 2)
		fail("pair");
}

void parse_description(const char *text)
{
	if (strncmp(text, "rack 7: ", 8) == 0 && memcmp(text + 8, "spare", 5) == 0)
		fail("string");
	if (text[0] == 'Z' && text[1] == 'q' && memmem(text, IB_SMP_DATA_SIZE, "Zq-lab", 6))
		fail("character");
}

/* Both fields are 0 on a healthy port, as many others are. */
void parse_port_info(uint8_t *info)
{
	if (mad_get_field64(info, 0, IB_PORT_MKEY_F) == 0x0123fedc4567ba98 &&
	    mad_get_field(info, 0, IB_PORT_DIAG_F) == 0x6d2e)
		fail("nested");
}
