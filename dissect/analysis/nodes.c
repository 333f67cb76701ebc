// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/analysis/nodes.h"

#include "codec/link.h"
#include "codec/wire.h"
#include "dissect/text.h"

/*
 * Where a path leads depends on who takes it. Its place holds what the last requester found, and
 * what earlier ones found moves to a table of its own, where it cannot push out a current place.
 */
struct place {
	struct ml_entry entry;
	uint64_t node_key;
	struct ml_node *node; /* stale if its key has changed */
	uint32_t requester;
};

struct fec_mode {
	struct ml_entry entry;
	uint8_t variant;
};

int ml_nodes_init(struct ml_nodes *nodes)
{
	nodes->nodes =
		(struct ml_table){ .entry_size = sizeof(struct ml_node), .limit = ML_MAX_NODES };
	nodes->places =
		(struct ml_table){ .entry_size = sizeof(struct place), .limit = ML_MAX_PORTS };
	nodes->earlier_places = nodes->places;
	nodes->fec_modes =
		(struct ml_table){ .entry_size = sizeof(struct fec_mode), .limit = ML_MAX_PORTS };
	if (ml_table_init(&nodes->nodes) || ml_table_init(&nodes->places) ||
	    ml_table_init(&nodes->earlier_places))
		return -1;
	return ml_table_init(&nodes->fec_modes);
}

void ml_nodes_destroy(struct ml_nodes *nodes)
{
	ml_table_destroy(&nodes->nodes);
	ml_table_destroy(&nodes->places);
	ml_table_destroy(&nodes->earlier_places);
	ml_table_destroy(&nodes->fec_modes);
}

ML_INLINE struct ml_node *node_in(const struct place *place)
{
	return place && place->node->entry.key == place->node_key ? place->node : NULL;
}

/* @is_own says whether the current requester is the one who found out. */
ML_INLINE const struct place *find_place(const struct ml_nodes *nodes, const struct ml_end *end,
					 bool *is_own)
{
	const struct place *place = ml_table_find(&nodes->places, end->place), *own;

	*is_own = end->kind != ML_END_PATH || (place && place->requester == nodes->requester);
	if (*is_own || !place)
		return place;
	own = ml_table_find(&nodes->earlier_places, ml_hash(end->place, nodes->requester));
	*is_own = own;
	return own ?: place;
}

ML_INLINE struct ml_node *find(const struct ml_nodes *nodes, const struct ml_end *end)
{
	return node_in(find_place(nodes, end, &(bool){ false }));
}

const struct ml_node *ml_node_at(const struct ml_nodes *nodes, const struct ml_end *end)
{
	return find(nodes, end);
}

bool ml_node_is_guess(const struct ml_nodes *nodes, const struct ml_end *end)
{
	bool is_own;

	find_place(nodes, end, &is_own);
	return !is_own;
}

const struct ml_node *ml_node_by_key(const struct ml_nodes *nodes, uint64_t key)
{
	return ml_table_find(&nodes->nodes, key);
}

struct ml_span ml_node_name(const struct ml_node *node)
{
	if (!node)
		return ml_span(NULL, 0);
	if (node->alias)
		return ml_span(node->alias, strlen(node->alias));
	return ml_span(node->description, node->description_length);
}

bool ml_is_end_port(const struct ml_node *node, unsigned int port)
{
	return !port || (node && node->type && node->type != NodeType_Switch);
}

bool ml_is_unicast_lid(unsigned int lid)
{
	return lid && lid <= FIELD_PortInfo_LID->set->max;
}

static void describe(struct ml_node *node, struct ml_span text)
{
	text = ml_string(ml_slice(text, 0, sizeof(node->description)));
	ml_copy(ML_SPAN(node->description), text);
	node->description_length = text.size;
	node->description_is_plain = ml_is_plain(text);
}

static void put_at(struct ml_table *places, uint64_t key, struct place contents)
{
	struct place *place = ml_table_use(places, key);

	contents.entry = place->entry;
	*place = contents;
}

