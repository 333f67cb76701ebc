// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Builds the headers in front of the MAD, and the CRCs after it. */
#include "dissect/analysis/transactions.h"
#include "dissect/capture/links.h"
#include "dissect/encode/internal.h"

#define WORD 4
#define ETHERNET_ADDRESS 0x020000000000 /* locally administered */
#define IPV4_NETWORK 0xc0000200		/* 192.0.2.0, which is for examples */
#define IPV6_NETWORK 0x20010db8		/* as is 2001:db8:: */
#define ROCE_SOURCE_PORT 49152

/* Those of any object, and those that are supplied. */
#define MAX_STACK (MAX_LAYERS + 6)

/* A layer, the field that says what follows it, and how the layers before it announce it. */
static const struct kind {
	const struct ml_layout *layout;
	const struct ml_field *next;
	uint32_t link_type;
	uint16_t ether_type, port;
	uint8_t protocol;
} kinds[] = {
	{ LAYOUT_LRH, .link_type = LINKTYPE_INFINIBAND },
	{ LAYOUT_GRH, .ether_type = EtherType_RoCE },
	{ LAYOUT_BTH, .port = UDPPort_RoCE },
	{ .layout = LAYOUT_DETH },
	{ LAYOUT_Ethernet, FIELD_Ethernet_EtherType, LINKTYPE_ETHERNET,
	  .ether_type = EtherType_Bridged },
	{ LAYOUT_LinuxCooked, FIELD_LinuxCooked_EtherType, .link_type = LINKTYPE_COOKED },
	{ LAYOUT_LinuxCooked2, FIELD_LinuxCooked2_EtherType, .link_type = LINKTYPE_COOKED2 },
	{ LAYOUT_VLAN, FIELD_VLAN_EtherType, .ether_type = EtherType_VLAN },
	{ LAYOUT_IPv4, FIELD_IPv4_Protocol, LINKTYPE_RAW_IP, EtherType_IPv4,
	  .protocol = IPProtocol_IPv4 },
	{ LAYOUT_IPv6, FIELD_IPv6_NextHeader, LINKTYPE_RAW_IP, EtherType_IPv6,
	  .protocol = IPProtocol_IPv6 },
	{ LAYOUT_IPv6Extension, FIELD_IPv6Extension_NextHeader,
	  .protocol = IPProtocol_DestinationOptions },
	{ LAYOUT_UDP, FIELD_UDP_DestinationPort, .protocol = IPProtocol_UDP },
	{ LAYOUT_GRE, FIELD_GRE_EtherType, .protocol = IPProtocol_GRE },
	{ LAYOUT_ERSPAN2, .ether_type = EtherType_ERSPAN2 },
	{ LAYOUT_ERSPAN3, .ether_type = EtherType_ERSPAN3 },
	{ .layout = LAYOUT_ERSPANPlatform },
	{ LAYOUT_VXLAN, .port = UDPPort_VXLAN },
};

struct layer_stack {
	const struct draft *draft;
	struct ml_span mad;
	uint16_t from, to; /* LIDs, and the last part of other addresses */
	size_t count;
	struct draft_part parts[MAX_STACK];
};

static const struct kind *kind_of(const struct ml_layout *layout)
{
	for (size_t i = 0; i < ML_COUNT(kinds); i++) {
		if (kinds[i].layout == layout)
			return &kinds[i];
	}
	return NULL;
}

bool layer_is_link(const struct ml_layout *layout)
{
	return kind_of(layout);
}

static bool is_wrapper(const struct ml_layout *layout)
{
	return kind_of(layout) && layout != LAYOUT_LRH && layout != LAYOUT_GRH &&
	       layout != LAYOUT_BTH && layout != LAYOUT_DETH;
}

static void supply(struct layer_stack *stack, const struct ml_layout *layout)
{
	stack->parts[stack->count++] = (struct draft_part){ .layout = layout, .key = layout->name };
}

static void take(struct layer_stack *stack, const struct ml_layout *layout)
{
	stack->parts[stack->count++] = draft_part(stack->draft, layout);
}

/* What lies between the last of the given layers and RoCE's transport headers. */
static void complete_wrappers(struct layer_stack *stack, bool has_grh)
{
	const struct ml_field *next = kind_of(stack->parts[stack->count - 1].layout)->next;

	if (!next)
		supply(stack, LAYOUT_Ethernet);
	if (has_grh || (next && next->names == ENUM_UDPPort))
		return;
	if (!next || next->names == ENUM_EtherType)
		supply(stack, LAYOUT_IPv4);
	supply(stack, LAYOUT_UDP);
}

