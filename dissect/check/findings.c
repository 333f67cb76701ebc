// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/check/findings.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/param.h>

#include "dissect/words/words.h"

#define FRAMES_KEPT 6

static const char *const kind_names[] = {
	[FINDING_UNANSWERED] = "unanswered",
	[FINDING_RETRY_STORM] = "retry-storm",
	[FINDING_ERROR_STATUS] = "error-status",
	[FINDING_BAD_CRC] = "bad-crc",
	[FINDING_BROKEN_RMPP] = "broken-rmpp",
	[FINDING_SLOW_LINK] = "slow-link",
	[FINDING_CAPABILITY] = "capability",
	[FINDING_DUPLICATE_LID] = "duplicate-lid",
	[FINDING_DUPLICATE_GUID] = "duplicate-guid",
	[FINDING_TWO_MASTERS] = "two-masters",
	[FINDING_M_KEY] = "m-key",
	[FINDING_ERROR_COUNTER] = "error-counter",
	[FINDING_CM_REJECT] = "cm-reject",
};

struct saved_subject {
	uint64_t node;
	bool has_place;
	struct saved_place saved;
};

struct finding {
	struct ml_entry entry;
	enum finding_kind kind;
	uint64_t frame_count, frames[FRAMES_KEPT], latest[2];
	struct saved_subject subjects[2];
	char *sentence;
};

static void free_sentence(void *context, void *entry)
{
	struct finding *finding = entry;

	(void)context;
	free(finding->sentence);
}

int findings_init(struct findings *findings)
{
	findings->table = (struct ml_table){ .entry_size = sizeof(struct finding),
					     .limit = CHECK_MAX_FINDINGS,
					     .forget = free_sentence };
	return ml_table_init(&findings->table);
}

void findings_destroy(struct findings *findings)
{
	struct finding *finding = NULL;

	while ((finding = ml_table_next(&findings->table, finding)))
		free(finding->sentence);
	ml_table_destroy(&findings->table);
}

/* Keeps the lowest frames, in order. */
static void add_frame(struct finding *finding, uint64_t frame)
{
	size_t kept = MIN(finding->frame_count, FRAMES_KEPT), at = 0;

	while (at < kept && finding->frames[at] < frame)
		at++;
	if (!frame || frame == finding->latest[0] || frame == finding->latest[1] ||
	    (at < kept && finding->frames[at] == frame))
		return;
	finding->latest[finding->frame_count % 2] = frame;
	finding->frame_count++;
	if (at == FRAMES_KEPT)
		return;
	memmove(&finding->frames[at + 1], &finding->frames[at],
		(FRAMES_KEPT - at - 1) * sizeof(frame));
	finding->frames[at] = frame;
}

/* NULL if there is no room. The earliest findings are kept, as they tend to be the causes. */
static __attribute__((format(printf, 4, 0))) struct finding *
add_finding(struct ml_table *table, uint64_t key, const struct finding_occurrence *occurrence,
	    const char *format, va_list arguments)
{
	struct finding *finding;
	char *sentence;

	if (table->count == table->limit || vasprintf(&sentence, format, arguments) < 0)
		return NULL;
	finding = ml_table_add(table, key);
	finding->kind = occurrence->kind;
	finding->sentence = sentence;
	for (size_t i = 0; i < ML_COUNT(finding->subjects); i++) {
		const struct finding_subject *given = &occurrence->subjects[i];

		finding->subjects[i].node = given->node;
		finding->subjects[i].has_place = given->place;
		if (given->place)
			place_save(&finding->subjects[i].saved, given->place);
	}
	return finding;
}

void findings_add(struct findings *findings, const struct finding_occurrence *occurrence,
		  const char *format, ...)
{
	uint64_t key = ml_hash(occurrence->key, occurrence->kind);
	struct finding *finding = ml_table_find(&findings->table, key);
	va_list arguments;

	if (!finding) {
		va_start(arguments, format);
		finding = add_finding(&findings->table, key, occurrence, format, arguments);
		va_end(arguments);
	}
	if (!finding) {
		findings->left_out++;
		return;
	}
	add_frame(finding, occurrence->frames[0]);
	add_frame(finding, occurrence->frames[1]);
}

