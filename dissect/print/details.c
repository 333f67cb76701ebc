// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* What a summary line says about the attribute. Each item starts with ", ". */
#include "codec/decimal.h"
#include "codec/device/device.h"
#include "codec/value.h"
#include "dissect/analysis/port.h"
#include "dissect/print/internal.h"

#define MAX_ITEMS 6
#define LONGEST_TEXT 64

/* The attributes whose first fields are not the telling ones. */
static const struct highlights {
	const struct ml_layout *layout;
	const struct ml_field *fields[MAX_ITEMS + 1];
} highlights[] = {
	{ LAYOUT_SwitchInfo, { FIELD_SwitchInfo_LinearFDBTop, FIELD_SwitchInfo_PortStateChange } },
	{ LAYOUT_SMInfo,
	  { FIELD_SMInfo_SMState, FIELD_SMInfo_GUID, FIELD_SMInfo_Priority,
	    FIELD_SMInfo_ActCount } },
	{ LAYOUT_PortInfoExtended, { FIELD_PortInfoExtended_FECModeActive } },
	{ LAYOUT_MlnxExtPortInfo, { FIELD_MlnxExtPortInfo_LinkSpeedActive } },
	{ LAYOUT_ClassPortInfo,
	  { FIELD_ClassPortInfo_CapabilityMask, FIELD_ClassPortInfo_CapabilityMask2,
	    FIELD_ClassPortInfo_RedirectLID } },
	{ LAYOUT_PathRecord,
	  { FIELD_PathRecord_SLID, FIELD_PathRecord_DLID, FIELD_PathRecord_DGID,
	    FIELD_PathRecord_SL, FIELD_PathRecord_MTU, FIELD_PathRecord_Rate } },
	{ LAYOUT_MCMemberRecord,
	  { FIELD_MCMemberRecord_MGID, FIELD_MCMemberRecord_MLID, FIELD_MCMemberRecord_PortGID,
	    FIELD_MCMemberRecord_JoinState } },
	{ LAYOUT_ConnectRequest,
	  { FIELD_ConnectRequest_LocalCommID, FIELD_ConnectRequest_LocalQPN,
	    FIELD_ConnectRequest_ServiceID } },
	{ LAYOUT_ConnectReply,
	  { FIELD_ConnectReply_LocalCommID, FIELD_ConnectReply_RemoteCommID,
	    FIELD_ConnectReply_LocalQPN } },
};

struct details {
	struct printer *printer;
	unsigned int items_left;
};

static char *put_label(char *p, const struct ml_field *field)
{
	return PUT(put_name(PUT(p, ", "), field->name), " ");
}

/* The tree keeps its memos under @field, so these are kept under the address of its bits. */
static char *put_field_number(struct printer *printer, char *p, const struct ml_field *field,
			      uint64_t value)
{
	char *end = memo_recall(printer, p, &field->bits, value);
	bool is_wide_mask;
	char *start;

	if (end)
		return end;
	is_wide_mask = field->bits.width > 8 && field->names && field->names->bit_count;
	start = put_label(p, field);
	end = is_wide_mask ? start : put_names(start, field->names, value, "|");
	if (end == start)
		end = put_number(start, field, value);
	if (ml_is_decimal(field) && field->unit)
		end = put_name(PUT(end, " "), field->unit);
	return memo_remember(printer, &field->bits, value, p, end);
}

static char *put_fields(struct details *details, char *p, const struct ml_layout *layout,
			struct ml_span image, unsigned int variant);

/* Zeros, arrays, keys, raw bytes and the masks that select counters are left out. */
static char *put_field(struct details *details, char *p, const struct ml_field *field,
		       struct ml_span image)
{
	struct ml_span bytes = ml_bytes(image, field->bits);
	uint64_t value = field_get_any(image, field->bits);

