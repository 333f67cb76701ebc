// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/report/port_tables.h"

#include <inttypes.h>

#include "dissect/report/html.h"

#define ROWS 10
#define BYTES_PER_WORD 4
#define BITS_PER_WORD 32

struct port_table {
	const struct survey *survey;
	const struct known_nodes *nodes;
	FILE *out;
};

static double total_rate(const struct meter *meter)
{
	double sum = 0;

	for (size_t i = 0; i < METER_COUNTERS; i++)
		sum += meter_rate(meter, i);
	return sum;
}

static double total_count(const struct meter *meter)
{
	double sum = 0;

	for (size_t i = 0; i < METER_COUNTERS; i++)
		sum += (double)meter->values[i];
	return sum;
}

struct port_row {
	const struct meter *meter;
	double rate, count;
};

/* A counter that has stopped hides how fast it would rise, so its port goes first. */
static bool is_higher(const struct port_row *a, const struct port_row *b)
{
	if (!a->meter->saturated != !b->meter->saturated)
		return a->meter->saturated;
	return a->rate != b->rate ? a->rate > b->rate : a->count > b->count;
}

/* Puts the highest in @rows, in order. Returns how many of the meters have counted anything. */
static size_t find_highest(const struct ml_table *meters, struct port_row rows[ROWS + 1])
{
	const struct meter *meter = NULL;
	size_t counted = 0;

	while ((meter = ml_table_next(meters, meter))) {
		const struct port_row row = { meter, total_rate(meter), total_count(meter) };
		size_t at = MIN(counted, ROWS);

		if (row.rate <= 0 && row.count <= 0)
			continue;
		for (; at && is_higher(&row, &rows[at - 1]); at--)
			rows[at] = rows[at - 1];
		rows[at] = row;
		counted++;
	}
	return counted;
}

/* NULL if the survey does not have it. */
static const struct survey_port *find_port(const struct survey *survey, const struct meter *meter)
{
	const struct survey_node *node = survey_find_node(survey, meter->node);

	if (!node && ml_lid_is_unicast(meter->node)) {
		const struct survey_port *owner = survey_find_lid(survey, meter->node);

		node = owner ? owner->node : NULL;
	}
	return node ? survey_port(node, meter->port) : NULL;
}

static void write_unsurveyed_port(const struct port_table *table, const struct meter *meter)
{
	const struct known_node *node =
		table->nodes ? known_node_by_key(table->nodes, meter->node) : NULL;

	if (known_node_name(node).size)
		html_raw_text(table->out, known_node_name(node));
	else if (ml_lid_is_unicast(meter->node))
		fprintf(table->out, "LID %" PRIu64, meter->node);
	else if (node && node->guid)
		fprintf(table->out, "GUID 0x%016" PRIx64, node->guid);
	else
		fputs("An unknown node,", table->out);
	fprintf(table->out, " port %u", meter->port);
}

static void write_ends(const struct port_table *table, const struct meter *meter,
		       const struct survey_port *port)
{
	fputs("<tr><td>", table->out);
	if (port)
		html_port_name(table->out, port);
	else
		write_unsurveyed_port(table, meter);
	fputs("<td>", table->out);
	if (port && port->peer)
		html_port_name(table->out, port->peer);
}

static void write_interval(const struct meter *meter, FILE *out)
{
	fputs("<td class=\"number\">", out);
	if (meter_has_interval(meter))
		html_duration(out, meter->measured_ns);
	else
		fputs("one reading", out);
	putc('\n', out);
}

static void write_direction(const struct meter *meter, size_t counter, FILE *out)
{
	fputs("<td class=\"number\">", out);
	if (meter_has_rate(meter, counter))
		html_quantity(out, meter_rate(meter, counter) * BITS_PER_WORD, "b/s");
	fputs("<td class=\"number total\">", out);
	if (meter->saturated & 1U << counter)
		fputs("over ", out);
	html_quantity(out, (double)meter->values[counter] * BYTES_PER_WORD, "B");
}

static void write_traffic(const struct meter *meter, const struct survey_port *port, FILE *out)
{
	const struct ml_rates active = port ? port->active : (struct ml_rates){ 0 };
	const unsigned int mbps =
		ml_link_mbps(ml_best_speed(active.speeds), ml_best_width(active.widths));
	const double words =
		MAX(meter_rate(meter, TRAFFIC_XMIT_WORDS), meter_rate(meter, TRAFFIC_RCV_WORDS));

	write_direction(meter, TRAFFIC_XMIT_WORDS, out);
	write_direction(meter, TRAFFIC_RCV_WORDS, out);
	fputs("<td class=\"load\">", out);
	if (mbps && words > 0) {
		const double percent = 100 * words * BITS_PER_WORD / (mbps * 1e6);

		fprintf(out, "<span class=\"bar\"><i style=\"width:%.0f%%\"></i></span>%.0f%% of ",
			MIN(percent, 100), percent);
		html_quantity(out, mbps * 1e6, "b/s");
	}
}

static void write_errors(const struct meter *meter, FILE *out)
{
	fputs("<td>", out);
	for (size_t i = 0; meter_counter_name(METER_ERRORS, i); i++) {
		if (!meter->values[i] && !meter->rises[i])
			continue;
		fprintf(out, "<div>%s <b>", meter_counter_name(METER_ERRORS, i));
		html_number(out, meter->values[i]);
		fputs("</b>", out);
		if (meter->saturated & 1U << i) {
			fputs(", saturated", out);
		} else if (meter->rises[i]) {
			fputs(", up ", out);
			html_number(out, meter->rises[i]);
		}
		fputs("</div>", out);
	}
	fputs("<td class=\"number\">", out);
	if (meter_has_interval(meter) && (!meter->saturated || total_rate(meter) > 0))
		html_quantity(out, total_rate(meter), "/s");
}

static void write_rows(const struct port_table *table, enum meter_kind kind,
		       const struct port_row *rows, size_t count)
{
	static const char *const headings[METER_KINDS] = {
		[METER_TRAFFIC] =
			"<th class=\"number\">Sends<th class=\"number\">In all"
			"<th class=\"number\">Receives<th class=\"number\">In all<th>Load",
		[METER_ERRORS] = "<th>Counters<th class=\"number\">Errors",
	};

	fprintf(table->out,
		"<table><tr><th>Port<th>Cabled to%s<th class=\"number\">Measured over\n",
		headings[kind]);
	for (size_t i = 0; i < count; i++) {
		const struct meter *meter = rows[i].meter;
		const struct survey_port *port = find_port(table->survey, meter);

		write_ends(table, meter, port);
		if (kind == METER_TRAFFIC)
			write_traffic(meter, port, table->out);
		else
			write_errors(meter, table->out);
		write_interval(meter, table->out);
	}
	fputs("</table>\n", table->out);
}

void port_table_write(const struct meters *meters, enum meter_kind kind,
		      const struct survey *survey, const struct known_nodes *nodes, FILE *out)
{
	const struct port_table table = { survey, nodes, out };
	const size_t read = meters->tables[kind].count;
	struct port_row rows[ROWS + 1];
	const size_t counted = find_highest(&meters->tables[kind], rows);

	if (counted)
		write_rows(&table, kind, rows, MIN(counted, ROWS));
	fputs("<p class=\"note\">", out);
	html_number(out, counted);
	fputs(" of the ", out);
	html_count(out, read, "port that was read", "ports that were read");
	fprintf(out, " counted %s.</p>\n", kind == METER_TRAFFIC ? "traffic" : "errors");
}
