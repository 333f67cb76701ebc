// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/report/html_report.h"

#include <inttypes.h>
#include <stdlib.h>

#include "dissect/report/drawing.h"
#include "dissect/report/history.h"
#include "dissect/report/html.h"
#include "dissect/report/port_tables.h"
#include "dissect/timeline/timeline.h"

/* So many that the drawing is still near. The rest are a click away. */
#define FINDINGS_SHOWN 12
#define FINDINGS_LISTED 5000

static const unsigned char style_sheet[] = {
#include "dissect/report/style.inc"
};

struct html_report {
	struct timeline *timeline;
	struct history history;
	struct meters meters;
	uint64_t mads;
};

static void keep_event(void *history, const struct event *event, const struct known_nodes *nodes)
{
	(void)nodes;
	history_add(history, event);
}

struct html_report *html_report_new(void)
{
	struct html_report *report = calloc(1, sizeof(*report));

	if (!report)
		return NULL;
	report->timeline = timeline_new(&(struct timeline_options){
		.event = keep_event, .context = &report->history, .folds = true });
	if (!report->timeline || meters_init(&report->meters)) {
		html_report_free(report);
		return NULL;
	}
	return report;
}

void html_report_free(struct html_report *report)
{
	if (!report)
		return;
	timeline_free(report->timeline);
	meters_destroy(&report->meters);
	free(report);
}

void html_report_fact(struct html_report *report, const struct dissection *dissection,
		      const struct fact *fact, const struct known_node *node)
{
	timeline_fact(report->timeline, dissection, fact, node);
	meters_take_fact(&report->meters, dissection, fact, node);
}

void html_report_packet(struct html_report *report, const struct dissection *dissection)
{
	const uint64_t unix_ns = dissection->packet.record.unix_ns;
	struct history *history = &report->history;

	if (dissection->original)
		return;
	if (!report->mads || unix_ns < history->first_ns)
		history->first_ns = unix_ns;
	history->last_ns = MAX(history->last_ns, unix_ns);
	report->mads++;
	timeline_packet(report->timeline, dissection);
}

/* Without their folders, which are no business of whoever gets the page. */
static void write_sources(const struct html_report_input *input, FILE *out)
{
	for (size_t i = 0; i < input->source_count; i++) {
		const char *path = input->sources[i];

		fputs(i ? ", " : "", out);
		html_raw_string(out, strcmp(path, "-") == 0 ? "standard input" : basename(path));
	}
}

/* The policy makes a browser refuse any script and any request, whatever the page holds. */
static void write_head(const struct html_report_input *input, FILE *out)
{
	fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
	      "<meta http-equiv=\"Content-Security-Policy\" "
	      "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
	      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
	      "<title>Fabric report: ",
	      out);
	write_sources(input, out);
	fputs("</title>\n<style>\n", out);
	fwrite(style_sheet, 1, sizeof(style_sheet), out);
	fputs("</style>\n</head>\n<body>\n", out);
}

static void write_capture_span(const struct html_report *report, FILE *out)
{
	const time_t start = (time_t)(report->history.first_ns / ML_NS_PER_S);
	char zone[32] = "";
	struct tm local;

	strftime(zone, sizeof(zone), "%Z", localtime_r(&start, &local));
	fputs(": ", out);
	html_count(out, report->mads, "MAD", "MADs");
	fputs(" in ", out);
	html_duration(out, report->history.last_ns - report->history.first_ns);
	fputs(", from ", out);
	html_time(out, report->history.first_ns);
	putc(' ', out);
	html_raw_string(out, zone);
}

static void write_tile(const char *class, uint64_t count, const char *one, const char *many,
		       FILE *out)
{
	if (!count)
		return;
	fprintf(out, "<li class=\"%s\"><b>", class);
	html_number(out, count);
	fprintf(out, "</b> %s\n", count == 1 ? one : many);
}

static void write_tiles(const struct html_report_input *input, FILE *out)
{
	uint64_t severities[SEVERITY_WARNING + 1] = { 0 };
	uint64_t switches = 0, cable_ends = 0;

	for (size_t i = 0; i < input->findings->count; i++)
		severities[input->findings->findings[i].severity]++;
	survey_for_each_node(node, input->survey) {
		switches += survey_is_switch(node);
		survey_for_each_port(port, node)
			cable_ends += port->peer != NULL;
	}
	fputs("<ul class=\"tiles\">\n", out);
	if (!input->findings->count)
		fputs("<li class=\"healthy\"><b>No</b> findings\n", out);
	write_tile("critical", severities[SEVERITY_CRITICAL], "critical", "critical", out);
	write_tile("error", severities[SEVERITY_ERROR], "error", "errors", out);
	write_tile("warning", severities[SEVERITY_WARNING], "warning", "warnings", out);
	write_tile("size", switches, "switch", "switches", out);
	write_tile("size", input->survey->node_count - switches, "host", "hosts", out);
	write_tile("size", cable_ends / 2, "cable", "cables", out);
	fputs("</ul>\n", out);
}

