// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "codec/link.h"

#include "codec/wire.h"

enum generation {
	LEGACY,
	EXTENDED,
	EXTENDED2,
	GENERATIONS,
};

static const struct speed {
	const char *name;
	unsigned int lane_mbps;
	enum generation generation;
	unsigned int flag;
} speed_table[ML_SPEEDS] = {
	[ML_SDR] = { "SDR", 2500, LEGACY, LinkSpeed_SDR },
	[ML_DDR] = { "DDR", 5000, LEGACY, LinkSpeed_DDR },
	[ML_QDR] = { "QDR", 10000, LEGACY, LinkSpeed_QDR },
	[ML_FDR10] = { "FDR10", 10000, LEGACY, LinkSpeed_QDR },
	[ML_FDR] = { "FDR", 14000, EXTENDED, LinkSpeedExt_FDR },
	[ML_EDR] = { "EDR", 25000, EXTENDED, LinkSpeedExt_EDR },
	[ML_HDR] = { "HDR", 50000, EXTENDED, LinkSpeedExt_HDR },
	[ML_NDR] = { "NDR", 100000, EXTENDED, LinkSpeedExt_NDR },
	[ML_XDR] = { "XDR", 200000, EXTENDED2, LinkSpeedExt2_XDR },
};

static const struct width {
	const char *name;
	unsigned int lanes;
	unsigned int flag;
} width_table[ML_WIDTHS] = {
	[ML_1X] = { "1x", 1, LinkWidth_1x },	 [ML_2X] = { "2x", 2, LinkWidth_2x },
	[ML_4X] = { "4x", 4, LinkWidth_4x },	 [ML_8X] = { "8x", 8, LinkWidth_8x },
	[ML_12X] = { "12x", 12, LinkWidth_12x },
};

static const struct role {
	struct ml_bits width, speeds[GENERATIONS];
} roles[] = {
	[ML_SUPPORTED] = { PortInfo_LinkWidthSupported,
			   { PortInfo_LinkSpeedSupported, PortInfo_LinkSpeedExtSupported,
			     PortInfo_LinkSpeedExtSupported2 } },
	[ML_ENABLED] = { PortInfo_LinkWidthEnabled,
			 { PortInfo_LinkSpeedEnabled, PortInfo_LinkSpeedExtEnabled,
			   PortInfo_LinkSpeedExtEnabled2 } },
	[ML_ACTIVE] = { PortInfo_LinkWidthActive,
			{ PortInfo_LinkSpeedActive, PortInfo_LinkSpeedExtActive,
			  PortInfo_LinkSpeedExtActive2 } },
};

static const unsigned int mbps_of_rate[] = {
	[Rate_2_5_Gb_s] = 2500,	  [Rate_5_Gb_s] = 5000,	      [Rate_10_Gb_s] = 10000,
	[Rate_14_Gb_s] = 14000,	  [Rate_20_Gb_s] = 20000,     [Rate_25_Gb_s] = 25000,
	[Rate_28_Gb_s] = 28000,	  [Rate_30_Gb_s] = 30000,     [Rate_40_Gb_s] = 40000,
	[Rate_50_Gb_s] = 50000,	  [Rate_56_Gb_s] = 56000,     [Rate_60_Gb_s] = 60000,
	[Rate_80_Gb_s] = 80000,	  [Rate_100_Gb_s] = 100000,   [Rate_112_Gb_s] = 112000,
	[Rate_120_Gb_s] = 120000, [Rate_168_Gb_s] = 168000,   [Rate_200_Gb_s] = 200000,
	[Rate_300_Gb_s] = 300000, [Rate_400_Gb_s] = 400000,   [Rate_600_Gb_s] = 600000,
	[Rate_800_Gb_s] = 800000, [Rate_1200_Gb_s] = 1200000, [Rate_1600_Gb_s] = 1600000,
};

const char *ml_speed_name(enum ml_speed speed)
{
	return speed < ML_SPEEDS ? speed_table[speed].name : "?";
}

const char *ml_width_name(enum ml_width width)
{
	return width < ML_WIDTHS ? width_table[width].name : "?";
}

enum ml_width ml_width_by_name(const char *name)
{
	enum ml_width width = 0;

	while (width < ML_WIDTHS && strcasecmp(width_table[width].name, name) != 0)
		width++;
	return width;
}

