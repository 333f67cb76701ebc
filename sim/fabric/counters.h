/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Port counters. Fields of one name, in any PM attribute, are views of one counter. */
#ifndef MADLAB_SIM_FABRIC_COUNTERS_H
#define MADLAB_SIM_FABRIC_COUNTERS_H

#include "codec/schema.h"
#include "sim/fabric/fabric.h"

enum port_event {
	WORDS_SENT,
	WORDS_RECEIVED,
	PACKETS_SENT,
	PACKETS_RECEIVED,
	TIMES_DOWNED,
	TICKS_WAITED,
	PORT_EVENTS,
};

/* A port at one instant. Counters that are read or cleared from one reading agree. */
struct port_reading {
	struct port *port;
	uint64_t time;
	uint64_t events[PORT_EVENTS];
};

struct port_reading counters_take_reading(const struct fabric *fabric, struct port *port,
					  uint64_t now);

/* Whether @field, of a PM attribute, is a counter. */
bool is_counter(const struct ml_field *field);

/* The count, before it saturates to the field's width. @index picks an array's element. */
uint64_t counter_get(const struct fabric *fabric, const struct port *port,
		     const struct ml_field *field, unsigned int index);

/* The same at the instant of @reading. */
uint64_t counter_get_at(const struct fabric *fabric, const struct port_reading *reading,
			const struct ml_field *field, unsigned int index);

/* Names every counter of @port that can be other than 0, some of them twice, and a few others. */
void counters_visit_names(const struct fabric *fabric, const struct port *port,
			  void (*visit)(void *context, const char *name), void *context);

/* These need the lock, and are false if the fabric has no room. */
bool counter_set(struct fabric *fabric, struct port *port, const struct ml_field *field,
		 unsigned int index, uint64_t value);
bool counter_set_at(struct fabric *fabric, const struct port_reading *reading,
		    const struct ml_field *field, unsigned int index, uint64_t value);
bool counter_climb(struct fabric *fabric, struct port *port, const struct ml_field *field,
		   unsigned int index, double per_second);

/* Stops every counter_climb() of the port, keeping the counts. */
void counters_stop_climbing(struct fabric *fabric, struct port *port);

/* Returns the port's counts to what they are in @baseline, and ends its traffic and climbs. */
void counters_restore(struct fabric *fabric, struct port *port, const struct fabric *baseline);

/* The bits per second that the port can send: 0 unless it is Active. */
double port_capacity(const struct port *port);

/*
 * Traffic out of @port and into its peer, in bits per second. @sent flows up to the port's
 * capacity, and PortXmitWait climbs while @demand is above that.
 */
bool counters_set_traffic(struct fabric *fabric, struct port *port, double sent, double demand);

/* Adds the link's traffic so far to both ends' counts, before its state, rate or peer changes. */
void counters_settle(struct fabric *fabric, struct port *port);

/* The variant of a PM attribute that the port's FEC gives. */
unsigned int counters_variant(struct fabric *fabric, const struct port *port,
			      const struct ml_layout *layout);

/* Adds the port's counts to those in @image, saturated, in that variant. */
void counters_read(struct fabric *fabric, const struct port_reading *reading,
		   const struct ml_layout *layout, struct ml_span image);

#endif
