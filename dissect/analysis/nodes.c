// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/analysis/nodes.h"

#include "codec/link.h"
#include "codec/wire.h"
#include "dissect/put.h"

/*
 * Where a path leads depends on who takes it. Its entry holds what the last requester found, and
 * what earlier ones found moves to a table of its own, where it cannot push out a current place.
 */
struct occupant {
	struct ml_entry entry;
	uint64_t node_key;
	struct known_node *node; /* stale if its key has changed */
	uint32_t requester;
};

struct fec_mode {
	struct ml_entry entry;
	uint8_t variant;
};

int nodes_init(struct known_nodes *nodes)
{
	nodes->nodes = (struct ml_table){ .entry_size = sizeof(struct known_node),
					  .limit = MAX_KNOWN_NODES };
	nodes->places = (struct ml_table){ .entry_size = sizeof(struct occupant),
					   .limit = MAX_KNOWN_PORTS };
	nodes->earlier_places = nodes->places;
	nodes->fec_modes = (struct ml_table){ .entry_size = sizeof(struct fec_mode),
					      .limit = MAX_KNOWN_PORTS };
	if (ml_table_init(&nodes->nodes) || ml_table_init(&nodes->places) ||
	    ml_table_init(&nodes->earlier_places))
		return -1;
	return ml_table_init(&nodes->fec_modes);
}

void nodes_destroy(struct known_nodes *nodes)
{
	ml_table_destroy(&nodes->nodes);
	ml_table_destroy(&nodes->places);
	ml_table_destroy(&nodes->earlier_places);
	ml_table_destroy(&nodes->fec_modes);
}

ML_INLINE struct known_node *node_in(const struct occupant *occupant)
{
	return occupant && occupant->node->entry.key == occupant->node_key ? occupant->node : NULL;
}

/* @is_own says whether the current requester is the one who found out. */
ML_INLINE const struct occupant *find_occupant(const struct known_nodes *nodes,
					       const struct place *place, bool *is_own)
{
	const struct occupant *occupant = ml_table_find(&nodes->places, place->key), *own;

	*is_own =
		place->kind != PLACE_PATH || (occupant && occupant->requester == nodes->requester);
	if (*is_own || !occupant)
		return occupant;
	own = ml_table_find(&nodes->earlier_places, ml_hash(place->key, nodes->requester));
	*is_own = own;
	return own ?: occupant;
}

ML_INLINE struct known_node *find(const struct known_nodes *nodes, const struct place *place)
{
	return node_in(find_occupant(nodes, place, &(bool){ false }));
}

const struct known_node *known_node_at(const struct known_nodes *nodes, const struct place *place)
{
	return find(nodes, place);
}

bool known_node_is_guess(const struct known_nodes *nodes, const struct place *place)
{
	bool is_own;

	find_occupant(nodes, place, &is_own);
	return !is_own;
}

const struct known_node *known_node_by_key(const struct known_nodes *nodes, uint64_t key)
{
	return ml_table_find(&nodes->nodes, key);
}

const struct known_node *known_node_identify(const struct known_nodes *nodes, uint64_t key,
					     const struct place *place)
{
	const struct known_node *node = key ? known_node_by_key(nodes, key) : NULL;

	if (place && (!node || !node->guid))
		return find(nodes, place) ?: node;
	return node;
}

struct ml_span known_node_name(const struct known_node *node)
{
	if (!node)
		return ml_span(NULL, 0);
	if (node->alias)
		return ml_span(node->alias, strlen(node->alias));
	return ml_span(node->description, node->description_length);
}

bool known_node_is_end_port(const struct known_node *node, unsigned int port)
{
	return !port || (node && node->type && node->type != NodeType_Switch);
}

static void describe(struct known_node *node, struct ml_span text)
{
	text = bytes_up_to_zero(ml_slice(text, 0, sizeof(node->description)));
	ml_copy(ML_SPAN(node->description), text);
	node->description_length = text.size;
	node->description_is_plain = text_is_plain(text);
}

static void put_at(struct ml_table *places, uint64_t key, struct occupant contents)
{
	struct occupant *occupant = ml_table_use(places, key);

	contents.entry = occupant->entry;
	*occupant = contents;
}

static void bind(struct known_nodes *nodes, const struct place *place, struct known_node *node)
{
	const struct occupant *last = ml_table_find(&nodes->places, place->key);
	const struct known_node *old = find(nodes, place);

	/* What was learnt there without a GUID was about this node. */
	if (old && old != node && !old->guid && !node->description_length)
		describe(node, known_node_name(old));
	if (place->kind == PLACE_LID)
		node->lid = place->lid;
	if (last && place->kind == PLACE_PATH && last->requester != nodes->requester)
		put_at(&nodes->earlier_places, ml_hash(place->key, last->requester), *last);
	put_at(&nodes->places, place->key,
	       (struct occupant){
		       .node_key = node->entry.key, .node = node, .requester = nodes->requester });
}

static struct known_node *find_or_add(struct known_nodes *nodes, const struct place *place)
{
	struct known_node *node = find(nodes, place);

	if (!node) {
		node = ml_table_find_or_add(&nodes->nodes, place->key);
		bind(nodes, place, node);
	}
	return node;
}

