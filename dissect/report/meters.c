// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/report/meters.h"

/* One run of a tool may read a port twice, which is too short a time for a rate. */
#define MIN_INTERVAL_NS (50 * ML_NS_PER_MS)

/* By kind, and by whether they are read from PortCountersExtended. */
static const struct ml_field *const counters[METER_KINDS][2][METER_COUNTERS + 1] = {
	[METER_TRAFFIC] = { { FIELD_PortCounters_PortXmitData, FIELD_PortCounters_PortRcvData },
			    { FIELD_PortCountersExtended_PortXmitData,
			      FIELD_PortCountersExtended_PortRcvData } },
	[METER_ERRORS] = { { PORT_ERRORS(PortCounters) }, { PORT_ERRORS(PortCountersExtended) } },
};

struct meter_reading {
	uint64_t node;
	unsigned int port;
	uint64_t unix_ns;
	struct ml_span image;
	bool is_extended;
};

/* ibqueryerrors reads single ports only once their sum shows errors, so a sum of 0 stands in. */
struct clean_node {
	struct ml_entry entry;
	uint64_t unix_ns;
};

int meters_init(struct meters *meters)
{
	for (enum meter_kind kind = 0; kind < METER_KINDS; kind++) {
		meters->tables[kind] = (struct ml_table){ .entry_size = sizeof(struct meter),
							  .limit = MAX_KNOWN_PORTS };
		if (ml_table_init(&meters->tables[kind]))
			return -1;
	}
	meters->clean_nodes = (struct ml_table){ .entry_size = sizeof(struct clean_node),
						 .limit = MAX_KNOWN_NODES };
	return ml_table_init(&meters->clean_nodes);
}

void meters_destroy(struct meters *meters)
{
	ml_table_destroy(&meters->clean_nodes);
	for (enum meter_kind kind = 0; kind < METER_KINDS; kind++)
		ml_table_destroy(&meters->tables[kind]);
}

const char *meter_counter_name(enum meter_kind kind, size_t counter)
{
	return counters[kind][0][counter] ? counters[kind][0][counter]->name : NULL;
}

bool meter_has_interval(const struct meter *meter)
{
	return meter->measured_ns >= MIN_INTERVAL_NS;
}

bool meter_has_rate(const struct meter *meter, size_t counter)
{
	return meter_has_interval(meter) && !(meter->saturated & 1U << counter);
}

double meter_rate(const struct meter *meter, size_t counter)
{
	if (!meter_has_rate(meter, counter))
		return 0;
	return (double)meter->rises[counter] * ML_NS_PER_S / (double)meter->measured_ns;
}

static bool is_all_zero(enum meter_kind kind, const struct meter_reading *reading)
{
	for (size_t i = 0; counters[kind][0][i]; i++) {
		if (ml_get(reading->image, counters[kind][reading->is_extended][i]->bits))
			return false;
	}
	return true;
}

static void take_values(struct meter *meter, enum meter_kind kind,
			const struct meter_reading *reading, bool is_comparable)
{
	meter->saturated = 0;
	for (size_t i = 0; counters[kind][0][i]; i++) {
		const struct ml_bits bits = counters[kind][reading->is_extended][i]->bits;
		const uint64_t value = ml_get(reading->image, bits);
		const bool was_reset = value < meter->values[i];

		if (is_comparable)
			meter->rises[i] += was_reset ? value : value - meter->values[i];
		meter->values[i] = value;
		if (value == ml_max(bits))
			meter->saturated |= 1U << i;
	}
}

static void take_reading(struct meters *meters, enum meter_kind kind,
			 const struct meter_reading *reading)
{
	static const uint64_t zeros[METER_COUNTERS];
	const struct clean_node *clean = ml_table_find(&meters->clean_nodes, reading->node);
	struct meter *meter =
		ml_table_find_or_add(&meters->tables[kind], ml_hash(reading->node, reading->port));
	bool is_comparable;

	if (!meter->node && clean && kind == METER_ERRORS)
		meter->last_ns = clean->unix_ns;
	is_comparable = meter->last_ns && reading->unix_ns >= meter->last_ns;
	/* The long counters are better, but a device may leave them at zero. */
	if (meter->node && meter->is_extended != reading->is_extended) {
		bool was_zero = memcmp(meter->values, zeros, sizeof(zeros)) == 0;

		if (is_all_zero(kind, reading) || (meter->is_extended && !was_zero))
			return;
		is_comparable = is_comparable && was_zero;
	}
	if (is_comparable)
		meter->measured_ns += reading->unix_ns - meter->last_ns;
	meter->node = reading->node;
	meter->port = reading->port;
	meter->is_extended = reading->is_extended;
	meter->last_ns = reading->unix_ns;
	take_values(meter, kind, reading, is_comparable);
}

static void take_sum(struct meters *meters, const struct meter_reading *reading)
{
	struct clean_node *clean;

	if (reading->is_extended || !is_all_zero(METER_ERRORS, reading))
		return;
	clean = ml_table_find_or_add(&meters->clean_nodes, reading->node);
	clean->unix_ns = reading->unix_ns;
}

static void take_both_kinds(struct meters *meters, const struct meter_reading *reading)
{
	if (!reading->image.size || !reading->node)
		return;
	if (reading->port == ML_ALL_PORTS) {
		take_sum(meters, reading);
		return;
	}
	for (enum meter_kind kind = 0; kind < METER_KINDS; kind++)
		take_reading(meters, kind, reading);
}

void meters_take_fact(struct meters *meters, const struct dissection *dissection,
		      const struct fact *fact, const struct known_node *node)
{
	const struct meter_reading reading = {
		.node = node ? node->entry.key : fact->place.key,
		.port = fact->port,
		.unix_ns = dissection->packet.record.unix_ns,
		.image = fact->image,
		.is_extended = fact->kind == FACT_EXTENDED_COUNTERS,
	};

	if (fact->kind == FACT_COUNTERS || fact->kind == FACT_EXTENDED_COUNTERS)
		take_both_kinds(meters, &reading);
}

static bool was_read(const struct meters *meters, const struct survey_port *port)
{
	const struct ml_table *table = &meters->tables[METER_TRAFFIC];

	return ml_table_find(table, ml_hash(port->node->guid, port->number)) ||
	       ml_table_find(table, ml_hash(survey_end_port(port)->lid, port->number));
}

void meters_take_survey(struct meters *meters, const struct survey *survey)
{
	survey_for_each_node(node, survey) {
		survey_for_each_port(port, node) {
			struct meter_reading reading = { .node = node->guid, .port = port->number };

			if (was_read(meters, port))
				continue;
			reading.image = survey_image(port, FACT_COUNTERS);
			take_both_kinds(meters, &reading);
			reading.image = survey_image(port, FACT_EXTENDED_COUNTERS);
			reading.is_extended = true;
			take_both_kinds(meters, &reading);
		}
	}
}
