// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Fills the members of ports and nodes from the attributes that they gave. */
#include <stdio.h>

#include "codec/device/device.h"
#include "survey/survey.h"

bool survey_read_node_info(struct survey *survey, struct ml_span info, struct survey_port **arrival)
{
	const struct survey_node described = {
		.guid = ml_get(info, NodeInfo_NodeGUID),
		.type = ml_get(info, NodeInfo_NodeType),
		.port_count = ml_get(info, NodeInfo_NumPorts),
	};
	struct survey_node *node;

	*arrival = NULL;
	if (!described.guid || !ml_generic_device(described.type) || described.port_count < 1 ||
	    described.port_count > ML_NODE_MAX_PORTS)
		return true;
	node = survey_find_node(survey, described.guid) ?: survey_add_node(survey, &described);
	if (!node)
		return false;
	*arrival = survey_port(node, ml_get(info, NodeInfo_LocalPortNum));
	if (*arrival)
		survey_end_port(*arrival)->guid = ml_get(info, NodeInfo_PortGUID);
	return true;
}

void survey_read_port_info(struct survey_port *port)
{
	struct ml_span info = survey_image(port, FACT_PORT_INFO);
	struct ml_span vendor = survey_image(port, FACT_FDR10);
	struct ml_rates active = ml_port_rates(info, ML_ACTIVE);

	/* A port that no NodeInfo came through may be on another subnet, with LIDs of its own. */
	if (survey_end_port(port) == port && (port->guid || !port->node->guid)) {
		port->lid = ml_get(info, PortInfo_LID);
		port->lmc = ml_get(info, PortInfo_LMC);
		port->has_lmc = true;
	}
	port->state = ml_get(info, PortInfo_PortState);
	port->physical_state = ml_get(info, PortInfo_PortPhysicalState);
	port->mtu = ml_get(info, PortInfo_NeighborMTU);
	port->mtu_cap = ml_get(info, PortInfo_MTUCap);
	if (ml_get(vendor, MlnxExtPortInfo_LinkSpeedActive) & MlnxLinkSpeed_FDR10)
		active.speeds |= 1U << ML_FDR10;
	port->active = (struct ml_rates){ 0 };
	if (port->state > PortState_Down)
		port->active = ml_rates_best(active);
}

/* Devices whose version does not fit in bytes give it in the extended fields. */
bool survey_read_firmware(struct survey *survey, struct survey_node *node)
{
	struct ml_span info = survey_image(survey_first_port(node), FACT_GENERAL_INFO);
	uint64_t major = ml_get(info, GeneralInfo_FWExtendedMajor);
	uint64_t minor = ml_get(info, GeneralInfo_FWExtendedMinor);
	uint64_t subminor = ml_get(info, GeneralInfo_FWExtendedSubMinor);
	char text[sizeof("4294967295.4294967295.4294967295")];

	if (!minor && !subminor) {
		major = ml_get(info, GeneralInfo_FWMajor);
		minor = ml_get(info, GeneralInfo_FWMinor);
		subminor = ml_get(info, GeneralInfo_FWSubMinor);
	}
	if (!major && !minor && !subminor)
		return true;
	snprintf(text, sizeof(text), "%u.%u.%04u", (uint32_t)major, (uint32_t)minor,
		 (uint32_t)subminor);
	node->firmware = ml_arena_string(&survey->arena, text);
	return node->firmware != NULL;
}

bool survey_read_node(struct survey *survey, struct survey_node *node)
{
	const struct survey_port *first = survey_first_port(node);
	struct ml_span info = survey_image(first, FACT_NODE_INFO);
	struct ml_span text = survey_image(first, FACT_DESCRIPTION);
	struct ml_span switch_info = survey_image(first, FACT_SWITCH_INFO);

	if (info.size) {
		node->system_guid = ml_get(info, NodeInfo_SystemImageGUID);
		node->oui = ml_get(info, NodeInfo_VendorID);
		node->device_id = ml_get(info, NodeInfo_DeviceID);
	}
	if (text.size) {
		node->description = ml_arena_text(&survey->arena, text.data, text.size);
		if (!node->description)
			return false;
	}
	if (node->routes && switch_info.size &&
	    !survey_set_route_top(survey, node, ml_get(switch_info, SwitchInfo_LinearFDBTop)))
		return false;
	return survey_read_firmware(survey, node);
}
