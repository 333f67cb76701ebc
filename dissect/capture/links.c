// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/capture/links.h"

#include <sys/param.h>

#include "codec/wire.h"

#define WORD 4
#define LAST_MAD_QP 1

/* The rest of MAX_LAYERS is for the transport's and the class's headers. */
#define MAX_WRAPPERS 24

/* Adds the layer at the front of @rest, and moves @rest past it. */
ML_INLINE struct ml_span push(struct packet_layers *packet, struct ml_span *rest,
			      const struct ml_layout *layout, size_t size)
{
	struct ml_span bytes = ml_slice(*rest, 0, size);

	packet->layers[packet->layer_count++] = (struct packet_layer){ layout, bytes };
	*rest = ml_span(bytes.data + bytes.size, rest->size - bytes.size);
	return bytes;
}

#define PUSH(packet, rest, name) push(packet, rest, LAYOUT_##name, SIZEOF_##name)

size_t layer_size(const struct ml_layout *layout, struct ml_span bytes)
{
	if (layout == LAYOUT_IPv4)
		return MAX(SIZEOF_IPv4, ml_get(bytes, IPv4_HeaderLength) * WORD);
	if (layout == LAYOUT_IPv6Extension)
		return (1 + ml_get(bytes, IPv6Extension_Length)) * SIZEOF_IPv6Extension;
	if (layout == LAYOUT_GRE)
		return SIZEOF_GRE +
		       WORD * (ml_get(bytes, GRE_HasChecksum) + ml_get(bytes, GRE_HasKey) +
			       ml_get(bytes, GRE_HasSequence));
	return layout->size;
}

