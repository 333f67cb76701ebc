// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Finds the capabilities and cables with which links train as they were seen to. */
#include "sim/fabric/link.h"
#include "sim/fabric/attribute.h"
#include "sim/fabric/capability.h"
#include "sim/topology/survey/seen.h"

#define FDR10 (1U << ML_FDR10)

struct rate {
	enum ml_speed speed;
	enum ml_width width;
};

/* Where nobody asked about FDR10, a port that is faster has it if its device does. */
static unsigned int seen_speeds(const struct seen_port *seen, enum ml_link_role role)
{
	const struct ml_bits fdr10[] = {
		[ML_SUPPORTED] = MlnxExtPortInfo_LinkSpeedSupported,
		[ML_ENABLED] = MlnxExtPortInfo_LinkSpeedEnabled,
		[ML_ACTIVE] = MlnxExtPortInfo_LinkSpeedActive,
	};
	unsigned int speeds = ml_port_speeds(seen_image(seen, SEEN_PORT_INFO), role);

	if (ml_get(seen_image(seen, SEEN_FDR10), fdr10[role]) & MlnxLinkSpeed_FDR10)
		return speeds | FDR10;
	if (!seen->answers[SEEN_FDR10] && role != ML_ACTIVE && speeds > FDR10 &&
	    speeds & 1U << ML_QDR)
		return speeds | (built_port(seen)->capability.speeds & FDR10);
	return speeds;
}

void survey_set_capability(struct fabric *fabric, const struct seen_port *seen)
{
	struct ml_span info = seen_image(seen, SEEN_PORT_INFO);
	struct port *port = built_port(seen);
	struct capability capability = { seen_speeds(seen, ML_SUPPORTED),
					 ml_port_widths(info, ML_SUPPORTED), FEC_AUTO };

	if (ml_get(info, PortInfo_MTUCap))
		port_set(port, PortInfo_MTUCap, ml_get(info, PortInfo_MTUCap));
	if (!capability.speeds || !capability.widths)
		return;
	port_set_capability(fabric, port, capability);
	port_enable_speeds(port, seen_speeds(seen, ML_ENABLED));
	ml_port_set_widths(ML_SPAN(port->info), ML_ENABLED,
			   ml_port_widths(info, ML_ENABLED) & capability.widths);
}

static bool was_up(const struct seen_port *seen)
{
	return ml_get(seen_image(seen, SEEN_PORT_INFO), PortInfo_PortState) > PortState_Down;
}

/* Whether the last that was heard of the link is this end saying that it is down. */
static bool went_down(const struct seen_port *seen)
{
	const struct answer *own = seen->answers[SEEN_PORT_INFO];
	const struct answer *peer = seen->peer->answers[SEEN_PORT_INFO];

	return own && !was_up(seen) && own->time > seen->link_time &&
	       (!peer || own->time > peer->time);
}

static struct rate seen_rate(struct seen_port *const ends[2])
{
	unsigned int speeds = 0, widths = 0;

	for (int i = 0; i < 2; i++) {
		if (!was_up(ends[i]))
			continue;
		speeds |= seen_speeds(ends[i], ML_ACTIVE);
		widths |= ml_port_widths(seen_image(ends[i], SEEN_PORT_INFO), ML_ACTIVE);
	}
	return (struct rate){ ml_best_speed(speeds), ml_best_width(widths) };
}

static unsigned int enabled_widths(const struct port *port)
{
	return ml_port_widths(ML_SPAN(port->info), ML_ENABLED);
}

static void allow_rate(struct fabric *fabric, struct seen_port *seen, struct rate rate)
{
	struct port *port = built_port(seen);
	unsigned int speeds = port_enabled_speeds(port), widths = enabled_widths(port);
	struct capability capability = port->capability;

	capability.speeds |= set_with_best(capability.speeds, rate.speed);
	capability.widths |= set_with_best(capability.widths, rate.width);
	speeds |= (capability.speeds ^ port->capability.speeds) | 1U << rate.speed;
	widths |= (capability.widths ^ port->capability.widths) | 1U << rate.width;
	port_set_capability(fabric, port, capability);
	port_enable_speeds(port, speeds);
	ml_port_set_widths(ML_SPAN(port->info), ML_ENABLED, widths);
	seen->rate_assumed = true;
}

static struct cable in_common(struct seen_port *const ends[2])
{
	const struct port *a = built_port(ends[0]), *b = built_port(ends[1]);

	return (struct cable){ port_enabled_speeds(a) & port_enabled_speeds(b),
			       enabled_widths(a) & enabled_widths(b) };
}

/* A link that ran below what both ends enable is blamed on its cable. Lowers @rate if it must. */
static struct cable fit_cable(struct fabric *fabric, struct seen_port *const ends[2],
			      struct rate *rate)
{
	struct cable limit = { speeds_up_to(rate->speed), widths_up_to(rate->width) };
	struct cable common;

