// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/check/finding.h"

#include <inttypes.h>
#include <sys/param.h>

#include "dissect/words/members.h"

static const struct {
	const char *name;
	enum finding_severity severity;
} kinds[] = {
	[FINDING_UNANSWERED] = { "unanswered", SEVERITY_ERROR },
	[FINDING_RETRY_STORM] = { "retry-storm", SEVERITY_WARNING },
	[FINDING_ERROR_STATUS] = { "error-status", SEVERITY_WARNING },
	[FINDING_BAD_CRC] = { "bad-crc", SEVERITY_ERROR },
	[FINDING_BROKEN_RMPP] = { "broken-rmpp", SEVERITY_ERROR },
	[FINDING_SLOW_LINK] = { "slow-link", SEVERITY_WARNING },
	[FINDING_CAPABILITY] = { "capability", SEVERITY_WARNING },
	[FINDING_DUPLICATE_LID] = { "duplicate-lid", SEVERITY_CRITICAL },
	[FINDING_DUPLICATE_GUID] = { "duplicate-guid", SEVERITY_CRITICAL },
	[FINDING_TWO_MASTERS] = { "two-masters", SEVERITY_CRITICAL },
	[FINDING_M_KEY] = { "m-key", SEVERITY_WARNING },
	[FINDING_ERROR_COUNTER] = { "error-counter", SEVERITY_WARNING },
	[FINDING_CM_REJECT] = { "cm-reject", SEVERITY_ERROR },
	[FINDING_LINK_FLAP] = { "link-flap", SEVERITY_ERROR },
	[FINDING_LINK_LOST] = { "link-lost", SEVERITY_ERROR },
	[FINDING_SATURATED_COUNTER] = { "saturated-counter", SEVERITY_WARNING },
	[FINDING_LOSSY_LINK] = { "lossy-link", SEVERITY_ERROR },
	[FINDING_SLOW_NODE] = { "slow-node", SEVERITY_WARNING },
	[FINDING_WRONG_MASTER] = { "wrong-master", SEVERITY_ERROR },
	[FINDING_MTU] = { "mtu", SEVERITY_WARNING },
	[FINDING_UNREACHABLE] = { "unreachable", SEVERITY_CRITICAL },
	[FINDING_CREDIT_LOOP] = { "credit-loop", SEVERITY_CRITICAL },
};

void finding_list_free(struct finding_list *list)
{
	ml_arena_free(&list->arena);
}

const char *finding_kind_name(enum finding_kind kind)
{
	return kinds[kind].name;
}

enum finding_severity finding_kind_severity(enum finding_kind kind)
{
	return kinds[kind].severity;
}

const char *finding_severity_name(enum finding_severity severity)
{
	static const char *const names[] = {
		[SEVERITY_CRITICAL] = "critical",
		[SEVERITY_ERROR] = "error",
		[SEVERITY_WARNING] = "warning",
	};

	return names[severity];
}

static void print_frames(const struct finding *finding, FILE *out, const char *separator)
{
	for (size_t i = 0; i < MIN(finding->frame_count, FINDING_FRAMES); i++)
		fprintf(out, "%s%" PRIu64, i ? separator : "", finding->frames[i]);
}

void finding_print_text(const struct finding *finding, FILE *out)
{
	fputs(finding_kind_name(finding->kind), out);
	if (finding->frame_count)
		fputs(finding->frame_count > 1 ? ": frames " : ": frame ", out);
	print_frames(finding, out, ", ");
	if (finding->frame_count > FINDING_FRAMES)
		fprintf(out, " and %" PRIu64 " more", finding->frame_count - FINDING_FRAMES);
	fprintf(out, ": %s\n", finding->text);
}

/* These two print null for 0. */
static void print_number(const char *key, unsigned int number, FILE *out)
{
	if (number)
		fprintf(out, ",\"%s\":%u", key, number);
	else
		fprintf(out, ",\"%s\":null", key);
}

static void print_time(const char *key, uint64_t ns, FILE *out)
{
	if (ns)
		member_print_time(out, key, ns);
	else
		fprintf(out, ",\"%s\":null", key);
}

static void print_subject(const struct finding_subject *subject, FILE *out)
{
	if (subject->guid)
		fprintf(out, "\"guid\":\"0x%016" PRIx64 "\"", subject->guid);
	else
		fputs("\"guid\":null", out);
	print_number("lid", subject->lid, out);
	member_print_string(out, "name", subject->name);
	print_number("port", subject->port, out);
}

void finding_print_json(const struct finding *finding, FILE *out)
{
	static const struct finding_subject nobody;

	fprintf(out, "{\"finding\":\"%s\",\"frames\":[", finding_kind_name(finding->kind));
	print_frames(finding, out, ",");
	fprintf(out, "],\"frame_count\":%" PRIu64, finding->frame_count);
	member_print_string(out, "text", finding->text);
	member_print_string(out, "severity", finding_severity_name(finding->severity));
	print_time("first_time", finding->first_ns, out);
	print_time("last_time", finding->last_ns, out);
	fprintf(out, ",\"cut_off\":%" PRIu32 ",", finding->cut_off);
	print_subject(finding->subject_count ? finding->subjects : &nobody, out);
	fputs(",\"subjects\":[", out);
	for (size_t i = 0; i < finding->subject_count; i++) {
		fputs(i ? ",{" : "{", out);
		print_subject(&finding->subjects[i], out);
		fputc('}', out);
	}
	fputs("]}\n", out);
}
