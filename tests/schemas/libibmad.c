// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Each field that libibmad knows is written by one library and read by the other, both ways. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>
#include <infiniband/mad.h>

#include "base/random.h"
#include "codec/frame.h"
#include "codec/value.h"
#include "codec/wire.h"

#define ROUNDS 16

/*
 * The codec's names for a run of libibmad's fields, which start at @first. An array stands for one
 * field per element. "-" skips a field, and "!" marks one that libibmad has in the wrong place.
 */
static const struct run {
	enum MAD_FIELDS first;
	const char *layout;
	const char *names;
} runs[] = {
	{ IB_MAD_CLASSVER_F, "MAD",
	  "ClassVersion MgmtClass BaseVersion - HopCount HopPointer - D TransactionID "
	  "AttributeID AttributeModifier" },
	{ IB_MAD_MKEY_F, "SMP", "M_Key" },
	{ IB_DRSMP_DRDLID_F, "DirectedRoute", "DrDLID DrSLID" },
	{ IB_SA_MKEY_F, "SA", "SM_Key AttributeOffset ComponentMask" },
	{ IB_PORT_MKEY_F, "PortInfo",
	  "M_Key GIDPrefix LID MasterSMLID CapabilityMask DiagCode M_KeyLeasePeriod "
	  "LocalPortNum LinkWidthEnabled LinkWidthSupported LinkWidthActive LinkSpeedSupported "
	  "PortState PortPhysicalState LinkDownDefaultState M_KeyProtectBits LMC "
	  "LinkSpeedActive LinkSpeedEnabled NeighborMTU MasterSMSL VLCap InitType VLHighLimit "
	  "VLArbitrationHighCap VLArbitrationLowCap InitTypeReply MTUCap VLStallCount HOQLife "
	  "OperationalVLs PartitionEnforcementInbound PartitionEnforcementOutbound "
	  "FilterRawInbound FilterRawOutbound M_KeyViolations P_KeyViolations Q_KeyViolations "
	  "GUIDCap ClientReregister MulticastPKeyTrapSuppressionEnabled SubnetTimeOut "
	  "RespTimeValue LocalPhyErrors OverrunErrors MaxCreditHint" },
	{ IB_PORT_LINK_ROUND_TRIP_F, "PortInfo", "LinkRoundTripLatency" },
	{ IB_PORT_CAPMASK2_F, "PortInfo",
	  "CapabilityMask2 LinkSpeedExtActive LinkSpeedExtSupported LinkSpeedExtEnabled" },
	{ IB_NODE_BASE_VERS_F, "NodeInfo",
	  "BaseVersion ClassVersion NodeType NumPorts SystemImageGUID NodeGUID PortGUID "
	  "PartitionCap DeviceID Revision LocalPortNum VendorID" },
	{ IB_SW_LINEAR_FDB_CAP_F, "SwitchInfo",
	  "LinearFDBCap RandomFDBCap MulticastFDBCap LinearFDBTop DefaultPort "
	  "DefaultMulticastPrimaryPort DefaultMulticastNotPrimaryPort LifeTimeValue "
	  "PortStateChange OptimizedSLtoVLMappingProgramming LIDsPerPort "
	  "PartitionEnforcementCap InboundEnforcementCap OutboundEnforcementCap "
	  "FilterRawInboundCap FilterRawOutboundCap EnhancedPort0 MulticastFDBTop" },
	{ IB_NODE_DESC_F, "NodeDescription", "NodeString" },
	{ IB_NOTICE_IS_GENERIC_F, "Notice",
	  "IsGeneric Type ProducerType TrapNumber IssuerLID NoticeToggle NoticeCount "
	  "DataDetails Trap128.LID Trap144.LID Trap144.CapabilityMask" },
	{ IB_PC_PORT_SELECT_F, "PortCounters",
	  "PortSelect CounterSelect SymbolErrorCounter LinkErrorRecoveryCounter "
	  "LinkDownedCounter PortRcvErrors PortRcvRemotePhysicalErrors PortRcvSwitchRelayErrors"
	  " PortXmitDiscards PortXmitConstraintErrors PortRcvConstraintErrors CounterSelect2 "
	  "LocalLinkIntegrityErrors ExcessiveBufferOverrunErrors" },
	{ IB_PC_VL15_DROPPED_F, "PortCounters",
	  "VL15Dropped PortXmitData PortRcvData PortXmitPkts PortRcvPkts PortXmitWait" },
	{ IB_PC_QP1_DROP_F, "PortCounters", "!QP1Dropped" },
	{ IB_SMINFO_GUID_F, "SMInfo", "GUID SM_Key ActCount Priority SMState" },
	{ IB_SA_RMPP_VERS_F, "RMPP",
	  "RMPPVersion RMPPType RRespTime RMPPFlags RMPPStatus SegmentNumber SegmentNumber "
	  "PayloadLength PayloadLength NewWindowLast" },
	{ IB_SA_MP_NPATH_F, "MultiPathRecord", "NumbPath SGIDCount DGIDCount SDGID[0]" },
	{ IB_SA_PR_DGID_F, "PathRecord", "DGID SGID DLID SLID NumbPath SL" },
	{ IB_SA_MCM_MGID_F, "MCMemberRecord",
	  "MGID PortGID Q_Key MLID SL MTU Rate TClass P_Key FlowLabel JoinState ProxyJoin" },
	{ IB_SA_SR_ID_F, "ServiceRecord",
	  "ServiceID ServiceGID ServiceP_Key ServiceLease - ServiceName" },
	{ IB_VEND2_OUI_F, "Vendor", "OUI" },
	{ IB_PC_EXT_PORT_SELECT_F, "PortCountersExtended",
	  "PortSelect CounterSelect PortXmitData PortRcvData PortXmitPkts PortRcvPkts "
	  "PortUnicastXmitPkts PortUnicastRcvPkts PortMulticastXmitPkts PortMulticastRcvPkts" },
	{ IB_PC_EXT_COUNTER_SELECT2_F, "PortCountersExtended", "CounterSelect2" },
	{ IB_PC_EXT_ERR_SYM_F, "PortCountersExtended",
	  "SymbolErrorCounter LinkErrorRecoveryCounter LinkDownedCounter PortRcvErrors "
	  "PortRcvRemotePhysicalErrors PortRcvSwitchRelayErrors PortXmitDiscards "
	  "PortXmitConstraintErrors PortRcvConstraintErrors LocalLinkIntegrityErrors "
	  "ExcessiveBufferOverrunErrors VL15Dropped PortXmitWait QP1Dropped" },
	{ IB_GUID_GUID0_F, "GUIDInfo", "GUID[0]" },
	{ IB_GI_GUID0_F, "GUIDInfo", "GUID" },
	{ IB_SA_GIR_LID_F, "GUIDInfoRecord", "LID BlockNum GUIDInfo.GUID" },
	{ IB_CPI_BASEVER_F, "ClassPortInfo",
	  "BaseVersion ClassVersion CapabilityMask CapabilityMask2 RespTimeValue RedirectGID "
	  "RedirectTC RedirectSL RedirectFL RedirectLID RedirectP_Key RedirectQP RedirectQ_Key "
	  "TrapGID TrapTC TrapSL TrapFL TrapLID TrapP_Key TrapHL TrapQP TrapQ_Key" },
	{ IB_PSC_OPCODE_F, "PortSamplesControl",
	  "OpCode PortSelect Tick CounterWidth CounterMask0 CounterMasks1to9 CounterMasks10to14"
	  " SampleMechanisms SampleStatus OptionMask VendorMask SampleStart SampleInterval Tag "
	  "CounterSelect SamplesOnlyOptionMask" },
	{ IB_PSR_TAG_F, "PortSamplesResult", "Tag SampleStatus Counter" },
	{ IB_PESC_PORT_SELECT_F, "PortExtendedSpeedsCounters",
	  "PortSelect CounterSelect SyncHeaderErrorCounter UnknownBlockCounter "
	  "ErrorDetectionCounterLane FECCorrectableBlockCounterLane "
	  "FECUncorrectableBlockCounterLane" },
	{ IB_PESC_RSFEC_PORT_SELECT_F, "PortExtendedSpeedsCounters",
	  "PortSelect CounterSelect SyncHeaderErrorCounter UnknownBlockCounter" },
	{ IB_PESC_RSFEC_FEC_CORR_SYMBOL_CTR_LANE0_F, "PortExtendedSpeedsCounters",
	  "FECCorrectableSymbolCounterLane PortFECCorrectableBlockCounter "
	  "PortFECUncorrectableBlockCounter PortFECCorrectedSymbolCounter" },
	{ IB_PC_XMT_DATA_SL0_F, "PortXmitDataSL", "PortXmitDataSL" },
	{ IB_PC_RCV_DATA_SL0_F, "PortRcvDataSL", "PortRcvDataSL" },
	{ IB_PC_XMT_INACT_DISC_F, "PortXmitDiscardDetails",
	  "PortInactiveDiscards PortNeighborMTUDiscards PortSwLifetimeLimitDiscards "
	  "PortSwHOQLifetimeLimitDiscards" },
	{ IB_PC_RCV_LOCAL_PHY_ERR_F, "PortRcvErrorDetails",
	  "PortLocalPhysicalErrors PortMalformedPacketErrors PortBufferOverrunErrors "
	  "PortDLIDMappingErrors PortVLMappingErrors PortLoopingErrors" },
	{ IB_PC_PORT_OP_RCV_PKTS_F, "PortOpRcvCounters", "PortOpRcvPkts PortOpRcvData" },
	{ IB_PC_PORT_XMIT_FLOW_PKTS_F, "PortFlowCtlCounters", "PortXmitFlowPkts PortRcvFlowPkts" },
	{ IB_PC_PORT_VL_OP_PACKETS0_F, "PortVLOpPackets", "PortVLOpPackets" },
	{ IB_PC_PORT_VL_OP_DATA0_F, "PortVLOpData", "PortVLOpData" },
	{ IB_PC_PORT_VL_XMIT_FLOW_CTL_UPDATE_ERRORS0_F, "PortVLXmitFlowCtlUpdateErrors",
	  "PortVLXmitFlowCtlUpdateErrors" },
	{ IB_PC_PORT_VL_XMIT_WAIT0_F, "PortVLXmitWaitCounters", "PortVLXmitWait" },
	{ IB_PC_SW_PORT_VL_CONGESTION0_F, "SwPortVLCongestion", "SWPortVLCongestion" },
	{ IB_PC_RCV_CON_CTRL_PKT_RCV_FECN_F, "PortRcvConCtrl", "PortPktRcvFECN PortPktRcvBECN" },
	{ IB_PC_SL_RCV_FECN0_F, "PortSLRcvFECN", "PortSLRcvFECN" },
	{ IB_PC_SL_RCV_BECN0_F, "PortSLRcvBECN", "PortSLRcvBECN" },
	{ IB_PC_XMIT_CON_CTRL_TIME_CONG_F, "PortXmitConCtrl", "PortXmitTimeCong" },
	{ IB_PC_VL_XMIT_TIME_CONG0_F, "PortVLXmitTimeCong", "PortVLXmitTimeCong" },
	{ IB_MLNX_EXT_PORT_STATE_CHG_ENABLE_F, "MlnxExtPortInfo",
	  "StateChangeEnable LinkSpeedSupported LinkSpeedEnabled LinkSpeedActive" },
	{ IB_CC_CCKEY_F, "CCHeader", "CC_Key" },
	{ IB_CC_CONGESTION_INFO_F, "CongestionInfo", "CongestionInfo ControlTableCap" },
	{ IB_CC_CONGESTION_KEY_INFO_CC_KEY_F, "CongestionKeyInfo",
	  "CC_Key CC_KeyProtectBit CC_KeyLeasePeriod CC_KeyViolations" },
	{ IB_CC_CONGESTION_LOG_LOGTYPE_F, "CongestionLog", "LogType CongestionFlags" },
	{ IB_CC_CONGESTION_LOG_SWITCH_FIRST_F, "CongestionLog", "LogEventsCounter - PortMap" },
	{ IB_CC_CONGESTION_LOG_CA_FIRST_F, "CongestionLog",
	  "ThresholdEventCounter ThresholdCongestionEventMap" },
	{ IB_CC_CONGESTION_LOG_ENTRY_SWITCH_FIRST_F, "SwitchCongestionEvent",
	  "SLID DLID SL Timestamp" },
	{ IB_CC_CONGESTION_LOG_ENTRY_CA_FIRST_F, "CACongestionEvent",
	  "LocalQP SL ServiceType RemoteQP LocalLID RemoteLID Timestamp" },
	{ IB_CC_SWITCH_CONGESTION_SETTING_FIRST_F, "SwitchCongestionSetting",
	  "Control_Map Victim_Mask Credit_Mask Threshold Packet_Size CS_Threshold "
	  "CS_ReturnDelay Marking_Rate" },
	{ IB_CC_SWITCH_PORT_CONGESTION_SETTING_ELEMENT_FIRST_F, "SwitchPortCongestionElement",
	  "Valid Control_Type Threshold Packet_Size Cong_Parm" },
	{ IB_CC_CA_CONGESTION_SETTING_FIRST_F, "CACongestionSetting", "Port_Control Control_Map" },
	{ IB_CC_CA_CONGESTION_ENTRY_FIRST_F, "CACongestionEntry",
	  "CCTI_Timer CCTI_Increase Trigger_Threshold CCTI_Min" },
	{ IB_CC_CONGESTION_CONTROL_TABLE_FIRST_F, "CongestionControlTable", "CCTI_Limit" },
	{ IB_CC_TIMESTAMP_F, "Timestamp", "Timestamp" },
	{ IB_SA_NR_LID_F, "NodeRecord",
	  "LID NodeInfo.BaseVersion NodeInfo.ClassVersion NodeInfo.NodeType NodeInfo.NumPorts "
	  "NodeInfo.SystemImageGUID NodeInfo.NodeGUID NodeInfo.PortGUID NodeInfo.PartitionCap "
	  "NodeInfo.DeviceID NodeInfo.Revision NodeInfo.LocalPortNum NodeInfo.VendorID "
	  "NodeDescription.NodeString" },
	{ IB_PORT_EXT_CAPMASK_F, "PortInfoExtended",
	  "CapabilityMask FECModeActive FDRFECModeSupported FDRFECModeEnabled "
	  "EDRFECModeSupported EDRFECModeEnabled" },
	{ IB_PORT_EXT_HDR_FEC_MODE_SUPPORTED_F, "PortInfoExtended",
	  "!HDRFECModeSupported !HDRFECModeEnabled" },
#ifdef HAVE_NDR_FEC
	{ IB_PORT_EXT_NDR_FEC_MODE_SUPPORTED_F, "PortInfoExtended",
	  "!NDRFECModeSupported !NDRFECModeEnabled" },
#endif
#ifdef HAVE_XDR
	{ IB_PORT_LINK_SPEED_EXT_ACTIVE_2_F, "PortInfo",
	  "LinkSpeedExtActive2 LinkSpeedExtSupported2 LinkSpeedExtEnabled2" },
#endif
};

