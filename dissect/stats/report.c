// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Prints statistics as text or as one JSON object. */
#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "dissect/stats/stats.h"
#include "dissect/words/members.h"
#include "dissect/words/words.h"

#define BAR_WIDTH 40
#define MAX_BARS 12

struct bar {
	uint64_t first, end, count;
};

struct name_tally {
	struct ml_entry entry;
	const struct kind_stats *example;
	uint64_t count;
};

static char *put_kind_class(char *p, const struct kind_stats *kind)
{
	return put_class(p, kind->title.class, kind->title.class_id);
}

static char *put_kind_method(char *p, const struct kind_stats *kind)
{
	return put_method(p, kind->title.class, kind->title.method);
}

/* A number means nothing without its class. */
static char *put_kind_attribute(char *p, const struct kind_stats *kind)
{
	if (!kind->title.attribute)
		p = PUT(put_kind_class(p, kind), " ");
	return put_attribute(p, kind->title.attribute, kind->title.attribute_id);
}

static char *put_kind_status(char *p, const struct kind_stats *kind)
{
	return put_status(p, kind->title.class, kind->status);
}

static const struct grouping {
	const char *heading, *key;
	char *(*put)(char *p, const struct kind_stats *kind);
} groupings[] = {
	{ "Class", "classes", put_kind_class },
	{ "Method", "methods", put_kind_method },
	{ "Attribute", "attributes", put_kind_attribute },
	{ "Status", "statuses", put_kind_status },
};

static const char *duration(char text[PUT_SLACK], uint64_t ns)
{
	*put_duration(text, (int64_t)MIN(ns, INT64_MAX)) = '\0';
	return text;
}

static void print_totals(const struct stats *stats, const struct stats_report *report)
{
	const struct {
		const char *key, *label;
		uint64_t value;
	} totals[] = {
		{ "mads", "MADs", stats->mads },
		{ "requests", "Requests", stats->requests },
		{ "retries", "  retries of them", stats->retries },
		{ "unanswered", "  unanswered", stats->unanswered },
		{ "responses", "Responses", stats->responses },
		{ "unmatched", "  to no request seen", stats->unmatched },
	};
	uint64_t ns = stats->last_ns - stats->first_ns;
	char text[PUT_SLACK];

	if (report->as_json)
		fprintf(report->out, "{\"duration_ns\":%" PRIu64, ns);
	else
		fprintf(report->out, "%-20s %10s\n", "Duration", duration(text, ns));
	for (size_t i = 0; i < ML_COUNT(totals); i++) {
		if (report->as_json)
			fprintf(report->out, ",\"%s\":%" PRIu64, totals[i].key, totals[i].value);
		else
			fprintf(report->out, "%-20s %10" PRIu64 "\n", totals[i].label,
				totals[i].value);
	}
}

static int by_count(const void *first, const void *second)
{
	const struct name_tally *a = first, *b = second;

	return ML_COMPARE(b->count, a->count);
}

static void print_tally(const struct stats *stats, const struct stats_report *report,
			struct ml_span name, uint64_t count, bool is_first)
{
	if (report->as_json) {
		fputs(is_first ? "" : ",", report->out);
		member_print_quoted(report->out, name);
		fprintf(report->out, ":%" PRIu64, count);
	} else {
		fprintf(report->out, "  %-34.*s %10" PRIu64 " %5.1f%%\n", (int)name.size, name.data,
			count, 100.0 * (double)count / (double)stats->mads);
	}
}

/* Kinds that have the same name count together. */
static void **tally_kinds(const struct stats *stats, const struct grouping *grouping,
			  struct ml_table *tallies)
{
	const struct kind_stats *kind = NULL;

	if (ml_table_init(tallies))
		return NULL;
	while ((kind = ml_table_next(&stats->kinds, kind))) {
		char name[WORDS_MAX];
		struct name_tally *tally;

		*grouping->put(name, kind) = '\0';
		tally = ml_table_find_or_add(tallies, ml_hash_name(0, name));
		tally->example = kind;
		tally->count += kind->count;
	}
	return ml_table_sort(tallies, by_count);
}

