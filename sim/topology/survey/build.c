// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Makes the nodes from the catalogue, and overrides whatever they were seen to say otherwise. */
#include <ctype.h>

#include "codec/text.h"
#include "sim/fabric/attribute.h"
#include "sim/fabric/build.h"
#include "sim/fabric/capability.h"
#include "sim/fabric/counters.h"
#include "sim/topology/survey/seen.h"

#define REQUESTER_NAME "requester"

static const char *description_of(struct survey *survey, struct seen_node *seen)
{
	struct ml_span image = seen_image(seen_first_end(seen), SEEN_DESCRIPTION);
	char *text = image.size ? survey_alloc(survey, image.size + 1) : NULL;

	return text ? memcpy(text, image.data, image.size) : NULL;
}

/* Not what would need escapes, or could be taken for the name of another node. */
static bool makes_a_name(const char *description)
{
	char escaped[ML_ESCAPED_SIZE(SIZEOF_NodeDescription)];
	size_t length = strlen(description);

	return isalnum((unsigned char)description[0]) && description[length - 1] != ' ' &&
	       ml_escape(escaped, ml_span(description, length), ML_TEXT_TERMINAL) == length &&
	       !(length == GUID_NAME_SIZE - 1 && description[1] == '-') &&
	       strcmp(description, REQUESTER_NAME) != 0;
}

static void read_descriptions(struct survey *survey)
{
	struct index owners = { 0 };

	for (struct seen_node *seen = survey->first_node; seen; seen = seen->next) {
		struct seen_node *other;

		seen->description = description_of(survey, seen);
		if (!seen->description || !makes_a_name(seen->description))
			continue;
		other = index_find_name(&owners, seen->description);
		seen->is_named_by_description = !other;
		if (other)
			other->is_named_by_description = false;
		else if (!index_add_name(&owners, seen->description, seen))
			survey->out_of_memory = true;
	}
	index_free(&owners);
}

static void set_addresses(const struct seen_port *seen)
{
	struct ml_span info = seen_image(seen, SEEN_PORT_INFO);
	struct port *port = built_port(seen);

	if (!seen->guid)
		return;
	port->guid = seen->guid;
	port_set(port, PortInfo_LID, info.size ? ml_get(info, PortInfo_LID) : seen->lid);
	port_set(port, PortInfo_LMC, ml_get(info, PortInfo_LMC));
}

static int add_node(struct loader *loader, struct seen_node *seen)
{
	struct ml_span info = seen_image(seen_first_end(seen), SEEN_NODE_INFO);
	const struct ml_device *device =
		device_identify(seen->type, ml_get(info, NodeInfo_VendorID),
				ml_get(info, NodeInfo_DeviceID), seen->port_count);
	char name[GUID_NAME_SIZE];
	struct node_spec spec = {
		.name = seen->guid ? guid_name(name, seen->type, seen->guid) : REQUESTER_NAME,
		.description = seen->description,
		.model = fabric_add_model(loader->fabric, device, loader->error),
		.guid = seen->guid,
		.port_count = seen->port_count,
	};

	if (seen->is_named_by_description)
		spec.name = seen->description;
	if (!spec.model || !(seen->node = fabric_add_node(loader->fabric, &spec, loader->error)))
		return loader_fail(loader, 0, "%s", loader->error->message);
	if (info.size)
		ml_set(ML_SPAN(seen->node->info), NodeInfo_SystemImageGUID,
		       ml_get(info, NodeInfo_SystemImageGUID));
	for (struct seen_port *port = seen_first_end(seen); port; port = seen_next_port(port)) {
		set_addresses(port);
		survey_set_capability(loader->fabric, port);
	}
	return 0;
}

/* Not what a manager sets, what tells a state, or what depends on the way in. */
static bool is_fixed(const struct seen_port *seen, const struct ml_field *field)
{
	const struct ml_field *const passing[] = {
		FIELD_NodeInfo_LocalPortNum,	   FIELD_NodeInfo_PortGUID,
		FIELD_PortInfo_LocalPortNum,	   FIELD_PortInfo_PortState,
		FIELD_PortInfo_LinkWidthActive,	   FIELD_PortInfo_LinkSpeedActive,
		FIELD_PortInfo_LinkSpeedExtActive, FIELD_PortInfo_LinkSpeedExtActive2,
	};

	/* Unlike the other states, this one lasts until somebody ends it. */
	if (field == FIELD_PortInfo_PortPhysicalState)
		return !seen->peer &&
		       ml_get(seen_image(seen, SEEN_PORT_INFO), PortInfo_PortPhysicalState) ==
			       PortPhysicalState_Disabled;
	for (size_t i = 0; i < ML_COUNT(passing); i++) {
		if (field == passing[i])
			return false;
	}
	/* An Enabled field belongs with the Supported one that bounds it. */
	return !field->set || (field->set->within && !seen->rate_assumed);
}

