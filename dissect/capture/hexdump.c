// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Makes packets of hex dumps: of whole packets, of MADs, and of the data of an attribute. */
#include <ctype.h>
#include <rdma/ib_user_mad.h>
#include <sys/param.h>

#include "codec/rmpp.h"
#include "dissect/capture/container.h"
#include "dissect/capture/hex_text.h"
#include "dissect/capture/links.h"

#define SMP_DATA_SIZE SIZEOF_NodeDescription

/* The last request in a diagnostic's debug output. */
struct dumped_request {
	uint8_t mad[ML_MAD_SIZE];
	uint16_t lid;
	unsigned int timeouts;
	bool awaits_data; /* smpdump prints only the data of the response */
};

/* What is still to be returned of the last dump. */
struct pending {
	struct ml_span packet;
	uint32_t link_type;
	struct ml_span mads; /* one after another */
	struct ml_span message;
	uint32_t segments_taken;
	uint16_t slid, dlid;
};

struct hex {
	struct pending pending;
	struct dumped_request request;
	bool has_found_one;
	bool has_headers; /* so a dump without a header is other output, not an attribute */
	unsigned long bare_line;
	unsigned long other_packets; /* hold no MAD, but have frame numbers */
	uint8_t mad[ML_MAD_SIZE];
	uint8_t record[ML_CAPTURE_RECORD_MAX];
	struct hex_text text;
};

static bool recognise(struct ml_span head)
{
	for (size_t i = 0; i < head.size; i++) {
		if (head.data[i] < ' ' && !isspace(head.data[i]))
			return false;
	}
	return true;
}

static bool is_mad(struct ml_span bytes)
{
	return bytes.size >= SIZEOF_MAD &&
	       ml_get(bytes, MAD_BaseVersion) == FIELD_MAD_BaseVersion->default_value;
}

static bool has_response_bit(struct ml_span mad)
{
	return ml_get(mad, MAD_Method) & ML_METHOD_RESPONSE;
}

/* The kernel sets the upper half of a request's transaction ID after the request is printed. */
static bool belongs_to_request(const struct hex *hex, struct ml_span mad)
{
	return (uint32_t)ml_get(mad, MAD_TransactionID) ==
	       (uint32_t)ml_get(ML_SPAN(hex->request.mad), MAD_TransactionID);
}

static void take_message(struct hex *hex, struct ml_span message)
{
	if (!is_mad(message))
		return;
	if (ml_rmpp_is_active(message))
		hex->pending.message = message;
	else
		hex->pending.mads = ml_slice(message, 0, ML_MAD_SIZE);
}

static void take_request(struct hex *hex, struct ml_span message, uint16_t lid)
{
	hex->request = (struct dumped_request){ .lid = lid };
	ml_copy(ML_SPAN(hex->request.mad), message);
	hex->pending.dlid = lid;
	take_message(hex, message);
}

static void take_umad(struct hex *hex, struct ml_span umad)
{
	struct ib_user_mad_hdr header = { 0 };
	size_t header_size = sizeof(header);

	if (umad.size == sizeof(struct ib_user_mad_hdr_old) + ML_MAD_SIZE)
		header_size = sizeof(struct ib_user_mad_hdr_old);
	ml_copy(ml_span(&header, header_size), umad);
	take_request(hex, ml_from(umad, header_size), be16toh(header.lid));
}

/* The kernel hands a request back each time that it times out. */
static void take_timeout(struct hex *hex)
{
	bool was_retry = hex->request.timeouts++;

	if (was_retry && is_mad(ML_SPAN(hex->request.mad))) {
		hex->pending.mads = ML_SPAN(hex->request.mad);
		hex->pending.dlid = hex->request.lid;
	}
}

static void take_received(struct hex *hex, struct ml_span mad)
{
	if (!is_mad(mad))
		return;
	if (!has_response_bit(mad)) {
		if (belongs_to_request(hex, mad))
			take_timeout(hex);
		return;
	}
	if (hex->request.lid && belongs_to_request(hex, mad))
		hex->pending.slid = hex->request.lid;
	hex->pending.mads = ml_slice(mad, 0, ML_MAD_SIZE);
}

