// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "codec/frame.h"

#include <pcap/pcap.h>

#include "base/clock.h"
#include "codec/wire.h"

#define PCAP_MAGIC_MICROSECONDS 0xa1b2c3d4
#define SNAPSHOT_LENGTH 65535

#define TRANSPORT_SIZE (SIZEOF_BTH + SIZEOF_DETH + ML_MAD_SIZE + ML_ICRC_SIZE)

/* libpcap declares this only for its own use. Like the file header, it is in host order. */
struct record_header {
	uint32_t seconds, microseconds, captured, length;
};

void ml_capture_header(uint8_t header[ML_CAPTURE_HEADER_SIZE])
{
	const struct pcap_file_header file = {
		.magic = PCAP_MAGIC_MICROSECONDS,
		.version_major = PCAP_VERSION_MAJOR,
		.version_minor = PCAP_VERSION_MINOR,
		.snaplen = SNAPSHOT_LENGTH,
		.linktype = DLT_ERF,
	};

	memcpy(header, &file, ML_CAPTURE_HEADER_SIZE);
}

struct ml_span ml_erf_header(struct ml_span erf, unsigned int type, uint64_t unix_ns,
			     size_t wire_size)
{
	/* Rounded up, so that a reader gets the same nanosecond whether it rounds or truncates. */
	uint64_t fraction = ((unix_ns % ML_NS_PER_S << 32) + ML_NS_PER_S - 1) / ML_NS_PER_S;
	uint64_t timestamp = htole64(unix_ns / ML_NS_PER_S << 32 | fraction);

	memset(erf.data, 0, SIZEOF_ERF);
	ml_copy(ml_bytes(erf, ERF_Timestamp), ml_span(&timestamp, sizeof(timestamp)));
	ml_set(erf, ERF_Type, type);
	ml_set(erf, ERF_Flags, FIELD_ERF_Flags->default_value);
	ml_set(erf, ERF_RecordLength, erf.size);
	ml_set(erf, ERF_WireLength, wire_size);
	return ml_from(erf, SIZEOF_ERF);
}

/* Each of these writes one header into zeroed room and returns what follows it. */
static struct ml_span put_lrh(struct ml_span lrh, const struct ml_address *address)
{
	ml_set(lrh, LRH_VL, address->dest_qp ? 0 : ML_SMP_VL);
	ml_set(lrh, LRH_SL, address->sl);
	ml_set(lrh, LRH_LNH, address->has_grh ? LNH_GRH : LNH_BTH);
	ml_set(lrh, LRH_DLID, address->dlid);
	ml_set(lrh, LRH_PktLen, (lrh.size - ML_VCRC_SIZE) / 4);
	ml_set(lrh, LRH_SLID, address->slid);
	return ml_from(lrh, SIZEOF_LRH);
}

static struct ml_span put_grh(struct ml_span grh, const struct ml_address *address)
{
	ml_layout_defaults(LAYOUT_GRH, grh);
	ml_set(grh, GRH_TClass, address->traffic_class);
	ml_set(grh, GRH_FlowLabel, address->flow_label);
	ml_set(grh, GRH_PayLen, TRANSPORT_SIZE);
	ml_set(grh, GRH_HopLmt, address->hop_limit);
	ml_copy(ml_bytes(grh, GRH_SGID), ML_SPAN(address->sgid));
	ml_copy(ml_bytes(grh, GRH_DGID), ML_SPAN(address->dgid));
	return ml_from(grh, SIZEOF_GRH);
}

static struct ml_span put_bth(struct ml_span bth, const struct ml_address *address)
{
	ml_set(bth, BTH_OpCode, OpCode_UDSendOnly);
	ml_set(bth, BTH_P_Key, address->pkey);
	ml_set(bth, BTH_DestQP, address->dest_qp);
	return ml_from(bth, SIZEOF_BTH);
}

static struct ml_span put_deth(struct ml_span deth, const struct ml_address *address)
{
	ml_set(deth, DETH_Q_Key, address->dest_qp ? ML_QP1_QKEY : 0);
	ml_set(deth, DETH_SrcQP, address->source_qp);
	return ml_from(deth, SIZEOF_DETH);
}

size_t ml_capture_record(uint8_t record[ML_CAPTURE_RECORD_MAX], uint64_t unix_ns,
			 const struct ml_address *address, struct ml_span mad)
{
	size_t size = SIZEOF_ERF + SIZEOF_LRH + (address->has_grh ? SIZEOF_GRH : 0) +
		      TRANSPORT_SIZE + ML_VCRC_SIZE;
	const struct record_header header = { unix_ns / ML_NS_PER_S, unix_ns % ML_NS_PER_S / 1000,
					      size, size };
	struct ml_span packet, next;

	memcpy(record, &header, sizeof(header));
	memset(record + sizeof(header), 0, size);
	packet = ml_erf_header(ml_span(record + sizeof(header), size), ERFType_InfiniBand, unix_ns,
			       size - SIZEOF_ERF);
	next = put_lrh(packet, address);
	if (address->has_grh)
		next = put_grh(next, address);
	next = put_deth(put_bth(next, address), address);
	ml_copy(ml_slice(next, 0, ML_MAD_SIZE), mad);
	ml_packet_seal(ML_FRAMING_IB, packet);
	return sizeof(header) + size;
}

size_t ml_capture_record_size(const uint8_t *record)
{
	struct record_header header;

	memcpy(&header, record, sizeof(header));
	return sizeof(header) + header.captured;
}