/* Halves of a GID, whole payloads, and one service's use of ServiceData. */
static const enum MAD_FIELDS not_in_schemas[] = {
	IB_GID_PREFIX_F,       IB_GID_GUID_F,	      IB_SA_DATA_F,	     IB_SM_DATA_F,
	IB_GS_DATA_F,	       IB_VEND2_DATA_F,	      IB_ATS_SM_NODE_ADDR_F, IB_ATS_SM_MAGIC_KEY_F,
	IB_ATS_SM_NODE_TYPE_F, IB_ATS_SM_NODE_NAME_F,
};

static bool compared[IB_FIELD_LAST_];

/* How mad_encode_field() and mad_decode_field() pass a value, by its width. */
union value {
	uint32_t word;
	uint64_t quad;
	uint8_t bytes[ML_MAD_SIZE];
};

static void randomize(struct ml_random *random, struct ml_span bytes)
{
	for (size_t i = 0; i < bytes.size; i++)
		bytes.data[i] = (uint8_t)ml_random_next(random);
}

static union value codec_get(struct ml_span image, struct ml_bits bits)
{
	union value value = { .bytes = { 0 } };

	if (bits.width <= 32)
		value.word = (uint32_t)ml_get(image, bits);
	else if (bits.width == 64)
		value.quad = ml_get(image, bits);
	else
		ml_copy(ML_SPAN(value.bytes), ml_bytes(image, bits));
	return value;
}

