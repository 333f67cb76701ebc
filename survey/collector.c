// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Files answers under the places that they came from. resolve.c finishes the work. */
#include "survey/collector.h"

static void *allocate(struct collector *collector, size_t size)
{
	void *memory = ml_arena_alloc(&collector->arena, 1, size);

	if (!memory)
		collector->out_of_memory = true;
	return memory;
}

static void remember(struct collector *collector, struct ml_index *index, uint64_t key, void *value)
{
	if (value && !ml_index_add(index, key, value))
		collector->out_of_memory = true;
}

static struct responder *new_responder(struct collector *collector)
{
	struct responder *responder = allocate(collector, sizeof(*responder));

	if (!responder)
		return NULL;
	responder->id = ++collector->responder_count;
	if (collector->last)
		collector->last->next = responder;
	else
		collector->first = responder;
	collector->last = responder;
	return responder;
}

/* Paths that were taken before any requester described itself start where the first one is. */
static void note_origin(struct collector *collector, uint32_t requester, uint64_t port_guid)
{
	if (!collector->origins.count)
		remember(collector, &collector->origins, port_guid, collector->origin);
	collector->origin = ml_index_find(&collector->origins, port_guid);
	if (!collector->origin) {
		collector->origin = new_responder(collector);
		remember(collector, &collector->origins, port_guid, collector->origin);
	}
	remember(collector, &collector->agents, requester, collector->origin);
}

/*
 * Programs on several nodes may share a capture. An agent that never asks about its own node is
 * taken to be where the last one was.
 */
static struct responder *origin_of(struct collector *collector, const struct fact *fact)
{
	if (fact->kind == FACT_NODE_INFO && !fact->place.hops)
		note_origin(collector, fact->requester, ml_get(fact->image, NodeInfo_PortGUID));
	if (!collector->origin)
		collector->origin = new_responder(collector);
	if (!collector->first_origin)
		collector->first_origin = collector->origin;
	return ml_index_find(&collector->agents, fact->requester) ?: collector->origin;
}

/* Whether the path of @fact may start elsewhere than origin_of() takes it to. */
static bool is_guess(const struct collector *collector, const struct fact *fact)
{
	return fact->place.kind == PLACE_PATH && fact->place.lid == ML_LID_PERMISSIVE &&
	       collector->origins.count && !ml_index_find(&collector->agents, fact->requester);
}

/* @origin is NULL for a place that starts at a LID. */
static struct responder *responder_at(struct collector *collector, const struct place *place,
				      struct responder *origin)
{
	uint64_t key = origin ? ml_hash(place->key, origin->id) : place->key;
	struct ml_index *index = place->hops ? &collector->paths : &collector->lids;
	struct responder *responder, *parent = NULL;

	if (origin && !place->hops)
		return origin;
	responder = ml_index_find(index, key);
	if (responder)
		return responder;
	if (place->hops) {
		struct place before = place_before(place);

		parent = responder_at(collector, &before, origin);
	}
	responder = new_responder(collector);
	if (!responder)
		return NULL;
	responder->parent = parent;
	if (parent)
		responder->exit = place_exit(place);
	else
		responder->lid = place->lid;
	remember(collector, index, key, responder);
	return responder;
}

/* NULL for a place that does not lie in a subnet. */
static struct responder *find_responder(struct collector *collector, const struct fact *fact,
					const struct place *place)
{
	struct responder *responder = NULL;

	if (place->kind == PLACE_PATH && place->lid == ML_LID_PERMISSIVE)
		responder = responder_at(collector, place, origin_of(collector, fact));
	else if (place->kind != PLACE_GID && ml_lid_is_unicast(place->lid))
		responder = responder_at(collector, place, NULL);
	if (is_guess(collector, fact))
		return responder;
	for (struct responder *hop = responder; hop; hop = hop->parent)
		hop->time = collector->time;
	return responder;
}

/* A cable is filed as the path of one hop that leads through it. */
static void add_link(struct collector *collector, const struct fact *fact)
{
	uint8_t path[PLACE_MAX_PATH] = { [1] = fact->port };
	struct place place = place_of_path(fact->place.lid, path, 1);
	struct responder *far_end = find_responder(collector, fact, &place);

	if (!far_end)
		return;
	far_end->lid = ml_get(fact->image, LinkRecord_ToLID);
	far_end->link_arrival = ml_get(fact->image, LinkRecord_ToPort);
}

static uint8_t port_of(const struct fact *fact)
{
	return fact_is_of_port(fact->kind) ? fact->port : 0;
}

