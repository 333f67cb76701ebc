// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/check/counters.h"

#include <inttypes.h>

#include "dissect/analysis/port_errors.h"

#define MAX_COUNTERS PORT_ERROR_COUNT

/* What FEC corrected is left out: that rises on any healthy link. */
static const struct watched {
	const struct ml_layout *layout;
	const struct ml_field *counters[MAX_COUNTERS + 1];
} watched[] = {
	{ LAYOUT_PortCounters, { PORT_ERRORS(PortCounters) } },
	{ LAYOUT_PortCountersExtended, { PORT_ERRORS(PortCountersExtended) } },
	{ LAYOUT_PortRcvErrorDetails,
	  { FIELD_PortRcvErrorDetails_PortLocalPhysicalErrors,
	    FIELD_PortRcvErrorDetails_PortMalformedPacketErrors,
	    FIELD_PortRcvErrorDetails_PortBufferOverrunErrors,
	    FIELD_PortRcvErrorDetails_PortDLIDMappingErrors,
	    FIELD_PortRcvErrorDetails_PortVLMappingErrors,
	    FIELD_PortRcvErrorDetails_PortLoopingErrors } },
	{ LAYOUT_PortXmitDiscardDetails,
	  { FIELD_PortXmitDiscardDetails_PortInactiveDiscards,
	    FIELD_PortXmitDiscardDetails_PortNeighborMTUDiscards,
	    FIELD_PortXmitDiscardDetails_PortSwLifetimeLimitDiscards,
	    FIELD_PortXmitDiscardDetails_PortSwHOQLifetimeLimitDiscards } },
	{ LAYOUT_PortExtendedSpeedsCounters,
	  { FIELD_PortExtendedSpeedsCounters_SyncHeaderErrorCounter,
	    FIELD_PortExtendedSpeedsCounters_UnknownBlockCounter,
	    FIELD_PortExtendedSpeedsCounters_FECUncorrectableBlockCounterLane,
	    FIELD_PortExtendedSpeedsCounters_PortFECUncorrectableBlockCounter } },
};

struct counter_reading {
	struct ml_entry entry;
	uint64_t frame : 63, has_values : 1;
	uint64_t unix_ns;
};

struct values {
	struct ml_entry entry;
	uint64_t counts[MAX_COUNTERS];
};

/* What readings of all the ports of a node say about single ones. */
struct sum {
	struct ml_entry entry;
	uint64_t lowest[MAX_COUNTERS]; /* no port had more, in the frame below */
	struct stamp lowest_seen[MAX_COUNTERS];
	double unexplained[MAX_COUNTERS]; /* its rises, less those seen on single ports */
};

/* One counter, between two readings. */
struct rise {
	size_t counter;
	struct stamp old_seen;
	uint64_t old, new;
	bool is_from_sum; /* so the port itself may have had less than @old */
};

struct counter_comparison {
	struct findings *findings;
	const struct dissection *dissection;
	const struct watched *kind;
	unsigned int port;
	struct sum *sum; /* NULL if the node's ports were never read all at once */
};

int counters_init(struct counter_checks *counters)
{
	const uint32_t kinds = ML_COUNT(watched);

	counters->readings = (struct ml_table){ .entry_size = sizeof(struct counter_reading),
						.limit = kinds * MAX_KNOWN_PORTS };
	counters->values = (struct ml_table){ .entry_size = sizeof(struct values),
					      .limit = kinds * MAX_KNOWN_PORTS };
	counters->sums = (struct ml_table){ .entry_size = sizeof(struct sum),
					    .limit = kinds * MAX_KNOWN_LIDS };
	if (ml_table_init(&counters->readings) || ml_table_init(&counters->values))
		return -1;
	return ml_table_init(&counters->sums);
}

void counters_destroy(struct counter_checks *counters)
{
	ml_table_destroy(&counters->readings);
	ml_table_destroy(&counters->values);
	ml_table_destroy(&counters->sums);
}

/* Lanes are added up. False if all are zero. */
static bool read_counts(const struct watched *kind, const struct images *images,
			uint64_t counts[MAX_COUNTERS])
{
	bool any = false;

	for (size_t i = 0; kind->counters[i]; i++) {
		const struct ml_field *field = kind->counters[i];

		if (field->variant && field->variant != images->variant + 1)
			continue;
		for (size_t lane = 0; lane < ml_item_count(field->bits); lane++)
			counts[i] += ml_get(images->bytes, ml_item(field->bits, lane));
		any |= counts[i] != 0;
	}
	return any;
}

