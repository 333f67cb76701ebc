// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/check/route_faults.h"

#include <stdlib.h>

#include "base/escape.h"
#include "survey/routes/routes.h"

static struct suspect suspect_surveyed(const struct survey_port *port)
{
	return (struct suspect){ .node = known_node_key(port->node),
				 .port = port->number,
				 .lid = survey_end_port(port)->lid };
}

/* Frees @text, which may be NULL for lack of memory. */
static int add(struct findings *findings, struct finding_occurrence *occurrence, char *text,
	       const struct route_link *loop, size_t length)
{
	char *escaped = text ? malloc(ML_ESCAPED_SIZE(strlen(text))) : NULL;
	struct suspect *others = calloc(length + 1, sizeof(*others));
	int status = escaped && others ? 0 : -1;

	if (status == 0) {
		for (size_t i = 0; i < length; i++)
			others[i] = suspect_surveyed(loop[i].port);
		occurrence->others = others;
		occurrence->other_count = length;
		ml_escape(escaped, ml_span(text, strlen(text)), ML_TEXT_TERMINAL);
		findings_add(findings, occurrence, "%s", escaped);
	}
	free(others);
	free(escaped);
	free(text);
	return status;
}

static bool was_seen_to_change(const struct flap_checks *flaps, const struct survey_port *port)
{
	return port && ml_table_find(&flaps->links, known_port_key(port->node->guid, port->number));
}

static bool is_symptom(const struct route_fault *fault, const struct flap_checks *flaps)
{
	if (fault->cause == ROUTE_DEAD_PORT)
		return was_seen_to_change(flaps, fault->port) ||
		       was_seen_to_change(flaps, fault->port->peer);
	/* The survey keeps the nodes that have left, and the manager has taken their routes. */
	return fault->cause != ROUTE_LOOP && fault->cause != ROUTE_MISDELIVERED &&
	       flaps->links.count;
}

static int report_fault(struct findings *findings, const struct route_fault *fault, size_t number)
{
	struct finding_occurrence occurrence = { .kind = FINDING_UNREACHABLE, .key = number };

	if (fault->port && !fault->loop_length)
		occurrence.suspects[0] = suspect_surveyed(fault->port);
	return add(findings, &occurrence, route_fault_text(fault), fault->loop, fault->loop_length);
}

/* @faults has for each LID the index of a fault that was reported, plus 1. */
static void explain_missed(struct findings *findings, struct silences *silences,
			   const size_t *faults)
{
	silences_for_each_missed(missed, silences) {
		const struct place *target = &missed->request->target.place;

		if (target->kind != PLACE_LID || !faults[target->lid])
			continue;
		missed->is_explained = true;
		findings_withdraw(findings, FINDING_RETRY_STORM, target->key);
		findings_add_stamp(findings, FINDING_UNREACHABLE, faults[target->lid] - 1,
				   missed_stamp(missed));
	}
}

static int report_faults(struct findings *findings, const struct routes_report *report,
			 struct silences *silences, const struct flap_checks *flaps)
{
	size_t *by_lid = calloc(UINT16_MAX + 1, sizeof(*by_lid));
	int status = by_lid ? 0 : -1;

	for (size_t i = 0; status == 0 && i < report->fault_count; i++) {
		const struct route_fault *fault = &report->faults[i];

		if (is_symptom(fault, flaps))
			continue;
		status = report_fault(findings, fault, i);
		by_lid[fault->lid] = by_lid[fault->lid] ?: i + 1;
	}
	if (status == 0)
		explain_missed(findings, silences, by_lid);
	free(by_lid);
	return status;
}

int route_faults_report(struct findings *findings, const struct survey *survey,
			struct silences *silences, const struct flap_checks *flaps)
{
	struct routes_report report = { 0 };
	struct ml_error no_memory;
	int status;

	if (!routes_are_known(survey))
		return 0;
	status = routes_analyse(survey, &report, &no_memory)
			 ?: report_faults(findings, &report, silences, flaps);
	if (status == 0 && report.credit.verdict == CREDIT_LOOP)
		status = add(findings, &(struct finding_occurrence){ .kind = FINDING_CREDIT_LOOP },
			     credit_loop_text(&report.credit), report.credit.links,
			     report.credit.length);
	routes_report_free(&report);
	return status;
}