static int print_grouping(const struct stats *stats, const struct stats_report *report,
			  const struct grouping *grouping)
{
	struct ml_table tallies = { .entry_size = sizeof(struct name_tally),
				    .limit = stats->kinds.limit };
	void **sorted = tally_kinds(stats, grouping, &tallies);
	int status = sorted ? 0 : -1;

	if (report->as_json)
		fprintf(report->out, ",\"%s\":{", grouping->key);
	else
		fprintf(report->out, "\n%s\n", grouping->heading);
	for (size_t i = 0; sorted && i < tallies.count; i++) {
		const struct name_tally *tally = sorted[i];
		char name[WORDS_MAX];

		print_tally(stats, report,
			    ml_span(name, grouping->put(name, tally->example) - name), tally->count,
			    !i);
	}
	if (stats->other_kinds)
		print_tally(stats, report, ml_span("others", strlen("others")), stats->other_kinds,
			    false);
	fputs(report->as_json ? "}" : "", report->out);
	free(sorted);
	ml_table_destroy(&tallies);
	return status;
}

static void print_percentiles(const struct latencies *latencies, const struct stats_report *report)
{
	const struct {
		const char *name;
		uint64_t ns;
	} figures[] = {
		{ "min", latencies->min },
		{ "p50", latencies_percentile(latencies, 500) },
		{ "p90", latencies_percentile(latencies, 900) },
		{ "p99", latencies_percentile(latencies, 990) },
		{ "p99.9", latencies_percentile(latencies, 999) },
		{ "max", latencies->sum.max },
		{ "mean", latency_mean(&latencies->sum) },
	};
	char text[PUT_SLACK];

	fputs(report->as_json ? ",\"latency_ns\":{" : "\nLatency\n", report->out);
	for (size_t i = 0; latencies->sum.count && i < ML_COUNT(figures); i++) {
		if (report->as_json)
			fprintf(report->out, "%s\"%s\":%" PRIu64, i ? "," : "", figures[i].name,
				figures[i].ns);
		else
			fprintf(report->out, "  %-6s %10s\n", figures[i].name,
				duration(text, figures[i].ns));
	}
	fputs(report->as_json ? "}" : "", report->out);
}

/* The next of 1, 2, 5, 10 and so on, or with @by_decades of 1, 10, 100. */
static uint64_t next_edge(uint64_t edge, bool by_decades)
{
	uint64_t digit = edge;

	while (digit >= 10)
		digit /= 10;
	if (!edge || by_decades)
		return edge * 10 ?: 1;
	return digit == 2 ? edge / 2 * 5 : edge * 2;
}

/* Returns the number of bars that the range takes, but fills in no more than @room. */
static size_t make_bars(const struct latencies *latencies, bool by_decades, struct bar *bars,
			size_t room)
{
	uint64_t first = 0, end;
	size_t count = 0;

	for (; latencies->sum.count && first <= latencies->sum.max; first = end) {
		end = next_edge(first, by_decades);
		if (end <= latencies->min)
			continue;
		if (count < room)
			bars[count] = (struct bar){ first, end,
						    latencies_between(latencies, first, end) };
		count++;
	}
	return count;
}

static void print_histogram(const struct latencies *latencies, const struct stats_report *report)
{
	struct bar bars[2 * MAX_BARS];
	size_t count = make_bars(latencies, make_bars(latencies, false, NULL, 0) > MAX_BARS, bars,
				 ML_COUNT(bars));
	char first[PUT_SLACK], end[PUT_SLACK], marks[BAR_WIDTH + 1] = " ";
	uint64_t highest = 1;

	memset(marks + 1, '#', BAR_WIDTH);
	for (size_t i = 0; i < count; i++)
		highest = MAX(highest, bars[i].count);
	fputs(report->as_json ? ",\"histogram\":[" : "\n", report->out);
	for (const struct bar *bar = bars; bar < bars + count; bar++) {
		if (report->as_json)
			fprintf(report->out,
				"%s{\"from_ns\":%" PRIu64 ",\"below_ns\":%" PRIu64
				",\"count\":%" PRIu64 "}",
				bar == bars ? "" : ",", bar->first, bar->end, bar->count);
		else
			fprintf(report->out, "  %8s to %8s %10" PRIu64 "%.*s\n",
				duration(first, bar->first), duration(end, bar->end), bar->count,
				bar->count ? 1 + (int)howmany(bar->count * BAR_WIDTH, highest) : 0,
				marks);
	}
	fputs(report->as_json ? "]" : "", report->out);
}

