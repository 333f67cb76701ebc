// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Finds the capabilities and cables with which links train as they were seen to. */
#include "sim/fabric/link.h"
#include "sim/fabric/attribute.h"
#include "sim/fabric/capability.h"
#include "sim/topology/twin/internal.h"

#define FDR10 (1U << ML_FDR10)

struct rate {
	enum ml_speed speed;
	enum ml_width width;
};

/* The two ends of a link, as they were seen and as they are built. */
struct link {
	struct twin *twin;
	const struct survey_port *seen[2];
	struct port *ports[2];
};

/* Most text tells the rate of a link, but not what its ends support. */
static bool has_rate_alone(const struct twin *twin, const struct survey_port *seen)
{
	return !survey_has(seen, FACT_PORT_INFO) &&
	       (seen->active.speeds || !twin->survey->from_answers);
}

/* A device's set of speeds or widths, cut back or extended so that its best is @best. */
static unsigned int set_with_best(unsigned int set, unsigned int best)
{
	unsigned int up_to_best = (2U << best) - 1;
	unsigned int above_set = set ? ~0U << (32 - __builtin_clz(set)) : ~0U;

	return ((set | above_set) & up_to_best) | 1U << best;
}

/* An end supports up to its own rate, and the peer's if that is lower, so that they train. */
static unsigned int supported_for(unsigned int device, unsigned int own, unsigned int peer,
				  unsigned int fallback)
{
	unsigned int best = own ?: peer ?: fallback;

	if (!best)
		return device;
	return set_with_best(device, 31 - __builtin_clz(best)) | (peer < best ? peer : 0);
}

/* The rate that text shows a port to be capable of, where either end may say "could be". */
ML_INLINE struct ml_rates capable_rate(const struct survey_port *seen)
{
	struct ml_rates peers = seen->peer ? seen->peer->possible : (struct ml_rates){ 0 };

	return ml_rates_best(
		(struct ml_rates){ seen->active.speeds | seen->possible.speeds | peers.speeds,
				   seen->active.widths | seen->possible.widths | peers.widths });
}

/* A link that text shows below what it could be is blamed on its cable. */
ML_INLINE struct ml_rates cable_by_rate(const struct survey_port *seen)
{
	struct ml_rates capable = capable_rate(seen), cable = { 0 };

	if (seen->active.speeds && capable.speeds > seen->active.speeds)
		cable.speeds = speeds_up_to(ml_best_speed(seen->active.speeds));
	if (seen->active.widths && capable.widths > seen->active.widths)
		cable.widths = widths_up_to(ml_best_width(seen->active.widths));
	return cable;
}

static void set_capability_by_rate(struct twin *twin, const struct survey_port *seen)
{
	struct ml_rates own = capable_rate(seen), cable = cable_by_rate(seen);
	struct ml_rates peer = seen->peer ? capable_rate(seen->peer) : (struct ml_rates){ 0 };
	struct port *port = twin_port(twin, seen);
	struct capability capability = port->capability;
	/* As in ibsim, for a file that tells of neither a rate nor a device. */
	bool is_sdr = seen->peer && !node_device(twin->fabric, port_node(port))->id_count;

	capability.speeds = supported_for(capability.speeds, own.speeds, peer.speeds,
					  is_sdr ? 1U << ML_SDR : 0);
	capability.widths = supported_for(capability.widths, own.widths, peer.widths, 0);
	capability.speeds |= cable.speeds & seen->active.speeds;
	capability.widths |= cable.widths & seen->active.widths;
	if (capability.speeds != port->capability.speeds ||
	    capability.widths != port->capability.widths)
		port_set_capability(twin->fabric, port, capability);
}

/* Where nobody asked about FDR10, a port that is faster has it if its device does. */
static unsigned int seen_speeds(const struct survey_port *seen, const struct port *port,
				enum ml_link_role role)
{
	struct ml_bits vendor_field = role == ML_SUPPORTED ? MlnxExtPortInfo_LinkSpeedSupported
							   : MlnxExtPortInfo_LinkSpeedEnabled;
	unsigned int speeds = ml_port_speeds(survey_image(seen, FACT_PORT_INFO), role);

