// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* One line for a packet: who sent what to whom, and how it went. */
#include "codec/value.h"
#include "dissect/analysis/reassembly.h"
#include "dissect/print/internal.h"

#define NUMBER_WIDTH 6
#define SECONDS_WIDTH 3

static char *put_title(struct ml_printer *printer, char *p, const struct ml_dissection *dissection)
{
	struct ml_title title = ml_title_of(&dissection->packet);
	uint64_t key = ml_title_key(&title);

	if (!ml_fits(dissection->packet.mad, MAD_AttributeID))
		return ML_PUT(p, "MAD");
	if (dissection->role == ML_ROLE_RESPONSE)
		p = ML_STYLE(printer, p, ML_GREEN);
	else
		p = ML_STYLE(printer, p, ML_CYAN);
	p = ml_recall(printer, p, LAYOUT_MAD, key)
		    ?: ml_remember(printer, LAYOUT_MAD, key, p, ml_put_title(p, &title));
	return ML_STYLE(printer, p, ML_PLAIN);
}

static char *put_modifier(char *p, const struct ml_packet *packet)
{
	const struct ml_layout *attribute = packet->attribute;
	uint64_t modifier = ml_get(packet->mad, MAD_AttributeModifier);

	if (packet->mad.size < SIZEOF_MAD)
		return p;
	if (attribute == LAYOUT_PortInfo || attribute == LAYOUT_PortInfoExtended ||
	    attribute == LAYOUT_MlnxExtPortInfo)
		return ml_put_decimal(ML_PUT(p, " port "), ml_mad_modifier_port(packet->mad));
	if (attribute == LAYOUT_LinearForwardingTable || attribute == LAYOUT_GUIDInfo ||
	    attribute == LAYOUT_RandomForwardingTable)
		return ml_put_decimal(ML_PUT(p, " block "), modifier);
	return modifier ? ml_put_hex(ML_PUT(p, " modifier "), modifier, 0) : p;
}

static char *put_rmpp(char *p, struct ml_span mad)
{
	uint64_t type = ml_get(mad, RMPP_RMPPType), status = ml_get(mad, RMPP_RMPPStatus);

	p = ML_PUT(p, " RMPP ");
	if (type != RMPPType_Data)
		p = ML_PUT(ml_put_name(p, ml_value_name(ENUM_RMPPType, type) ?: "?"), " ");
	if (status)
		return ml_put_name(p, ml_value_name(ENUM_RMPPStatus, status) ?: "?");
	p = ml_put_decimal(ML_PUT(p, "segment "), ml_get(mad, RMPP_SegmentNumber));
	return ml_get(mad, RMPP_RMPPFlags) & RMPPFlags_Last ? ML_PUT(p, ", the last") : p;
}

static char *put_troubles(struct ml_printer *printer, char *p,
			  const struct ml_dissection *dissection)
{
	const struct ml_packet *packet = &dissection->packet;
	unsigned int status = ml_mad_status(packet->mad);

	p = ML_STYLE(printer, p, ML_RED);
	if (status) {
		p = ml_put_status(ML_PUT(p, "  [status "), packet->class, status);
		p = ML_PUT(p, "]");
	}
	if (dissection->rmpp_fault)
		p = ML_PUT(ml_put_name(ML_PUT(p, "  ["), dissection->rmpp_fault), "]");
	if (packet->mad.size < ML_MAD_SIZE) {
		p = ml_put_decimal(ML_PUT(p, "  [truncated after "), packet->mad.size);
		p = ML_PUT(p, " bytes of the MAD]");
	}
	return ML_STYLE(printer, p, ML_PLAIN);
}

static char *put_transaction(struct ml_printer *printer, char *p,
			     const struct ml_dissection *dissection)
{
	if (dissection->role == ML_ROLE_RESPONSE) {
		p = ML_PUT(ML_STYLE(printer, p, ML_DIM), "  (");
		p = ml_put_duration(p, dissection->latency_ns);
		p = ML_PUT(p, " after #");
	} else {
		p = ML_PUT(ML_STYLE(printer, p, ML_YELLOW), "  (retry ");
		p = ml_put_decimal(p, dissection->retries);
		p = ML_PUT(p, " of #");
	}
	p = ML_PUT(ml_put_decimal(p, dissection->request), ")");
	return ML_STYLE(printer, p, ML_PLAIN);
}

char *ml_print_summary(struct ml_printer *printer, char *p, const struct ml_dissection *dissection)
{
	const struct ml_packet *packet = &dissection->packet;

	if (printer->options.output == ML_OUTPUT_SUMMARY) {
		p = ml_put_aligned(ML_STYLE(printer, p, ML_DIM), packet->record.number,
				   NUMBER_WIDTH);
		p = ml_put_seconds(ML_PUT(p, " "), dissection->relative_ns, SECONDS_WIDTH, 6);
		p = ML_PUT(ML_STYLE(printer, p, ML_PLAIN), "  ");
	}
	p = ml_put_named_place(p, &dissection->from, dissection->from_node);
	p = ml_put_named_place(ML_PUT(p, " > "), &dissection->to, dissection->to_node);
	p = put_title(printer, ML_PUT(p, "  "), dissection);
	p = put_modifier(p, packet);
	if (packet->class && packet->class->rmpp && ml_is_rmpp(packet->class, packet->mad) &&
	    !ml_is_only_segment(packet->mad))
		p = put_rmpp(p, packet->mad);
	p = ml_print_details(printer, p, dissection);
	if (ml_mad_status(packet->mad) || dissection->rmpp_fault || packet->mad.size < ML_MAD_SIZE)
		p = put_troubles(printer, p, dissection);
	if (dissection->request)
		p = put_transaction(printer, p, dissection);
	if (dissection->original) {
		p = ML_PUT(ML_STYLE(printer, p, ML_DIM), "  (copy of #");
		p = ML_PUT(ml_put_decimal(p, dissection->original), ")");
		p = ML_STYLE(printer, p, ML_PLAIN);
	}
	return ML_PUT(p, "\n");
}
