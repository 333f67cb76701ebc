// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/fabric/capability.h"

#include "sim/fabric/attribute.h"
#include "sim/fabric/trap.h"

#define SPEED(name) (1U << ML_##name)
#define SPEEDS_FROM(name) (~0U << ML_##name)

unsigned int speeds_up_to(enum ml_speed speed)
{
	return (2U << speed) - 1;
}

unsigned int widths_up_to(enum ml_width width)
{
	return (2U << width) - 1;
}

unsigned int usual_fec(enum ml_speed speed)
{
	if (speed == ML_SPEEDS || speed < ML_EDR)
		return FECMode_None;
	return speed == ML_EDR ? FECMode_RS_528 : FECMode_RS_544;
}

unsigned int port_enabled_speeds(const struct port *port)
{
	unsigned int speeds = ml_port_speeds(ML_SPAN(port->info), ML_ENABLED);

	if (!port->fdr10_disabled)
		speeds |= SPEED(FDR10);
	return speeds & port->capability.speeds;
}

void port_enable_speeds(struct port *port, unsigned int speeds)
{
	speeds &= port->capability.speeds;
	port->fdr10_disabled = !(speeds & SPEED(FDR10));
	ml_port_set_speeds(ML_SPAN(port->info), ML_ENABLED, speeds);
}

/* A switch's port 0 speaks for all its ports. */
static struct capability claimed_by(const struct port *end)
{
	struct capability all = end->capability;

	if (!node_is_switch(port_node(end)))
		return all;
	for_each_port(port, port_node(end)) {
		all.speeds |= port->capability.speeds;
		all.widths |= port->capability.widths;
		if (port->capability.fec != FEC_AUTO)
			all.fec = port->capability.fec;
	}
	return all;
}

void port_derive_masks(const struct fabric *fabric, struct port *end)
{
	struct ml_span device = ML_SPAN(node_model(fabric, port_node(end))->end_port_info);
	uint64_t mask = ml_get(device, PortInfo_CapabilityMask);
	uint64_t mask2 = ml_get(device, PortInfo_CapabilityMask2);
	struct capability all = claimed_by(end);
	struct ml_masks needed = ml_masks_for((struct ml_rates){ all.speeds, all.widths });
	struct ml_masks any = ml_masks_for((struct ml_rates){ UINT16_MAX, UINT8_MAX });

	mask = (mask & ~PortCapability_IsExtendedSpeedsSupported) | needed.first;
	mask2 = (mask2 & ~any.second) | needed.second;
	if ((all.speeds & SPEEDS_FROM(EDR)) || all.fec != FEC_AUTO)
		mask2 |= PortCapability2_IsPortInfoExtendedSupported;
	if (mask2)
		mask |= PortCapability_IsCapabilityMask2Supported;
	mask |= port_get(end, PortInfo_CapabilityMask) & PortCapability_IsSM;

	port_set(end, PortInfo_CapabilityMask, mask);
	port_set(end, PortInfo_CapabilityMask2, mask2);
}

static void rederive_masks(struct fabric *fabric, struct port *end)
{
	const struct ml_bits masks[] = { PortInfo_CapabilityMask, PortInfo_CapabilityMask2 };
	uint64_t mask = port_get(end, PortInfo_CapabilityMask);
	uint64_t mask2 = port_get(end, PortInfo_CapabilityMask2);

	port_forget_overrides(fabric, end, masks, ML_COUNT(masks));
	port_derive_masks(fabric, end);
	if (mask2 != port_get(end, PortInfo_CapabilityMask2))
		trap_raise(fabric, end, TrapNumber_LocalChange, LocalChange_CapabilityMask2);
	else if (mask != port_get(end, PortInfo_CapabilityMask))
		trap_raise(fabric, end, TrapNumber_LocalChange, 0);
}

void port_set_capability(struct fabric *fabric, struct port *port, struct capability capability)
{
	const struct ml_bits derived[] = {
		PortInfo_LinkWidthSupported,	PortInfo_LinkWidthEnabled,
		PortInfo_LinkWidthActive,	PortInfo_LinkSpeedSupported,
		PortInfo_LinkSpeedEnabled,	PortInfo_LinkSpeedActive,
		PortInfo_LinkSpeedExtSupported, PortInfo_LinkSpeedExtEnabled,
		PortInfo_LinkSpeedExtActive,	PortInfo_LinkSpeedExtSupported2,
		PortInfo_LinkSpeedExtEnabled2,	PortInfo_LinkSpeedExtActive2,
	};

	port->capability = capability;
	ml_port_set_speeds(ML_SPAN(port->info), ML_SUPPORTED, capability.speeds);
	ml_port_set_widths(ML_SPAN(port->info), ML_SUPPORTED, capability.widths);
	ml_port_set_widths(ML_SPAN(port->info), ML_ENABLED, capability.widths);
	port_enable_speeds(port, capability.speeds);
	/* fabric_start() derives the first masks: here a switch would cost its ports squared. */
	if (fabric->header->started_at) {
		port_forget_overrides(fabric, port, derived, ML_COUNT(derived));
		rederive_masks(fabric, end_port(port));
	}
}

static void offer_fec(const struct port *port, struct ml_span image, enum ml_speed speed,
		      struct ml_bits supported, struct ml_bits enabled)
{
	uint64_t modes = ml_get(image, supported) | 1U << usual_fec(speed);

	if (port->speed == speed && port->fec < supported.width)
		modes |= 1U << port->fec;
	if (!(port->capability.speeds & 1U << speed))
		modes = 0;
	ml_set(image, supported, modes);
	ml_set(image, enabled, modes);
}

void derive_port_info_extended(const struct port *port, struct ml_span image)
{
	ml_set_flags(image, PortInfoExtended_CapabilityMask,
		     PortExtendedCapability_IsFECModeSupported, true);
	ml_set(image, PortInfoExtended_FECModeActive, port->fec);
	offer_fec(port, image, ML_FDR, PortInfoExtended_FDRFECModeSupported,
		  PortInfoExtended_FDRFECModeEnabled);
	offer_fec(port, image, ML_EDR, PortInfoExtended_EDRFECModeSupported,
		  PortInfoExtended_EDRFECModeEnabled);
	offer_fec(port, image, ML_HDR, PortInfoExtended_HDRFECModeSupported,
		  PortInfoExtended_HDRFECModeEnabled);
	offer_fec(port, image, ML_NDR, PortInfoExtended_NDRFECModeSupported,
		  PortInfoExtended_NDRFECModeEnabled);
}

void derive_mlnx_ext_port_info(const struct port *port, struct ml_span image)
{
	ml_set_flags(image, MlnxExtPortInfo_LinkSpeedSupported, MlnxLinkSpeed_FDR10,
		     port->capability.speeds & SPEED(FDR10));
	ml_set_flags(image, MlnxExtPortInfo_LinkSpeedEnabled, MlnxLinkSpeed_FDR10,
		     port_enabled_speeds(port) & SPEED(FDR10));
	ml_set_flags(image, MlnxExtPortInfo_LinkSpeedActive, MlnxLinkSpeed_FDR10,
		     port->speed == ML_FDR10);
}

void derive_pm_class_port_info(const struct port *port, struct ml_span image)
{
	if (port_get(end_port(port), PortInfo_CapabilityMask2) &
	    PortCapability2_IsPortInfoExtendedSupported)
		ml_set_flags(image, ClassPortInfo_CapabilityMask,
			     PerfCapability_IsRSFECCountersSupported, true);
}