	if (ml_get(survey_image(seen, FACT_FDR10), vendor_field) & MlnxLinkSpeed_FDR10)
		return speeds | FDR10;
	if (!survey_has(seen, FACT_FDR10) && speeds > FDR10 && speeds & 1U << ML_QDR)
		return speeds | (port->capability.speeds & FDR10);
	return speeds;
}

static void set_capability_by_port_info(struct twin *twin, const struct survey_port *seen)
{
	struct ml_span info = survey_image(seen, FACT_PORT_INFO);
	struct port *port = twin_port(twin, seen);
	struct capability capability = { seen_speeds(seen, port, ML_SUPPORTED),
					 ml_port_widths(info, ML_SUPPORTED), FEC_AUTO };

	if (ml_get(info, PortInfo_MTUCap))
		port_set(port, PortInfo_MTUCap, ml_get(info, PortInfo_MTUCap));
	if (!capability.speeds || !capability.widths)
		return;
	port_set_capability(twin->fabric, port, capability);
	port_enable_speeds(port, seen_speeds(seen, port, ML_ENABLED));
	ml_port_set_widths(ML_SPAN(port->info), ML_ENABLED,
			   ml_port_widths(info, ML_ENABLED) & capability.widths);
}

void twin_set_capability(struct twin *twin, const struct survey_port *seen)
{
	if (seen->mtu_cap)
		port_set(twin_port(twin, seen), PortInfo_MTUCap, seen->mtu_cap);
	if (has_rate_alone(twin, seen))
		set_capability_by_rate(twin, seen);
	else
		set_capability_by_port_info(twin, seen);
}

static unsigned int enabled_widths(const struct port *port)
{
	return ml_port_widths(ML_SPAN(port->info), ML_ENABLED);
}

static bool allow_rate(const struct link *link, int end, struct rate rate)
{
	struct port *port = link->ports[end];
	unsigned int speeds = port_enabled_speeds(port), widths = enabled_widths(port);
	struct capability capability = port->capability;

	capability.speeds |= set_with_best(capability.speeds, rate.speed);
	capability.widths |= set_with_best(capability.widths, rate.width);
	speeds |= (capability.speeds ^ port->capability.speeds) | 1U << rate.speed;
	widths |= (capability.widths ^ port->capability.widths) | 1U << rate.width;
	port_set_capability(link->twin->fabric, port, capability);
	port_enable_speeds(port, speeds);
	ml_port_set_widths(ML_SPAN(port->info), ML_ENABLED, widths);
	return ml_index_add(&link->twin->rate_assumed, (uintptr_t)link->seen[end], port);
}

static struct ml_rates in_common(const struct link *link)
{
	const struct port *a = link->ports[0], *b = link->ports[1];

	return (struct ml_rates){ port_enabled_speeds(a) & port_enabled_speeds(b),
				  enabled_widths(a) & enabled_widths(b) };
}

/* The rate that the ends showed, or else the best that they could have. */
static struct rate seen_rate(const struct link *link)
{
	struct ml_rates a = link->seen[0]->active, b = link->seen[1]->active;
	struct ml_rates common = in_common(link);
	unsigned int speeds = (a.speeds | b.speeds) ?: common.speeds ?: 1U << ML_SDR;
	unsigned int widths = (a.widths | b.widths) ?: common.widths ?: 1U << ML_1X;

	return (struct rate){ ml_best_speed(speeds), ml_best_width(widths) };
}

