// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * Works out which nodes iblinkinfo's lines mean. Without -l a peer has only a LID and a
 * description, and either may be shared: before a manager has run, every LID is 0.
 */
#include "survey/text/linkinfo.h"

#define MOST_ADAPTER_PORTS 2

/* Whatever has a LID: a switch, or one port of an adapter. */
struct linkinfo_owner {
	struct linkinfo_owner *next;
	struct linkinfo_heading *heading;
	struct survey_node *node;
	const char *description;
	uint64_t guid;
	unsigned int lid, line;
	unsigned int number; /* of the first of its ports that was met */
	uint8_t type;	     /* 0 if no line tells it */
	bool has_lines, has_other_ports, is_peer_of_adapter;
};

struct linkinfo_builder {
	struct format_reader *reader;
	struct ml_arena *arena;
	struct linkinfo_owner *first, *last;
	struct ml_index by_guid, by_address, by_link, port_numbers;
	bool out_of_memory;
};

static uint64_t address_key(const struct linkinfo_end *end, bool with_description)
{
	uint64_t key = ml_hash(with_description, end->lid);

	return with_description ? ml_hash_name(key, end->description ?: "") : key;
}

static uint64_t link_key(const struct linkinfo_end *from, const struct linkinfo_end *to,
			 bool with_descriptions)
{
	return ml_hash(ml_hash(address_key(from, with_descriptions), from->number),
		       ml_hash(address_key(to, with_descriptions), to->number));
}

static void file_under(struct linkinfo_builder *builder, struct ml_index *index, uint64_t key,
		       struct linkinfo_owner *owner)
{
	builder->out_of_memory |= !ml_index_add_unique(index, key, owner);
}

static struct linkinfo_owner *add_owner(struct linkinfo_builder *builder,
					const struct linkinfo_end *end, unsigned int line)
{
	struct linkinfo_owner *owner = ml_arena_alloc(builder->arena, 1, sizeof(*owner));

	if (!owner) {
		builder->out_of_memory = true;
		return NULL;
	}
	*owner = (struct linkinfo_owner){ .guid = end->guid, .line = line, .number = end->number };
	if (builder->last)
		builder->last->next = owner;
	else
		builder->first = owner;
	builder->last = owner;
	if (end->guid && (!ml_index_add(&builder->by_guid, end->guid, owner) ||
			  !ml_index_add(&builder->port_numbers, end->guid, &owner->number)))
		builder->out_of_memory = true;
	return owner;
}

static void note_end(struct linkinfo_end *end, struct linkinfo_owner *owner, bool is_own_line)
{
	end->owner = owner;
	owner->has_other_ports |= end->number != owner->number;
	if (is_own_line || !owner->has_lines)
		owner->lid = end->lid;
	if (end->description && (is_own_line || !owner->description))
		owner->description = end->description;
}

/* A switch's line without its heading has no GUID, and is known by its LID. */
static void find_near_owner(struct linkinfo_builder *builder, struct linkinfo_line *line)
{
	struct linkinfo_end *near = &line->near;
	struct linkinfo_owner *owner;

	if (near->guid)
		owner = ml_index_find(&builder->by_guid, near->guid);
	else
		owner = ml_index_find_unique(&builder->by_address, address_key(near, false));
	if (!owner)
		owner = add_owner(builder, near, line->number);
	if (!owner)
		return;
	note_end(near, owner, true);
	owner->has_lines = true;
	owner->type = line->type ?: owner->type;
	owner->heading = line->heading ?: owner->heading;
	file_under(builder, &builder->by_address, address_key(near, near->description), owner);
	if (!line->far.number || line->far.guid)
		return;
	file_under(builder, &builder->by_link, link_key(near, &line->far, true), owner);
	if (near->lid && line->far.lid)
		file_under(builder, &builder->by_link, link_key(near, &line->far, false), owner);
}

static bool is_named_like_switch(const char *description)
{
	static const char *const signs[] = { MANAGED_SWITCH_PREFIX, "Switch", "Infiniscale",
					     "Quantum" };

	for (size_t i = 0; description && i < ML_COUNT(signs); i++) {
		if (strstr(description, signs[i]))
			return true;
	}
	return false;
}

/* Best by the peer's own line for the same link. NULL for one that has not been met. */
static struct linkinfo_owner *find_peer(const struct linkinfo_builder *builder,
					const struct linkinfo_line *line)
{
	const struct linkinfo_end *far = &line->far;
	struct linkinfo_owner *owner;

	if (far->guid)
		return ml_index_find(&builder->by_guid, far->guid);
	owner = ml_index_find(&builder->by_link, link_key(far, &line->near, true));
	if (!owner)
		owner = ml_index_find(&builder->by_link, link_key(far, &line->near, false));
	if (!owner)
		owner = ml_index_find(&builder->by_address, address_key(far, true));
	if (!owner && far->lid)
		owner = ml_index_find(&builder->by_address, address_key(far, false));
	return owner;
}

