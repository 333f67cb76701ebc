// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "survey/text/db_columns.h"

#include "codec/link.h"
#include "codec/wire.h"
#include "survey/text/csv.h"

static const char *const section_names[FACT_KINDS] = {
	[FACT_NODE_INFO] = "NODES",	    [FACT_PORT_INFO] = "PORTS",
	[FACT_SWITCH_INFO] = "SWITCHES",    [FACT_LINK] = "LINKS",
	[FACT_GENERAL_INFO] = "NODES_INFO", [FACT_FEC] = "PORT_INFO_EXTENDED",
	[FACT_COUNTERS] = "PM_INFO",	    [FACT_SM_INFO] = "SM_INFO",
};

static const struct {
	const char *heading;
	enum db_role role;
} roles[] = {
	{ "NodeGUID", DB_NODE },
	{ "NodeGuid1", DB_NODE },
	{ "PortNum", DB_PORT },
	{ "PortNumber", DB_PORT },
	{ "PortNum1", DB_PORT },
	{ "PortGUID", DB_PORT_GUID },
	{ "NodeGuid2", DB_PEER_NODE },
	{ "PortNum2", DB_PEER_PORT },
	{ "NodeDesc", DB_DESCRIPTION },
	{ "FWInfo_PSID", DB_PSID },
	{ "FECActv", DB_FEC },
	{ "LinkSpeedSup", DB_SPEEDS + ML_SUPPORTED },
	{ "LinkSpeedEn", DB_SPEEDS + ML_ENABLED },
	{ "LinkSpeedActv", DB_SPEEDS + ML_ACTIVE },
};

/* The headings that are not the names of their fields. Keys are left out on purpose. */
static const struct {
	const char *heading, *field;
} renamed[] = {
	{ "GIDPrfx", "GIDPrefix" },
	{ "MSMLID", "MasterSMLID" },
	{ "CapMsk", "CapabilityMask" },
	{ "CapMsk2", "CapabilityMask2" },
	{ "LinkWidthActv", "LinkWidthActive" },
	{ "LinkWidthSup", "LinkWidthSupported" },
	{ "LinkWidthEn", "LinkWidthEnabled" },
	{ "MKeyProtBits", "M_KeyProtectBits" },
	{ "LinkDownDefState", "LinkDownDefaultState" },
	{ "PortPhyState", "PortPhysicalState" },
	{ "VLArbHighCap", "VLArbitrationHighCap" },
	{ "VLArbLowCap", "VLArbitrationLowCap" },
	{ "MSMSL", "MasterSMSL" },
	{ "NMTU", "NeighborMTU" },
	{ "FilterRawOutb", "FilterRawOutbound" },
	{ "FilterRawInb", "FilterRawInbound" },
	{ "PartEnfOutb", "PartitionEnforcementOutbound" },
	{ "PartEnfInb", "PartitionEnforcementInbound" },
	{ "OpVLs", "OperationalVLs" },
	{ "VLStallCnt", "VLStallCount" },
	{ "PKeyViolations", "P_KeyViolations" },
	{ "MKeyViolations", "M_KeyViolations" },
	{ "QKeyViolations", "Q_KeyViolations" },
	{ "SubnTmo", "SubnetTimeOut" },
	{ "OverrunErrs", "OverrunErrors" },
	{ "LocalPhyError", "LocalPhyErrors" },
	{ "MCastFDBCap", "MulticastFDBCap" },
	{ "MCastFDBTop", "MulticastFDBTop" },
	{ "DefPort", "DefaultPort" },
	{ "DefMCastPriPort", "DefaultMulticastPrimaryPort" },
	{ "DefMCastNotPriPort", "DefaultMulticastNotPrimaryPort" },
	{ "OptimizedSLVLMapping", "OptimizedSLtoVLMappingProgramming" },
	{ "PartEnfCap", "PartitionEnforcementCap" },
	{ "InbEnfCap", "InboundEnforcementCap" },
	{ "OutbEnfCap", "OutboundEnforcementCap" },
	{ "FilterRawInbCap", "FilterRawInboundCap" },
	{ "FilterRawOutbCap", "FilterRawOutboundCap" },
	{ "ENP0", "EnhancedPort0" },
	{ "HWInfo_DeviceID", "DeviceID" },
	{ "HWInfo_DeviceHWRevision", "HWRevision" },
	{ "FWInfo_Major", "FWMajor" },
	{ "FWInfo_Minor", "FWMinor" },
	{ "FWInfo_SubMinor", "FWSubMinor" },
	{ "FWInfo_Extended_Major", "FWExtendedMajor" },
	{ "FWInfo_Extended_Minor", "FWExtendedMinor" },
	{ "FWInfo_Extended_SubMinor", "FWExtendedSubMinor" },
	{ "SM_Key", "" },
	{ "M_Key", "" },
};

enum fact_kind db_section_kind(struct cursor name)
{
	enum fact_kind kind = 0;

	while (kind < FACT_KINDS &&
	       !(section_names[kind] && csv_cell_is(name, section_names[kind])))
		kind++;
	return kind;
}

static const struct ml_field *find_field(enum fact_kind kind, struct cursor heading)
{
	for (size_t i = 0; i < ML_COUNT(renamed); i++) {
		if (csv_cell_is(heading, renamed[i].heading))
			return ml_field_by_name(fact_layout(kind), renamed[i].field);
	}
	ml_for_each_field(field, fact_layout(kind)) {
		if (csv_cell_is(heading, field->name))
			return field;
	}
	return NULL;
}

static void drop_suffix(struct cursor *heading, const char *suffix)
{
	char *start = heading->end - MIN((size_t)(heading->end - heading->at), strlen(suffix));

	if (csv_cell_is((struct cursor){ start, heading->end }, suffix))
		heading->end = start;
}

struct db_column db_column_of(enum fact_kind section, struct cursor heading)
{
	struct db_column column = { find_field(section, heading), section, DB_ROLES };

	for (size_t i = 0; i < ML_COUNT(roles); i++) {
		if (csv_cell_is(heading, roles[i].heading))
			column.role = roles[i].role;
	}
	/* One section holds both attributes. */
	if (section == FACT_COUNTERS && !column.field) {
		drop_suffix(&heading, "Extended");
		drop_suffix(&heading, "Ext");
		column.kind = FACT_EXTENDED_COUNTERS;
		column.field = find_field(column.kind, heading);
	}
	return column;
}
