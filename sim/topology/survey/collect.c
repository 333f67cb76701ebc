// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Files answers under the places that they came from. */
#include <stdlib.h>

#include "sim/topology/survey/seen.h"

#define MAX_HOPS 63

_Static_assert(DATA_AT_Perf == DATA_AT_Subn, "answers of both classes are read alike");

const struct ml_layout *topic_layout(enum topic topic)
{
	const struct ml_layout *const layouts[TOPICS] = {
		[SEEN_NODE_INFO] = LAYOUT_NodeInfo,
		[SEEN_DESCRIPTION] = LAYOUT_NodeDescription,
		[SEEN_SWITCH_INFO] = LAYOUT_SwitchInfo,
		[SEEN_PERF_CLASS] = LAYOUT_ClassPortInfo,
		[SEEN_PORT_INFO] = LAYOUT_PortInfo,
		[SEEN_FEC] = LAYOUT_PortInfoExtended,
		[SEEN_FDR10] = LAYOUT_MlnxExtPortInfo,
		[SEEN_COUNTERS] = LAYOUT_PortCounters,
		[SEEN_EXTENDED_COUNTERS] = LAYOUT_PortCountersExtended,
		[SEEN_SPEED_COUNTERS] = LAYOUT_PortExtendedSpeedsCounters,
	};

	return layouts[topic];
}

uint8_t topic_class(enum topic topic)
{
	return topic == SEEN_PERF_CLASS || topic >= SEEN_COUNTERS ? CLASS_Perf : CLASS_Subn;
}

static enum topic find_topic(uint8_t mgmt_class, uint16_t attribute)
{
	enum topic topic = 0;

	while (topic < TOPICS &&
	       (topic_class(topic) != mgmt_class || topic_layout(topic)->id != attribute))
		topic++;
	return topic;
}

struct survey *survey_new(bool wants_counters)
{
	struct survey *survey = calloc(1, sizeof(*survey));

	if (survey)
		survey->wants_counters = wants_counters;
	return survey;
}

void survey_free(struct survey *survey)
{
	if (!survey)
		return;
	index_free(&survey->hops);
	index_free(&survey->lids);
	index_free(&survey->origins);
	index_free(&survey->agents);
	index_free(&survey->combined_routes);
	index_free(&survey->questions);
	index_free(&survey->guids);
	ml_arena_free(&survey->arena);
	free(survey);
}

void *survey_alloc(struct survey *survey, size_t size)
{
	void *memory = ml_arena_alloc(&survey->arena, 1, size);

	survey->out_of_memory |= !memory;
	return memory;
}

void survey_index(struct survey *survey, struct index *index, uint64_t key, void *value)
{
	survey->out_of_memory |= value && !index_add(index, key, value);
}

static struct place *new_place(struct survey *survey)
{
	struct place *place = survey_alloc(survey, sizeof(*place));

	if (!place)
		return NULL;
	place->id = ++survey->place_count;
	*(survey->last_place ? &survey->last_place->next : &survey->first_place) = place;
	survey->last_place = place;
	return place;
}

static struct place *place_in(struct survey *survey, struct index *index, uint64_t key)
{
	struct place *place = index_find(index, key);

	if (!place) {
		place = new_place(survey);
		survey_index(survey, index, key, place);
	}
	return place;
}

static struct place *place_of_lid(struct survey *survey, uint64_t lid)
{
	struct place *place =
		lid && lid <= LID_MAX_UNICAST ? place_in(survey, &survey->lids, lid) : NULL;

	if (place)
		place->lid = (uint16_t)lid;
	return place;
}

static struct place *place_beyond(struct survey *survey, struct place *parent, uint8_t exit)
{
	struct place *place =
		parent ? place_in(survey, &survey->hops, (uint64_t)parent->id << 8 | exit) : NULL;

	if (place) {
		place->parent = parent;
		place->exit = exit;
		place->time = survey->time;
	}
	return place;
}

/* Paths that were taken before any requester described itself start where the first one is. */
static void note_origin(struct survey *survey, uint64_t agent, uint64_t port_guid)
{
	if (survey->origin && !survey->origins.count)
		survey_index(survey, &survey->origins, port_guid, survey->origin);
	survey->origin = place_in(survey, &survey->origins, port_guid);
	survey_index(survey, &survey->agents, agent, survey->origin);
}

/*
 * Programs on several nodes may share a capture. The kernel marks each agent's TIDs; one that never
 * asks about its own node is taken to be where the last one was.
 */
static struct place *origin_of(struct survey *survey, struct ml_span mad)
{
	uint64_t agent = ml_get(mad, MAD_TransactionID) >> 32;
	struct place *origin;

	if (ml_get(mad, MAD_AttributeID) == ATTR_NodeInfo && ml_get(mad, MAD_HopCount) == 0)
		note_origin(survey, agent,
			    ml_get(ml_from(mad, DATA_AT_SubnDirected), NodeInfo_PortGUID));
	if (!survey->origin)
		survey->origin = new_place(survey);
	origin = index_find(&survey->agents, agent);
	if (!survey->first_origin)
		survey->first_origin = survey->origin;
	return origin ? origin : survey->origin;
}

/* The half that the requester chose, and so the same in its own view of the request. */
static uint32_t own_tid(struct ml_span mad)
{
	return (uint32_t)ml_get(mad, MAD_TransactionID);
}

