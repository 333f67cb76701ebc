// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* PortInfo, the one attribute whose answer depends on the request and whose Set moves a link. */
#include "codec/set.h"
#include "sim/agents/sma.h"
#include "sim/fabric/attribute.h"
#include "sim/fabric/link.h"
#include "sim/fabric/lock.h"
#include "sim/fabric/subnet.h"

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

static void ignore(struct ml_span ignored, const struct ml_bits *fields, size_t count)
{
	for (size_t i = 0; i < count; i++)
		ml_set(ignored, fields[i], 1);
}

/* Marks in @ignored the fields that mean nothing to this kind of port. */
static void find_ignored(const struct port *port, struct ml_span ignored)
{
	const struct ml_bits end_port_fields[] = { END_PORT_FIELDS };
	const struct ml_bits forwarding_fields[] = {
		PortInfo_VLStallCount,
		PortInfo_HOQLife,
		PortInfo_PartitionEnforcementInbound,
		PortInfo_PartitionEnforcementOutbound,
		PortInfo_FilterRawInbound,
		PortInfo_FilterRawOutbound,
	};

	if (end_port(port) != port)
		ignore(ignored, end_port_fields, ML_COUNT(end_port_fields));
	if (port_node(port)->type == NodeType_CA)
		ignore(ignored, forwarding_fields, ML_COUNT(forwarding_fields));
	/* Port 0 of some switches claims no data VLs or no MTU, and opensm sets them regardless. */
	ml_set(ignored, PortInfo_OperationalVLs, !port_get(port, PortInfo_VLCap));
	ml_set(ignored, PortInfo_NeighborMTU, !port_get(port, PortInfo_MTUCap));
}

/* Takes out of a Set what a manager that knows no extended speeds cannot have meant. */
static void strip_extended_speeds(const struct port *port, struct ml_span wanted)
{
	uint64_t enabled = ml_get(wanted, PortInfo_LinkSpeedEnabled);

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

static bool was_refused(struct ml_span info, struct ml_span wanted, struct ml_bits lid)
{
	return !ml_get(wanted, lid) || ml_get(info, lid) != ml_get(wanted, lid);
}

/* As on hardware, the valid fields of a Set are applied even if others are refused. */
static bool apply_set(struct fabric *fabric, struct port *port, struct ml_span wanted)
{
	uint8_t image[SIZEOF_PortInfo], ignored[SIZEOF_PortInfo] = { 0 };
	struct ml_span info = ML_SPAN(image);
	bool valid;

	ml_copy(info, ML_SPAN(port->info));
	find_ignored(port, ML_SPAN(ignored));
	valid = ml_set_apply_except(LAYOUT_PortInfo, info, wanted, ML_SPAN(ignored));
	if (was_refused(info, wanted, PortInfo_LID))
		ml_set(info, PortInfo_LMC, port_get(port, PortInfo_LMC));
	if (was_refused(info, wanted, PortInfo_MasterSMLID))
		ml_set(info, PortInfo_MasterSMSL, port_get(port, PortInfo_MasterSMSL));
	if (ml_get(wanted, PortInfo_LinkSpeedExtEnabled) == LinkSpeedExt_DisableAll)
		ml_set(info, PortInfo_LinkSpeedExtEnabled2, 0);
	else if (ml_get(wanted, PortInfo_LinkSpeedExtEnabled) == LinkSpeedExt_AllSupported)
		ml_set(info, PortInfo_LinkSpeedExtEnabled2,
		       ml_get(info, PortInfo_LinkSpeedExtSupported2));
	ml_set(info, PortInfo_ClientReregister, 0);
	if (differs(port, info, PortInfo_LID) || differs(port, info, PortInfo_LMC))
		subnet_note_lid(fabric);
	ml_copy(ML_SPAN(port->info), info);

	return link_request_state(fabric, port, (unsigned int)ml_get(wanted, PortInfo_PortState),
				  (unsigned int)ml_get(wanted, PortInfo_PortPhysicalState)) &&
	       valid;
}

static __attribute__((noinline)) unsigned int
set_port_info(struct fabric *fabric, struct port *port, struct ml_span wanted, bool knows_extended)
{
	bool valid;

	if (!fabric_timedlock(fabric))
		return Status_Busy;
	if (!knows_extended)
		strip_extended_speeds(port, wanted);
	valid = apply_set(fabric, port, wanted);
	fabric_unlock(fabric);
	return valid ? Status_OK : Status_InvalidValue;
}

/* Each port of an adapter has its own M_Key, which guards it from the other ports too. */
static enum key_check check_other_port(const struct request *request, struct port *port)
{
	struct request other = *request;

	other.port = port;
	return sma_check_key(&other);
}

enum verdict sma_port_info(struct request *request, struct ml_span data, enum key_check key)
{
	struct ml_span mad = ml_span(request->mad.data, ML_MAD_SIZE);
	struct ml_span modifier = ml_bytes(mad, MAD_AttributeModifier);
	struct port *port = sma_port(request, ml_mad_modifier_port(mad));
	bool knows_extended = ml_get(modifier, PortInfoModifier_SMSupportsExtendedSpeeds);
	bool is_other_port = port && end_port(port) != request->port;
	enum key_check port_key = is_other_port ? check_other_port(request, port) : key;
	unsigned int status = Status_OK;

	if (key == KEY_VIOLATED || port_key == KEY_VIOLATED)
		return CONSUMED;
	if (!port || data.size != SIZEOF_PortInfo)
		return answer(request, Status_InvalidValue);
	/* An adapter's port can be set only through itself. */
	if (ml_get(mad, MAD_Method) == Method_Set && !is_other_port)
		status = set_port_info(request->fabric, port, data, knows_extended);

	memcpy(data.data, port->info, SIZEOF_PortInfo);
	ml_set(data, PortInfo_LocalPortNum, request->arrival->number);
	if (port_key == KEY_HIDDEN)
		ml_set(data, PortInfo_M_Key, 0);
	if (!knows_extended && runs_extended_speed(port))
		show_legacy_speed(data);
	return answer(request, status);
}