static int choose_layers(struct layer_stack *stack)
{
	const struct draft *draft = stack->draft;
	bool has_grh = draft_part(draft, LAYOUT_GRH).value;

	for (size_t i = 0; i < draft->part_count; i++) {
		const struct ml_layout *layout = draft->parts[i].layout;

		if (!is_wrapper(layout))
			continue;
		if (draft_part(draft, LAYOUT_LRH).value)
			return ml_fail(draft->error, "a packet has either an LRH or %s",
				       layout->name);
		if (!stack->count && !kind_of(layout)->link_type) {
			supply(stack, LAYOUT_Ethernet);
			if (!kind_of(layout)->ether_type)
				supply(stack,
				       layout == LAYOUT_IPv6Extension ? LAYOUT_IPv6 : LAYOUT_IPv4);
		}
		stack->parts[stack->count++] = draft->parts[i];
	}
	if (stack->count)
		complete_wrappers(stack, has_grh);
	else
		take(stack, LAYOUT_LRH);
	if (has_grh)
		take(stack, LAYOUT_GRH);
	take(stack, LAYOUT_BTH);
	take(stack, LAYOUT_DETH);
	return 0;
}

static void derive_next(const struct draft *draft, const struct draft_part *part,
			const struct ml_layout *following)
{
	const struct ml_field *field = kind_of(part->layout)->next;
	const struct kind *next = kind_of(following);

	if (part->layout == LAYOUT_LRH)
		draft_derive(draft, part, FIELD_LRH_LNH,
			     following == LAYOUT_GRH ? LNH_GRH : LNH_BTH);
	else if (part->layout == LAYOUT_GRE)
		draft_derive(draft, part, FIELD_GRE_HasSequence, following == LAYOUT_ERSPAN2);
	else if (part->layout == LAYOUT_ERSPAN3)
		draft_derive(draft, part, FIELD_ERSPAN3_HasPlatform,
			     following == LAYOUT_ERSPANPlatform);
	if (field && field->names == ENUM_EtherType)
		draft_derive(draft, part, field, next->ether_type);
	else if (field)
		draft_derive(draft, part, field,
			     field->names == ENUM_UDPPort ? next->port : next->protocol);
}

/* @prefix is the first 32 bits of the address. */
static void derive_gid(const struct draft_part *part, const struct ml_field *field, uint32_t prefix,
		       uint16_t host)
{
	struct ml_span gid = ml_bytes(part->bytes, field->bits);

	if (json_member(part->value, field->name))
		return;
	ml_store(gid.data, sizeof(prefix), prefix);
	ml_store(gid.data + gid.size - sizeof(host), sizeof(host), host);
}

static void derive_addresses(const struct layer_stack *stack, const struct draft_part *part)
{
	const uint32_t link_local = FIELD_PortInfo_GIDPrefix->default_value >> 32;
	bool is_smp = ml_mad_is_smp(stack->mad), is_directed = ml_mad_is_directed(stack->mad);
	const struct draft *draft = stack->draft;
	const struct ml_layout *layout = part->layout;

	if (layout == LAYOUT_LRH) {
		draft_derive(draft, part, FIELD_LRH_VL, is_smp ? ML_SMP_VL : 0);
		draft_derive(draft, part, FIELD_LRH_SLID,
			     is_directed ? ML_LID_PERMISSIVE : stack->from);
		draft_derive(draft, part, FIELD_LRH_DLID,
			     is_directed ? ML_LID_PERMISSIVE : stack->to);
	} else if (layout == LAYOUT_BTH) {
		draft_derive(draft, part, FIELD_BTH_DestQP, !is_smp);
	} else if (layout == LAYOUT_DETH) {
		draft_derive(draft, part, FIELD_DETH_Q_Key, is_smp ? 0 : ML_QP1_QKEY);
		draft_derive(draft, part, FIELD_DETH_SrcQP, !is_smp);
	} else if (layout == LAYOUT_GRH) {
		derive_gid(part, FIELD_GRH_SGID, link_local, stack->from);
		derive_gid(part, FIELD_GRH_DGID, link_local, stack->to);
	} else if (layout == LAYOUT_Ethernet) {
		draft_derive(draft, part, FIELD_Ethernet_Source, ETHERNET_ADDRESS + stack->from);
		draft_derive(draft, part, FIELD_Ethernet_Destination, ETHERNET_ADDRESS + stack->to);
	} else if (layout == LAYOUT_IPv4) {
		draft_derive(draft, part, FIELD_IPv4_Source, IPV4_NETWORK + stack->from);
		draft_derive(draft, part, FIELD_IPv4_Destination, IPV4_NETWORK + stack->to);
	} else if (layout == LAYOUT_IPv6) {
		derive_gid(part, FIELD_IPv6_Source, IPV6_NETWORK, stack->from);
		derive_gid(part, FIELD_IPv6_Destination, IPV6_NETWORK, stack->to);
	} else if (layout == LAYOUT_UDP) {
		draft_derive(draft, part, FIELD_UDP_SourcePort, ROCE_SOURCE_PORT);
	}
}

