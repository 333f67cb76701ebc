// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* bulk-mads KIND COUNT writes a capture that is too large to type. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "codec/rmpp.h"
#include "codec/wire.h"

#define PORTS_PER_NODE 32
#define OWN_LID 1

static uint8_t bytes[ML_MAD_SIZE];
static const struct ml_span mad = { bytes, sizeof(bytes) };

static void write_mad(struct ml_span written, uint16_t slid, uint16_t dlid)
{
	const struct ml_address address = { .slid = slid, .dlid = dlid, .dest_qp = 1 };
	uint8_t record[ML_CAPTURE_RECORD_MAX];

	fwrite(record, ml_capture_record(record, 0, &address, written), 1, stdout);
}

static void start_mad(uint8_t class, uint8_t method, uint16_t attribute, uint64_t id)
{
	memset(bytes, 0, sizeof(bytes));
	ml_set(mad, MAD_BaseVersion, 1);
	ml_set(mad, MAD_MgmtClass, class);
	ml_set(mad, MAD_Method, method);
	ml_set(mad, MAD_AttributeID, attribute);
	ml_set(mad, MAD_TransactionID, id);
}

/* Each port has an error. In a second sweep, the eighth of each thousand has more. */
static void write_counters(unsigned int count)
{
	struct ml_span counters = ml_from(mad, DATA_AT_Perf);

	for (unsigned int i = 0; i < 2 * count; i++) {
		unsigned int port = i % count;
		bool has_risen = i >= count && port % 1000 == 7;

		start_mad(CLASS_Perf, Method_GetResp, ATTR_PortCounters, i);
		ml_set(counters, PortCounters_PortSelect, 1 + port % PORTS_PER_NODE);
		ml_set(counters, PortCounters_SymbolErrorCounter, has_risen ? 500 : 1);
		write_mad(mad, 2 + port / PORTS_PER_NODE, OWN_LID);
	}
}

/* All the requests, and then all their responses. */
static void write_requests(unsigned int count)
{
	for (unsigned int i = 0; i < count; i++) {
		start_mad(CLASS_Perf, Method_Get, ATTR_PortCounters, i);
		write_mad(mad, OWN_LID, 2);
	}
	for (unsigned int i = 0; i < count; i++) {
		start_mad(CLASS_Perf, Method_GetResp, ATTR_PortCounters, i);
		write_mad(mad, 2, OWN_LID);
	}
}

/* Hosts that have just booted all ask the SA with one transaction ID. Each asks twice. */
static void write_one_id(unsigned int count)
{
	start_mad(CLASS_SubnAdm, Method_Get, ATTR_PathRecord, 1);
	for (unsigned int i = 0; i < 2 * count; i++)
		write_mad(mad, 2 + i % count, OWN_LID);
	start_mad(CLASS_SubnAdm, Method_GetResp, ATTR_PathRecord, 1);
	for (unsigned int i = 0; i < count; i++)
		write_mad(mad, OWN_LID, 2 + i);
}

/* Each node gives its GUID and its name at a path of its own, and then the first is asked again. */
static void write_nodes(unsigned int count)
{
	struct ml_span data = ml_from(mad, DATA_AT_SubnDirected);

	for (unsigned int i = 0; i <= count; i++) {
		unsigned int node = i % count;

		start_mad(CLASS_SubnDirected, Method_GetResp, ATTR_NodeInfo, i);
		ml_set(mad, MAD_HopCount, 3);
		for (unsigned int hop = 0; hop < 3; hop++)
			ml_set(mad, ml_element(DirectedRoute_InitialPath, hop + 1),
			       1 + (node >> (7 * hop)) % 128);
		ml_set(data, NodeInfo_NodeGUID, node + 1);
		write_mad(mad, OWN_LID, OWN_LID);
		if (i == count)
			break;
		ml_set(mad, MAD_AttributeID, ATTR_NodeDescription);
		snprintf((char *)data.data, SIZEOF_NodeDescription, "node%u", node);
		write_mad(mad, OWN_LID, OWN_LID);
	}
}

/* The SA sends each host a table at once: every first segment comes before any second. */
static void write_tables(unsigned int hosts, unsigned int records)
{
	size_t stride = roundup(SIZEOF_PortInfoRecord, 8);
	size_t size = DATA_AT_SubnAdm + records * stride;
	struct ml_span table = ml_span(calloc(size, 1), size);

	if (!table.data)
		exit(EXIT_FAILURE);
	start_mad(CLASS_SubnAdm, SAMethod_GetTableResp, ATTR_PortInfoRecord, 1);
	ml_set(mad, SA_AttributeOffset, stride / 8);
	ml_set(mad, RMPP_RMPPFlags, RMPPFlags_Active);
	ml_copy(table, mad);
	for (uint32_t number = 1; number <= ml_rmpp_segment_count(table); number++) {
		ml_rmpp_segment(bytes, table, number);
		for (unsigned int i = 0; i < hosts; i++)
			write_mad(mad, OWN_LID, 2 + i);
	}
	free(table.data);
}

int main(int argc, char **argv)
{
	uint8_t header[ML_CAPTURE_HEADER_SIZE];
	unsigned int count;

	if (argc != 3)
		return EXIT_FAILURE;
	count = strtoul(argv[2], NULL, 10);
	if (!count)
		return EXIT_FAILURE;
	ml_capture_header(header);
	fwrite(header, sizeof(header), 1, stdout);
	if (strcmp(argv[1], "counters") == 0)
		write_counters(count);
	else if (strcmp(argv[1], "requests") == 0)
		write_requests(count);
	else if (strcmp(argv[1], "one-id") == 0)
		write_one_id(count);
	else if (strcmp(argv[1], "nodes") == 0)
		write_nodes(count);
	else if (strcmp(argv[1], "records") == 0)
		write_tables(1, count);
	else if (strcmp(argv[1], "transfers") == 0)
		write_tables(count, 4);
	else
		return EXIT_FAILURE;
	return EXIT_SUCCESS;
}