unsigned int ml_width_lanes(enum ml_width width)
{
	return width < ML_WIDTHS ? width_table[width].lanes : 0;
}

unsigned int ml_link_mbps(enum ml_speed speed, enum ml_width width)
{
	return speed < ML_SPEEDS ? speed_table[speed].lane_mbps * ml_width_lanes(width) : 0;
}

unsigned int ml_rate_code(unsigned int mbps)
{
	unsigned int best = Rate_2_5_Gb_s;

	for (unsigned int code = 0; code < ML_COUNT(mbps_of_rate); code++) {
		if (mbps_of_rate[code] <= mbps && mbps_of_rate[code] > mbps_of_rate[best])
			best = code;
	}
	return best;
}

unsigned int ml_rate_mbps(unsigned int code)
{
	return code < ML_COUNT(mbps_of_rate) ? mbps_of_rate[code] : 0;
}

/* These run several times for each port of a fabric. Unrolled, their tables become constants. */
unsigned int ml_port_speeds(struct ml_span port_info, enum ml_link_role role)
{
	unsigned int flags[GENERATIONS], speeds = 0;

	for (enum generation i = 0; i < GENERATIONS; i++)
		flags[i] = ml_get(port_info, roles[role].speeds[i]);
	if (flags[EXTENDED] == LinkSpeedExt_DisableAll)
		flags[EXTENDED] = 0;
#pragma GCC unroll 16
	for (enum ml_speed i = 0; i < ML_SPEEDS; i++) {
		if (flags[speed_table[i].generation] & speed_table[i].flag)
			speeds |= 1U << i;
	}
	return speeds & ~(1U << ML_FDR10);
}

unsigned int ml_port_widths(struct ml_span port_info, enum ml_link_role role)
{
	unsigned int flags = ml_get(port_info, roles[role].width), widths = 0;

#pragma GCC unroll 16
	for (enum ml_width i = 0; i < ML_WIDTHS; i++) {
		if (flags & width_table[i].flag)
			widths |= 1U << i;
	}
	return widths;
}

void ml_port_set_speeds(struct ml_span port_info, enum ml_link_role role, unsigned int speeds)
{
	unsigned int flags[GENERATIONS] = { 0 };

#pragma GCC unroll 16
	for (enum ml_speed i = 0; i < ML_SPEEDS; i++) {
		if (speeds & 1U << i)
			flags[speed_table[i].generation] |= speed_table[i].flag;
	}
	for (enum generation i = 0; i < GENERATIONS; i++)
		ml_set(port_info, roles[role].speeds[i], flags[i]);
}

void ml_port_set_widths(struct ml_span port_info, enum ml_link_role role, unsigned int widths)
{
	unsigned int flags = 0;

#pragma GCC unroll 16
	for (enum ml_width i = 0; i < ML_WIDTHS; i++) {
		if (widths & 1U << i)
			flags |= width_table[i].flag;
	}
	ml_set(port_info, roles[role].width, flags);
}

bool ml_shows_rs_fec(struct ml_span extended)
{
	uint64_t mode = ml_get(extended, PortInfoExtended_FECModeActive);

	return (ml_get(extended, PortInfoExtended_CapabilityMask) &
		PortExtendedCapability_IsFECModeSupported) &&
	       (mode == FECMode_RS_528 || mode == FECMode_RS_544);
}

struct ml_masks ml_masks_for(struct ml_rates rates)
{
	struct ml_masks masks = { 0 };

	if (rates.speeds >= 1U << ML_FDR)
		masks.first |= PortCapability_IsExtendedSpeedsSupported;
	if (rates.speeds & 1U << ML_HDR)
		masks.second |= PortCapability2_IsLinkSpeedHDRSupported;
	if (rates.speeds & 1U << ML_NDR)
		masks.second |= PortCapability2_IsLinkSpeedNDRSupported;
	if (rates.speeds & 1U << ML_XDR)
		masks.second |= PortCapability2_IsExtendedSpeeds2Supported |
				PortCapability2_IsLinkSpeedXDRSupported;
	if (rates.widths & 1U << ML_2X)
		masks.second |= PortCapability2_IsLinkWidth2xSupported;
	if (masks.second)
		masks.first |= PortCapability_IsCapabilityMask2Supported;
	return masks;
}