	if (field->bits.count || field->type == ML_KEY || field->type == ML_BYTES ||
	    !ml_fits(image, field->bits))
		return p;
	if (field->layout)
		return put_fields(details, p, field->layout, bytes, 0);
	if (ml_is_number(field) ? !value : !bytes_trim_zeros(bytes).size)
		return p;
	if (field->type == ML_HEX && strstr(field->name, "CounterSelect"))
		return p;
	details->items_left--;
	if (ml_is_number(field))
		return put_field_number(details->printer, p, field, value);
	if (field->type != ML_STRING)
		return put_bytes(put_label(p, field), field, bytes, ML_TEXT_TERMINAL);
	bytes = ml_slice(bytes, 0, LONGEST_TEXT);
	return PUT(put_bytes(PUT(p, ", \""), field, bytes, ML_TEXT_TERMINAL), "\"");
}

static char *put_node_info(struct printer *printer, char *p, struct ml_span info)
{
	uint64_t vendor = ml_get(info, NodeInfo_VendorID), id = ml_get(info, NodeInfo_DeviceID);
	uint64_t type = ml_get(info, NodeInfo_NodeType), ports = ml_get(info, NodeInfo_NumPorts);
	uint64_t key = vendor << 32 | id << 16 | type << 8 | ports;
	char *end = memo_recall(printer, p, LAYOUT_NodeInfo, key);

	if (!type)
		return p;
	if (!end) {
		const struct ml_device *device = ml_device_by_id(vendor, id);

		end = put_name(PUT(p, ", "), ml_value_name(ENUM_NodeType, type) ?: "?");
		if (device)
			end = put_name(PUT(end, ", "), device->title);
		end = put_count(PUT(end, ", "), ports, "port", "ports");
		memo_remember(printer, LAYOUT_NodeInfo, key, p, end);
	}
	p = put_hex(PUT(end, ", GUID "), ml_get(info, NodeInfo_NodeGUID), 64);
	return put_decimal(PUT(p, ", by port "), ml_get(info, NodeInfo_LocalPortNum));
}

static char *put_state_and_link(char *p, struct ml_span info, const struct port_link *link)
{
	uint64_t state = ml_get(info, PortInfo_PortState);
	uint64_t physical = ml_get(info, PortInfo_PortPhysicalState);

	if (state)
		p = put_name(PUT(p, ", "), ml_value_name(ENUM_PortState, state) ?: "?");
	if (physical && physical != PortPhysicalState_LinkUp)
		p = put_name(PUT(p, ", "), ml_value_name(ENUM_PortPhysicalState, physical) ?: "?");
	if (!link || !port_has_link(info, link))
		return p;
	p = put_link(PUT(p, ", "), link->width, link->speed);
	if (!link->missing)
		return p;
	p = PUT(p, " (");
	if (link->claimed != link->speed)
		p = PUT(p, "an extended speed is set, but ");
	return PUT(put_name(p, link->missing), " is clear)");
}

/* @link is NULL in a request, where the fields for the active link mean nothing. */
static char *put_port_info(struct printer *printer, char *p, struct ml_span info,
			   const struct port_link *link)
{
	uint64_t lid = ml_get(info, PortInfo_LID);
	uint64_t key =
		ml_get(info, PortInfo_PortState) << 8 | ml_get(info, PortInfo_PortPhysicalState);

	if (link)
		key |= UINT64_C(1) << 32 | link->width << 24 | link->speed << 16;
	if (link && link->missing)
		p = put_state_and_link(p, info, link);
	else
		p = memo_recall(printer, p, LAYOUT_PortInfo, key)
			    ?: memo_remember(printer, LAYOUT_PortInfo, key, p,
					     put_state_and_link(p, info, link));
	return lid ? put_decimal(PUT(p, ", LID "), lid) : p;
}

static char *put_notice(struct details *details, char *p, struct ml_span notice)
{
	uint64_t number = ml_get(notice, Notice_TrapNumber);
	const char *name = ml_value_name(ENUM_TrapNumber, number);

	if (ml_field_present(FIELD_Notice_TrapNumber, notice, 0)) {
		p = put_decimal(PUT(p, ", trap "), number);
		p = name ? put_name(PUT(p, " "), name) : p;
	}
	p = put_field(details, p, FIELD_Notice_IssuerLID, notice);
	ml_for_each_field(field, LAYOUT_Notice) {
		if (field->layout && ml_field_present(field, notice, 0))
			p = put_field(details, p, field, notice);
	}
	return p;
}