static const char *alias_of(const struct known_nodes *nodes, uint64_t node_guid, uint64_t port_guid)
{
	return name_map_find(nodes->name_map, node_guid)
		       ?: name_map_find(nodes->name_map, port_guid);
}

static struct known_node *learn_node_info(struct known_nodes *nodes, const struct fact *fact)
{
	uint64_t guid = ml_get(fact->image, NodeInfo_NodeGUID);
	struct known_node *node =
		guid ? ml_table_use(&nodes->nodes, guid) : find_or_add(nodes, &fact->place);

	if (node->guid != guid)
		node->alias = alias_of(nodes, guid, ml_get(fact->image, NodeInfo_PortGUID));
	node->guid = node->guid ?: guid;
	node->type = ml_get(fact->image, NodeInfo_NodeType);
	node->device_id = ml_get(fact->image, NodeInfo_DeviceID);
	bind(nodes, &fact->place, node);
	return node;
}

static void learn_capabilities(struct known_node *node, struct ml_span port_info)
{
	node->capabilities = ml_get(port_info, PortInfo_CapabilityMask);
	node->capabilities2 = ml_get(port_info, PortInfo_CapabilityMask2);
	node->has_capabilities = true;
}

static struct known_node *learn_port_info(struct known_nodes *nodes, struct fact *fact)
{
	struct known_node *node = find_or_add(nodes, &fact->place);
	struct place lid = place_of_lid(ml_get(fact->image, PortInfo_LID));
	const struct known_node *owner;

	if (!known_node_is_end_port(node, fact->port))
		return node;
	learn_capabilities(node, fact->image);
	if (!fact->port && node->type && node->type != NodeType_Switch)
		fact->port = ml_get(fact->image, PortInfo_LocalPortNum);
	owner = find(nodes, &lid);
	if (ml_lid_is_unicast(lid.lid) && owner != node &&
	    (!owner || (node->guid && !known_node_is_guess(nodes, &fact->place))))
		bind(nodes, &lid, node);
	return node;
}

static void learn_fec_mode(struct known_nodes *nodes, const struct fact *fact)
{
	uint64_t key = ml_hash(find_or_add(nodes, &fact->place)->entry.key, fact->port);
	struct fec_mode *fec = ml_table_find_or_add(&nodes->fec_modes, key);

	fec->variant = ml_shows_rs_fec(fact->image) ? VARIANT_PortExtendedSpeedsCounters_rs_fec
						    : VARIANT_PortExtendedSpeedsCounters_plain;
}

const struct known_node *nodes_learn(struct known_nodes *nodes, struct fact *fact)
{
	nodes->requester = fact->requester;
	switch (fact->kind) {
	case FACT_NODE_INFO:
		return learn_node_info(nodes, fact);
	case FACT_PORT_INFO:
		return learn_port_info(nodes, fact);
	case FACT_SM_INFO:
		return find_or_add(nodes, &fact->place);
	case FACT_DESCRIPTION:
		describe(find_or_add(nodes, &fact->place), fact->image);
		break;
	case FACT_FEC:
		learn_fec_mode(nodes, fact);
		break;
	default:
		break;
	}
	return find(nodes, &fact->place);
}

uint64_t known_node_key(const struct survey_node *surveyed)
{
	return surveyed->guid ?: ml_hash(0, surveyed->index + 1);
}

const struct known_node *nodes_learn_surveyed(struct known_nodes *nodes,
					      const struct survey_node *surveyed)
{
	struct known_node *node = ml_table_use(&nodes->nodes, known_node_key(surveyed));
	const struct survey_port *first = survey_first_port(surveyed);
	const char *name = surveyed->description ?: surveyed->name;
	struct ml_span info = survey_image(first, FACT_PORT_INFO);

	node->guid = surveyed->guid;
	node->type = surveyed->type;
	node->device_id = surveyed->device_id ?: node->device_id;
	node->alias = alias_of(nodes, node->guid, first->guid);
	if (name)
		describe(node, ml_span(name, strlen(name)));
	if (info.size)
		learn_capabilities(node, info);
	survey_for_each_port(port, surveyed) {
		const struct place lid = place_of_lid(port->lid);

		if (ml_lid_is_unicast(lid.lid))
			bind(nodes, &lid, node);
	}
	return node;
}

void nodes_rename_surveyed(const struct known_nodes *nodes, struct survey *survey)
{
	survey_for_each_node(node, survey)
		node->description = alias_of(nodes, node->guid, survey_first_port(node)->guid)
					    ?: node->description;
}

static void choose_variant(const struct known_nodes *nodes, const struct known_node *node,
			   struct images *images)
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

void nodes_name_ends(struct known_nodes *nodes, struct dissection *dissection)
{
	const struct packet_layers *packet = &dissection->packet;
	const struct known_node *holder;
	struct known_node *sender;

	nodes->requester = ml_mad_agent(packet->mad);
	sender = find(nodes, &dissection->from);
	if (sender && dissection->role == ROLE_RESPONSE) {
		sender->heard = packet->record.number;
		sender->answers[dissection_answer_kind(dissection)]++;
	}
	dissection->from_node = sender;
	dissection->to_node = find(nodes, &dissection->to);
	holder = dissection_is_answer(dissection) ? dissection->from_node : dissection->to_node;
	if (holder && packet->attribute == LAYOUT_PortExtendedSpeedsCounters)
		choose_variant(nodes, holder, &dissection->images);
}