	for (int i = 0; i < 2; i++) {
		if (!ends[i]->answers[rate->speed == ML_FDR10 ? SEEN_FDR10 : SEEN_PORT_INFO])
			allow_rate(fabric, ends[i], *rate);
	}
	common = in_common(ends);
	if (!(common.speeds & limit.speeds) || !(common.widths & limit.widths)) {
		allow_rate(fabric, ends[0], *rate);
		allow_rate(fabric, ends[1], *rate);
		common = in_common(ends);
	}
	*rate = (struct rate){ ml_best_speed(common.speeds & limit.speeds),
			       ml_best_width(common.widths & limit.widths) };
	return (struct cable){ common.speeds > limit.speeds ? limit.speeds : 0,
			       common.widths > limit.widths ? limit.widths : 0 };
}

/* For an end that shows a rate that its link cannot have trained to. */
static bool override_active(struct fabric *fabric, const struct seen_port *seen, struct rate rate)
{
	const struct ml_bits fields[] = { PortInfo_LinkWidthActive, PortInfo_LinkSpeedExtActive2,
					  PortInfo_LinkSpeedExtActive, PortInfo_LinkSpeedActive };
	struct attribute_key key = { built_port(seen), LAYOUT_PortInfo, CLASS_Subn, 0 };
	struct ml_span info = seen_image(seen, SEEN_PORT_INFO);
	uint8_t expected[SIZEOF_PortInfo] = { 0 };

	ml_port_set_speeds(ML_SPAN(expected), ML_ACTIVE, 1U << rate.speed);
	ml_port_set_widths(ML_SPAN(expected), ML_ACTIVE, 1U << rate.width);
	for (size_t i = 0; was_up(seen) && i < ML_COUNT(fields); i++) {
		uint64_t value = ml_get(info, fields[i]);

		if (value != ml_get(ML_SPAN(expected), fields[i]) &&
		    !attribute_override(fabric, &key, fields[i], info))
			return false;
		/* The first speed field that is set hides the rest. */
		if (i > 0 && value)
			break;
	}
	return true;
}

/* The mode that the ends agree on, if it has a name and is not the usual one; else FEC_AUTO. */
static uint8_t agreed_fec(struct seen_port *const ends[2], enum ml_speed speed)
{
	uint64_t agreed = FEC_AUTO;

	for (int i = 0; i < 2; i++) {
		struct ml_span info = seen_image(ends[i], SEEN_FEC);
		uint64_t mode = ml_get(info, PortInfoExtended_FECModeActive);

		if (!(ml_get(info, PortInfoExtended_CapabilityMask) &
		      PortExtendedCapability_IsFECModeSupported))
			continue;
		if (mode > FECMode_RS_544 || (agreed != FEC_AUTO && agreed != mode))
			return FEC_AUTO;
		agreed = mode;
	}
	return agreed == usual_fec(speed) ? FEC_AUTO : agreed;
}

static bool set_fec(struct fabric *fabric, const struct seen_port *seen, enum ml_speed speed,
		    uint8_t fec)
{
	uint8_t expected[SIZEOF_PortInfoExtended] = { 0 };
	struct port trained;

	if (!seen->answers[SEEN_FEC])
		return true;
	built_port(seen)->capability.fec = fec;
	trained = *built_port(seen);
	trained.speed = speed;
	trained.fec = fec == FEC_AUTO ? usual_fec(speed) : fec;
	derive_port_info_extended(&trained, ML_SPAN(expected));
	return survey_override(fabric, seen, SEEN_FEC, ML_SPAN(expected));
}

bool survey_link(struct fabric *fabric, struct seen_port *a, struct seen_port *b)
{
	struct seen_port *const ends[] = { a, b };
	struct rate rate = seen_rate(ends);
	struct cable cable = in_common(ends);
	uint8_t fec;

	if (went_down(a) || went_down(b)) {
		link_connect(fabric, built_port(a), built_port(b), (struct cable){ 0 });
		link_plug(fabric, built_port(a), false);
		return true;
	}
	if (rate.speed == ML_SPEEDS)
		rate.speed = cable.speeds ? ml_best_speed(cable.speeds) : ML_SDR;
	if (rate.width == ML_WIDTHS)
		rate.width = cable.widths ? ml_best_width(cable.widths) : ML_1X;
	cable = fit_cable(fabric, ends, &rate);
	link_connect(fabric, built_port(a), built_port(b), cable);
	fec = agreed_fec(ends, rate.speed);
	return override_active(fabric, a, rate) && override_active(fabric, b, rate) &&
	       set_fec(fabric, a, rate.speed, fec) && set_fec(fabric, b, rate.speed, fec);
}