static struct place *place_of_path(struct survey *survey, struct ml_span mad)
{
	uint64_t hops = ml_get(mad, MAD_HopCount);
	struct place *place;

	if (hops > MAX_HOPS || ml_get(mad, DirectedRoute_DrDLID) != LID_PERMISSIVE)
		return NULL;
	if (ml_get(mad, DirectedRoute_DrSLID) == LID_PERMISSIVE)
		place = origin_of(survey, mad);
	else
		place = index_find(&survey->combined_routes, own_tid(mad));
	for (uint64_t hop = 1; hop <= hops; hop++)
		place = place_beyond(survey, place,
				     ml_get(mad, ml_element(DirectedRoute_InitialPath, hop)));
	return place;
}

static void file_answer(struct survey *survey, struct place *place, enum topic topic, uint64_t port,
			struct ml_span image)
{
	size_t size = topic_layout(topic)->size;
	struct answer *answer;
	uint64_t key;

	if (!place || image.size < size || port > NODE_MAX_PORTS)
		return;
	key = (uint64_t)place->id << 16 | (uint64_t)topic << 8 | port;
	answer = index_find(&survey->questions, key);
	if (!answer) {
		answer = survey_alloc(survey, sizeof(*answer) + size);
		if (!answer)
			return;
		*answer = (struct answer){ survey->answers, place, 0, topic, (uint8_t)port };
		survey->answers = answer;
		survey_index(survey, &survey->questions, key, answer);
	}
	answer->time = survey->time++;
	memcpy(answer->image, image.data, size);
	if (topic == SEEN_NODE_INFO)
		place->node_info = answer;
	if (topic == SEEN_PORT_INFO) {
		ml_set(ml_span(answer->image, size), PortInfo_M_Key, 0);
		ml_set_flags(ml_span(answer->image, size), PortInfo_CapabilityMask,
			     PortCapability_IsSM, false);
	}
}

static uint64_t port_asked_for(enum topic topic, struct ml_span mad, struct ml_span data)
{
	if (topic < SEEN_PORT_INFO)
		return 0;
	if (topic_class(topic) == CLASS_Perf)
		return ml_get(data, PortCounters_PortSelect);
	return ml_get(ml_bytes(mad, MAD_AttributeModifier), PortInfoModifier_PortNum);
}

void survey_add_mad(struct survey *survey, uint16_t slid, uint16_t dlid, struct ml_span mad)
{
	uint8_t mgmt_class = ml_get(mad, MAD_MgmtClass);
	bool directed = mgmt_class == CLASS_SubnDirected;
	enum topic topic =
		find_topic(directed ? CLASS_Subn : mgmt_class, ml_get(mad, MAD_AttributeID));
	struct ml_span data = ml_from(mad, DATA_AT_Subn);

	if (topic == TOPICS || (directed && mad.size < SIZEOF_DirectedRoute))
		return;
	if (ml_get(mad, MAD_Method) != Method_GetResp) {
		/* Only the request tells at which LID a combined route turns into a path. */
		if (directed && ml_get(mad, DirectedRoute_DrSLID) != LID_PERMISSIVE)
			survey_index(survey, &survey->combined_routes, own_tid(mad),
				     place_of_lid(survey, dlid));
	} else if (!ml_get(mad, directed ? MAD_DirectedStatus : MAD_Status)) {
		file_answer(survey,
			    directed ? place_of_path(survey, mad) : place_of_lid(survey, slid),
			    topic, port_asked_for(topic, mad, data), data);
	}
}

static void add_link_record(struct survey *survey, struct ml_span record)
{
	struct place *from = place_of_lid(survey, ml_get(record, LinkRecord_FromLID));
	struct place *to = place_beyond(survey, from, ml_get(record, LinkRecord_FromPort));

	if (to) {
		to->lid = ml_get(record, LinkRecord_ToLID);
		to->link_arrival = ml_get(record, LinkRecord_ToPort);
	}
}

void survey_add_record(struct survey *survey, uint16_t attribute, struct ml_span record)
{
	const struct {
		uint16_t attribute;
		enum topic topic;
		struct ml_bits lid, port, image;
	} parts[] = {
		{ ATTR_NodeRecord, SEEN_NODE_INFO, NodeRecord_LID, { 0 }, NodeRecord_NodeInfo },
		{ ATTR_NodeRecord,
		  SEEN_DESCRIPTION,
		  NodeRecord_LID,
		  { 0 },
		  NodeRecord_NodeDescription },
		{ ATTR_SwitchInfoRecord,
		  SEEN_SWITCH_INFO,
		  SwitchInfoRecord_LID,
		  { 0 },
		  SwitchInfoRecord_SwitchInfo },
		{ ATTR_PortInfoRecord, SEEN_PORT_INFO, PortInfoRecord_EndportLID,
		  PortInfoRecord_PortNum, PortInfoRecord_PortInfo },
	};

	if (attribute == ATTR_LinkRecord)
		add_link_record(survey, record);
	for (size_t i = 0; i < ML_COUNT(parts); i++) {
		if (parts[i].attribute == attribute)
			file_answer(survey, place_of_lid(survey, ml_get(record, parts[i].lid)),
				    parts[i].topic, ml_get(record, parts[i].port),
				    ml_bytes(record, parts[i].image));
	}
}
