// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Finds the route and the port that a query means. */
#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

#include "codec/link.h"
#include "codec/value.h"
#include "survey/live/query.h"

static const char *after(const char *text, const char *prefix)
{
	return strncasecmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static bool parse_path(const char *text, struct mad_route *route)
{
	for (unsigned int hop = 0; hop <= MAD_MAX_HOPS; hop++) {
		uint64_t exit;

		if (!ml_number_take(&text, 0, &exit) || exit > ML_NODE_MAX_PORTS)
			return false;
		/* It starts with 0, which stands for the local node and for no port. */
		if ((exit == 0) != (hop == 0))
			return false;
		route->hops = (uint8_t)hop;
		route->path[hop] = (uint8_t)exit;
		if (*text != ',')
			return !*text;
		text++;
	}
	return false;
}

int query_parse_target(const char *text, struct query_target *target, struct ml_error *error)
{
	const char *rest;
	uint64_t lid;

	*target = (struct query_target){ .is_manager = strcasecmp(text, "sm") == 0 };
	if ((rest = after(text, "lid:"))) {
		if (!ml_number_parse(rest, &lid) || !ml_lid_is_unicast(lid))
			return ml_fail(error, "'%s': a LID is a number from 1 to %d", text,
				       ML_LID_MAX_UNICAST);
		target->route.lid = (uint16_t)lid;
	} else if ((rest = after(text, "guid:"))) {
		if (!ml_number_parse(rest, &target->guid) || !target->guid)
			return ml_fail(error, "'%s': a GUID is like 0x0002c90300a1b2c3", text);
	} else if ((rest = after(text, "dr:"))) {
		if (!parse_path(rest, &target->route))
			return ml_fail(error, "'%s': a path is 0 and up to %d ports, like dr:0,1,3",
				       text, MAD_MAX_HOPS);
	} else if (!target->is_manager) {
		return ml_fail(error, "'%s' is not a target; write lid:N, guid:G, dr:0,1,3 or sm",
			       text);
	}
	return 0;
}

/* Empty on failure. */
static struct ml_span get(struct mad_port *port, const struct mad_route *route,
			  const struct ml_layout *attribute, uint32_t modifier,
			  struct ml_error *error)
{
	struct mad_request request = mad_get(route, attribute, modifier);
	struct mad_reply reply;

	if (mad_call(port, &request, &reply, error))
		return ml_span(NULL, 0);
	return mad_data(&request, &reply);
}

static int route_to_manager(const struct mad_port *port, struct mad_route *route,
			    struct ml_error *error)
{
	*route = (struct mad_route){ .lid = port->sm_lid };
	return route->lid ? 0 : ml_fail(error, "the local port knows of no subnet manager");
}

static int route_to_guid(struct mad_port *port, uint64_t guid, struct mad_route *route,
			 struct ml_error *error)
{
	const struct ml_field *const kinds[] = { FIELD_NodeInfo_PortGUID, FIELD_NodeInfo_NodeGUID };

	if (route_to_manager(port, route, error))
		return -1;
	for (size_t i = 0; i < ML_COUNT(kinds); i++) {
		struct mad_request request = mad_get(route, LAYOUT_NodeRecord, 0);
		struct mad_reply reply;

		request.method = SAMethod_GetTable;
		mad_match(&request, FIELD_NodeRecord_NodeInfo->component + kinds[i]->component,
			  ml_within(NodeRecord_NodeInfo, kinds[i]->bits), guid);
		if (mad_call(port, &request, &reply, error))
			return -1;
		if (ml_get(mad_data(&request, &reply), NodeRecord_LID)) {
			route->lid = ml_get(mad_data(&request, &reply), NodeRecord_LID);
			return 0;
		}
	}
	return ml_fail(error, "the subnet manager knows no port or node with GUID 0x%016" PRIx64,
		       guid);
}

/* Only SMPs follow a path. */
static int path_to_lid(struct mad_port *port, struct mad_route *route, struct ml_error *error)
{
	struct ml_span info = get(port, route, LAYOUT_PortInfo, 0, error);
	uint64_t lid = ml_get(info, PortInfo_LID);
	char text[MAD_ROUTE_TEXT_SIZE];

	if (!info.size)
		return -1;
	if (!ml_lid_is_unicast(lid))
		return ml_fail(error, "%s has no LID, so only SMPs can reach it",
			       mad_route_text(route, text));
	*route = (struct mad_route){ .lid = (uint16_t)lid };
	return 0;
}

static int find_route(struct mad_port *port, const struct query_target *target,
		      struct mad_request *request, struct ml_error *error)
{
	request->route = target->route;
	if (target->is_manager)
		return route_to_manager(port, &request->route, error);
	if (target->guid)
		return route_to_guid(port, target->guid, &request->route, error);
	if (!request->route.lid && !mad_request_is_smp(request))
		return path_to_lid(port, &request->route, error);
	return 0;
}

/* Without the flag, a port at an extended speed shows QDR too, and ignores a Set of its speeds. */
static int ask_for_extended_speeds(struct mad_port *port, struct mad_request *request,
				   struct ml_error *error)
{
	struct ml_span end = get(port, &request->route, LAYOUT_PortInfo, 0, error);

	if (ml_get(end, PortInfo_CapabilityMask) & PortCapability_IsExtendedSpeedsSupported)
		request->modifier = mad_with_extended_speeds(request->modifier);
	return end.size ? 0 : -1;
}

/* Counters name their port in the attribute, where 0 does not mean the one that was reached. */
static int select_port(struct mad_port *port, struct mad_request *request, struct ml_bits select,
		       bool has_modifier, struct ml_error *error)
{
	uint64_t number = has_modifier ? request->modifier : ml_get(ML_SPAN(request->data), select);

	if (!has_modifier && !number) {
		struct ml_span info = get(port, &request->route, LAYOUT_NodeInfo, 0, error);

		if (!info.size)
			return -1;
		if (ml_get(info, NodeInfo_NodeType) != NodeType_Switch)
			number = ml_get(info, NodeInfo_LocalPortNum);
	}
	if (number > ml_max(select))
		return ml_fail(error, "there is no port %" PRIu64, number);
	request->modifier = 0;
	ml_set(ML_SPAN(request->data), select, number);
	return 0;
}

int query_address(struct mad_port *port, const struct query_target *target, bool has_modifier,
		  struct mad_request *request, struct ml_error *error)
{
	const struct ml_field *select =
		ml_field_by_name(request->attribute, FIELD_PortCounters_PortSelect->name);

	if (find_route(port, target, request, error))
		return -1;
	if (request->attribute == LAYOUT_PortInfo)
		return ask_for_extended_speeds(port, request, error);
	if (request->attribute == LAYOUT_PortInfoRecord)
		mad_match(request, FIELD_PortInfoRecord_Options->component, PortInfoRecord_Options,
			  PortInfoRecordOptions_ExtendedSpeeds);
	if (select && request->class->first_id == CLASS_Perf)
		return select_port(port, request, select->bits, has_modifier, error);
	return 0;
}

unsigned int query_variant(struct mad_port *port, const struct mad_request *request)
{
	uint32_t number = ml_get(ML_SPAN(request->data), PortExtendedSpeedsCounters_PortSelect);
	struct ml_error unused;

	if (request->attribute == LAYOUT_PortExtendedSpeedsCounters &&
	    ml_shows_rs_fec(get(port, &request->route, LAYOUT_PortInfoExtended, number, &unused)))
		return VARIANT_PortExtendedSpeedsCounters_rs_fec;
	return 0;
}