#define PUSH_WITH_OPTIONS(packet, rest, name) \
	push(packet, rest, LAYOUT_##name, layer_size(LAYOUT_##name, *(rest)))

/* @stated is what the layer below says of the length from the BTH through the ICRC. */
static bool decode_transport(struct packet_layers *packet, struct ml_span rest, long stated)
{
	struct ml_span bth = PUSH(packet, &rest, BTH), deth = PUSH(packet, &rest, DETH);
	struct ml_address *address = &packet->address;
	long size = stated - SIZEOF_BTH - SIZEOF_DETH - ML_ICRC_SIZE;

	if (ml_get(bth, BTH_OpCode) != OpCode_UDSendOnly || !ml_fits(bth, BTH_DestQP))
		return false;
	address->dest_qp = ml_get(bth, BTH_DestQP);
	address->source_qp = ml_get(deth, DETH_SrcQP);
	address->pkey = ml_get(bth, BTH_P_Key);
	if (address->dest_qp > LAST_MAD_QP &&
	    (address->source_qp > LAST_MAD_QP || !ml_fits(deth, DETH_SrcQP)))
		return false;
	if (size < 0)
		size = ML_MAD_SIZE;
	packet->mad = ml_slice(rest, 0, MIN(size, ML_MAD_SIZE));
	packet->icrc = ml_slice(rest, size, ML_ICRC_SIZE);
	packet->vcrc = ml_slice(rest, size + ML_ICRC_SIZE, packet->lrh.size ? ML_VCRC_SIZE : 0);
	return true;
}

static struct ml_span push_grh(struct packet_layers *packet, struct ml_span *rest)
{
	struct ml_span grh = packet->grh = PUSH(packet, rest, GRH);
	struct ml_address *address = &packet->address;

	address->has_grh = true;
	address->traffic_class = ml_get(grh, GRH_TClass);
	address->flow_label = ml_get(grh, GRH_FlowLabel);
	address->hop_limit = ml_get(grh, GRH_HopLmt);
	ml_copy(ML_SPAN(address->sgid), ml_bytes(grh, GRH_SGID));
	ml_copy(ML_SPAN(address->dgid), ml_bytes(grh, GRH_DGID));
	return grh;
}

static bool decode_infiniband(struct packet_layers *packet, struct ml_span rest)
{
	struct ml_span lrh = packet->lrh = PUSH(packet, &rest, LRH);
	long stated = (long)ml_get(lrh, LRH_PktLen) * WORD - SIZEOF_LRH;

	packet->address.slid = ml_get(lrh, LRH_SLID);
	packet->address.dlid = ml_get(lrh, LRH_DLID);
	packet->address.sl = ml_get(lrh, LRH_SL);
	switch (ml_get(lrh, LRH_LNH)) {
	case LNH_BTH:
		return decode_transport(packet, rest, stated);
	case LNH_GRH:
		push_grh(packet, &rest);
		return decode_transport(packet, rest, stated - SIZEOF_GRH);
	default:
		return false;
	}
}

/* Each function below takes its layers off @rest, and returns the EtherType of what follows. */
enum {
	NOTHING = UINT16_MAX + 1,
	ROCE_V2,
};

static unsigned int decode_gre(struct packet_layers *packet, struct ml_span *rest)
{
	struct ml_span gre = PUSH_WITH_OPTIONS(packet, rest, GRE);
	unsigned int type = ml_get(gre, GRE_EtherType);

	if (type == EtherType_ERSPAN2 && !ml_get(gre, GRE_HasSequence))
		return EtherType_Bridged;
	return type;
}

static unsigned int decode_ip_payload(struct packet_layers *packet, struct ml_span *rest,
				      unsigned int protocol)
{
	switch (protocol) {
	case IPProtocol_UDP:
		break;
	case IPProtocol_GRE:
		return decode_gre(packet, rest);
	case IPProtocol_IPv4:
		return EtherType_IPv4;
	case IPProtocol_IPv6:
		return EtherType_IPv6;
	default:
		return NOTHING;
	}
	switch (ml_get(PUSH(packet, rest, UDP), UDP_DestinationPort)) {
	case UDPPort_RoCE:
		return ROCE_V2;
	case UDPPort_VXLAN:
	case UDPPort_LinuxVXLAN:
		PUSH(packet, rest, VXLAN);
		return EtherType_Bridged;
	default:
		return NOTHING;
	}
}

static void map_ipv4(uint8_t gid[ML_GID_SIZE], struct ml_span address)
{
	static const uint8_t prefix[] = { [10] = 0xff, 0xff };

	memcpy(gid, prefix, sizeof(prefix));
	ml_copy(ml_from(ml_span(gid, ML_GID_SIZE), sizeof(prefix)), address);
}

static unsigned int decode_ipv4(struct packet_layers *packet, struct ml_span *rest)
{
	struct ml_span ip = packet->ip = PUSH_WITH_OPTIONS(packet, rest, IPv4);

	if (ml_get(ip, IPv4_HeaderLength) * WORD < SIZEOF_IPv4 || ml_get(ip, IPv4_FragmentOffset))
		return NOTHING;
	map_ipv4(packet->address.sgid, ml_bytes(ip, IPv4_Source));
	map_ipv4(packet->address.dgid, ml_bytes(ip, IPv4_Destination));
	return decode_ip_payload(packet, rest, ml_get(ip, IPv4_Protocol));
}

static unsigned int decode_ipv6(struct packet_layers *packet, struct ml_span *rest)
{
	struct ml_span ip = packet->ip = PUSH(packet, rest, IPv6);
	unsigned int next = ml_get(ip, IPv6_NextHeader);

	ml_copy(ML_SPAN(packet->address.sgid), ml_bytes(ip, IPv6_Source));
	ml_copy(ML_SPAN(packet->address.dgid), ml_bytes(ip, IPv6_Destination));
	while (packet->layer_count < MAX_WRAPPERS &&
	       (next == IPProtocol_HopByHop || next == IPProtocol_Routing ||
		next == IPProtocol_DestinationOptions))
		next = ml_get(PUSH_WITH_OPTIONS(packet, rest, IPv6Extension),
			      IPv6Extension_NextHeader);
	return decode_ip_payload(packet, rest, next);
}

static unsigned int decode_wrapper(struct packet_layers *packet, struct ml_span *rest,
				   unsigned int type)
{
	switch (type) {
	case EtherType_Bridged:
		return ml_get(PUSH(packet, rest, Ethernet), Ethernet_EtherType);
	case EtherType_VLAN:
	case EtherType_QinQ:
	case EtherType_VLAN9100:
	case EtherType_VLAN9200:
		return ml_get(PUSH(packet, rest, VLAN), VLAN_EtherType);
	case EtherType_IPv4:
		return decode_ipv4(packet, rest);
	case EtherType_IPv6:
		return decode_ipv6(packet, rest);
	case EtherType_ERSPAN2:
		PUSH(packet, rest, ERSPAN2);
		return EtherType_Bridged;
	case EtherType_ERSPAN3:
		if (ml_get(PUSH(packet, rest, ERSPAN3), ERSPAN3_HasPlatform))
			PUSH(packet, rest, ERSPANPlatform);
		return EtherType_Bridged;
	default:
		return NOTHING;
	}
}

static bool decode_roce(struct packet_layers *packet, struct ml_span rest, unsigned int type)
{
	for (; packet->layer_count < MAX_WRAPPERS && type != NOTHING;
	     type = decode_wrapper(packet, &rest, type)) {
		if (type == EtherType_RoCE) {
			long stated = (long)ml_get(push_grh(packet, &rest), GRH_PayLen);

			packet->ip = ml_span(NULL, 0);
			return decode_transport(packet, rest, stated);
		}
		if (type == ROCE_V2) {
			struct ml_span udp = packet->layers[packet->layer_count - 1].bytes;

			packet->address.has_grh = true;
			return decode_transport(packet, rest,
						(long)ml_get(udp, UDP_Length) - SIZEOF_UDP);
		}
	}
	return false;
}

static bool decode_erf(struct packet_layers *packet, struct ml_span rest)
{
	struct ml_span erf = PUSH(packet, &rest, ERF);
	unsigned int type = ml_get(erf, ERF_Type);
	bool more = ml_get(erf, ERF_More);

	packet->record.unix_ns = erf_time(erf) ?: packet->record.unix_ns;
	for (; more; rest = ml_from(rest, SIZEOF_ERFExtension))
		more = ml_get(rest, ERFExtension_More);
	packet->first_wire_layer = packet->layer_count;
	if (type == ERFType_Ethernet)
		rest = ml_from(rest, SIZEOF_ERFEthernet);
	/* RecordLength is no bound: in some files it exceeds what was stored. */
	packet->wire_size = ml_get(erf, ERF_WireLength) ?: rest.size;
	packet->wire = ml_slice(rest, 0, packet->wire_size);
	if (type == ERFType_InfiniBand && decode_infiniband(packet, packet->wire))
		return true;
	if (type != ERFType_InfiniBand && type != ERFType_Ethernet)
		return false;
	/* On an Ethernet port, ibdump calls its frames InfiniBand too. */
	packet->layer_count = packet->first_wire_layer;
	packet->lrh = packet->grh = ml_span(NULL, 0);
	packet->address = (struct ml_address){ 0 };
	return decode_roce(packet, packet->wire, EtherType_Bridged);
}

enum decoded links_decode(struct packet_layers *packet)
{
	struct ml_span rest = packet->record.bytes;
	unsigned int type;

	switch (packet->record.link_type) {
	case LINKTYPE_ERF:
		return decode_erf(packet, rest) ? DECODED_MAD : NO_MAD;
	case LINKTYPE_INFINIBAND:
		return decode_infiniband(packet, rest) ? DECODED_MAD : NO_MAD;
	case LINKTYPE_ETHERNET:
		type = EtherType_Bridged;
		break;
	case LINKTYPE_COOKED:
		type = ml_get(PUSH(packet, &rest, LinuxCooked), LinuxCooked_EtherType);
		break;
	case LINKTYPE_COOKED2:
		type = ml_get(PUSH(packet, &rest, LinuxCooked2), LinuxCooked2_EtherType);
		break;
	case LINKTYPE_RAW_IP:
	case LINKTYPE_IPV4:
	case LINKTYPE_IPV6:
		type = ml_get(rest, IPv6_Version) == FIELD_IPv6_Version->default_value
			       ? EtherType_IPv6
			       : EtherType_IPv4;
		break;
	default:
		return UNKNOWN_LINK_TYPE;
	}
	return decode_roce(packet, rest, type) ? DECODED_MAD : NO_MAD;
}

static bool holds_mad(struct packet_layers *packet)
{
	return links_decode(packet) == DECODED_MAD && packet->mad.size >= SIZEOF_MAD &&
	       ml_get(packet->mad, MAD_BaseVersion) == FIELD_MAD_BaseVersion->default_value &&
	       ml_get(packet->lrh, LRH_LVer) == 0;
}

uint32_t link_type_guess(struct ml_span bytes, size_t *whole_size)
{
	static const uint32_t link_types[] = { LINKTYPE_ETHERNET,   LINKTYPE_RAW_IP,
					       LINKTYPE_COOKED,	    LINKTYPE_COOKED2,
					       LINKTYPE_INFINIBAND, LINKTYPE_ERF };

	for (size_t i = 0; i < ML_COUNT(link_types); i++) {
		struct packet_layers packet = { .record = { .bytes = bytes,
							    .link_type = link_types[i] } };

		if (holds_mad(&packet)) {
			*whole_size = packet.mad.data - bytes.data + ML_MAD_SIZE + ML_ICRC_SIZE +
				      (packet.lrh.size ? ML_VCRC_SIZE : 0);
			return link_types[i];
		}
	}
	return 0;
}
