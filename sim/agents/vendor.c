// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The agent of Mellanox's vendor classes. */
#include <stdlib.h>

#include "sim/agents/service.h"

/* A value from the catalogue or an override wins over one that is derived. */
static void fill_in(struct ml_span image, struct ml_bits field, uint64_t value)
{
	if (!ml_get(image, field) && value <= ml_max(field))
		ml_set(image, field, value);
}

static void fill_in_firmware(struct ml_span info, const char *version)
{
	const struct ml_bits parts[][2] = {
		{ GeneralInfo_FWMajor, GeneralInfo_FWExtendedMajor },
		{ GeneralInfo_FWMinor, GeneralInfo_FWExtendedMinor },
		{ GeneralInfo_FWSubMinor, GeneralInfo_FWExtendedSubMinor },
	};

	for (size_t i = 0; i < ML_COUNT(parts); i++) {
		char *end;
		unsigned long number = strtoul(version, &end, 10);

		fill_in(info, parts[i][0], number);
		fill_in(info, parts[i][1], number);
		version = end + (*end == '.');
	}
}

static unsigned int serve_general_info(const struct service_call *call)
{
	const struct node *node = port_node(call->key.port);
	const struct ml_device *device = node_device(call->fabric, node);
	struct ml_span psid = ml_bytes(call->data, GeneralInfo_PSID);
	unsigned int status = service_access(call);

	fill_in(call->data, GeneralInfo_DeviceID, ml_get(ML_SPAN(node->info), NodeInfo_DeviceID));
	fill_in(call->data, GeneralInfo_HWRevision, ml_get(ML_SPAN(node->info), NodeInfo_Revision));
	fill_in(call->data, GeneralInfo_UpTime, fabric_uptime(call->fabric) / ML_NS_PER_S);
	fill_in_firmware(call->data, device->firmware);
	if (!psid.data[0])
		ml_copy(psid, ml_span(device->board, strlen(device->board)));
	return status;
}

static unsigned int serve(struct service_call *call)
{
	if (call->key.layout == LAYOUT_GeneralInfo)
		return serve_general_info(call);
	if (call->key.layout == LAYOUT_ConfigSpaceAccess)
		return service_config_space(call, ml_mad_data(call->mad, call->class, NULL));
	return service_by_schema(call);
}

enum verdict vendor_handle(struct request *request)
{
	return service_answer(request, serve);
}
