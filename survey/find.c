// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Names nodes, and finds them by what people call them. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/quantity.h"
#include "base/text.h"
#include "survey/survey.h"

#define LID_PREFIX "lid:"

const char *survey_node_name(const struct survey_node *node, char buffer[GUID_NAME_SIZE])
{
	if (node->description && *node->description)
		return node->description;
	if (node->name)
		return node->name;
	return node->guid ? guid_name(buffer, node->type, node->guid) : "requester";
}

static bool has_lid(const struct survey_port *port, uint64_t lid)
{
	return port->lid && survey_end_port(port) == port && ml_lid_is_unicast(lid) &&
	       lid >= port->lid && lid < port->lid + (1U << port->lmc);
}

struct survey_port *survey_find_lid(const struct survey *survey, unsigned int lid)
{
	survey_for_each_node(node, survey) {
		survey_for_each_port(port, node) {
			if (has_lid(port, lid))
				return port;
		}
	}
	return NULL;
}

struct survey_port **survey_lid_owners(const struct survey *survey)
{
	struct survey_port **owners = calloc(ML_LID_MAX_UNICAST + 1, sizeof(*owners));

	if (!owners)
		return NULL;
	survey_for_each_node(node, survey) {
		survey_for_each_port(port, node) {
			for (unsigned int lid = port->lid; has_lid(port, lid); lid++)
				owners[lid] = owners[lid] ?: port;
		}
	}
	return owners;
}

/* The ways in which a text may fit a node, the best first. */
enum fit {
	FIT_NAME,
	FIT_DESCRIPTION,
	FIT_GUID,
	FIT_LID,
	FIT_FIRST_WORD,
	FIT_NONE,
};

struct wanted {
	const char *text;
	uint64_t guid, lid; /* 0 if the text is none */
};

uint64_t survey_parse_lid(const char *text)
{
	uint64_t lid;

	if (strncmp(text, LID_PREFIX, strlen(LID_PREFIX)) == 0)
		text += strlen(LID_PREFIX);
	return ml_number_parse(text, &lid) && ml_lid_is_unicast(lid) ? lid : 0;
}

static struct wanted parse_wanted(const char *text)
{
	struct wanted wanted = { .text = text, .lid = survey_parse_lid(text) };
	const char *rest = text;

	if (strlen(text) == 16 || !strncmp(text, "0x", 2)) {
		if (!ml_number_take(&rest, 16, &wanted.guid) || *rest)
			wanted.guid = 0;
	}
	return wanted;
}

static enum fit fit_of(const struct survey_node *node, const struct wanted *wanted,
		       struct survey_port **found)
{
	const char *description = node->description ?: "";
	size_t length = strlen(wanted->text);
	char name[GUID_NAME_SIZE];

	*found = NULL;
	if (node->name && !strcmp(node->name, wanted->text))
		return FIT_NAME;
	if (length && !strcmp(description, wanted->text))
		return FIT_DESCRIPTION;
	if (node->guid && (node->guid == wanted->guid ||
			   !strcmp(guid_name(name, node->type, node->guid), wanted->text)))
		return FIT_GUID;
	survey_for_each_port(port, node) {
		bool has_guid = wanted->guid && port->guid == wanted->guid;

		if (has_guid || has_lid(port, wanted->lid)) {
			*found = survey_end_port(port);
			return has_guid ? FIT_GUID : FIT_LID;
		}
	}
	if (length && !strncmp(description, wanted->text, length) &&
	    ml_first_word_length(description + length) == 0)
		return FIT_FIRST_WORD;
	return FIT_NONE;
}

struct survey_node *survey_lookup(const struct survey *survey, const char *text,
				  struct survey_port **port, struct ml_error *error)
{
	const struct wanted wanted = parse_wanted(text);
	struct survey_node *found = NULL, *rival = NULL;
	enum fit best = FIT_NONE;

	survey_for_each_node(node, survey) {
		struct survey_port *singled_out;
		enum fit fit = fit_of(node, &wanted, &singled_out);

		if (fit < best) {
			best = fit;
			found = node;
			rival = NULL;
			*port = singled_out;
		} else if (fit == best && !rival) {
			rival = node;
		}
	}
	if (found && !rival)
		return found;
	if (found)
		ml_fail(error,
			"'%s' fits several nodes; give a GUID, such as 0x%016" PRIx64
			" or 0x%016" PRIx64,
			text, found->guid, rival->guid);
	else
		ml_fail(error, "no node has the name, description, GUID or LID '%s'", text);
	return NULL;
}