static void codec_set(struct ml_span image, struct ml_bits bits, const union value *value)
{
	if (bits.width <= 64)
		ml_set(image, bits, bits.width <= 32 ? value->word : value->quad);
	else
		ml_copy(ml_bytes(image, bits), ML_SPAN(value->bytes));
}

static bool agree_once(enum MAD_FIELDS field, struct ml_bits bits, struct ml_random *random)
{
	uint8_t theirs[ML_MAD_SIZE], ours[ML_MAD_SIZE];
	union value value, they_read = { .bytes = { 0 } }, we_read;

	randomize(random, ML_SPAN(ours));
	value = codec_get(ML_SPAN(ours), bits);
	randomize(random, ML_SPAN(ours));
	memcpy(theirs, ours, sizeof(theirs));

	mad_encode_field(theirs, field, &value);
	we_read = codec_get(ML_SPAN(theirs), bits);
	codec_set(ML_SPAN(ours), bits, &value);
	mad_decode_field(ours, field, &they_read);
	return memcmp(we_read.bytes, value.bytes, sizeof(value)) == 0 &&
	       memcmp(they_read.bytes, value.bytes, sizeof(value)) == 0 &&
	       memcmp(ours, theirs, sizeof(ours)) == 0;
}

static void compare(enum MAD_FIELDS field, struct ml_bits bits, bool should_agree)
{
	struct ml_random random = { field };
	bool agree = true;

	for (int i = 0; i < ROUNDS; i++)
		agree &= agree_once(field, bits, &random);
	if (agree != should_agree)
		fail_msg("libibmad's field %d, %s, %s the %u bits at %u", field,
			 mad_field_name(field), agree ? "is no longer misplaced: it is" : "is not",
			 bits.width, bits.at);
	compared[field] = true;
}