/* By name, so that the short and the long form of a counter make one finding. */
static uint64_t finding_key(const struct counter_comparison *comparison, unsigned int port,
			    size_t counter)
{
	return ml_hash_name(ml_hash(comparison->dissection->from.key, port),
			    comparison->kind->counters[counter]->name);
}

void counters_withdraw_link_downed(struct findings *findings, uint16_t lid, unsigned int port)
{
	findings_withdraw(findings, FINDING_ERROR_COUNTER,
			  ml_hash_name(ml_hash(place_of_lid(lid).key, port),
				       FIELD_PortCounters_LinkDownedCounter->name));
}

static void report(const struct counter_comparison *comparison, const struct rise *rise)
{
	const struct dissection *dissection = comparison->dissection;
	const struct finding_occurrence occurrence = {
		.kind = FINDING_ERROR_COUNTER,
		.number = rise->new,
		.key = finding_key(comparison, comparison->port, rise->counter),
		.stamps = { rise->old_seen, dissection_stamp(dissection) },
		.suspects = { suspect_at(&dissection->from, dissection->from_node,
					 comparison->port == ML_ALL_PORTS ? 0 : comparison->port) },
	};
	char where[16] = "all ports";

	if (comparison->port != ML_ALL_PORTS)
		snprintf(where, sizeof(where), "port %u", comparison->port);
	findings_add(comparison->findings, &occurrence,
		     "%s of " FIRST_SUBJECT " %s rose from %s%" PRIu64 " to " GREATEST_NUMBER,
		     comparison->kind->counters[rise->counter]->name, where,
		     rise->is_from_sum && rise->old ? "at most " : "", rise->old);
}

static bool has_risen(const struct rise *rise)
{
	return rise->old_seen.frame && rise->new > rise->old;
}

static void judge_sum(const struct counter_comparison *comparison, const struct rise *rise)
{
	struct sum *sum = comparison->sum;
	double *unexplained = &sum->unexplained[rise->counter];

	if (has_risen(rise)) {
		*unexplained += (double)(rise->new - rise->old);
		if (*unexplained > 0)
			report(comparison, rise);
	}
	if (*unexplained < 0)
		*unexplained = 0;
	if (sum->lowest_seen[rise->counter].frame && rise->new > sum->lowest[rise->counter])
		return;
	sum->lowest[rise->counter] = rise->new;
	sum->lowest_seen[rise->counter] = dissection_stamp(comparison->dissection);
}

/* ibqueryerrors reads single ports only once their sum shows errors, so the sum must stand in. */
static void start_from_sum(const struct sum *sum, struct rise *rise)
{
	struct stamp seen = sum->lowest_seen[rise->counter];
	uint64_t lowest = sum->lowest[rise->counter];

	if (seen.frame <= rise->old_seen.frame || (rise->old_seen.frame && lowest > rise->old))
		return;
	rise->old_seen = seen;
	rise->old = lowest;
	rise->is_from_sum = true;
}

static void judge_port(const struct counter_comparison *comparison, struct rise *rise)
{
	struct sum *sum = comparison->sum;

	if (sum)
		start_from_sum(sum, rise);
	if (!has_risen(rise))
		return;
	report(comparison, rise);
	if (!sum)
		return;
	sum->unexplained[rise->counter] -= (double)(rise->new - rise->old);
	if (sum->unexplained[rise->counter] <= 0)
		findings_withdraw(comparison->findings, FINDING_ERROR_COUNTER,
				  finding_key(comparison, ML_ALL_PORTS, rise->counter));
}

/* @old is NULL if it is not known. */
static void compare(const struct counter_comparison *comparison, const struct values *old,
		    struct stamp old_seen, const struct values *new)
{
	for (size_t i = 0; comparison->kind->counters[i]; i++) {
		struct rise rise = { .counter = i, .new = new->counts[i] };

		if (old) {
			rise.old = old->counts[i];
			rise.old_seen = old_seen;
		}
		if (comparison->port == ML_ALL_PORTS)
			judge_sum(comparison, &rise);
		else
			judge_port(comparison, &rise);
	}
}

static bool is_saturated(const struct ml_field *field, const struct images *images)
{
	if (field->variant && field->variant != images->variant + 1)
		return false;
	for (size_t lane = 0; lane < ml_item_count(field->bits); lane++) {
		struct ml_bits bits = ml_item(field->bits, lane);

		if (ml_get(images->bytes, bits) == ml_max(bits))
			return true;
	}
	return false;
}

