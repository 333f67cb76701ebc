// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <inttypes.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/plural.h"
#include "survey/routes/print.h"

#define MAX_FAULTS_SHOWN 20

/* Frees @text, which is NULL if there was no memory for it. */
static bool put_sentence(FILE *out, const char *kind, char *text)
{
	if (!text)
		return false;
	fprintf(out, "%s: ", kind);
	ml_escape_print(out, text, ML_TEXT_TERMINAL);
	fputc('\n', out);
	free(text);
	return true;
}

static void put_port(FILE *out, const struct survey_port *port)
{
	char buffer[GUID_NAME_SIZE];

	ml_escape_print(out, survey_node_name(port->node, buffer), ML_TEXT_TERMINAL);
	fprintf(out, " port %u", port->number);
}

static void put_link(FILE *out, const struct survey_port *port)
{
	put_port(out, port);
	fputs(" -> ", out);
	put_port(out, port->peer);
}

static bool put_faults(FILE *out, const struct routes_report *report)
{
	for (size_t i = 0; i < MIN(report->fault_count, MAX_FAULTS_SHOWN); i++) {
		if (!put_sentence(out, "unreachable", route_fault_text(&report->faults[i])))
			return false;
	}
	if (report->fault_count > MAX_FAULTS_SHOWN)
		fprintf(out, "unreachable: %zu more causes, which -T json lists\n",
			report->fault_count - MAX_FAULTS_SHOWN);
	return true;
}

static void put_credit(FILE *out, const struct routes_report *report)
{
	const struct credit_loop *loop = &report->credit;

	if (loop->verdict == CREDIT_NO_LOOP) {
		fprintf(out, "Credit loops: none%s, %s\n",
			report->unknown_pairs ? " among the known routes" : "", loop->reason);
		return;
	}
	if (loop->verdict == CREDIT_LOOP)
		fprintf(out, "credit-loop: these %zu links can deadlock; %s\n", loop->length,
			loop->reason);
	else
		fprintf(out,
			"Credit loops: not judged; %s\n"
			"On one lane, these %zu links could deadlock:\n",
			loop->reason, loop->length);
	for (size_t i = 0; i < loop->length; i++) {
		fputs("  ", out);
		put_link(out, loop->links[i].port);
		if (loop->has_lanes)
			fprintf(out, ", VL%u", loop->links[i].lane);
		fputc('\n', out);
	}
}

static void put_totals(FILE *out, const struct routes_report *report)
{
	fprintf(out, "Hosts: %u\n", report->hosts);
	if (report->unplaced_ports)
		fprintf(out, "Ports left out, whose LID or cable is not known: %u\n",
			report->unplaced_ports);
	if (report->subnets > 1)
		fprintf(out, "Subnets that no cable joins, each judged by itself: %u\n",
			report->subnets);
	fprintf(out, "Switches: %u, %u with a forwarding table\n", report->switches,
		report->switches_with_tables);
	fprintf(out, "Pairs: %" PRIu64 " reachable, %" PRIu64 " unreachable",
		report->pairs - report->unreachable_pairs - report->unknown_pairs,
		report->unreachable_pairs);
	if (report->unknown_pairs)
		fprintf(out, ", %" PRIu64 " unknown for lack of a table entry or a cable",
			report->unknown_pairs);
	fputc('\n', out);
	if (report->lost_switch_paths)
		fprintf(out, "Paths from hosts to the LIDs of switches that fail: %" PRIu64 "\n",
			report->lost_switch_paths);
}

static void put_hops(FILE *out, const struct routes_report *report)
{
	const char *heading = "\nHops        Paths\n";

	for (unsigned int hops = 0; hops <= ROUTES_MAX_HOPS; hops++) {
		if (!report->hops[hops])
			continue;
		fprintf(out, "%s%4u%c %11" PRIu64 "\n", heading, hops,
			hops == ROUTES_MAX_HOPS ? '+' : ' ', report->hops[hops]);
		heading = "";
	}
}

static void put_busiest(FILE *out, const struct routes_report *report)
{
	if (report->busiest_count)
		fputs("\n     Paths  Busiest links between switches\n", out);
	for (size_t i = 0; i < report->busiest_count; i++) {
		fprintf(out, "%10" PRIu64 "  ", report->busiest[i].paths);
		put_link(out, report->busiest[i].port);
		fputc('\n', out);
	}
}

bool routes_print_text(FILE *out, const struct routes_report *report)
{
	put_totals(out, report);
	if (!put_faults(out, report))
		return false;
	put_credit(out, report);
	put_hops(out, report);
	put_busiest(out, report);
	return true;
}

bool route_trace_print_text(FILE *out, const struct route_trace *trace)
{
	const struct route_fault *outcome = &trace->outcome;

	fputs("From ", out);
	put_port(out, outcome->source);
	fputs(" to ", out);
	put_port(out, outcome->destination);
	fprintf(out, ", LID %u\n", outcome->lid);
	for (size_t i = 0; i < trace->length; i++) {
		fputs("  ", out);
		put_link(out, trace->links[i].port);
		fputc('\n', out);
	}
	if (outcome->cause != ROUTE_DELIVERED)
		return put_sentence(out,
				    outcome->cause == ROUTE_UNKNOWN ? "unknown" : "unreachable",
				    route_fault_text(outcome));
	fprintf(out, "Reached in %zu hop%s\n", trace->length, ml_plural(trace->length));
	return true;
}