static void find_far_owner(struct linkinfo_builder *builder, struct linkinfo_line *line)
{
	struct linkinfo_owner *owner = find_peer(builder, line);
	struct linkinfo_end *far = &line->far;

	if (owner == ML_INDEX_SEVERAL) {
		ml_log_warn(
			builder->reader->log, line->number,
			"several nodes have the peer's LID and description; the link is left out. 'iblinkinfo -l' tells them apart");
		return;
	}
	if (!owner) {
		owner = add_owner(builder, far, line->number);
		if (!owner)
			return;
		/* Without a LID, only a name that somebody chose shows two peers to be one. */
		if (far->lid || strncmp(far->description, MANAGED_SWITCH_PREFIX,
					strlen(MANAGED_SWITCH_PREFIX)) == 0)
			file_under(builder, &builder->by_address, address_key(far, true), owner);
	}
	note_end(far, owner, false);
	owner->is_peer_of_adapter |= line->type == NodeType_CA;
}

static uint8_t type_of(const struct linkinfo_owner *owner)
{
	if (owner->type)
		return owner->type;
	if (owner->has_other_ports || owner->number > MOST_ADAPTER_PORTS ||
	    owner->is_peer_of_adapter || is_named_like_switch(owner->description))
		return NodeType_Switch;
	return NodeType_CA;
}

static bool is_port_of(const struct linkinfo_owner *owner, const struct survey_node *node)
{
	const struct survey_port *port = survey_port(node, owner->number);

	return !survey_is_switch(node) && (!port || !port->guid) &&
	       strcmp(node->description ?: "", owner->description ?: "") == 0;
}

/* The adapter that another of its ports has added, or else NULL and the GUID for a new one. */
static struct survey_node *find_adapter(struct linkinfo_builder *builder,
					const struct linkinfo_owner *owner, uint64_t *guid)
{
	struct survey_node *node;

	if (owner->heading && owner->heading->node)
		return owner->heading->node;
	if (!owner->guid)
		return NULL;
	*guid = format_guess_adapter_guid(&builder->port_numbers, owner->guid, owner->number);
	node = survey_find_node(&builder->reader->survey, *guid);
	if (node && is_port_of(owner, node))
		return node;
	if (node)
		*guid = owner->guid;
	return NULL;
}

static bool add_node(struct linkinfo_builder *builder, struct linkinfo_owner *owner)
{
	struct survey *survey = &builder->reader->survey;
	struct survey_node node = { .description = owner->description,
				    .guid = owner->guid,
				    .line = owner->line,
				    .type = type_of(owner),
				    .is_inferred = true };
	struct survey_port *port;

	if (node.type != NodeType_Switch) {
		owner->node = find_adapter(builder, owner, &node.guid);
		node.guid_is_guessed = node.guid;
	}
	if (!owner->node)
		owner->node = survey_add_node(survey, &node);
	if (!owner->node || !survey_add_ports(survey, owner->node, owner->number))
		return false;
	if (owner->heading)
		owner->heading->node = owner->node;
	if (owner->has_lines)
		owner->node->is_inferred = false;
	port = survey_end_port(&owner->node->ports[owner->number]);
	port->guid = owner->guid;
	port->lid = owner->lid;
	return true;
}

/* Of two runs in one log, the later counts. */
static bool add_link(struct survey *survey, const struct linkinfo_line *line)
{
	const struct linkinfo_owner *peer = line->far.owner;
	struct survey_port *near, *far;

	if (!survey_add_ports(survey, line->near.owner->node, line->near.number) ||
	    (peer && !survey_add_ports(survey, peer->node, line->far.number)))
		return false;
	near = &line->near.owner->node->ports[line->near.number];
	far = peer ? &peer->node->ports[line->far.number] : near->peer;
	if (far && (peer ? far->peer != near : line->state == PortState_Down)) {
		/* Until the peer's own line says more. */
		far->active = line->active;
		far->possible = line->possible;
		far->state = line->state;
		far->physical_state = peer ? line->physical_state : 0;
	}
	near->active = line->active;
	near->possible = line->possible;
	near->state = line->state;
	near->physical_state = line->physical_state;
	if (peer && near != far)
		survey_connect(near, far);
	else if (!peer && far && line->state == PortState_Down)
		near->peer = far->peer = NULL;
	return true;
}

static bool build(struct linkinfo_builder *builder, struct linkinfo_line *lines)
{
	struct survey *survey = &builder->reader->survey;

	for (struct linkinfo_line *line = lines; line; line = line->next)
		find_near_owner(builder, line);
	for (struct linkinfo_line *line = lines; line; line = line->next) {
		if (line->far.number)
			find_far_owner(builder, line);
	}
	if (builder->out_of_memory)
		return false;
	for (struct linkinfo_owner *owner = builder->first; owner; owner = owner->next) {
		if (!add_node(builder, owner))
			return false;
	}
	for (const struct linkinfo_line *line = lines; line; line = line->next) {
		if (!add_link(survey, line))
			return false;
		/* Nodes are printed in the reverse of the order in which they were found. */
		if (!line->next && !survey_is_switch(line->near.owner->node))
			survey->origin = line->near.owner->node;
	}
	return true;
}

int linkinfo_build(struct format_reader *reader, struct linkinfo_line *lines,
		   struct ml_arena *arena)
{
	struct linkinfo_builder builder = { .reader = reader, .arena = arena };
	bool has_room = build(&builder, lines);

	ml_index_free(&builder.by_guid);
	ml_index_free(&builder.by_address);
	ml_index_free(&builder.by_link);
	ml_index_free(&builder.port_numbers);
	return has_room ? 0 : format_fail_for_room(reader);
}