/* A sum that is saturated gives way to any reading of a single port that has errors. */
static void check_saturation(struct findings *findings, const struct watched *kind,
			     const struct images *images, struct stamp stamp,
			     struct suspect suspect)
{
	struct finding_occurrence occurrence = { .kind = FINDING_SATURATED_COUNTER,
						 .stamps = { stamp },
						 .suspects = { suspect } };
	uint64_t node = suspect.node || !suspect.place ? suspect.node : suspect.place->key;
	bool is_sum = suspect.port == ML_ALL_PORTS;

	if (is_sum)
		occurrence.suspects[0].port = 0;
	for (const struct ml_field *const *field = kind->counters; *field; field++) {
		if (!is_sum && ml_get(images->bytes, ml_item((*field)->bits, 0)))
			findings_withdraw(
				findings, occurrence.kind,
				ml_hash_name(ml_hash(node, ML_ALL_PORTS), (*field)->name));
		if (!is_saturated(*field, images))
			continue;
		occurrence.key = ml_hash_name(ml_hash(node, suspect.port), (*field)->name);
		findings_add(findings, &occurrence,
			     "%s of %s has stopped at its maximum, %" PRIu64
			     ", and hides further errors until it is reset",
			     (*field)->name, is_sum ? FIRST_SUBJECT " all ports" : FIRST_PORT,
			     ml_max(ml_item((*field)->bits, 0)));
	}
}

static const struct watched *find_watched(const struct ml_layout *attribute)
{
	for (size_t i = 0; i < ML_COUNT(watched); i++) {
		if (watched[i].layout == attribute)
			return &watched[i];
	}
	return NULL;
}

void counters_take_packet(struct counter_checks *counters, struct findings *findings,
			  const struct dissection *dissection)
{
	static const struct values zeros;
	const struct images *images = &dissection->images;
	const struct watched *kind = find_watched(dissection->packet.attribute);
	/* Each of these attributes has PortSelect in the same place. */
	unsigned int port = ml_get(images->bytes, PortCounters_PortSelect);
	struct counter_comparison comparison = { findings, dissection, kind, port, NULL };
	const struct values *old = &zeros;
	struct values now = { 0 }, *kept;
	struct counter_reading *reading;
	uint64_t node_key, key;

	if (!kind || images->bytes.size < kind->layout->size)
		return;
	/* An earlier reading may have been in the layout of an FEC mode that was forgotten. */
	if (images->variant_is_assumed && dissection->nodes->fec_modes.forgotten)
		return;
	node_key = ml_hash(dissection->from.key, kind->layout->id);
	key = ml_hash(node_key, port);
	reading = ml_table_find_or_add(&counters->readings, key);
	if (reading->has_values)
		old = ml_table_find(&counters->values, key);
	reading->has_values = read_counts(kind, images, now.counts);
	if (port == ML_ALL_PORTS)
		comparison.sum = ml_table_find_or_add(&counters->sums, node_key);
	else if (reading->has_values)
		comparison.sum = ml_table_find(&counters->sums, node_key);
	if (reading->has_values || port == ML_ALL_PORTS)
		compare(&comparison, old, (struct stamp){ reading->frame, reading->unix_ns }, &now);
	reading->frame = dissection->packet.record.number;
	reading->unix_ns = dissection->packet.record.unix_ns;
	if (!reading->has_values)
		return;
	check_saturation(findings, kind, images, dissection_stamp(dissection),
			 suspect_at(&dissection->from, dissection->from_node, port));
	kept = ml_table_find_or_add(&counters->values, key);
	memcpy(kept->counts, now.counts, sizeof(now.counts));
}

void counters_take_surveyed(struct findings *findings, const struct survey_port *port)
{
	static const enum fact_kind kinds[] = { FACT_COUNTERS, FACT_EXTENDED_COUNTERS };
	const struct suspect suspect = { .node = known_node_key(port->node),
					 .port = port->number,
					 .lid = port->lid };

	for (size_t i = 0; i < ML_COUNT(kinds); i++) {
		const struct images images = { .bytes = survey_image(port, kinds[i]) };

		if (images.bytes.size)
			check_saturation(findings, find_watched(fact_layout(kinds[i])), &images,
					 (struct stamp){ 0 }, suspect);
	}
}
