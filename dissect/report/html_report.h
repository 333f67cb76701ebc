/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* One self-contained page about a subnet: findings, a drawing, the timeline and port counters. */
#ifndef MADLAB_DISSECT_REPORT_HTML_REPORT_H
#define MADLAB_DISSECT_REPORT_HTML_REPORT_H

#include "dissect/analysis/nodes.h"
#include "dissect/check/finding.h"
#include "survey/survey.h"

struct html_report;

/* NULL if there is no memory. */
struct html_report *html_report_new(void);
void html_report_free(struct html_report *report);

/* For captures, hand on each fact and packet of a dissector that has TIMELINE_TRACKING. */
void html_report_fact(struct html_report *report, const struct dissection *dissection,
		      const struct fact *fact, const struct known_node *node);
void html_report_packet(struct html_report *report, const struct dissection *dissection);

struct html_report_input {
	const char *const *sources; /* their paths */
	size_t source_count;
	const struct survey *survey;	 /* may be empty */
	const struct known_nodes *nodes; /* NULL if there was no capture */
	const struct finding_list *findings;
};

/* Call it once. -1 if there is no memory. */
int html_report_write(struct html_report *report, const struct html_report_input *input, FILE *out);

#endif
