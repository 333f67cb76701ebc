// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/replay_report.h"

#include <stdio.h>

#include "base/escape.h"
#include "base/plural.h"
#include "tools/fuzz/finding.h"

static const char *const verdict_names[REPLAY_VERDICTS] = { "passed", "unreached", "error",
							    "failed" };

static void print_text(const struct replay_result *result)
{
	printf("%-9s ", verdict_names[result->verdict]);
	if (result->verdict == REPLAY_FAILED)
		finding_print(stdout, result->path, &result->failure);
	else if (result->verdict == REPLAY_PASSED)
		puts(result->path);
	else
		printf("%s: %s\n", result->path, result->reason.message);
}

static void print_member(const char *before, const char *key, const char *text)
{
	printf("%s\"%s\":\"", before, key);
	ml_escape_print(stdout, text, ML_TEXT_JSON);
	putchar('"');
}

static void print_json(const struct replay_result *result)
{
	const struct failure *failure = &result->failure;

	print_member("{", "case", result->path);
	print_member(",", "result", verdict_names[result->verdict]);
	if (result->verdict == REPLAY_FAILED) {
		print_member(",", "kind", failure_kind_name(failure->kind));
		print_member(",", "failure", failure->what);
		print_member(",", "place", failure->place);
	} else if (result->verdict != REPLAY_PASSED) {
		print_member(",", "reason", result->reason.message);
	}
	printf(",\"seconds\":%.3f}\n", result->seconds);
}

/* XML cannot hold control characters at all, so they appear as they do on a terminal. */
static void print_xml(const char *text)
{
	char shown[ML_ESCAPED_SIZE(PATH_MAX)];

	ml_escape(shown, ml_span(text, strnlen(text, PATH_MAX)), ML_TEXT_TERMINAL);
	for (text = shown; *text; text++)
		printf(strchr("<>&\"", *text) ? "&#%d;" : "%c", *text);
}

static void print_junit(const struct replay_result *result)
{
	const struct failure *failure = &result->failure;

	fputs("  <testcase classname=\"madlab.fuzz\" name=\"", stdout);
	print_xml(result->path);
	printf("\" time=\"%.3f\">", result->seconds);
	if (result->verdict == REPLAY_FAILED) {
		printf("<failure type=\"%s\" message=\"", failure_kind_name(failure->kind));
		print_xml(failure->what);
		fputs(failure->place[0] ? " in " : "", stdout);
		print_xml(failure->place);
		fputs("\"/>", stdout);
	} else if (result->verdict != REPLAY_PASSED) {
		printf("<error type=\"%s\" message=\"", verdict_names[result->verdict]);
		print_xml(result->reason.message);
		fputs("\"/>", stdout);
	}
	puts("</testcase>");
}

void replay_report(const struct replay_result *results, size_t count, enum replay_format format)
{
	static void (*const printers[])(const struct replay_result *) = {
		[REPLAY_TEXT] = print_text,
		[REPLAY_JSON] = print_json,
		[REPLAY_JUNIT] = print_junit,
	};
	size_t counts[REPLAY_VERDICTS] = { 0 };

	for (size_t i = 0; i < count; i++)
		counts[results[i].verdict]++;
	if (format == REPLAY_JUNIT)
		printf("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
		       "<testsuite name=\"madlab fuzz\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\">\n",
		       count, counts[REPLAY_FAILED],
		       counts[REPLAY_UNREACHED] + counts[REPLAY_ERROR]);
	for (size_t i = 0; i < count; i++)
		printers[format](&results[i]);
	if (format == REPLAY_JUNIT)
		puts("</testsuite>");
	if (format == REPLAY_TEXT)
		printf("%zu case%s: %zu passed, %zu failed, %zu unreached, %zu could not run.\n",
		       count, ml_plural(count), counts[REPLAY_PASSED], counts[REPLAY_FAILED],
		       counts[REPLAY_UNREACHED], counts[REPLAY_ERROR]);
}