static void take_named(struct hex *hex, const struct hex_dump *dump)
{
	if (dump->kind == HEX_SENT_DATA)
		return;
	hex->has_headers = true;
	if (dump->kind == HEX_UMAD_SENT) {
		take_umad(hex, dump->bytes);
	} else if (dump->kind == HEX_MAD_RECEIVED) {
		take_received(hex, dump->bytes);
	} else if (has_response_bit(dump->bytes)) {
		take_message(hex, dump->bytes);
	} else {
		take_request(hex, dump->bytes, ML_LID_PERMISSIVE);
		hex->request.awaits_data = dump->kind == HEX_MAD_SENT;
	}
}

/* smpdump's response has the header of its request, but for the method and the status. */
static void take_smp_data(struct hex *hex, const struct hex_dump *dump)
{
	struct ml_span mad = ML_SPAN(hex->mad);

	ml_copy(mad, ML_SPAN(hex->request.mad));
	ml_set(mad, MAD_Method, Method_GetResp);
	ml_set(mad, MAD_Status, dump->smp_status);
	ml_copy(ml_mad_data(mad, ml_class_by_id(&ml_builtin_schema, CLASS_Subn, 0), NULL),
		dump->bytes);
	hex->request.awaits_data = false;
	if (!hex->text.smpdump_timed_out)
		hex->pending.mads = mad;
}

/* Puts the header of a response in front of the data. */
static void take_attribute(struct hex *hex, struct ml_span data, const struct read_options *options)
{
	const struct ml_class *class = ml_class_of(options->schema, options->attribute);
	struct ml_span mad = ML_SPAN(hex->mad);

	memset(mad.data, 0, mad.size);
	ml_mad_init(mad, class, Method_GetResp, options->attribute->id);
	ml_copy(ml_mad_data(mad, class, options->attribute), data);
	hex->pending.mads = mad;
}

static bool is_row_of_mads(struct ml_span bytes)
{
	for (; bytes.size >= ML_MAD_SIZE; bytes = ml_from(bytes, ML_MAD_SIZE)) {
		if (!is_mad(bytes))
			return false;
	}
	return !bytes.size;
}

static void take_mads(struct hex *hex, const struct hex_dump *dump)
{
	if (is_row_of_mads(dump->bytes))
		hex->pending.mads = dump->bytes;
	else if (dump->has_offsets && dump->bytes.size > ML_MAD_SIZE)
		take_message(hex, dump->bytes);
	else
		hex->pending.mads = ml_slice(dump->bytes, 0, ML_MAD_SIZE);
}

static void take_unnamed(struct hex *hex, const struct hex_dump *dump,
			 const struct read_options *options)
{
	struct ml_span bytes = dump->bytes;
	size_t packet_size;
	uint32_t link_type = link_type_guess(bytes, &packet_size);

	if (link_type) {
		hex->pending.packet =
			ml_slice(bytes, 0, dump->has_offsets ? RECORD_MAX : packet_size);
		hex->pending.link_type = link_type;
		hex->has_headers = true;
	} else if (hex->request.awaits_data && bytes.size == SMP_DATA_SIZE) {
		take_smp_data(hex, dump);
	} else if (hex->has_headers && (bytes.size != ML_MAD_SIZE || !is_mad(bytes))) {
		hex->other_packets += dump->has_offsets;
	} else if (options->attribute && bytes.size && bytes.size < ML_MAD_SIZE) {
		take_attribute(hex, bytes, options);
	} else if (bytes.size != SMP_DATA_SIZE && is_mad(bytes)) {
		take_mads(hex, dump);
	} else {
		if (bytes.size == SMP_DATA_SIZE)
			hex->bare_line = dump->line;
		hex->other_packets += dump->has_offsets;
	}
}