/* Returns the next of libibmad's fields. */
static enum MAD_FIELDS compare_named(enum MAD_FIELDS field, const char *layout, const char *name)
{
	bool misplaced = name[0] == '!';
	struct ml_error error;
	struct ml_path path;
	char text[128];

	snprintf(text, sizeof(text), "%s.%s", layout, name + misplaced);
	if (ml_path_parse(&ml_builtin_schema, text, &path, &error) < 0)
		fail_msg("%s", error.message);
	if (!path.bits.count)
		compare(field++, path.bits, !misplaced);
	for (size_t i = 0; i < path.bits.count; i++)
		compare(field++, ml_element(path.bits, i), !misplaced);
	return field;
}

static void named_fields_agree(void **state)
{
	(void)state;
	for (size_t i = 0; i < ML_COUNT(runs); i++) {
		char *names = strdup(runs[i].names), *rest = names;
		enum MAD_FIELDS field = runs[i].first;

		assert_non_null(names);
		for (char *name; (name = strsep(&rest, " "));)
			field = name[0] == '-' ? field + 1
					       : compare_named(field, runs[i].layout, name);
		free(names);
	}
}

static void fields_that_share_a_name_agree(void **state)
{
	(void)state;
	compare(IB_MAD_STATUS_F, MAD_Status, true);
	compare(IB_DRSMP_STATUS_F, MAD_DirectedStatus, true);
	compare(IB_CC_CONGESTION_LOG_SWITCH_CURRENT_TIME_STAMP_F, CongestionLog_CurrentTimeStamp,
		true);
	compare(IB_CC_CONGESTION_LOG_CA_CURRENT_TIMESTAMP_F, CongestionLog_CACurrentTimeStamp,
		true);
}

