// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/analysis/port.h"

#include "codec/value.h"
#include "codec/wire.h"
#include "dissect/analysis/nodes.h"

/* A switch's port 0 holds the masks for all its ports. */
static bool find_masks(struct ml_span info, const struct known_node *node, unsigned int port,
		       struct ml_masks *masks)
{
	*masks = (struct ml_masks){ ml_get(info, PortInfo_CapabilityMask),
				    ml_get(info, PortInfo_CapabilityMask2) };
	/* Where the kind of node is unknown, an empty mask marks a switch's other ports. */
	if (node && node->type ? known_node_is_end_port(node, port) : masks->first != 0)
		return true;
	if (!port || !node || !node->has_capabilities)
		return false;
	*masks = (struct ml_masks){ node->capabilities, node->capabilities2 };
	return true;
}

static const char *lowest_flag(const struct ml_enum *names, uint64_t flags)
{
	return ml_value_name(names, flags & -flags);
}

struct port_link port_link(struct ml_span port_info, const struct known_node *node,
			   unsigned int port)
{
	unsigned int legacy = ml_get(port_info, PortInfo_LinkSpeedActive) &
			      (LinkSpeed_SDR | LinkSpeed_DDR | LinkSpeed_QDR);
	struct ml_rates active = ml_port_rates(port_info, ML_ACTIVE);
	struct port_link link = {
		.width = ml_best_width(active.widths),
		.claimed = ml_best_speed(active.speeds),
	};
	struct ml_masks has, lacks = ml_masks_for(ml_rates_best(active));

	link.speed = link.claimed;
	link.believed = (1U << ML_SPEEDS) - 1;
	if (!find_masks(port_info, node, port, &has))
		return link;
	if (!(has.first & PortCapability_IsExtendedSpeedsSupported))
		link.believed = (1U << ML_FDR) - 1;
	lacks.first &= ~has.first;
	lacks.second &= ~has.second;
	if (lacks.first)
		link.missing = lowest_flag(ENUM_PortCapability, lacks.first);
	else if (lacks.second)
		link.missing = lowest_flag(ENUM_PortCapability2, lacks.second);
	if (lacks.first & PortCapability_IsExtendedSpeedsSupported && legacy)
		link.speed = ml_best_speed(legacy);
	return link;
}

struct ml_span dissection_port(const struct dissection *dissection, struct port_link *link)
{
	const struct packet_layers *packet = &dissection->packet;
	struct ml_span image = dissection->images.bytes, none = { 0 };

	if (dissection->images.count != 1 || dissection->role != ROLE_RESPONSE ||
	    ml_mad_status(packet->mad) || image.size < packet->attribute->size)
		return none;
	if (packet->attribute == LAYOUT_PortInfo) {
		*link = port_link(image, dissection->from_node, ml_mad_modifier_port(packet->mad));
		return image;
	}
	if (packet->attribute != LAYOUT_PortInfoRecord)
		return none;
	*link = port_link(ml_bytes(image, PortInfoRecord_PortInfo), NULL,
			  ml_get(image, PortInfoRecord_PortNum));
	return ml_bytes(image, PortInfoRecord_PortInfo);
}

bool port_has_link(struct ml_span port_info, const struct port_link *link)
{
	return ml_get(port_info, PortInfo_PortState) != PortState_Down &&
	       (link->speed != ML_SPEEDS || link->width != ML_WIDTHS);
}
