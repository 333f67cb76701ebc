// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tests/fuzz/faulty.h"

#include "codec/frame.h"
#include "codec/wire.h"

#define NODE_RECORD_STRIDE ((SIZEOF_NodeRecord + 7) / 8 * 8)
#define LAST_UNICAST_LID 0xbfff

static enum fault parse_port_info(struct ml_span info)
{
	uint64_t mask2 = ml_get(info, PortInfo_CapabilityMask2);
	uint64_t width = ml_get(info, PortInfo_LinkWidthActive);

	if (ml_get(info, PortInfo_NeighborMTU) == 7)
		return FAULT_UNNAMED_MTU;
	if ((width & LinkWidth_2x) && (width & LinkWidth_4x))
		return FAULT_TWO_WIDTHS;
	if (ml_get(info, PortInfo_LinkSpeedExtActive2) == LinkSpeedExt2_XDR &&
	    (mask2 & PortCapability2_IsExtendedSpeeds2Supported) &&
	    !(mask2 & PortCapability2_IsLinkSpeedXDRSupported))
		return FAULT_XDR_WITHOUT_ITS_BIT;
	if (ml_get(info, PortInfo_LID) == LAST_UNICAST_LID && ml_get(info, PortInfo_LMC) > 2)
		return FAULT_LID_RANGE_WRAPS;
	return 0;
}

static enum fault parse_smp(uint64_t attribute, struct ml_span data)
{
	switch (attribute) {
	case ATTR_NodeInfo:
		return ml_get(data, NodeInfo_NumPorts) ? 0 : FAULT_NO_PORTS;
	case ATTR_NodeDescription:
		return memchr(data.data, 0, SIZEOF_NodeDescription) ? 0 : FAULT_UNTERMINATED_NAME;
	case ATTR_PortInfo:
		return parse_port_info(data);
	case ATTR_SwitchInfo:
		if (ml_get(data, SwitchInfo_LinearFDBTop) ==
		    ml_get(data, SwitchInfo_LinearFDBCap) + 1)
			return FAULT_TOP_ABOVE_CAPACITY;
		return 0;
	case ATTR_PortInfoExtended:
		if (ml_get(data, PortInfoExtended_FECModeActive) == FECMode_RS_544 + 1)
			return FAULT_NEW_FEC_MODE;
		return 0;
	default:
		return 0;
	}
}

static enum fault parse_counters(struct ml_span counters)
{
	if (ml_get(counters, PortCounters_SymbolErrorCounter) == UINT16_MAX &&
	    ml_get(counters, PortCounters_LinkDownedCounter) == UINT8_MAX)
		return FAULT_TWO_COUNTERS_FULL;
	return 0;
}

static enum fault parse_node_table(struct ml_span mad)
{
	size_t stride = ml_get(mad, SA_AttributeOffset) * 8;
	size_t size = ml_from(mad, DATA_AT_SubnAdm).size;

	if (size && !stride)
		return FAULT_NO_RECORD_OFFSET;
	return stride == NODE_RECORD_STRIDE && size % stride ? FAULT_PARTIAL_RECORD : 0;
}

enum fault faulty_parse(struct ml_span mad)
{
	uint64_t class = ml_get(mad, MAD_MgmtClass), attribute = ml_get(mad, MAD_AttributeID);
	uint64_t status =
		ml_get(mad, class == CLASS_SubnDirected ? MAD_DirectedStatus : MAD_Status);
	uint64_t method = ml_get(mad, MAD_Method);

	if (ml_get(mad, MAD_BaseVersion) != 1)
		return 0;
	if (class == CLASS_Perf && attribute == ATTR_PortCounters && status == Status_Busy)
		return FAULT_BUSY;
	if (status != Status_OK)
		return 0;
	if (class == CLASS_SubnAdm && method == SAMethod_GetTableResp &&
	    attribute == ATTR_NodeRecord)
		return parse_node_table(mad);
	if (method != Method_GetResp || mad.size != ML_MAD_SIZE)
		return 0;
	if (class == CLASS_Subn || class == CLASS_SubnDirected)
		return parse_smp(attribute, ml_from(mad, DATA_AT_Subn));
	if (class == CLASS_Perf && attribute == ATTR_PortCounters)
		return parse_counters(ml_from(mad, DATA_AT_Perf));
	return 0;
}