static void bind(struct ml_nodes *nodes, const struct ml_end *end, struct ml_node *node)
{
	const struct place *last = ml_table_find(&nodes->places, end->place);
	const struct ml_node *old = find(nodes, end);

	/* What was learnt there without a GUID was about this node. */
	if (old && old != node && !old->guid && !node->description_length)
		describe(node, ml_node_name(old));
	if (last && end->kind == ML_END_PATH && last->requester != nodes->requester)
		put_at(&nodes->earlier_places, ml_hash(end->place, last->requester), *last);
	put_at(&nodes->places, end->place,
	       (struct place){
		       .node_key = node->entry.key, .node = node, .requester = nodes->requester });
}

static struct ml_node *find_or_add(struct ml_nodes *nodes, const struct ml_end *end)
{
	struct ml_node *node = find(nodes, end);

	if (!node) {
		node = ml_table_find_or_add(&nodes->nodes, end->place);
		bind(nodes, end, node);
	}
	return node;
}

static struct ml_node *learn_node_info(struct ml_nodes *nodes, struct ml_fact *fact)
{
	uint64_t guid = ml_get(fact->image, NodeInfo_NodeGUID);
	struct ml_node *node =
		guid ? ml_table_use(&nodes->nodes, guid) : find_or_add(nodes, &fact->end);

	if (node->guid != guid)
		node->alias = ml_name_map_find(nodes->name_map, guid)
				      ?: ml_name_map_find(nodes->name_map,
							  ml_get(fact->image, NodeInfo_PortGUID));
	node->guid = node->guid ?: guid;
	node->type = ml_get(fact->image, NodeInfo_NodeType);
	bind(nodes, &fact->end, node);
	fact->port = ml_get(fact->image, NodeInfo_LocalPortNum);
	return node;
}

static struct ml_node *learn_port_info(struct ml_nodes *nodes, struct ml_fact *fact)
{
	struct ml_node *node = find_or_add(nodes, &fact->end);
	struct ml_end lid = ml_lid_end(ml_get(fact->image, PortInfo_LID));
	const struct ml_node *owner;

	if (!ml_is_end_port(node, fact->port))
		return node;
	node->capabilities = ml_get(fact->image, PortInfo_CapabilityMask);
	node->capabilities2 = ml_get(fact->image, PortInfo_CapabilityMask2);
	node->has_capabilities = true;
	if (!fact->port && node->type && node->type != NodeType_Switch)
		fact->port = ml_get(fact->image, PortInfo_LocalPortNum);
	owner = find(nodes, &lid);
	if (ml_is_unicast_lid(lid.lid) && owner != node &&
	    (!owner || (node->guid && !ml_node_is_guess(nodes, &fact->end))))
		bind(nodes, &lid, node);
	return node;
}

static void learn_fec_mode(struct ml_nodes *nodes, const struct ml_fact *fact)
{
	uint64_t key = ml_hash(find_or_add(nodes, &fact->end)->entry.key, fact->port);
	struct fec_mode *fec = ml_table_find_or_add(&nodes->fec_modes, key);

	fec->variant = ml_shows_rs_fec(fact->image) ? VARIANT_PortExtendedSpeedsCounters_rs_fec
						    : VARIANT_PortExtendedSpeedsCounters_plain;
}

static void learn(struct ml_nodes *nodes, const struct ml_dissection *dissection,
		  struct ml_fact *fact)
{
	switch (fact->image.size < fact->layout->size ? 0 : fact->layout->id) {
	case ATTR_NodeInfo:
		fact->node = learn_node_info(nodes, fact);
		break;
	case ATTR_PortInfo:
		fact->node = learn_port_info(nodes, fact);
		break;
	case ATTR_SMInfo:
		fact->node = find_or_add(nodes, &fact->end);
		break;
	case ATTR_NodeDescription:
		describe(find_or_add(nodes, &fact->end), fact->image);
		return;
	case ATTR_PortInfoExtended:
		learn_fec_mode(nodes, fact);
		return;
	default:
		return;
	}
	if (!nodes->observer->fact)
		return;
	fact->is_guess = ml_node_is_guess(nodes, &fact->end);
	nodes->observer->fact(nodes->observer->context, dissection, fact);
}