bool survey_override(struct fabric *fabric, const struct seen_port *seen, enum topic topic,
		     struct ml_span expected)
{
	struct attribute_key key = { built_port(seen), topic_layout(topic), topic_class(topic), 0 };
	struct ml_span image = seen_image(seen, topic);

	if (!image.size)
		return true;
	ml_for_each_field(field, key.layout) {
		if (ml_get(image, field->bits) != ml_get(expected, field->bits) &&
		    is_fixed(seen, field) && !attribute_override(fabric, &key, field->bits, image))
			return false;
	}
	return true;
}

static bool override_differences(struct fabric *fabric, const struct seen_port *seen,
				 enum topic topic)
{
	struct attribute_key key = { built_port(seen), topic_layout(topic), topic_class(topic), 0 };
	uint8_t expected[ATTRIBUTE_MAX_SIZE];

	if (!seen->answers[topic] ||
	    (topic == SEEN_SWITCH_INFO && seen->node->type != NodeType_Switch))
		return true;
	attribute_read(fabric, &key, ML_SPAN(expected));
	return survey_override(fabric, seen, topic, ML_SPAN(expected));
}

/* A narrow field that has stuck at all ones must not lower what a wide one said. */
static bool set_counters(struct fabric *fabric, const struct seen_port *seen, enum topic topic)
{
	struct ml_span image = seen_image(seen, topic);
	struct port *port = built_port(seen);
	unsigned int variant = 0;

	if (!image.size)
		return true;
	if (topic == SEEN_SPEED_COUNTERS && ml_shows_rs_fec(seen_image(seen, SEEN_FEC)))
		variant = VARIANT_PortExtendedSpeedsCounters_rs_fec;
	ml_for_each_field(field, topic_layout(topic)) {
		if (!is_counter(field) || !ml_field_present(field, image, variant))
			continue;
		for (unsigned int i = 0; i < ml_item_count(field->bits); i++) {
			uint64_t value = ml_get(image, ml_item(field->bits, i));

			if (value && value > counter_get(fabric, port, field, i) &&
			    !counter_set(fabric, port, field, i, value))
				return false;
		}
	}
	return true;
}

static bool finish_port(struct fabric *fabric, const struct seen_port *seen)
{
	struct port *port = built_port(seen);

	if (end_port(port) == port)
		port_derive_masks(fabric, port);
	return override_differences(fabric, seen, SEEN_PORT_INFO) &&
	       override_differences(fabric, seen, SEEN_NODE_INFO) &&
	       override_differences(fabric, seen, SEEN_SWITCH_INFO) &&
	       override_differences(fabric, seen, SEEN_PERF_CLASS) &&
	       set_counters(fabric, seen, SEEN_COUNTERS) &&
	       set_counters(fabric, seen, SEEN_EXTENDED_COUNTERS) &&
	       set_counters(fabric, seen, SEEN_SPEED_COUNTERS);
}

/* The masks follow from the capabilities of all a node's ports, so the links come first. */
static bool link_and_finish(const struct survey *survey, struct fabric *fabric)
{
	for (struct seen_node *seen = survey->first_node; seen; seen = seen->next) {
		for (struct seen_port *port = seen_first_end(seen); port;
		     port = seen_next_port(port)) {
			if (port->peer && !built_port(port)->peer &&
			    !survey_link(fabric, port, port->peer))
				return false;
		}
	}
	for (struct seen_node *seen = survey->first_node; seen; seen = seen->next) {
		for (struct seen_port *port = seen_first_end(seen); port;
		     port = seen_next_port(port)) {
			if (!finish_port(fabric, port))
				return false;
		}
	}
	return true;
}

int survey_build(struct survey *survey, struct fabric *fabric, const char *name,
		 const struct topology_log *log, struct ml_error *error)
{
	struct loader loader = { .fabric = fabric, .source = name, .log = log, .error = error };
	const struct place *origin = survey->first_origin;

	survey_resolve(survey);
	read_descriptions(survey);
	if (survey->out_of_memory)
		return loader_fail(&loader, 0, "out of memory");
	if (!survey->first_node)
		return loader_fail(
			&loader, 0,
			"no node is described in it; that takes answers with NodeInfo, such as ibnetdiscover gets");
	for (struct seen_node *seen = survey->first_node; seen; seen = seen->next) {
		if (add_node(&loader, seen))
			return -1;
		if (!seen->guid)
			avoid_guids(seen->node, &survey->guids);
	}
	if (!link_and_finish(survey, fabric))
		return loader_fail(&loader, 0, "no room for the fabric: %m");
	if (origin && origin->arrival)
		fabric->header->default_node = fabric_ref(fabric, origin->arrival->node->node);
	survey_report(survey, &loader);
	return loader_finish(&loader);
}
