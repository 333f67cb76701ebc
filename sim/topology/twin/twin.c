// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Makes the nodes of a twin from the catalogue, and has the other files do the rest. */
#include <ctype.h>
#include <stdlib.h>

#include "base/escape.h"
#include "sim/fabric/build.h"
#include "sim/topology/twin/internal.h"

#define REQUESTER_NAME "requester"
#define MADE_UP_PREFIX "unnamed-"

/* Not what would need escapes, or could be taken for the name of another node. */
static bool makes_a_name(const char *description)
{
	char escaped[ML_ESCAPED_SIZE(SIZEOF_NodeDescription)];
	size_t length = strlen(description);

	return isalnum((unsigned char)description[0]) && description[length - 1] != ' ' &&
	       length <= SIZEOF_NodeDescription &&
	       ml_escape(escaped, ml_span(description, length), ML_TEXT_TERMINAL) == length &&
	       !(length == GUID_NAME_SIZE - 1 && description[1] == '-') &&
	       strncmp(description, MADE_UP_PREFIX, strlen(MADE_UP_PREFIX)) != 0 &&
	       strcmp(description, REQUESTER_NAME) != 0;
}

/* Stores a name for each node that has one of its own, or a description that no other has. */
static int choose_names(const struct survey *survey, const char **names)
{
	struct ml_index owners = { 0 };
	int status = 0;

	survey_for_each_node(seen, survey) {
		const struct survey_node *other;

		names[seen->index] = seen->name;
		if (seen->name || !seen->description || !makes_a_name(seen->description))
			continue;
		other = ml_index_find_name(&owners, seen->description);
		if (other)
			names[other->index] = NULL;
		else if (ml_index_add_name(&owners, seen->description, seen))
			names[seen->index] = seen->description;
		else
			status = -1;
	}
	ml_index_free(&owners);
	return status;
}

/* The catalogue's device of that id and type, else the generic one. */
static const struct ml_device *device_identify(uint8_t node_type, uint32_t oui, uint16_t id,
					       unsigned int port_count)
{
	const struct ml_device *first = ml_device_by_id(oui, id);

	if (!first || first->node_type != node_type || first->ethernet)
		return ml_generic_device(node_type);
	/* A split switch has the id of a whole one. */
	for (const struct ml_device *other = first; other < ml_devices + ml_device_count; other++) {
		if (other->oui == oui && other->ids[0] == id && other->ports == port_count)
			return other;
	}
	return first;
}

static const struct ml_device *choose_device(const struct survey_node *seen)
{
	/* Tools ask about FDR10 only if they know the device id. */
	for (unsigned int number = 1; !seen->device_id && number <= seen->port_count; number++) {
		if (seen->ports[number].active.speeds == 1U << ML_FDR10)
			return ml_device_for_speed(seen->type, ML_FDR10);
	}
	return device_identify(seen->type, seen->oui, seen->device_id, seen->port_count);
}

/* The device that a fabric file named stays, unless another source shows other hardware. */
static const struct model *choose_model(const struct twin *twin, const struct survey_node *seen)
{
	struct ml_error *error = twin->log->error;
	const struct model *named =
		seen->device ? fabric_find_model(twin->fabric, seen->device, error) : NULL;

	if (named && named->device.node_type == seen->type &&
	    (!seen->device_id || ml_device_has_id(&named->device, seen->oui, seen->device_id)))
		return named;
	return fabric_add_model(twin->fabric, choose_device(seen), error);
}

static void set_addresses(struct port *port, const struct survey_port *seen)
{
	if (seen->guid)
		port->guid = seen->guid;
	port_set(port, PortInfo_LID, seen->lid);
	port_set(port, PortInfo_LMC, seen->lmc);
}

