// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/report/history.h"

#include <inttypes.h>

#include "dissect/report/html.h"

#define CHART_WIDTH 1120
#define CHART_LEFT 96.0
#define CHART_SPAN 1010.0
#define LANE_HEIGHT 20
#define MIN_MARK_WIDTH 3.0

void history_add(struct history *history, const struct event *event)
{
	if (history->count < HISTORY_KEPT)
		history->first[history->count] = *event;
	else
		history->last[history->count % HISTORY_KEPT] = *event;
	history->count++;
}

static uint64_t left_out(const struct history *history)
{
	return history->count > 2 * HISTORY_KEPT ? history->count - 2 * HISTORY_KEPT : 0;
}

/* Counts through those that were kept. NULL past the last. */
static const struct event *kept_event(const struct history *history, uint64_t index)
{
	if (index >= history->count - left_out(history))
		return NULL;
	if (index < HISTORY_KEPT)
		return &history->first[index];
	return &history->last[(index + left_out(history)) % HISTORY_KEPT];
}

static void write_text(const struct event *event, const struct known_nodes *nodes, FILE *out)
{
	char text[EVENT_TEXT_MAX];

	*event_put_text(text, event, nodes) = '\0';
	html_text(out, text);
}

static double chart_x(const struct history *history, uint64_t unix_ns)
{
	const uint64_t span_ns = MAX(history->last_ns - history->first_ns, 1);

	return CHART_LEFT + CHART_SPAN * (double)(unix_ns - history->first_ns) / (double)span_ns;
}

static void write_lane(const struct history *history, const struct known_nodes *nodes,
		       enum event_kind kind, unsigned int y, FILE *out)
{
	const struct event *event;

	fprintf(out, "<g class=\"%s\"><text y=\"%u\">%s</text><path d=\"M%.0f %uh%.0f\"/>\n",
		event_kind_name(kind), y, event_kind_name(kind), CHART_LEFT, y, CHART_SPAN);
	for (uint64_t i = 0; (event = kept_event(history, i)); i++) {
		const double x = chart_x(history, event->first_ns);

		if (event->kind != kind)
			continue;
		fprintf(out,
			"<a href=\"#event-%" PRIu64 "\"><rect x=\"%.1f\" y=\"%u\" width=\"%.1f\" "
			"height=\"14\"><title>",
			i + 1, x, y - 7, MAX(chart_x(history, event->last_ns) - x, MIN_MARK_WIDTH));
		write_text(event, nodes, out);
		fputs("</title></rect></a>\n", out);
	}
	fputs("</g>\n", out);
}

static void write_chart(const struct history *history, const struct known_nodes *nodes, FILE *out)
{
	unsigned int kinds = 0, y = LANE_HEIGHT / 2;
	const struct event *event;

	for (uint64_t i = 0; (event = kept_event(history, i)); i++)
		kinds |= 1U << event->kind;
	fprintf(out,
		"<svg class=\"chart\" viewBox=\"0 0 %d %d\" role=\"img\" "
		"aria-label=\"The events over time\">\n",
		CHART_WIDTH, (__builtin_popcount(kinds) + 1) * LANE_HEIGHT);
	for (enum event_kind kind = 0; kind < EVENT_KINDS; kind++) {
		if (!(kinds & 1U << kind))
			continue;
		write_lane(history, nodes, kind, y, out);
		y += LANE_HEIGHT;
	}
	fprintf(out, "<text x=\"%.0f\" y=\"%u\">", CHART_LEFT, y);
	html_time(out, history->first_ns);
	fprintf(out, "</text><text x=\"%.0f\" y=\"%u\" text-anchor=\"end\">",
		CHART_LEFT + CHART_SPAN, y);
	html_time(out, history->last_ns);
	fputs("</text></svg>\n", out);
}

static void write_table(const struct history *history, const struct known_nodes *nodes, FILE *out)
{
	const struct event *event;

	fputs("<div class=\"scroll\"><table><tr><th>Time<th>Event<th>What happened"
	      "<th class=\"number\">Frame\n",
	      out);
	for (uint64_t i = 0; (event = kept_event(history, i)); i++) {
		if (i == HISTORY_KEPT && left_out(history)) {
			fputs("<tr><td colspan=\"4\" class=\"note\">", out);
			html_count(out, left_out(history), "event is", "events are");
			fputs(" left out here and in the chart; madlab timeline lists all.\n", out);
		}
		fprintf(out, "<tr id=\"event-%" PRIu64 "\"><td class=\"time\">", i + 1);
		html_time(out, event->first_ns);
		fprintf(out, "<td class=\"kind %s\"><i class=\"key\"></i>%s<td>",
			event_kind_name(event->kind), event_kind_name(event->kind));
		write_text(event, nodes, out);
		fprintf(out, "<td class=\"number\">%" PRIu64 "\n", event->frame);
	}
	fputs("</table></div>\n", out);
}

void history_write(const struct history *history, const struct known_nodes *nodes, FILE *out)
{
	write_chart(history, nodes, out);
	write_table(history, nodes, out);
}
