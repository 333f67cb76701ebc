/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Writes text and values into HTML or SVG, as content or within a quoted attribute. */
#ifndef MADLAB_DISSECT_REPORT_HTML_H
#define MADLAB_DISSECT_REPORT_HTML_H

#include <stdio.h>

#include "survey/survey.h"

/* For text that is safe for a terminal already. */
void html_text(FILE *out, const char *text);
void html_text_part(FILE *out, const char *text, size_t length);

/* For text as it came from the wire or from a file. It shows as it would on a terminal. */
void html_raw_text(FILE *out, struct ml_span text);
void html_raw_string(FILE *out, const char *text);

void html_node_name(FILE *out, const struct survey_node *node);

/* The same in @room pixels. A longer name loses its middle, as names differ at their ends. */
void html_label(FILE *out, const struct survey_node *node, double room);

/* "leaf1 port 2". */
void html_port_name(FILE *out, const struct survey_port *port);

/* "12,345", and "12,345 hosts". */
void html_number(FILE *out, uint64_t number);
void html_count(FILE *out, uint64_t count, const char *one, const char *many);

/* "12.5 Gb/s" for a @unit of "b/s". */
void html_quantity(FILE *out, double value, const char *unit);

void html_time(FILE *out, uint64_t unix_ns);
void html_duration(FILE *out, uint64_t ns);

#endif
