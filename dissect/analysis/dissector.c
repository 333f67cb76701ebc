// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/analysis/dissector.h"

#include <stdlib.h>
#include <sys/param.h>

#include "codec/rmpp.h"
#include "codec/wire.h"
#include "dissect/analysis/copies.h"
#include "dissect/analysis/reassembly.h"
#include "dissect/analysis/transactions.h"

#define NEEDS_FACTS (TRACK_FACTS | TRACK_NODES)

struct dissector {
	struct dissector_options options;
	struct transactions transactions;
	struct reassembly reassembly;
	struct known_nodes nodes;
	struct copies copies;
	const struct ml_layout **modifiers; /* by an attribute's index */
	uint64_t earlier_records, first_unix_ns;
	struct dissection dissection;
};

/* The struct that spells out the modifier of PortInfo is named PortInfoModifier, and so on. */
static int find_modifiers(struct dissector *dissector)
{
	static const char suffix[] = "Modifier";
	const struct ml_schema *schema = dissector->options.schema;

	dissector->modifiers = calloc(schema->layout_count, sizeof(const struct ml_layout *));
	if (!dissector->modifiers)
		return -1;
	for (size_t i = 0; i < schema->layout_count; i++) {
		const char *name = schema->layouts[i]->name, *end = strstr(name, suffix);
		const struct ml_layout *attribute;
		char stem[128];

		if (!end || end[strlen(suffix)])
			continue;
		snprintf(stem, sizeof(stem), "%.*s", (int)(end - name), name);
		attribute = ml_layout_by_name(schema, stem);
		if (attribute)
			dissector->modifiers[attribute->index] = schema->layouts[i];
	}
	return 0;
}

struct dissector *dissector_new(const struct dissector_options *options, struct ml_error *error)
{
	struct dissector *dissector = calloc(1, sizeof(*dissector));

	ml_fail(error, "out of memory");
	if (!dissector)
		return NULL;
	dissector->options = *options;
	dissector->options.schema = options->schema ?: &ml_builtin_schema;
	dissector->nodes.name_map = options->name_map;
	dissector->dissection.unanswered = options->unanswered;
	dissector->dissection.nodes = &dissector->nodes;
	if (transactions_init(&dissector->transactions, &dissector->options.observer) ||
	    reassembly_init(&dissector->reassembly, &dissector->options.observer) ||
	    nodes_init(&dissector->nodes) || copies_init(&dissector->copies) ||
	    find_modifiers(dissector)) {
		dissector_free(dissector);
		return NULL;
	}
	return dissector;
}

void dissector_free(struct dissector *dissector)
{
	if (!dissector)
		return;
	ml_table_destroy(&dissector->transactions.waiting);
	reassembly_destroy(&dissector->reassembly);
	nodes_destroy(&dissector->nodes);
	copies_destroy(&dissector->copies);
	free(dissector->modifiers);
	free(dissector);
}

static bool has_layout(const struct packet_layers *packet)
{
	return packet->attribute && packet->attribute->size;
}

static void set_image(struct dissection *dissection, struct ml_span data)
{
	if (has_layout(&dissection->packet))
		dissection->images = (struct images){ .bytes = data,
						      .count = data.size != 0,
						      .stride = data.size };
	else if (!dissection->payload.size)
		dissection->payload = data;
}

/* Takes the data of a whole RMPP message, or of as much as was captured. */
static void set_message(struct dissection *dissection, struct ml_span data)
{
	const struct packet_layers *packet = &dissection->packet;
	size_t stride, rest;

	set_image(dissection, data);
	if (!has_layout(packet) || ml_get(packet->mad, MAD_MgmtClass) != CLASS_SubnAdm ||
	    !role_is_response(packet->mad))
		return;
	stride = ml_sa_record_stride(packet->mad, packet->attribute);
	rest = data.size % stride;
	dissection->images.is_table = true;
	dissection->images.stride = stride;
	dissection->images.count = data.size / stride;
	/* The last record may lack its padding, or be cut short with the packet. */
	if (rest >= packet->attribute->size || (rest && packet->mad.size < ML_MAD_SIZE))
		dissection->images.count++;
}

static void find_rmpp_images(struct dissector *dissector, struct dissection *dissection)
{
	struct ml_span mad = dissection->packet.mad, message = { 0 };

	if (dissector->options.tracking & (TRACK_RMPP | NEEDS_FACTS) && !dissection->original)
		message = reassemble(&dissector->reassembly, dissection);
	if (ml_get(mad, RMPP_RMPPType) != RMPPType_Data)
		return;
	if (rmpp_is_only_segment(mad)) {
		set_message(dissection, ml_rmpp_segment_data(mad));
	} else if (mad.size < ML_MAD_SIZE && ml_get(mad, RMPP_RMPPFlags) & RMPPFlags_First) {
		set_message(dissection, dissection->packet.data);
	} else {
		dissection->payload = dissection->packet.data;
		if (message.size) {
			set_message(dissection, message);
			dissection->images.is_reassembled = true;
		}
	}
}

/* The first variant, unless there is something in a field that only a later one has room for. */
static void assume_variant(const struct ml_layout *layout, struct images *images)
{
	size_t first_end = 0;

	ml_for_each_field(field, layout) {
		if (field->variant <= 1)
			first_end = MAX(first_end, field->bits.at + ml_extent(field->bits));
	}
	ml_for_each_field(field, layout) {
		if (field->bits.at >= first_end && ml_get(images->bytes, field->bits))
			images->variant = field->variant - 1;
	}
	images->variant_is_assumed = true;
}

