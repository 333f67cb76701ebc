/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The output of "madlab routes". These are false if memory ran out. */
#ifndef MADLAB_SURVEY_ROUTES_PRINT_H
#define MADLAB_SURVEY_ROUTES_PRINT_H

#include <stdio.h>

#include "survey/routes/trace.h"

/* print_text.c */
bool routes_print_text(FILE *out, const struct routes_report *report);
bool route_trace_print_text(FILE *out, const struct route_trace *trace);

/* print_json.c: one object on one line. */
bool routes_print_json(FILE *out, const struct routes_report *report);
bool route_trace_print_json(FILE *out, const struct route_trace *trace);

#endif
