// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The readers of survey/text/, and merging. Their seeds make them separate targets. */
#include <stdlib.h>

#include "survey/merge.h"
#include "survey/text/read.h"
#include "tests/fuzz/targets/target.h"

/* What the users of a survey rely on. */
static void check(const struct survey *survey)
{
	uint32_t index = 0;

	survey_for_each_node(node, survey) {
		if (node->index != index++ || node->port_count > ML_NODE_MAX_PORTS)
			abort();
		survey_for_each_port(port, node) {
			if (port->lid > ML_LID_MAX_UNICAST)
				abort();
			if (port->peer &&
			    (port->peer->peer != port || port->peer == port || !port->number))
				abort();
		}
	}
	if (index != survey->node_count)
		abort();
}

static void add_text(struct survey *merged, struct ml_span text)
{
	struct ml_error error;
	struct ml_log log = { .source = "input", .error = &error };
	struct survey survey = { 0 };

	if (survey_read_text(&survey, text, NULL, &log) == 0) {
		check(&survey);
		if (survey_merge(merged, &survey, &log) == 0)
			check(merged);
	}
	survey_free(&survey);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct survey merged = { 0 };

	add_text(&merged, ml_span(data, size / 2));
	add_text(&merged, ml_span(data, size));
	survey_free(&merged);
	return 0;
}