static struct answer *new_answer(struct collector *collector, struct responder *responder,
				 const struct fact *fact)
{
	struct answer *answer = allocate(collector, sizeof(*answer));
	struct survey_image *image =
		survey_new_image(collector->survey, fact->kind, fact->image.size, 0);

	if (!answer || !image) {
		collector->out_of_memory = true;
		return NULL;
	}
	*answer = (struct answer){ .next = collector->answers,
				   .responder = responder,
				   .image = image,
				   .kind = fact->kind,
				   .port = port_of(fact) };
	collector->answers = answer;
	return answer;
}

static struct answer *find_answer(struct collector *collector, struct responder *responder,
				  const struct fact *fact)
{
	uint64_t key = (uint64_t)responder->id << 16 | (uint64_t)fact->kind << 8 | port_of(fact);
	struct answer *answer;

	if (is_guess(collector, fact))
		key = ~key;
	answer = ml_index_find(&collector->questions, key);
	if (!answer) {
		answer = new_answer(collector, responder, fact);
		remember(collector, &collector->questions, key, answer);
	}
	return answer;
}

static bool shows_other_node(const struct responder *responder, const struct fact *fact)
{
	struct ml_span known;

	if (fact->kind != FACT_NODE_INFO || !responder->node_info)
		return false;
	known = ml_span(responder->node_info->bytes, SIZEOF_NodeInfo);
	return ml_get(known, NodeInfo_NodeGUID) != ml_get(fact->image, NodeInfo_NodeGUID);
}

/* An agent that finds another node at a known place is not where it was taken to be. */
static struct responder *find_answerer(struct collector *collector, const struct fact *fact)
{
	struct responder *responder = find_responder(collector, fact, &fact->place);

	if (!responder || !shows_other_node(responder, fact) || !is_guess(collector, fact))
		return responder;
	remember(collector, &collector->agents, fact->requester, new_responder(collector));
	return find_responder(collector, fact, &fact->place);
}

/* A guess is filed apart and as older than all else, so that it only fills a gap. */
static void add_answer(struct collector *collector, const struct fact *fact)
{
	struct responder *responder = find_answerer(collector, fact);
	const bool is_sure = !is_guess(collector, fact);
	struct answer *answer;
	struct ml_span image;

	if (!responder)
		return;
	answer = find_answer(collector, responder, fact);
	if (!answer)
		return;
	answer->image->time = is_sure ? collector->time : 0;
	image = ml_span(answer->image->bytes, fact->image.size);
	ml_copy(image, fact->image);
	if (fact->kind == FACT_NODE_INFO && (is_sure || !responder->node_info))
		responder->node_info = answer->image;
	fact_erase_keys(fact->kind, image);
}

/* Several places may be one switch, so the parts are kept in the order of their last answers. */
static void make_newest(struct collector *collector, struct table_part *part)
{
	if (part == collector->newest_part)
		return;
	if (part->newer)
		part->newer->older = part->older;
	if (part->older)
		part->older->newer = part->newer;
	else if (part == collector->oldest_part)
		collector->oldest_part = part->newer;
	part->older = collector->newest_part;
	part->newer = NULL;
	if (part->older)
		part->older->newer = part;
	else
		collector->oldest_part = part;
	collector->newest_part = part;
}

/* A guess counts in full here: dump_fts reads tables by a second agent, after its discovery. */
static void add_table_part(struct collector *collector, const struct fact *fact)
{
	struct responder *responder = find_responder(collector, fact, &fact->place);
	size_t size = fact->kind == FACT_PATH ? 1 : fact->image.size;
	struct table_part *part;
	uint64_t key;

	if (!responder)
		return;
	key = ml_hash((uint64_t)responder->id << 32 | fact->part, fact->kind);
	part = ml_index_find(&collector->parts, key);
	if (!part || part->kind != fact->kind) {
		part = allocate(collector, sizeof(*part) + size);
		remember(collector, &collector->parts, key, part);
	}
	if (!part)
		return;
	part->responder = responder;
	part->number = fact->part;
	part->kind = fact->kind;
	if (fact->kind == FACT_PATH)
		part->bytes[0] = ml_get(fact->image, PathRecord_SL);
	else
		memcpy(part->bytes, fact->image.data, size);
	make_newest(collector, part);
}

void collector_add(struct collector *collector, const struct fact *fact)
{
	if (fact_is_of_port(fact->kind) && fact->port > ML_NODE_MAX_PORTS)
		return;
	collector->time++;
	if (fact->kind == FACT_LINK)
		add_link(collector, fact);
	else if (fact_is_of_table(fact->kind))
		add_table_part(collector, fact);
	else
		add_answer(collector, fact);
}

void collector_free(struct collector *collector)
{
	ml_index_free(&collector->questions);
	ml_index_free(&collector->parts);
	ml_index_free(&collector->lids);
	ml_index_free(&collector->paths);
	ml_index_free(&collector->origins);
	ml_index_free(&collector->agents);
	ml_arena_free(&collector->arena);
}
