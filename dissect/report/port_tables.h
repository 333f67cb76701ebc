/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The tables of the busiest and the noisiest ports. */
#ifndef MADLAB_DISSECT_REPORT_PORT_TABLES_H
#define MADLAB_DISSECT_REPORT_PORT_TABLES_H

#include <stdio.h>

#include "dissect/report/meters.h"

/* @nodes is NULL if there was no capture. */
void port_table_write(const struct meters *meters, enum meter_kind kind,
		      const struct survey *survey, const struct known_nodes *nodes, FILE *out);

#endif