void findings_withdraw(struct findings *findings, enum finding_kind kind, uint64_t key)
{
	struct finding *finding = ml_table_find(&findings->table, ml_hash(key, kind));

	if (!finding)
		return;
	free(finding->sentence);
	ml_table_remove(&findings->table, finding);
}

static char *put_subject(char *p, const struct saved_subject *subject,
			 const struct known_nodes *nodes)
{
	const struct known_node *node = known_node_by_key(nodes, subject->node);
	struct place lid = place_of_lid(subject->node);

	if (subject->has_place) {
		if (!node || !node->guid)
			node = known_node_at(nodes, &subject->saved.place);
		return put_named_place(p, &subject->saved.place, node);
	}
	if (node && node->guid)
		return put_node_name(put_hex(PUT(p, "guid:"), node->guid, 64), node);
	if (subject->node == lid.key)
		return put_named_place(p, &lid, node);
	return put_node_name(PUT(p, "a node of unknown GUID"), node);
}

static void print_sentence(const struct finding *finding, const struct known_nodes *nodes,
			   FILE *out, bool as_json)
{
	for (const char *rest = finding->sentence; *rest;) {
		char words[WORDS_MAX], escaped[ML_ESCAPED_SIZE(WORDS_MAX)];
		struct ml_span text = ml_span(rest, strcspn(rest, FIRST_SUBJECT SECOND_SUBJECT));

		text = ml_slice(text, 0, WORDS_MAX);
		rest += text.size;
		if (!text.size) {
			const struct saved_subject *subject =
				&finding->subjects[*rest == *SECOND_SUBJECT];

			rest++;
			text = ml_span(words, put_subject(words, subject, nodes) - words);
		}
		if (as_json)
			text = ml_span(escaped, ml_escape(escaped, text, ML_TEXT_JSON));
		fwrite(text.data, 1, text.size, out);
	}
}

static void print_frames(const struct finding *finding, FILE *out, const char *separator)
{
	for (size_t i = 0; i < MIN(finding->frame_count, FRAMES_KEPT); i++)
		fprintf(out, "%s%" PRIu64, i ? separator : "", finding->frames[i]);
}

static void print_text(const struct finding *finding, const struct known_nodes *nodes, FILE *out)
{
	fprintf(out, "%s: frame%s ", kind_names[finding->kind],
		finding->frame_count > 1 ? "s" : "");
	print_frames(finding, out, ", ");
	if (finding->frame_count > FRAMES_KEPT)
		fprintf(out, " and %" PRIu64 " more", finding->frame_count - FRAMES_KEPT);
	fputs(": ", out);
	print_sentence(finding, nodes, out, false);
	fputs(".\n", out);
}

static void print_json(const struct finding *finding, const struct known_nodes *nodes, FILE *out)
{
	fprintf(out, "{\"finding\":\"%s\",\"frames\":[", kind_names[finding->kind]);
	print_frames(finding, out, ",");
	fprintf(out, "],\"frame_count\":%" PRIu64 ",\"text\":\"", finding->frame_count);
	print_sentence(finding, nodes, out, true);
	fputs(".\"}\n", out);
}

static int by_first_frame(const void *first, const void *second)
{
	const struct finding *a = first, *b = second;

	return ML_COMPARE(a->frames[0], b->frames[0]) ?: ML_COMPARE(a->kind, b->kind);
}

int findings_print(const struct findings *findings, const struct known_nodes *nodes, FILE *out,
		   bool as_json)
{
	void **sorted = ml_table_sort(&findings->table, by_first_frame);

	if (!sorted)
		return -1;
	for (size_t i = 0; i < findings->table.count; i++) {
		if (as_json)
			print_json(sorted[i], nodes, out);
		else
			print_text(sorted[i], nodes, out);
	}
	free(sorted);
	return 0;
}
