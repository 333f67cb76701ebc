// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Puts the parts of tables that a collector has filed into the nodes that they came from. */
#include "survey/collector.h"
#include "survey/lanes.h"

static bool take_lanes(struct survey *survey, struct survey_port *arrival,
		       const struct table_part *part)
{
	struct survey_node *node = arrival->node;
	uint8_t table[SIZEOF_SLtoVLMappingTable], vls[SURVEY_SLS];
	uint8_t bytes[SIZEOF_SLtoVLMappingTableModifier];
	struct ml_span modifier = ML_SPAN(bytes);
	unsigned int first_in, last_in, first_out, last_out;

	memcpy(table, part->bytes, sizeof(table));
	for (unsigned int sl = 0; sl < SURVEY_SLS; sl++)
		vls[sl] = ml_get(ML_SPAN(table), ml_element(SLtoVLMappingTable_VL, sl));
	if (!survey_is_switch(node))
		return survey_set_lanes(survey, arrival, 0, vls);

	ml_store(bytes, sizeof(bytes), part->number);
	first_in = last_in = ml_get(modifier, SLtoVLMappingTableModifier_InputPortNum);
	first_out = last_out = ml_get(modifier, SLtoVLMappingTableModifier_OutputPortNum);
	if (ml_get(modifier, SLtoVLMappingTableModifier_AllInputPorts)) {
		first_in = 0;
		last_in = node->port_count;
	}
	if (ml_get(modifier, SLtoVLMappingTableModifier_AllOutputPorts)) {
		first_out = 1;
		last_out = node->port_count;
	}
	for (unsigned int out = first_out; out <= MIN(last_out, node->port_count); out++) {
		for (unsigned int in = first_in; in <= last_in; in++) {
			if (!survey_set_lanes(survey, &node->ports[out], in, vls))
				return false;
		}
	}
	return true;
}

static bool take_part(struct survey *survey, struct survey_port *arrival,
		      const struct table_part *part)
{
	if (part->kind == FACT_LANES)
		return take_lanes(survey, arrival, part);
	if (part->kind == FACT_PATH)
		return survey_set_path_sl(survey, survey_end_port(arrival), part->number,
					  part->bytes[0]);
	return !survey_is_switch(arrival->node) ||
	       survey_set_route_block(survey, arrival->node, part->number, part->bytes);
}

void collector_fill_tables(struct collector *collector)
{
	struct survey *survey = collector->survey;

	for (const struct table_part *part = collector->oldest_part; part; part = part->newer) {
		struct survey_port *arrival = part->responder->arrival;

		if (arrival && !take_part(survey, arrival, part))
			collector->out_of_memory = true;
	}
}
