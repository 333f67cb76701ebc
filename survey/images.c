// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Fills the members of ports and nodes from the attributes that they gave. */
#include <stdio.h>

#include "survey/survey.h"

void survey_read_port_info(struct survey_port *port)
{
	struct ml_span info = survey_image(port, FACT_PORT_INFO);
	struct ml_span vendor = survey_image(port, FACT_FDR10);
	struct ml_rates active = ml_port_rates(info, ML_ACTIVE);

	/* A port that no NodeInfo came through may be on another subnet, with LIDs of its own. */
	if (survey_end_port(port) == port && (port->guid || !port->node->guid)) {
		port->lid = ml_get(info, PortInfo_LID);
		port->lmc = ml_get(info, PortInfo_LMC);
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