/* The GUIDs are faint, so that the names stand out. */
static void write_sentence(const char *text, FILE *out)
{
	static const char prefix[] = "guid:0x";

	while (*text) {
		const char *guid = strstr(text, prefix);
		size_t length = guid ? (size_t)(guid - text) : strlen(text);

		html_text_part(out, text, length);
		if (!guid)
			return;
		length = strlen(prefix) + strspn(guid + strlen(prefix), "0123456789abcdef");
		fprintf(out, "<small>%.*s</small>", (int)length, guid);
		text = guid + length;
	}
}

static void write_evidence(const struct finding *finding, FILE *out)
{
	if (finding->first_ns)
		html_time(out, finding->first_ns);
	if (finding->last_ns >= finding->first_ns + ML_NS_PER_MS) {
		fputs(", for ", out);
		html_duration(out, finding->last_ns - finding->first_ns);
	}
	if (finding->frame_count)
		fprintf(out, "<br>frame %" PRIu64, finding->frames[0]);
	if (finding->frame_count > 1)
		fprintf(out, " and %" PRIu64 " more", finding->frame_count - 1);
}

static void write_finding_rows(const struct finding_list *list, size_t first, size_t end, FILE *out)
{
	fputs("<table class=\"findings\">\n", out);
	for (size_t i = first; i < MIN(end, list->count); i++) {
		const struct finding *finding = &list->findings[i];
		const char *severity = finding_severity_name(finding->severity);

		fprintf(out,
			"<tr id=\"finding-%zu\" class=\"%s\"><td><span class=\"pin\">%zu</span>"
			"<td><b>%s</b><br><span class=\"severity\">%s</span><td>",
			i + 1, severity, i + 1, finding_kind_name(finding->kind), severity);
		write_sentence(finding->text, out);
		fputs("<td class=\"time\">", out);
		write_evidence(finding, out);
		putc('\n', out);
	}
	fputs("</table>\n", out);
}

static void write_findings(const struct finding_list *list, FILE *out)
{
	if (!list->count)
		return;
	fputs("<h2>Findings</h2>\n", out);
	write_finding_rows(list, 0, FINDINGS_SHOWN, out);
	if (list->count <= FINDINGS_SHOWN)
		return;
	fputs("<details><summary>", out);
	html_count(out, list->count - FINDINGS_SHOWN, "more finding", "more findings");
	fputs("</summary>\n", out);
	write_finding_rows(list, FINDINGS_SHOWN, FINDINGS_LISTED, out);
	if (list->count > FINDINGS_LISTED)
		fputs("<p class=\"note\">The list ends here; madlab check prints all.</p>\n", out);
	fputs("</details>\n", out);
}

static void write_timeline(const struct html_report *report, const struct known_nodes *nodes,
			   FILE *out)
{
	if (!report->mads)
		return;
	fputs("<h2>Timeline</h2>\n", out);
	if (report->history.count)
		history_write(&report->history, nodes, out);
	else
		fputs("<p class=\"note\">The captures hold no events.</p>\n", out);
}

static void write_ports(const struct meters *meters, const struct html_report_input *input,
			FILE *out)
{
	if (!meters->tables[METER_TRAFFIC].count) {
		fputs("<h2>Ports</h2>\n<p class=\"note\">The sources hold no counters of single "
		      "ports. For rates, capture two runs of ibqueryerrors --counters.</p>\n",
		      out);
		return;
	}
	fputs("<h2>Noisiest ports</h2>\n", out);
	port_table_write(meters, METER_ERRORS, input->survey, input->nodes, out);
	fputs("<h2>Busiest ports</h2>\n", out);
	port_table_write(meters, METER_TRAFFIC, input->survey, input->nodes, out);
}

int html_report_write(struct html_report *report, const struct html_report_input *input, FILE *out)
{
	timeline_finish(report->timeline);
	meters_take_survey(&report->meters, input->survey);
	write_head(input, out);
	fputs("<h1>Fabric report</h1>\n<p class=\"note\">", out);
	write_sources(input, out);
	if (report->mads)
		write_capture_span(report, out);
	fputs("</p>\n", out);
	write_tiles(input, out);
	write_findings(input->findings, out);
	fputs("<h2>Fabric</h2>\n", out);
	if (drawing_write(input->survey, input->findings, out))
		return -1;
	write_timeline(report, input->nodes, out);
	write_ports(&report->meters, input, out);
	fputs("<footer class=\"note\">Written by madlab check</footer>\n</body>\n</html>\n", out);
	return 0;
}