/* A link that ran below what both ends enable is blamed on its cable. Lowers @rate if it must. */
static bool connect_at(const struct link *link, struct rate *rate)
{
	struct ml_rates limit = { speeds_up_to(rate->speed), widths_up_to(rate->width) };
	enum fact_kind showing_rate = rate->speed == ML_FDR10 ? FACT_FDR10 : FACT_PORT_INFO;
	struct ml_rates common, cable = { 0 };

	for (int end = 0; end < 2; end++) {
		if (!survey_has(link->seen[end], showing_rate) && !allow_rate(link, end, *rate))
			return false;
	}
	common = in_common(link);
	if (!(common.speeds & limit.speeds) || !(common.widths & limit.widths)) {
		if (!allow_rate(link, 0, *rate) || !allow_rate(link, 1, *rate))
			return false;
		common = in_common(link);
	}
	rate->speed = ml_best_speed(common.speeds & limit.speeds);
	rate->width = ml_best_width(common.widths & limit.widths);
	if (common.speeds > limit.speeds)
		cable.speeds = limit.speeds;
	if (common.widths > limit.widths)
		cable.widths = limit.widths;
	link_connect(link->twin->fabric, link->ports[0], link->ports[1], cable);
	return true;
}

/* For an end that shows a rate that its link cannot have trained to. */
static bool override_active(const struct link *link, int end, struct rate rate)
{
	const struct ml_bits fields[] = { PortInfo_LinkWidthActive, PortInfo_LinkSpeedExtActive2,
					  PortInfo_LinkSpeedExtActive, PortInfo_LinkSpeedActive };
	struct attribute_key key = { link->ports[end], LAYOUT_PortInfo, CLASS_Subn, 0 };
	struct ml_span info = survey_image(link->seen[end], FACT_PORT_INFO);
	uint8_t expected[SIZEOF_PortInfo] = { 0 };

	if (ml_get(info, PortInfo_PortState) <= PortState_Down)
		return true;
	ml_port_set_speeds(ML_SPAN(expected), ML_ACTIVE, 1U << rate.speed);
	ml_port_set_widths(ML_SPAN(expected), ML_ACTIVE, 1U << rate.width);
	for (size_t i = 0; i < ML_COUNT(fields); i++) {
		uint64_t value = ml_get(info, fields[i]);

		if (value != ml_get(ML_SPAN(expected), fields[i]) &&
		    !attribute_override(link->twin->fabric, &key, fields[i], info))
			return false;
		/* The first speed field that is set hides the rest. */
		if (i > 0 && value)
			break;
	}
	return true;
}

/* The mode that the ends agree on, if it has a name and is not the usual one; else FEC_AUTO. */
static uint8_t agreed_fec(const struct link *link, enum ml_speed speed)
{
	uint64_t agreed = FEC_AUTO;

	for (int end = 0; end < 2; end++) {
		struct ml_span info = survey_image(link->seen[end], FACT_FEC);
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

static bool set_fec(const struct link *link, int end, enum ml_speed speed)
{
	uint8_t expected[SIZEOF_PortInfoExtended] = { 0 };
	uint8_t fec = agreed_fec(link, speed);
	struct port trained;

	if (!survey_has(link->seen[end], FACT_FEC))
		return true;
	link->ports[end]->capability.fec = fec;
	trained = *link->ports[end];
	trained.speed = speed;
	trained.fec = fec == FEC_AUTO ? usual_fec(speed) : fec;
	derive_port_info_extended(&trained, ML_SPAN(expected));
	return twin_override(link->twin, link->seen[end], FACT_FEC, ML_SPAN(expected));
}

bool twin_link(struct twin *twin, const struct survey_port *seen)
{
	const struct link link = { twin,
				   { seen, seen->peer },
				   { twin_port(twin, seen), twin_port(twin, seen->peer) } };
	bool is_down = survey_link_is_down(seen);
	struct rate rate;

	if (is_down || (has_rate_alone(twin, seen) && has_rate_alone(twin, seen->peer))) {
		link_connect(twin->fabric, link.ports[0], link.ports[1], cable_by_rate(seen));
		if (is_down)
			link_plug(twin->fabric, link.ports[0], false);
		return true;
	}
	rate = seen_rate(&link);
	return connect_at(&link, &rate) && override_active(&link, 0, rate) &&
	       override_active(&link, 1, rate) && set_fec(&link, 0, rate.speed) &&
	       set_fec(&link, 1, rate.speed);
}