/* Makes a packet around a MAD, which is shorter than ML_MAD_SIZE if its dump was cut. */
static void wrap(struct hex *hex, struct ml_span mad, struct capture_record *record)
{
	uint32_t qp = !ml_mad_is_smp(mad);
	struct ml_address address = { .slid = hex->pending.slid,
				      .dlid = hex->pending.dlid,
				      .pkey = FIELD_BTH_P_Key->default_value,
				      .source_qp = qp,
				      .dest_qp = qp };
	size_t end = ml_capture_record(hex->record, 0, &address, mad);
	size_t headers = SIZEOF_LRH + SIZEOF_BTH + SIZEOF_DETH;
	size_t whole = headers + ML_MAD_SIZE + ML_ICRC_SIZE + ML_VCRC_SIZE;

	*record = (struct capture_record){
		.bytes = ml_span(hex->record + end - whole,
				 mad.size < ML_MAD_SIZE ? headers + mad.size : whole),
		.wire_size = whole,
		.link_type = LINKTYPE_INFINIBAND,
	};
}

static void next_packet(struct hex *hex, struct capture_record *record)
{
	struct pending *pending = &hex->pending;

	*record = (struct capture_record){ .bytes = pending->packet,
					   .wire_size = pending->packet.size,
					   .link_type = pending->link_type };
	if (hex->other_packets) {
		hex->other_packets--;
		record->bytes.size = 0;
	} else {
		pending->packet.size = 0;
	}
}

static bool next_pending(struct hex *hex, struct capture_record *record)
{
	struct pending *pending = &hex->pending;

	if (pending->packet.size) {
		next_packet(hex, record);
	} else if (pending->mads.size) {
		wrap(hex, ml_slice(pending->mads, 0, ML_MAD_SIZE), record);
		pending->mads = ml_from(pending->mads, ML_MAD_SIZE);
	} else if (pending->message.size &&
		   pending->segments_taken < ml_rmpp_segment_count(pending->message)) {
		ml_rmpp_segment(hex->mad, pending->message, ++pending->segments_taken);
		wrap(hex, ML_SPAN(hex->mad), record);
	} else {
		return false;
	}
	return true;
}

static int explain_no_mads(const struct hex *hex, struct ml_error *error)
{
	if (hex->bare_line)
		return ml_fail(
			error,
			"line %lu: %d bytes look like the data of an SMP without its header; name the attribute with --attribute",
			hex->bare_line, SMP_DATA_SIZE);
	if (hex->text.has_messages)
		return ml_fail(
			error,
			"this debug output has no dump of a MAD; use -dd, or madlab record for a diagnostic that dumps none");
	return ml_fail(error, "byte 0: not a capture (pcap, pcapng, ERF or a hex dump of a MAD)");
}

static int next_record(struct container *container, struct capture_record *record,
		       struct ml_error *error)
{
	struct hex *hex = container->state;
	const struct hex_dump *dump = &hex->text.dump;

	hex->text.source = container->source;
	while (!next_pending(hex, record)) {
		int status = hex_text_next(&hex->text, error);

		if (status == 0 && !hex->has_found_one)
			return explain_no_mads(hex, error);
		if (status <= 0)
			return status;
		/* The permissive LID stands for an address that the dump does not give. */
		hex->pending =
			(struct pending){ .slid = ML_LID_PERMISSIVE, .dlid = ML_LID_PERMISSIVE };
		if (dump->kind == HEX_UNNAMED)
			take_unnamed(hex, dump, container->options);
		else
			take_named(hex, dump);
	}
	hex->has_found_one = true;
	return 1;
}

static void close_hex(struct container *container)
{
	struct hex *hex = container->state;

	hex_text_free(&hex->text);
}

const struct container_format hex_format = {
	.format = FORMAT_HEX,
	.state_size = sizeof(struct hex),
	.recognise = recognise,
	.next = next_record,
	.close = close_hex,
};