/* From the start of @first to the end of @last. */
static struct ml_bits joined(struct ml_bits first, struct ml_bits last)
{
	return (struct ml_bits){ .at = first.at, .width = last.at + ml_extent(last) - first.at };
}

static struct ml_bits whole(struct ml_bits array)
{
	return joined(array, array);
}

static void fields_that_are_cut_differently_agree(void **state)
{
	struct ml_bits shift = CongestionControlTable_CCT_Shift;
	struct ml_bits multiplier = CongestionControlTable_CCT_Multiplier;
	struct ml_bits method = MAD_Method;

	(void)state;
	compare(IB_MAD_RESPONSE_F, (struct ml_bits){ .at = method.at, .width = 1 }, true);
	compare(IB_MAD_METHOD_F, (struct ml_bits){ .at = method.at + 1, .width = 7 }, true);
	compare(IB_DRSMP_PATH_F, whole(DirectedRoute_InitialPath), true);
	compare(IB_DRSMP_RPATH_F, whole(DirectedRoute_ReturnPath), true);
	compare(IB_LINEAR_FORW_TBL_F, whole(LinearForwardingTable_Port), true);
	compare(IB_MULTICAST_FORW_TBL_F, whole(MulticastForwardingTable_PortMask), true);
	compare(IB_SLTOVL_MAPPING_TABLE_F, whole(SLtoVLMappingTable_VL), true);
	compare(IB_VL_ARBITRATION_TABLE_F, joined((struct ml_bits){ 0 }, VLArbitrationTable_Weight),
		true);
	compare(IB_SA_SR_KEY_F, whole(ServiceRecord_ServiceKey), true);
	compare(IB_SA_SR_DATA_F, joined(ServiceRecord_ServiceData8, ServiceRecord_ServiceData64),
		true);

	multiplier.at -= shift.at;
	shift.at = 0;
	compare(IB_CC_CONGESTION_CONTROL_TABLE_ENTRY_CCT_SHIFT_F, ml_element(shift, 0), true);
	compare(IB_CC_CONGESTION_CONTROL_TABLE_ENTRY_CCT_MULTIPLIER_F, ml_element(multiplier, 0),
		true);
}

/* Fields after the last that this file names come from a newer libibmad, and are no failure. */
static void no_field_is_left_out(void **state)
{
	(void)state;
	for (size_t i = 0; i < ML_COUNT(not_in_schemas); i++)
		compared[not_in_schemas[i]] = true;
	for (enum MAD_FIELDS field = IB_GID_PREFIX_F; field < runs[ML_COUNT(runs) - 1].first;
	     field++) {
		if (!compared[field] && mad_field_name(field)[0])
			fail_msg("libibmad's field %d, %s, is not compared", field,
				 mad_field_name(field));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(named_fields_agree),
		cmocka_unit_test(fields_that_share_a_name_agree),
		cmocka_unit_test(fields_that_are_cut_differently_agree),
		cmocka_unit_test(no_field_is_left_out),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