static int by_slowness(const void *first, const void *second)
{
	const struct node_stats *a = first, *b = second;

	return ML_COMPARE(!a->latency.count, !b->latency.count)
		       ?: ML_COMPARE(latency_mean(&b->latency), latency_mean(&a->latency));
}

static int by_requests(const void *first, const void *second)
{
	const struct node_stats *a = first, *b = second;

	return ML_COMPARE(b->sent + b->received, a->sent + a->received);
}

static void print_node_text(FILE *out, const struct node_stats *count,
			    const struct known_node *node)
{
	char name[WORDS_MAX], mean[PUT_SLACK] = "-", max[PUT_SLACK] = "-";

	if (count->latency.count) {
		duration(mean, latency_mean(&count->latency));
		duration(max, count->latency.max);
	}
	*put_named_place(name, &count->address.place, node) = '\0';
	fprintf(out, "  %9" PRIu64 " %9" PRIu64 " %10" PRIu64 " %9s %9s  %s\n", count->sent,
		count->received, count->unanswered, mean, max, name);
}

static void print_node_json(FILE *out, const struct node_stats *count,
			    const struct known_node *node)
{
	char address[WORDS_MAX];

	fputs("{\"address\":", out);
	member_print_quoted(out,
			    ml_span(address, put_place(address, &count->address.place) - address));
	if (known_node_name(node).size)
		member_print_text(out, "name", known_node_name(node));
	if (node && node->guid)
		member_print_guid(out, "guid", node->guid);
	fprintf(out, ",\"sent\":%" PRIu64 ",\"received\":%" PRIu64 ",\"unanswered\":%" PRIu64,
		count->sent, count->received, count->unanswered);
	if (count->latency.count)
		fprintf(out, ",\"mean_ns\":%" PRIu64 ",\"max_ns\":%" PRIu64,
			latency_mean(&count->latency), count->latency.max);
	fputc('}', out);
}

static int print_nodes(const struct stats *stats, const struct stats_report *report, bool slowest)
{
	void **sorted = ml_table_sort(&stats->nodes, slowest ? by_slowness : by_requests);

	if (!sorted)
		return -1;
	if (report->as_json)
		fprintf(report->out, ",\"%s\":[", slowest ? "slowest" : "busiest");
	else
		fprintf(report->out, "\n%s nodes\n  %9s %9s %10s %9s %9s  node\n",
			slowest ? "Slowest" : "Busiest", "sent", "received", "unanswered", "mean",
			"max");
	for (size_t i = 0; i < MIN(report->top, stats->nodes.count); i++) {
		const struct node_stats *count = sorted[i];
		const struct known_node *node = known_node_by_key(report->nodes, count->entry.key);

		if (slowest && !count->latency.count)
			break;
		fputs(report->as_json && i ? "," : "", report->out);
		if (report->as_json)
			print_node_json(report->out, count, node);
		else
			print_node_text(report->out, count, node);
	}
	fputs(report->as_json ? "]" : "", report->out);
	free(sorted);
	return 0;
}

int stats_print(const struct stats *stats, const struct stats_report *report)
{
	print_totals(stats, report);
	for (size_t i = 0; i < ML_COUNT(groupings); i++) {
		if (print_grouping(stats, report, &groupings[i]))
			return -1;
	}
	if (report->as_json || stats->latencies.sum.count) {
		print_percentiles(&stats->latencies, report);
		print_histogram(&stats->latencies, report);
		if (print_nodes(stats, report, true))
			return -1;
	}
	if (print_nodes(stats, report, false))
		return -1;
	fputs(report->as_json ? "}\n" : "", report->out);
	return 0;
}