static void learn_record(struct ml_nodes *nodes, const struct ml_dissection *dissection,
			 struct ml_span record)
{
	const struct {
		uint16_t id;
		const struct ml_field *part;
		struct ml_bits lid, port;
	} parts[] = {
		{ ATTR_NodeRecord, FIELD_NodeRecord_NodeInfo, NodeRecord_LID, { 0 } },
		{ ATTR_NodeRecord, FIELD_NodeRecord_NodeDescription, NodeRecord_LID, { 0 } },
		{ ATTR_SMInfoRecord, FIELD_SMInfoRecord_SMInfo, SMInfoRecord_LID, { 0 } },
		{ ATTR_PortInfoRecord, FIELD_PortInfoRecord_PortInfo, PortInfoRecord_EndportLID,
		  PortInfoRecord_PortNum },
		{ ATTR_PortInfoExtendedRecord, FIELD_PortInfoExtendedRecord_PortInfoExtended,
		  PortInfoExtendedRecord_EndportLID, PortInfoExtendedRecord_PortNum },
	};

	for (size_t i = 0; i < ML_COUNT(parts); i++) {
		if (parts[i].id != dissection->packet.attribute->id ||
		    !ml_is_unicast_lid(ml_get(record, parts[i].lid)))
			continue;
		learn(nodes, dissection,
		      &(struct ml_fact){ .layout = parts[i].part->layout,
					 .image = ml_bytes(record, parts[i].part->bits),
					 .end = ml_lid_end(ml_get(record, parts[i].lid)),
					 .port = ml_get(record, parts[i].port) });
	}
}

static void learn_answer(struct ml_nodes *nodes, const struct ml_dissection *dissection)
{
	struct ml_span mad = dissection->packet.mad;
	const struct ml_images *images = &dissection->images;

	if (ml_is_smp(mad)) {
		learn(nodes, dissection,
		      &(struct ml_fact){ .layout = dissection->packet.attribute,
					 .image = images->bytes,
					 .end = dissection->from,
					 .port = ml_modifier_port(mad) });
	} else if (ml_get(mad, MAD_MgmtClass) == CLASS_SubnAdm) {
		for (size_t i = 0; i < images->count; i++)
			learn_record(nodes, dissection, ml_image(images, i));
	}
}

static void choose_variant(const struct ml_nodes *nodes, const struct ml_node *node,
			   struct ml_images *images)
{
	uint64_t port = ml_get(images->bytes, PortExtendedSpeedsCounters_PortSelect);
	const struct fec_mode *fec =
		ml_table_find(&nodes->fec_modes, ml_hash(node->entry.key, port));

	/* On an adapter, port 0 stands for the one that the request came in by. */
	if (!fec && node->type != NodeType_Switch)
		fec = ml_table_find(&nodes->fec_modes, ml_hash(node->entry.key, 0));
	if (fec) {
		images->variant = fec->variant;
		images->variant_is_assumed = false;
	}
}

void ml_nodes_track(struct ml_nodes *nodes, struct ml_dissection *dissection)
{
	const struct ml_packet *packet = &dissection->packet;
	bool is_answer = dissection->role == ML_ROLE_RESPONSE || dissection->images.is_reassembled;
	const struct ml_node *holder;

	dissection->nodes = nodes;
	nodes->requester = ml_get(packet->mad, MAD_TransactionID) >> 32;
	if (is_answer && dissection->images.count && !ml_mad_status(packet->mad) &&
	    !dissection->original)
		learn_answer(nodes, dissection);
	dissection->from_node = find(nodes, &dissection->from);
	dissection->to_node = find(nodes, &dissection->to);
	holder = is_answer ? dissection->from_node : dissection->to_node;
	if (holder && packet->attribute == LAYOUT_PortExtendedSpeedsCounters)
		choose_variant(nodes, holder, &dissection->images);
}