static char *put_socket(char *p, struct ml_span address, uint64_t port)
{
	char text[PUT_SLACK];
	size_t length = put_ip(text, address.data) - text;
	bool is_ipv6 = memchr(text, ':', length);

	p = put(is_ipv6 ? PUT(p, "[") : p, text, length);
	return put_decimal(is_ipv6 ? PUT(p, "]:") : PUT(p, ":"), port);
}

/* The connection that an RDMA-CM request is for. */
static char *put_sockets(char *p, struct ml_span request, const struct ml_field *ip_field)
{
	struct ml_span ip = ml_bytes(request, ip_field->bits);
	struct ml_span id = ml_bytes(request, ip_field->condition->selector->bits);

	if (!ml_field_present(ip_field, request, 0) || !ml_fits(ip, IPAddressing_DestinationIP))
		return p;
	p = put_socket(PUT(p, ", "), ml_bytes(ip, IPAddressing_SourceIP),
		       ml_get(ip, IPAddressing_SourcePort));
	return put_socket(PUT(p, " to "), ml_bytes(ip, IPAddressing_DestinationIP),
			  ml_get(id, IPServiceID_DestinationPort));
}

static char *put_fields(struct details *details, char *p, const struct ml_layout *layout,
			struct ml_span image, unsigned int variant)
{
	if (layout == LAYOUT_NodeInfo && image.size >= SIZEOF_NodeInfo)
		return put_node_info(details->printer, p, image);
	if (layout == LAYOUT_PortInfo)
		return put_port_info(details->printer, p, image, NULL);
	if (layout == LAYOUT_Notice && ml_fits(image, Notice_TrapNumber))
		return put_notice(details, p, image);
	if (layout == LAYOUT_ConnectRequest)
		p = put_sockets(p, image, FIELD_ConnectRequest_IP);
	if (layout == LAYOUT_ServiceIDResReq)
		return put_sockets(put_field(details, p, FIELD_ServiceIDResReq_ServiceID, image),
				   image, FIELD_ServiceIDResReq_IP);
	for (size_t i = 0; i < ML_COUNT(highlights); i++) {
		const struct ml_field *const *field = highlights[i].fields;

		if (highlights[i].layout != layout)
			continue;
		while (*field && details->items_left)
			p = put_field(details, p, *field++, image);
		return p;
	}
	if (!bytes_trim_zeros(ml_slice(image, 0, layout->size)).size)
		return p;
	ml_for_each_field(field, layout) {
		if (!details->items_left)
			break;
		if (ml_is_number(field) && !field_get_any(image, field->bits))
			continue;
		if (field_is_there(field, image, variant))
			p = put_field(details, p, field, image);
	}
	return p;
}

static char *put_items(struct printer *printer, char *p, const struct dissection *dissection)
{
	const struct ml_layout *attribute = dissection->packet.attribute;
	const struct images *images = &dissection->images;
	struct details details = { printer, MAX_ITEMS };
	struct port_link link;
	struct ml_span info;

	if (images->is_table)
		p = put_count(PUT(p, ", "), images->count, "record", "records");
	if (images->count != 1)
		return p;
	info = dissection_port(dissection, &link);
	if (info.size && attribute == LAYOUT_PortInfoRecord)
		p = put_field(&details, p, FIELD_PortInfoRecord_PortNum, images->bytes);
	if (info.size)
		return put_port_info(printer, p, info, &link);
	p = put_fields(&details, p, attribute, images->bytes, images->variant);
	if (!attribute->variant_count || dissection->role != ROLE_RESPONSE)
		return p;
	p = PUT(put_name(PUT(p, ", "), attribute->variants[images->variant]), " layout");
	return images->variant_is_assumed ? PUT(p, " assumed") : p;
}

char *print_details(struct printer *printer, char *p, const struct dissection *dissection)
{
	struct ml_span mad = dissection->packet.mad;
	char *end;

	if (ml_mad_is_smp(mad) && ml_get(mad, MAD_Method) == Method_Get)
		return p;
	end = put_items(printer, p, dissection);
	if (end != p)
		*p = ':';
	return end;
}
