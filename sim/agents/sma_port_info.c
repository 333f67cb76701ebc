// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/agents/sma_port_info.h"

#include "codec/set.h"
#include "sim/fabric/attribute.h"
#include "sim/fabric/link.h"
#include "sim/fabric/lock.h"

static bool runs_extended_speed(const struct port *port)
{
	return port_is_linked(port) && port->speed >= ML_FDR;
}

/* A manager that knows no extended speeds is told QDR, the nearest thing that it does know. */
static void show_legacy_speed(struct ml_span info)
{
	ml_set_flags(info, PortInfo_LinkSpeedSupported, LinkSpeed_QDR, true);
	ml_set_flags(info, PortInfo_LinkSpeedEnabled, LinkSpeed_QDR, true);
	if (!ml_get(info, PortInfo_LinkSpeedActive))
		ml_set(info, PortInfo_LinkSpeedActive, LinkSpeed_QDR);
}

/* Takes out of a Set what this port ignores. */
static void strip_ignored(const struct port *port, struct ml_span wanted, bool knows_extended)
{
	const struct ml_bits end_port_fields[] = { END_PORT_FIELDS };
	uint64_t enabled = ml_get(wanted, PortInfo_LinkSpeedEnabled);

	for (size_t i = 0; end_port(port) != port && i < ML_COUNT(end_port_fields); i++)
		ml_set(wanted, end_port_fields[i], port_get(port, end_port_fields[i]));
	/* Port 0 of some switches claims no data VLs, and opensm gives it one regardless. */
	if (!port_get(port, PortInfo_VLCap))
		ml_set(wanted, PortInfo_OperationalVLs, 0);
	if (knows_extended)
		return;
	ml_set(wanted, PortInfo_LinkSpeedExtEnabled, 0);
	ml_set(wanted, PortInfo_LinkSpeedExtEnabled2, 0);
	/* It may be writing back what show_legacy_speed() told it. */
	if (runs_extended_speed(port) && enabled != LinkSpeed_AllSupported &&
	    !(port_get(port, PortInfo_LinkSpeedSupported) & LinkSpeed_QDR))
		ml_set_flags(wanted, PortInfo_LinkSpeedEnabled, LinkSpeed_QDR, false);
}

static bool differs(const struct port *port, struct ml_span info, struct ml_bits field)
{
	return port_get(port, field) != ml_get(info, field);
}

/* As on hardware, the valid fields of a Set are applied even if others are refused. */
static bool apply_set(struct fabric *fabric, struct port *port, struct ml_span wanted)
{
	uint8_t image[SIZEOF_PortInfo];
	struct ml_span info = ML_SPAN(image);
	bool valid;

	ml_copy(info, ML_SPAN(port->info));
	valid = ml_set_apply(LAYOUT_PortInfo, info, wanted);
	if (!ml_get(info, PortInfo_LID) && differs(port, info, PortInfo_LID)) {
		ml_set(info, PortInfo_LID, port_get(port, PortInfo_LID));
		valid = false;
	}
	if (ml_get(wanted, PortInfo_LinkSpeedExtEnabled) == LinkSpeedExt_DisableAll)
		ml_set(info, PortInfo_LinkSpeedExtEnabled2, 0);
	else if (ml_get(wanted, PortInfo_LinkSpeedExtEnabled) == LinkSpeedExt_AllSupported)
		ml_set(info, PortInfo_LinkSpeedExtEnabled2,
		       ml_get(info, PortInfo_LinkSpeedExtSupported2));
	ml_set(info, PortInfo_ClientReregister, 0);
	if (differs(port, info, PortInfo_LID) || differs(port, info, PortInfo_LMC))
		fabric->header->sweep_due = true;
	ml_copy(ML_SPAN(port->info), info);

	return link_request_state(fabric, port, (unsigned int)ml_get(wanted, PortInfo_PortState),
				  (unsigned int)ml_get(wanted, PortInfo_PortPhysicalState)) &&
	       valid;
}

static __attribute__((noinline)) unsigned int
set_port_info(struct fabric *fabric, struct port *port, struct ml_span wanted, bool knows_extended)
{
	bool valid;

	fabric_lock(fabric);
	strip_ignored(port, wanted, knows_extended);
	valid = apply_set(fabric, port, wanted);
	fabric_unlock(fabric);
	return valid ? Status_OK : Status_InvalidValue;
}

unsigned int sma_port_info(struct request *request, struct ml_span data, bool hide_key)
{
	struct ml_span mad = ml_span(request->mad.data, ML_MAD_SIZE);
	struct ml_span modifier = ml_bytes(mad, MAD_AttributeModifier);
	struct port *port = sma_port(request, ml_get(modifier, PortInfoModifier_PortNum));
	bool knows_extended = ml_get(modifier, PortInfoModifier_SMSupportsExtendedSpeeds);
	unsigned int status = Status_OK;

	if (!port || data.size != SIZEOF_PortInfo)
		return Status_InvalidValue;
	if (ml_get(mad, MAD_Method) == Method_Set)
		status = set_port_info(request->fabric, port, data, knows_extended);

	memcpy(data.data, port->info, SIZEOF_PortInfo);
	ml_set(data, PortInfo_LocalPortNum, request->arrival->number);
	if (hide_key)
		ml_set(data, PortInfo_M_Key, 0);
	if (!knows_extended && runs_extended_speed(port))
		show_legacy_speed(data);
	return status;
}
