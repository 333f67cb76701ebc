// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Gives a twin those settings of its fabric files that did not pass through the survey. */
#include <stdlib.h>

#include "sim/topology/file/file.h"
#include "sim/topology/twin/internal.h"
#include "survey/merge.h"

struct merged_file {
	const struct twin_file *file;
	const struct survey_node **seen; /* by the index of the fabric's node */
};

/* The two attributes share their counters. */
static bool is_port_counters(const struct ml_layout *attribute)
{
	return attribute == LAYOUT_PortCounters || attribute == LAYOUT_PortCountersExtended;
}

static bool is_outdated(const void *context, const struct port *port,
			const struct ml_layout *attribute)
{
	const struct merged_file *merged = context;
	const struct survey_node *node = merged->seen[port_node(port)->index];

	for (enum fact_kind kind = 0; kind < FACT_LINK; kind++) {
		const struct survey_port *seen = fact_is_of_port(kind) ? &node->ports[port->number]
								       : survey_first_port(node);
		bool is_same = fact_layout(kind) == attribute ||
			       (is_port_counters(fact_layout(kind)) && is_port_counters(attribute));

		if (is_same && survey_image_time(seen, kind) > merged->file->time)
			return true;
	}
	return false;
}

/* A node that matches none of another source has kept its name. */
static bool index_nodes(const struct twin *twin, const struct survey *own, struct ml_index *nodes)
{
	struct survey_node **matches = survey_match(twin->survey, own);
	bool has_memory = matches != NULL;

	survey_for_each_node(seen, twin->survey) {
		if (has_memory && seen->name && twin->nodes[seen->index])
			has_memory = ml_index_add_name(nodes, seen->name, twin->nodes[seen->index]);
	}
	survey_for_each_node(node, own) {
		if (has_memory && matches[node->index])
			has_memory = ml_index_add_name(nodes, node->name,
						       twin->nodes[matches[node->index]->index]);
	}
	free(matches);
	return has_memory;
}

static int apply_file(const struct twin *twin, const struct merged_file *merged)
{
	struct file_overlay overlay = { .is_outdated = is_outdated, .context = merged };
	struct loader loader = { .fabric = twin->fabric, .log = merged->file->log };
	int status;

	if (index_nodes(twin, merged->file->survey, &overlay.nodes))
		status = fabric_file_overlay(&loader, merged->file->text, &overlay);
	else
		status = ml_log_fail(twin->log, 0, "out of memory");
	ml_index_free(&overlay.nodes);
	return status;
}

int twin_apply_files(const struct twin *twin)
{
	const struct survey_node **seen;
	int status = 0;

	if (!twin->options->file_count)
		return 0;
	seen = calloc(twin->survey->node_count, sizeof(*seen));
	if (!seen)
		return ml_log_fail(twin->log, 0, "out of memory");
	survey_for_each_node(node, twin->survey) {
		if (twin->nodes[node->index])
			seen[twin->nodes[node->index]->index] = node;
	}
	for (size_t i = 0; status == 0 && i < twin->options->file_count; i++)
		status = apply_file(twin, &(struct merged_file){ &twin->options->files[i], seen });
	free(seen);
	return status;
}