static struct packet_layer find_view(const struct dissector *dissector,
				     const struct packet_layers *packet)
{
	struct ml_span id = ml_slice(packet->data, 0, 0);

	if (mad_is_b_key_trap(packet))
		return (struct packet_layer){ LAYOUT_TrapB_Key,
					      ml_bytes(packet->data, Notice_DataDetails) };
	if (packet->attribute == LAYOUT_ConnectRequest)
		id = ml_bytes(packet->data, ConnectRequest_ServiceID);
	if (packet->attribute == LAYOUT_ServiceIDResReq)
		id = ml_bytes(packet->data, ServiceIDResReq_ServiceID);
	if (ml_get(id, IPServiceID_Prefix) == FIELD_IPServiceID_Prefix->default_value)
		return (struct packet_layer){ LAYOUT_IPServiceID, id };
	return (struct packet_layer){ dissector->modifiers[packet->attribute->index],
				      ml_bytes(packet->mad, MAD_AttributeModifier) };
}

static void take_fact(struct dissector *dissector, struct fact *fact)
{
	const struct dissector_observer *observer = &dissector->options.observer;
	const struct known_node *node = NULL;

	if (dissector->options.tracking & TRACK_NODES)
		node = nodes_learn(&dissector->nodes, fact);
	if (observer->fact)
		observer->fact(observer->context, &dissector->dissection, fact, node);
}

static void take_facts(struct dissector *dissector, const struct dissection *dissection)
{
	struct ml_span mad = dissection->packet.mad;
	struct fact facts[RECORD_MAX_FACTS];

	if (!dissection_is_answer(dissection) || ml_mad_status(mad) || dissection->original)
		return;
	if (ml_get(mad, MAD_MgmtClass) != CLASS_SubnAdm) {
		if (fact_of_answer(mad, &dissection->from, facts))
			take_fact(dissector, facts);
		return;
	}
	for (size_t record = 0; record < dissection->images.count; record++) {
		size_t count = facts_of_record(ml_get(mad, MAD_AttributeID),
					       images_at(&dissection->images, record), facts);

		for (size_t i = 0; i < count; i++)
			take_fact(dissector, &facts[i]);
	}
}

static void dissect(struct dissector *dissector, struct dissection *dissection)
{
	const struct packet_layers *packet = &dissection->packet;
	unsigned int tracking = dissector->options.tracking;
	bool is_rmpp = rmpp_is_packet(packet->class, packet->mad);

	dissection->role = role_of(packet->mad, is_rmpp);
	dissection->images = (struct images){ 0 };
	dissection->payload = ml_span(NULL, 0);
	dissection->original = 0;
	if (copies_may_hold(packet))
		dissection->original = copies_find_original(&dissector->copies, packet);
	dissection->request = 0;
	dissection->retries = 0;
	dissection->rmpp_fault = NULL;
	dissection->view.layout = NULL;
	if (tracking & (TRACK_TRANSACTIONS | NEEDS_FACTS) || (is_rmpp && tracking))
		places_of_mad(packet->mad, &packet->address, packet_has_lids(packet),
			      dissection->role == ROLE_RESPONSE, &dissection->from,
			      &dissection->to);
	if (is_rmpp)
		find_rmpp_images(dissector, dissection);
	else if (mad_is_b_key_trap(packet))
		set_image(dissection, ml_slice(packet->data, 0, Notice_DataDetails.at / 8));
	else
		set_image(dissection, packet->data);
	if (dissection->images.bytes.data && packet->attribute->variant_count)
		assume_variant(packet->attribute, &dissection->images);
	if (tracking & NEEDS_FACTS)
		take_facts(dissector, dissection);
	if (tracking & TRACK_NODES)
		nodes_name_ends(&dissector->nodes, dissection);
	if (tracking & TRACK_TRANSACTIONS && !dissection->original)
		transactions_track(&dissector->transactions, dissection);
	if (tracking & TRACK_VIEWS && packet->attribute)
		dissection->view = find_view(dissector, packet);
}

int dissector_next(struct dissector *dissector, struct reader *reader,
		   const struct dissection **dissection, struct ml_error *error)
{
	struct capture_record *record = &dissector->dissection.packet.record;
	int status = reader_next(reader, &dissector->dissection.packet, error);

	if (!dissector->earlier_records)
		dissector->first_unix_ns = reader_totals(reader)->first_unix_ns;
	if (status <= 0) {
		dissector->earlier_records += reader_totals(reader)->records;
		return status;
	}
	record->number += dissector->earlier_records;
	dissector->dissection.relative_ns = (int64_t)(record->unix_ns - dissector->first_unix_ns);
	dissect(dissector, &dissector->dissection);
	*dissection = &dissector->dissection;
	return 1;
}

void dissector_finish(struct dissector *dissector)
{
	transactions_finish(&dissector->transactions);
	reassembly_finish(&dissector->reassembly);
}

void dissector_report_losses(const struct dissector *dissector, loss_reporter *report)
{
	const struct known_nodes *nodes = &dissector->nodes;

	report("open requests", dissector->transactions.waiting.forgotten);
	report("unfinished RMPP transfers", dissector->reassembly.forgotten);
	report("nodes", nodes->nodes.forgotten);
	report("addresses of nodes", nodes->places.forgotten);
	report("directed routes of earlier programs", nodes->earlier_places.forgotten);
	report("FEC modes", nodes->fec_modes.forgotten);
}

struct known_nodes *dissector_nodes(struct dissector *dissector)
{
	return &dissector->nodes;
}
