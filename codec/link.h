/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Link speeds and widths, and how PortInfo's three generations of fields spell them. */
#ifndef MADLAB_CODEC_LINK_H
#define MADLAB_CODEC_LINK_H

#include "codec/bits.h"

/* Slowest first. A set of speeds or widths has bit (1 << member) for each member. */
enum ml_speed {
	ML_SDR,
	ML_DDR,
	ML_QDR,
	ML_FDR10,
	ML_FDR,
	ML_EDR,
	ML_HDR,
	ML_NDR,
	ML_XDR,
	ML_SPEEDS, /* also "none or unknown" */
};

enum ml_width {
	ML_1X,
	ML_2X,
	ML_4X,
	ML_8X,
	ML_12X,
	ML_WIDTHS, /* also "none or unknown" */
};

/* A set of speeds and a set of widths. */
struct ml_rates {
	uint16_t speeds;
	uint8_t widths;
};

enum ml_link_role {
	ML_SUPPORTED,
	ML_ENABLED,
	ML_ACTIVE,
};

/* Names are "NDR" and "4x", parsed in any letter case; unknown ones are "?". */
const char *ml_speed_name(enum ml_speed speed);
const char *ml_width_name(enum ml_width width);
enum ml_width ml_width_by_name(const char *name);

unsigned int ml_width_lanes(enum ml_width width);

/* The nominal rate that sysfs and the SA use: 400000 for 4x NDR. 0 if either is unknown. */
unsigned int ml_link_mbps(enum ml_speed speed, enum ml_width width);

/* SA rate codes do not sort by rate. The code is that of the best rate not above @mbps. */
unsigned int ml_rate_code(unsigned int mbps);
unsigned int ml_rate_mbps(unsigned int code);

/* The sets that a PortInfo holds. It cannot hold FDR10, which a vendor attribute does. */
unsigned int ml_port_speeds(struct ml_span port_info, enum ml_link_role role);
unsigned int ml_port_widths(struct ml_span port_info, enum ml_link_role role);
void ml_port_set_speeds(struct ml_span port_info, enum ml_link_role role, unsigned int speeds);
void ml_port_set_widths(struct ml_span port_info, enum ml_link_role role, unsigned int widths);

/* The best member of a set: ml_best_speed(ml_port_speeds(info, ML_ACTIVE)) is a link's speed. */
static inline enum ml_speed ml_best_speed(unsigned int speeds)
{
	return speeds ? (enum ml_speed)(31 - __builtin_clz(speeds)) : ML_SPEEDS;
}

static inline enum ml_width ml_best_width(unsigned int widths)
{
	return widths ? (enum ml_width)(31 - __builtin_clz(widths)) : ML_WIDTHS;
}

static inline struct ml_rates ml_port_rates(struct ml_span port_info, enum ml_link_role role)
{
	return (struct ml_rates){ ml_port_speeds(port_info, role),
				  ml_port_widths(port_info, role) };
}

/* Each set cut down to its best member. */
static inline struct ml_rates ml_rates_best(struct ml_rates rates)
{
	return (struct ml_rates){ rates.speeds ? 1U << ml_best_speed(rates.speeds) : 0,
				  rates.widths ? 1U << ml_best_width(rates.widths) : 0 };
}

/* CapabilityMask and CapabilityMask2. */
struct ml_masks {
	uint32_t first;
	uint16_t second;
};

/* The bits without which software does not believe these speeds and widths. */
struct ml_masks ml_masks_for(struct ml_rates rates);

/* Whether a PortInfoExtended shows a FEC mode that has its own PortExtendedSpeedsCounters. */
bool ml_shows_rs_fec(struct ml_span extended);

#endif
