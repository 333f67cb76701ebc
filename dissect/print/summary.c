// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* One line for a packet: who sent what to whom, and how it went. */
#include "codec/value.h"
#include "dissect/analysis/reassembly.h"
#include "dissect/print/internal.h"

#define NUMBER_WIDTH 6
#define SECONDS_WIDTH 3

static char *put_heading(struct printer *printer, char *p, const struct dissection *dissection)
{
	struct mad_title title = title_of(&dissection->packet);
	uint64_t key = title_key(&title);

	if (!ml_fits(dissection->packet.mad, MAD_AttributeID))
		return PUT(p, "MAD");
	if (dissection->role == ROLE_RESPONSE)
		p = STYLE(printer, p, STYLE_GREEN);
	else
		p = STYLE(printer, p, STYLE_CYAN);
	p = memo_recall(printer, p, LAYOUT_MAD, key)
		    ?: memo_remember(printer, LAYOUT_MAD, key, p, put_title(p, &title));
	return STYLE(printer, p, STYLE_PLAIN);
}

static char *put_modifier(char *p, const struct packet_layers *packet)
{
	const struct ml_layout *attribute = packet->attribute;
	uint64_t modifier = ml_get(packet->mad, MAD_AttributeModifier);

	if (packet->mad.size < SIZEOF_MAD)
		return p;
	if (attribute == LAYOUT_PortInfo || attribute == LAYOUT_PortInfoExtended ||
	    attribute == LAYOUT_MlnxExtPortInfo)
		return put_decimal(PUT(p, " port "), ml_mad_modifier_port(packet->mad));
	if (attribute == LAYOUT_LinearForwardingTable || attribute == LAYOUT_GUIDInfo ||
	    attribute == LAYOUT_RandomForwardingTable)
		return put_decimal(PUT(p, " block "), modifier);
	return modifier ? put_hex(PUT(p, " modifier "), modifier, 0) : p;
}

static char *put_rmpp(char *p, struct ml_span mad)
{
	uint64_t type = ml_get(mad, RMPP_RMPPType), status = ml_get(mad, RMPP_RMPPStatus);

	p = PUT(p, " RMPP ");
	if (type != RMPPType_Data)
		p = PUT(put_name(p, ml_value_name(ENUM_RMPPType, type) ?: "?"), " ");
	if (status)
		return put_name(p, ml_value_name(ENUM_RMPPStatus, status) ?: "?");
	p = put_decimal(PUT(p, "segment "), ml_get(mad, RMPP_SegmentNumber));
	return ml_get(mad, RMPP_RMPPFlags) & RMPPFlags_Last ? PUT(p, ", the last") : p;
}

static char *put_troubles(struct printer *printer, char *p, const struct dissection *dissection)
{
	const struct packet_layers *packet = &dissection->packet;
	unsigned int status = ml_mad_status(packet->mad);

	p = STYLE(printer, p, STYLE_RED);
	if (status) {
		p = put_status(PUT(p, "  [status "), packet->class, status);
		p = PUT(p, "]");
	}
	if (dissection->rmpp_fault)
		p = PUT(put_name(PUT(p, "  ["), dissection->rmpp_fault), "]");
	if (packet->mad.size < ML_MAD_SIZE) {
		p = put_decimal(PUT(p, "  [truncated after "), packet->mad.size);
		p = PUT(p, " bytes of the MAD]");
	}
	return STYLE(printer, p, STYLE_PLAIN);
}

static char *put_transaction(struct printer *printer, char *p, const struct dissection *dissection)
{
	if (dissection->role == ROLE_RESPONSE) {
		p = PUT(STYLE(printer, p, STYLE_DIM), "  (");
		p = put_duration(p, dissection->latency_ns);
		p = PUT(p, " after #");
	} else {
		p = PUT(STYLE(printer, p, STYLE_YELLOW), "  (retry ");
		p = put_decimal(p, dissection->retries);
		p = PUT(p, " of #");
	}
	p = PUT(put_decimal(p, dissection->request), ")");
	return STYLE(printer, p, STYLE_PLAIN);
}

char *print_summary(struct printer *printer, char *p, const struct dissection *dissection)
{
	const struct packet_layers *packet = &dissection->packet;

	if (printer->options.output == OUTPUT_SUMMARY) {
		p = put_aligned(STYLE(printer, p, STYLE_DIM), packet->record.number, NUMBER_WIDTH);
		p = print_time(printer, PUT(p, " "), dissection, SECONDS_WIDTH, 6);
		p = PUT(STYLE(printer, p, STYLE_PLAIN), "  ");
	}
	p = put_named_place(p, &dissection->from, dissection->from_node);
	p = put_named_place(PUT(p, " > "), &dissection->to, dissection->to_node);
	p = put_heading(printer, PUT(p, "  "), dissection);
	p = put_modifier(p, packet);
	if (packet->class && packet->class->rmpp && rmpp_is_packet(packet->class, packet->mad) &&
	    !rmpp_is_only_segment(packet->mad))
		p = put_rmpp(p, packet->mad);
	p = print_details(printer, p, dissection);
	if (ml_mad_status(packet->mad) || dissection->rmpp_fault || packet->mad.size < ML_MAD_SIZE)
		p = put_troubles(printer, p, dissection);
	if (dissection->request)
		p = put_transaction(printer, p, dissection);
	if (dissection->original) {
		p = PUT(STYLE(printer, p, STYLE_DIM), "  (copy of #");
		p = PUT(put_decimal(p, dissection->original), ")");
		p = STYLE(printer, p, STYLE_PLAIN);
	}
	return PUT(p, "\n");
}
