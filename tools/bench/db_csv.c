// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Prints the nodes, ports and cables of a source as the ibdiagnet2.db_csv of ibdiagnet. */
#include <err.h>
#include <inttypes.h>
#include <stdio.h>

#include "tools/common/sources.h"

#define GUID "0x%016" PRIx64

static void print_nodes(const struct survey *survey)
{
	puts("START_NODES\nNodeDesc,NumPorts,NodeType,NodeGUID,PortGUID,DeviceID,VendorID");
	survey_for_each_node(node, survey)
		printf("\"%s\",%u,%u," GUID "," GUID ",%u,%u\n", node->description ?: "",
		       node->port_count, node->type, node->guid, survey_first_port(node)->guid,
		       node->device_id, node->oui);
	puts("END_NODES\n");
}

static void print_ports(const struct survey *survey)
{
	puts("START_PORTS\nNodeGuid,PortGuid,PortNum,LID,LinkWidthActv,LinkSpeedActv,PortState");
	survey_for_each_node(node, survey) {
		survey_for_each_port(port, node)
			printf(GUID "," GUID ",%u,%u,%u,%u,%u\n", node->guid,
			       survey_end_port(port)->guid, port->number, port->lid, LinkWidth_4x,
			       LinkSpeed_QDR, port->peer ? PortState_Active : PortState_Down);
	}
	puts("END_PORTS\n");
}

static void print_links(const struct survey *survey)
{
	puts("START_LINKS\nNodeGuid1,PortNum1,NodeGuid2,PortNum2");
	survey_for_each_node(node, survey) {
		survey_for_each_port(port, node) {
			if (port->peer && port->peer->node->index > node->index)
				printf(GUID ",%u," GUID ",%u\n", node->guid, port->number,
				       port->peer->node->guid, port->peer->number);
		}
	}
	puts("END_LINKS");
}

int main(int argc, char **argv)
{
	const struct sources_options options = { 0 };
	struct survey survey = { 0 };
	struct ml_error error;

	if (argc != 2)
		errx(2, "usage: bench-db-csv SOURCE");
	if (sources_load(&survey, (const char *const *)argv + 1, 1, &options, &error))
		errx(1, "%s", error.message);
	print_nodes(&survey);
	print_ports(&survey);
	print_links(&survey);
	survey_free(&survey);
	if (fclose(stdout))
		err(1, "standard output");
	return 0;
}
