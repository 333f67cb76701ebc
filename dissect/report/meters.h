/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Follows each port's counters from reading to reading, for their totals and their rates. */
#ifndef MADLAB_DISSECT_REPORT_METERS_H
#define MADLAB_DISSECT_REPORT_METERS_H

#include "dissect/analysis/nodes.h"
#include "dissect/analysis/port_errors.h"
#include "survey/survey.h"

enum meter_kind {
	METER_TRAFFIC,
	METER_ERRORS,
	METER_KINDS,
};

/* The counters of METER_TRAFFIC. */
enum {
	TRAFFIC_XMIT_WORDS,
	TRAFFIC_RCV_WORDS,
};

#define METER_COUNTERS PORT_ERROR_COUNT

/* The counters of one kind at one port. */
struct meter {
	struct ml_entry entry;
	uint64_t node; /* a GUID, or the key of a known node or of a place */
	uint8_t port;
	bool is_extended;   /* read from PortCountersExtended */
	uint16_t saturated; /* a bit for each counter that has stopped at its greatest value */
	uint64_t last_ns;
	uint64_t measured_ns; /* between readings that could be compared */
	uint64_t values[METER_COUNTERS];
	uint64_t rises[METER_COUNTERS]; /* in @measured_ns, across resets */
};

struct meters {
	struct ml_table tables[METER_KINDS];
	struct ml_table clean_nodes;
};

int meters_init(struct meters *meters);
void meters_destroy(struct meters *meters);

void meters_take_fact(struct meters *meters, const struct dissection *dissection,
		      const struct fact *fact, const struct known_node *node);

/* Adds the counters of the ports that no capture has read. They have no times, and so no rates. */
void meters_take_survey(struct meters *meters, const struct survey *survey);

/* NULL past the last. */
const char *meter_counter_name(enum meter_kind kind, size_t counter);

/* Whether it was read at two times far enough apart. */
bool meter_has_interval(const struct meter *meter);

/* The same, and whether the counter kept counting. */
bool meter_has_rate(const struct meter *meter, size_t counter);

/* For each second; 0 if it has none. */
double meter_rate(const struct meter *meter, size_t counter);

#endif