/* Answers leave only the requester without a GUID. Text may know a peer by its LID alone. */
static const char *make_up_name(const struct twin *twin, const struct survey_node *seen,
				char name[GUID_NAME_SIZE])
{
	if (seen->guid)
		return guid_name(name, seen->type, seen->guid);
	if (seen == twin->survey->origin && !seen->description)
		return REQUESTER_NAME;
	snprintf(name, GUID_NAME_SIZE, MADE_UP_PREFIX "%u", seen->index + 1);
	return name;
}

static int add_node(struct twin *twin, const struct survey_node *seen, const char *name)
{
	struct ml_error *error = twin->log->error;
	char made_up[GUID_NAME_SIZE];
	struct node_spec spec = {
		.name = name,
		.description = seen->description,
		.model = choose_model(twin, seen),
		.guid = seen->guid,
		.port_count = seen->port_count,
	};
	struct node *node;

	/* Peers lie anywhere in memory, and waiting for each in turn is a tenth of a large load. */
	survey_for_each_port(port, seen)
		__builtin_prefetch(port->peer);
	if (!name)
		spec.name = make_up_name(twin, seen, made_up);
	node = spec.model ? fabric_add_node(twin->fabric, &spec, error) : NULL;
	if (!node)
		return ml_log_fail(twin->log, seen->line, "%s", error->message);
	twin->nodes[seen->index] = node;
	if (seen->firmware &&
	    node_set_firmware(twin->fabric, node, seen->firmware, &twin->firmware_models, error))
		ml_log_warn(twin->log, seen->line, "%s: %s; assumed the device's", spec.name,
			    error->message);
	if (!seen->guid)
		node_avoid_guids(node, &twin->survey->guids);
	if (seen->system_guid)
		ml_set(ML_SPAN(node->info), NodeInfo_SystemImageGUID, seen->system_guid);
	survey_for_each_port(port, seen) {
		if (survey_end_port(port) == port)
			set_addresses(twin_port(twin, port), port);
		twin_set_capability(twin, port);
	}
	return 0;
}

/* The masks follow from the capabilities of all a node's ports, so the links come first. */
static bool add_links_and_fields(struct twin *twin)
{
	survey_for_each_node(seen, twin->survey) {
		survey_for_each_port(port, seen) {
			if (port->peer && !twin_port(twin, port)->peer && !twin_link(twin, port))
				return false;
		}
	}
	survey_for_each_node(seen, twin->survey) {
		survey_for_each_port(port, seen) {
			if (seen->port_count && !twin_set_fields(twin, port))
				return false;
		}
	}
	return true;
}

static int build(struct twin *twin, const char **names)
{
	const struct survey *survey = twin->survey;

	if (!twin->nodes || !names || choose_names(survey, names))
		return ml_log_fail(twin->log, 0, "out of memory");
	survey_for_each_node(seen, survey) {
		if (!seen->port_count)
			twin_warn_of_stray_table(twin->log, seen);
		else if (add_node(twin, seen, names[seen->index]))
			return -1;
	}
	if (!add_links_and_fields(twin) || !twin_set_routes(twin))
		return fabric_fail_no_room(twin->fabric, twin->log->error);
	if (survey->origin && survey->origin->port_count)
		twin->fabric->header->default_node =
			fabric_ref(twin->fabric, twin->nodes[survey->origin->index]);
	if (survey->from_answers)
		twin_report(twin);
	return twin_apply_files(twin);
}

int twin_build(struct fabric *fabric, const struct survey *survey,
	       const struct twin_options *options, struct ml_log *log)
{
	struct twin twin = { .survey = survey, .fabric = fabric, .log = log, .options = options };
	const char **names = calloc(survey->node_count, sizeof(*names));
	int status;

	twin.nodes = calloc(survey->node_count, sizeof(*twin.nodes));
	twin_find_fixed_bits(&twin);
	status = build(&twin, names);
	free(names);
	free(twin.nodes);
	ml_index_free(&twin.rate_assumed);
	ml_index_free(&twin.firmware_models);
	return status ?: loader_finish(&(struct loader){ .fabric = fabric, .log = log });
}
