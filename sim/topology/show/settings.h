/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The keys of a fabric file that make a port or a device what it is. Each is written after ", ". */
#ifndef MADLAB_SIM_TOPOLOGY_SHOW_SETTINGS_H
#define MADLAB_SIM_TOPOLOGY_SHOW_SETTINGS_H

#include <stdio.h>

#include "codec/schema.h"
#include "sim/fabric/fabric.h"
#include "survey/survey.h"

#define MAX_COUNTER_FIELDS 4096
#define KEY_SIZE 160

struct settings_writer {
	struct fabric *fabric;
	const struct survey *survey; /* if not NULL, the counters are there and not in @fabric */
	size_t counter_count;
	/* For each counter, the widest field that shows it. */
	struct counter_field {
		const struct ml_layout *layout;
		const struct ml_field *field;
	} counters[MAX_COUNTER_FIELDS];
	struct ml_index by_name; /* of @counters */
};

/* False if there is no memory. Free the writer then too. */
bool settings_writer_init(struct settings_writer *writer, struct fabric *fabric,
			  const struct survey *survey);
void settings_writer_free(struct settings_writer *writer);

void show_speeds(FILE *out, const char *key, unsigned int speeds);
void show_widths(FILE *out, const char *key, unsigned int widths);

/* Whatever sets @port apart from its device, but for its addresses. */
void show_port_settings(const struct settings_writer *writer, FILE *out, struct port *port);
void show_counters(const struct settings_writer *writer, FILE *out, struct port *port);

/* Every key, since the device that this one was made from may change. */
void show_device_settings(FILE *out, const struct ml_device *device);

#endif