static uint16_t ip_checksum(struct ml_span header)
{
	uint32_t sum = 0;

	for (size_t at = 0; at < header.size; at += 2)
		sum += ml_load(header.data + at, 2);
	while (sum > UINT16_MAX)
		sum = (uint16_t)sum + (sum >> 16);
	return ~sum;
}

/* @length runs from the start of the layer through the ICRC. */
static void derive_length(const struct draft *draft, const struct draft_part *part, size_t length)
{
	if (part->layout == LAYOUT_LRH) {
		draft_derive(draft, part, FIELD_LRH_PktLen, length / WORD);
	} else if (part->layout == LAYOUT_IPv6) {
		draft_derive(draft, part, FIELD_IPv6_PayloadLength, length - SIZEOF_IPv6);
	} else if (part->layout == LAYOUT_UDP) {
		draft_derive(draft, part, FIELD_UDP_Length, length);
	} else if (part->layout == LAYOUT_IPv4) {
		draft_derive(draft, part, FIELD_IPv4_TotalLength, length);
		draft_derive(draft, part, FIELD_IPv4_Checksum, ip_checksum(part->bytes));
	}
}

/* Builds a layer at the front of @rest, and moves @rest past it. */
static int put_layer(struct layer_stack *stack, struct draft_part *part, struct ml_span *rest)
{
	size_t longest = (ml_max(IPv6Extension_Length) + 1) * SIZEOF_IPv6Extension;
	bool may_grow = is_wrapper(part->layout);

	part->bytes = ml_slice(*rest, 0, may_grow ? longest : part->layout->size);
	memset(part->bytes.data, 0, part->bytes.size);
	if (encode_reserved(stack->draft, part) || encode_fields(stack->draft, part))
		return -1;
	if (part->layout != LAYOUT_DETH)
		derive_next(stack->draft, part, part[1].layout);
	derive_addresses(stack, part);
	part->bytes.size = layer_size(part->layout, part->bytes);
	*rest = ml_from(*rest, part->bytes.size);
	return 0;
}

/* Fills in the CRCs after the MAD, which ends at @end, and returns their size. */
static size_t seal(const struct layer_stack *stack, uint8_t *end)
{
	const struct draft_part *first = stack->parts;
	enum ml_framing framing = ML_FRAMING_IB;
	size_t size = ML_ICRC_SIZE;

	for (const struct draft_part *part = first; part < stack->parts + stack->count; part++) {
		if (part->layout == LAYOUT_IPv4 || part->layout == LAYOUT_IPv6) {
			first = part;
			framing = ML_FRAMING_ROCE_V2;
		} else if (part->layout == LAYOUT_GRH && first->layout != LAYOUT_LRH) {
			first = part;
			framing = ML_FRAMING_ROCE_V1;
		}
	}
	if (framing == ML_FRAMING_IB)
		size += ML_VCRC_SIZE;
	ml_packet_seal(framing, ml_span(first->bytes.data, end + size - first->bytes.data));
	return size;
}

int encode_layers(const struct draft *draft, struct encoded_exchange *exchange, struct ml_span mad,
		  uint8_t *room, struct capture_record *record)
{
	bool is_response = role_is_response(mad);
	struct ml_span rest = ml_span(room, RECORD_MAX);
	struct layer_stack stack = { .draft = draft,
				     .mad = mad,
				     .from = is_response ? exchange->target : exchange->requester,
				     .to = is_response ? exchange->requester : exchange->target };

	if (choose_layers(&stack))
		return -1;
	for (size_t i = 0; i < stack.count; i++) {
		if (put_layer(&stack, &stack.parts[i], &rest))
			return -1;
	}
	ml_copy(rest, mad);
	rest = ml_from(rest, mad.size);
	for (const struct draft_part *part = stack.parts; part < stack.parts + stack.count; part++)
		derive_length(draft, part, rest.data + ML_ICRC_SIZE - part->bytes.data);
	if (!is_response && stack.parts->layout == LAYOUT_LRH && !ml_mad_is_directed(mad)) {
		exchange->requester = ml_get(stack.parts->bytes, LRH_SLID);
		exchange->target = ml_get(stack.parts->bytes, LRH_DLID);
	}
	record->link_type = kind_of(stack.parts->layout)->link_type;
	record->bytes = ml_span(room, rest.data - room);
	if (!draft->trailer)
		record->bytes.size += seal(&stack, rest.data);
	return 0;
}
