// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Names the nodes that did not answer a walk. */
#include "base/escape.h"
#include "survey/live/walker.h"

/* What is known of such a node. */
struct identity {
	uint64_t guid; /* 0 if nothing is */
	uint8_t type;
	struct ml_span description;
};

static struct ml_span ask_sa(struct walker *walker, struct mad_request *request)
{
	struct mad_reply reply;
	struct ml_error unused;

	request->route.lid = walker->port->sm_lid;
	if (walker->sa_is_silent || !request->route.lid || !walker->port->is_active)
		return ml_span(NULL, 0);
	if (mad_call(walker->port, request, &reply, &unused) == 0)
		return mad_data(request, &reply);
	walker->sa_is_silent = !reply.status;
	return ml_span(NULL, 0);
}

/* A node that answers nothing may still be known to the subnet manager. */
static struct ml_span find_node_record(struct walker *walker, const struct visit *visit)
{
	struct mad_request link = mad_get(&(struct mad_route){ 0 }, LAYOUT_LinkRecord, 0);
	struct mad_request node = mad_get(&link.route, LAYOUT_NodeRecord, 0);
	uint16_t lid;

	if (!visit->parent)
		return ml_span(NULL, 0);
	mad_match(&link, FIELD_LinkRecord_FromLID->component, LinkRecord_FromLID,
		  visit->parent->lid);
	mad_match(&link, FIELD_LinkRecord_FromPort->component, LinkRecord_FromPort, visit->exit);
	lid = ml_get(ask_sa(walker, &link), LinkRecord_ToLID);
	if (!lid)
		return ml_span(NULL, 0);
	mad_match(&node, FIELD_NodeRecord_LID->component, NodeRecord_LID, lid);
	return ask_sa(walker, &node);
}

static struct identity identify(struct walker *walker, const struct visit *visit)
{
	struct ml_span record;

	if (visit->arrival) {
		const struct survey_node *node = visit->arrival->node;

		return (struct identity){ node->guid, node->type,
					  survey_image(survey_first_port(node), FACT_DESCRIPTION) };
	}
	record = find_node_record(walker, visit);
	return (struct identity){ ml_get(record, ml_within(NodeRecord_NodeInfo, NodeInfo_NodeGUID)),
				  ml_get(record, ml_within(NodeRecord_NodeInfo, NodeInfo_NodeType)),
				  ml_bytes(record, NodeRecord_NodeDescription) };
}

static void report(struct walker *walker, const struct visit *visit)
{
	char buffer[GUID_NAME_SIZE], path[MAD_ROUTE_TEXT_SIZE];
	char description[ML_ESCAPED_SIZE(SIZEOF_NodeDescription)];
	struct identity node = identify(walker, visit);
	const char *name = node.guid ? guid_name(buffer, node.type, node.guid) : "the node";
	struct mad_route route = visit_path(visit);
	struct ml_error warning;

	mad_route_text(&route, path);
	if (node.description.size) {
		node.description.size =
			strnlen((const char *)node.description.data, node.description.size);
		ml_escape(description, node.description, ML_TEXT_TERMINAL);
		ml_fail(&warning, "%s (\"%s\") at %s gave no %s", name, description, path,
			visit->unanswered);
	} else {
		ml_fail(&warning, "%s at %s gave no %s", name, path, visit->unanswered);
	}
	walker->log->warn(warning.message);
}

void walker_report_silent(struct walker *walker)
{
	for (const struct visit *visit = walker->first_visit; visit; visit = visit->next) {
		if (visit->unanswered)
			report(walker, visit);
	}
}
