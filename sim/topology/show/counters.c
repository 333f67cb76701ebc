// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The counters of a port that are not 0, each as the widest field that shows it. */
#include "sim/fabric/counters.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "sim/topology/show/settings.h"
#include "sim/topology/twin/counters.h"

static void add_counter(struct settings_writer *writer, const struct ml_layout *layout,
			const struct ml_field *field)
{
	struct counter_field *slot = writer->counters, *end = slot + writer->counter_count;

	while (slot < end && strcmp(slot->field->name, field->name) != 0)
		slot++;
	if (slot == end && writer->counter_count < MAX_COUNTER_FIELDS)
		writer->counter_count++;
	else if (slot == end || slot->field->bits.width >= field->bits.width)
		return;
	*slot = (struct counter_field){ layout, field };
}

bool settings_writer_init(struct settings_writer *writer, struct fabric *fabric,
			  const struct survey *survey)
{
	const struct ml_schema *schema = fabric->schema;

	*writer = (struct settings_writer){ .fabric = fabric, .survey = survey };
	for (size_t i = 0; i < schema->layout_count; i++) {
		ml_for_each_field(field, schema->layouts[i]) {
			if (schema->layouts[i]->service.served && is_counter(field))
				add_counter(writer, schema->layouts[i], field);
		}
	}
	for (size_t i = 0; i < writer->counter_count; i++) {
		struct counter_field *counter = &writer->counters[i];

		if (!ml_index_add_name(&writer->by_name, counter->field->name, counter))
			return false;
	}
	return true;
}

void settings_writer_free(struct settings_writer *writer)
{
	ml_index_free(&writer->by_name);
}

static void write_count(FILE *out, const struct counter_field *counter, unsigned int index,
			uint64_t value)
{
	const struct ml_field *field = counter->field;

	value = MIN(value, ml_max(field->bits));
	if (field->bits.count)
		fprintf(out, ", \"%s.%s[%u]\": %" PRIu64, counter->layout->name, field->name, index,
			value);
	else
		fprintf(out, ", %s.%s: %" PRIu64, counter->layout->name, field->name, value);
}

static void write_counter(struct fabric *fabric, FILE *out, const struct port_reading *reading,
			  const struct counter_field *counter)
{
	for (unsigned int i = 0; i < ml_item_count(counter->field->bits); i++) {
		uint64_t value = counter_get_at(fabric, reading, counter->field, i);

		if (value)
			write_count(out, counter, i, value);
	}
}

/* Most of the counters are 0 on every port, and need not be looked at. */
struct counter_choice {
	const struct settings_writer *writer;
	bool is_chosen[MAX_COUNTER_FIELDS];
};

static void choose_counter(void *context, const char *name)
{
	struct counter_choice *choice = context;
	const struct counter_field *counter = ml_index_find_name(&choice->writer->by_name, name);

	if (counter)
		choice->is_chosen[counter - choice->writer->counters] = true;
}

static void write_counters(const struct settings_writer *writer, FILE *out, struct port *port)
{
	struct port_reading reading = counters_take_reading(writer->fabric, port, fabric_now());
	struct counter_choice choice = { .writer = writer };

	counters_visit_names(writer->fabric, port, choose_counter, &choice);
	for (size_t i = 0; i < writer->counter_count; i++) {
		if (choice.is_chosen[i])
			write_counter(writer->fabric, out, &reading, &writer->counters[i]);
	}
}

struct count {
	const struct counter_field *counter;
	unsigned int index;
	uint64_t value;
};

/* In the order of the writer's counters, and the highest value of each first. */
static int compare_counts(const void *first, const void *second)
{
	const struct count *a = first, *b = second;

	return ML_COMPARE(a->counter, b->counter) ?: ML_COMPARE(a->index, b->index) ?: ML_COMPARE(b->value, a->value);
}

static void write_seen_counters(const struct settings_writer *writer, FILE *out,
				const struct port *port)
{
	const struct survey_node *node = survey_find_node(writer->survey, port_node(port)->guid);
	struct twin_counter seen[TWIN_MAX_COUNTERS];
	struct count counts[TWIN_MAX_COUNTERS];
	size_t size = node ? twin_list_counters(&node->ports[port->number], seen) : 0;

	for (size_t i = 0; i < size; i++) {
		counts[i].counter = ml_index_find_name(&writer->by_name, seen[i].field->name);
		counts[i].index = seen[i].index;
		counts[i].value = seen[i].value;
	}
	qsort(counts, size, sizeof(*counts), compare_counts);
	for (const struct count *count = counts; count < counts + size; count++) {
		if (count == counts || count->counter != count[-1].counter ||
		    count->index != count[-1].index)
			write_count(out, count->counter, count->index, count->value);
	}
}

void show_counters(const struct settings_writer *writer, FILE *out, struct port *port)
{
	if (writer->survey)
		write_seen_counters(writer, out, port);
	else if (port->counters)
		write_counters(writer, out, port);
}
