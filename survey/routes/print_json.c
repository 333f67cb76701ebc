// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <inttypes.h>
#include <stdlib.h>

#include "base/escape.h"
#include "survey/routes/print.h"

static const char *const end_names[] = {
	[ROUTE_DELIVERED] = "reached",	       [ROUTE_UNKNOWN] = "unknown",
	[ROUTE_NO_ENTRY] = "no-route",	       [ROUTE_DEAD_PORT] = "dead-port",
	[ROUTE_MISDELIVERED] = "misdelivered", [ROUTE_LOOP] = "forwarding-loop",
	[ROUTE_UNROUTED] = "unrouted-lid",     [ROUTE_CUT_OFF] = "cut-off",
};

static const char *const verdict_names[] = {
	[CREDIT_NO_LOOP] = "none",
	[CREDIT_UNJUDGED] = "not-judged",
	[CREDIT_LOOP] = "loop",
};

static void put_port(FILE *out, const char *key, const struct survey_port *port)
{
	char buffer[GUID_NAME_SIZE];

	fprintf(out, "\"%s\":{\"name\":\"", key);
	ml_escape_print(out, survey_node_name(port->node, buffer), ML_TEXT_JSON);
	fprintf(out, "\",\"guid\":\"0x%016" PRIx64 "\",\"lid\":%u,\"port\":%u}", port->node->guid,
		survey_end_port(port)->lid, port->number);
}

static void put_links(FILE *out, const char *key, const struct route_link *links, size_t count,
		      bool with_lanes)
{
	fprintf(out, ",\"%s\":[", key);
	for (size_t i = 0; i < count; i++) {
		fputs(i ? ",{" : "{", out);
		put_port(out, "from", links[i].port);
		fputc(',', out);
		put_port(out, "to", links[i].port->peer);
		if (with_lanes)
			fprintf(out, ",\"vl\":%u", links[i].lane);
		if (links[i].paths)
			fprintf(out, ",\"paths\":%" PRIu64, links[i].paths);
		fputc('}', out);
	}
	fputc(']', out);
}

/* The members that a fault and a trace share. */
static bool put_outcome(FILE *out, const char *key, const struct route_fault *fault)
{
	char *text = route_fault_text(fault);

	if (!text)
		return false;
	fprintf(out, "\"%s\":\"%s\",\"text\":\"", key, end_names[fault->cause]);
	ml_escape_print(out, text, ML_TEXT_JSON);
	free(text);
	fputs("\",", out);
	put_port(out, "at", fault->port);
	fputc(',', out);
	put_port(out, "source", fault->source);
	fputc(',', out);
	put_port(out, "destination", fault->destination);
	fprintf(out, ",\"dlid\":%u", fault->lid);
	if (fault->cause == ROUTE_LOOP)
		put_links(out, "loop", fault->loop, fault->loop_length, false);
	return true;
}

static bool put_faults(FILE *out, const struct routes_report *report)
{
	fputs(",\"unreachable\":[", out);
	for (size_t i = 0; i < report->fault_count; i++) {
		const struct route_fault *fault = &report->faults[i];

		fputs(i ? ",{" : "{", out);
		if (!put_outcome(out, "cause", fault))
			return false;
		fprintf(out, ",\"paths\":%" PRIu64 ",\"destinations\":%u}", fault->paths,
			fault->lid_count);
	}
	fputc(']', out);
	return true;
}

static void put_hops(FILE *out, const struct routes_report *report)
{
	const char *comma = "";

	fputs(",\"hops\":{", out);
	for (unsigned int hops = 0; hops <= ROUTES_MAX_HOPS; hops++) {
		if (!report->hops[hops])
			continue;
		fprintf(out, "%s\"%u\":%" PRIu64, comma, hops, report->hops[hops]);
		comma = ",";
	}
	fputc('}', out);
}

bool routes_print_json(FILE *out, const struct routes_report *report)
{
	const struct credit_loop *credit = &report->credit;

	fprintf(out, "{\"hosts\":%u,\"ports_left_out\":%u,\"subnets\":%u", report->hosts,
		report->unplaced_ports, report->subnets);
	fprintf(out, ",\"switches\":%u,\"switches_with_tables\":%u", report->switches,
		report->switches_with_tables);
	fprintf(out, ",\"pairs\":%" PRIu64 ",\"unreachable_pairs\":%" PRIu64, report->pairs,
		report->unreachable_pairs);
	fprintf(out, ",\"unknown_pairs\":%" PRIu64 ",\"failed_paths_to_switches\":%" PRIu64,
		report->unknown_pairs, report->lost_switch_paths);
	if (!put_faults(out, report))
		return false;
	fprintf(out, ",\"credit_loop\":{\"verdict\":\"%s\",\"reason\":\"%s\"",
		verdict_names[credit->verdict], credit->reason);
	put_links(out, "links", credit->links, credit->length, credit->has_lanes);
	fputc('}', out);
	put_hops(out, report);
	put_links(out, "busiest_links", report->busiest, report->busiest_count, false);
	fputs("}\n", out);
	return true;
}

bool route_trace_print_json(FILE *out, const struct route_trace *trace)
{
	fputc('{', out);
	if (!put_outcome(out, "result", &trace->outcome))
		return false;
	put_links(out, "links", trace->links, trace->length, false);
	fputs("}\n", out);
	return true;
}
