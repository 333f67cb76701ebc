// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/check/findings.h"

#include <stdarg.h>
#include <stdlib.h>
#include <sys/param.h>

#include "dissect/words/words.h"

#define MARKS FIRST_SUBJECT SECOND_SUBJECT FIRST_PORT SECOND_PORT

struct open_finding {
	struct ml_entry entry;
	struct finding finding; /* without its text and subjects */
	uint64_t latest[2], last_frame, greatest_number;
	bool is_selected;
	struct suspect suspects[2];
	struct saved_place places[2];
	struct suspect *others;
	size_t other_count;
	char *sentence;
};

static void free_parts(void *context, void *entry)
{
	struct open_finding *open = entry;

	(void)context;
	free(open->sentence);
	free(open->others);
}

int findings_init(struct findings *findings)
{
	findings->table = (struct ml_table){ .entry_size = sizeof(struct open_finding),
					     .limit = CHECK_MAX_FINDINGS,
					     .forget = free_parts };
	return ml_table_init(&findings->table);
}

void findings_destroy(struct findings *findings)
{
	struct open_finding *open = NULL;

	while ((open = ml_table_next(&findings->table, open)))
		free_parts(NULL, open);
	ml_table_destroy(&findings->table);
}

/* Keeps the lowest frames, in order. */
static void add_frame(struct open_finding *open, uint64_t frame)
{
	struct finding *finding = &open->finding;
	size_t kept = MIN(finding->frame_count, FINDING_FRAMES), at = 0;

	while (at < kept && finding->frames[at] < frame)
		at++;
	if (frame == open->latest[0] || frame == open->latest[1] ||
	    (at < kept && finding->frames[at] == frame))
		return;
	open->latest[finding->frame_count % 2] = frame;
	finding->frame_count++;
	if (at == FINDING_FRAMES)
		return;
	memmove(&finding->frames[at + 1], &finding->frames[at],
		(FINDING_FRAMES - at - 1) * sizeof(frame));
	finding->frames[at] = frame;
}

/* The filter sees a packet after its facts are checked, so the last frame is asked about later. */
static bool is_selected(const struct findings *findings, const struct open_finding *open)
{
	return open->is_selected ||
	       (open->last_frame && frame_set_has(findings->selected, open->last_frame));
}

static void add_stamp(const struct findings *findings, struct open_finding *open,
		      struct stamp stamp)
{
	struct finding *finding = &open->finding;

	if (!stamp.frame)
		return;
	open->is_selected =
		is_selected(findings, open) || frame_set_has(findings->selected, stamp.frame);
	open->last_frame = MAX(open->last_frame, stamp.frame);
	if (!finding->frame_count || stamp.unix_ns < finding->first_ns)
		finding->first_ns = stamp.unix_ns;
	finding->last_ns = MAX(finding->last_ns, stamp.unix_ns);
	add_frame(open, stamp.frame);
}

static void save_suspects(struct open_finding *open, const struct finding_occurrence *occurrence)
{
	for (size_t i = 0; i < ML_COUNT(open->suspects); i++) {
		open->suspects[i] = occurrence->suspects[i];
		if (!open->suspects[i].place)
			continue;
		place_save(&open->places[i], open->suspects[i].place);
		open->suspects[i].place = &open->places[i].place;
	}
	if (occurrence->other_count)
		open->others = calloc(occurrence->other_count, sizeof(*open->others));
	for (; open->others && open->other_count < occurrence->other_count; open->other_count++)
		open->others[open->other_count] = occurrence->others[open->other_count];
}

/* NULL if there is no room. The earliest findings are kept, as they tend to be the causes. */
static __attribute__((format(printf, 4, 0))) struct open_finding *
add_finding(struct ml_table *table, uint64_t key, const struct finding_occurrence *occurrence,
	    const char *format, va_list arguments)
{
	struct open_finding *open;
	char *sentence;

	if (table->count == table->limit || vasprintf(&sentence, format, arguments) < 0)
		return NULL;
	open = ml_table_add(table, key);
	open->finding.kind = occurrence->kind;
	open->finding.cut_off = occurrence->cut_off;
	open->finding.severity =
		occurrence->cut_off ? SEVERITY_CRITICAL : finding_kind_severity(occurrence->kind);
	open->sentence = sentence;
	save_suspects(open, occurrence);
	return open;
}

void findings_add(struct findings *findings, const struct finding_occurrence *occurrence,
		  const char *format, ...)
{
	uint64_t key = ml_hash(occurrence->key, occurrence->kind);
	struct open_finding *open = ml_table_find(&findings->table, key);
	va_list arguments;

	if (!open) {
		va_start(arguments, format);
		open = add_finding(&findings->table, key, occurrence, format, arguments);
		va_end(arguments);
	}
	if (!open) {
		findings->left_out++;
		return;
	}
	open->greatest_number = MAX(open->greatest_number, occurrence->number);
	add_stamp(findings, open, occurrence->stamps[0]);
	add_stamp(findings, open, occurrence->stamps[1]);
}

void findings_add_stamp(struct findings *findings, enum finding_kind kind, uint64_t key,
			struct stamp stamp)
{
	struct open_finding *open = ml_table_find(&findings->table, ml_hash(key, kind));

	if (open)
		add_stamp(findings, open, stamp);
}

void findings_withdraw(struct findings *findings, enum finding_kind kind, uint64_t key)
{
	struct open_finding *open = ml_table_find(&findings->table, ml_hash(key, kind));

	if (!open)
		return;
	free_parts(NULL, open);
	ml_table_remove(&findings->table, open);
}

static const char *finish_sentence(const struct open_finding *open, const struct known_nodes *nodes,
				   struct ml_arena *arena)
{
	char text[FINDING_MAX_TEXT], *p = text;
	const char *end = text + sizeof(text) - 2 * (size_t)WORDS_MAX;

	for (const char *rest = open->sentence; *rest && p < end; rest++) {
		bool is_second = *rest == *SECOND_SUBJECT || *rest == *SECOND_PORT;
		const struct suspect *suspect = &open->suspects[is_second];

		if (*rest == *GREATEST_NUMBER) {
			p = put_decimal(p, open->greatest_number);
			continue;
		}
		if (!strchr(MARKS, *rest)) {
			*p++ = *rest;
			continue;
		}
		p = put_node(p, nodes, suspect->node, suspect->place, NODE_FULL);
		if (*rest == *FIRST_PORT || *rest == *SECOND_PORT)
			p = put_decimal(PUT(p, " port "), suspect->port);
	}
	*PUT(p, ".") = '\0';
	return ml_arena_string(arena, text);
}

/* False if there is no memory. */
static bool identify(struct finding_subject *subject, const struct suspect *suspect,
		     const struct known_nodes *nodes, struct ml_arena *arena)
{
	const struct known_node *node = known_node_identify(nodes, suspect->node, suspect->place);
	struct ml_span name = known_node_name(node);
	char *copy;

	subject->guid = node ? node->guid : 0;
	subject->port = suspect->port;
	if (suspect->place && suspect->place->kind == PLACE_LID)
		subject->lid = suspect->place->lid;
	else if (known_node_key_is_lid(suspect->node))
		subject->lid = suspect->node;
	else if (suspect->lid || !node)
		subject->lid = suspect->lid;
	else
		subject->lid = node->lid;
	if (!name.size)
		return true;
	copy = ml_arena_alloc(arena, name.size + 1, 1);
	if (copy)
		subject->name = memcpy(copy, name.data, name.size);
	return copy;
}

static bool finish(struct finding *finding, const struct open_finding *open,
		   const struct known_nodes *nodes, struct ml_arena *arena)
{
	const size_t named = ML_COUNT(open->suspects), count = named + open->other_count;
	struct finding_subject *subjects = ml_arena_alloc(arena, count, sizeof(*subjects));

	*finding = open->finding;
	finding->subjects = subjects;
	finding->text = finish_sentence(open, nodes, arena);
	if (!subjects || !finding->text)
		return false;
	for (size_t i = 0; i < count; i++) {
		const struct suspect *suspect =
			i < named ? &open->suspects[i] : &open->others[i - named];

		if ((suspect->place || suspect->node) &&
		    !identify(&subjects[finding->subject_count++], suspect, nodes, arena))
			return false;
	}
	return true;
}

static int worst_first(const void *first, const void *second)
{
	const struct finding *a = &((const struct open_finding *)first)->finding;
	const struct finding *b = &((const struct open_finding *)second)->finding;

	if (a->severity != b->severity)
		return ML_COMPARE(a->severity, b->severity);
	if (a->cut_off != b->cut_off)
		return ML_COMPARE(b->cut_off, a->cut_off);
	return ML_COMPARE(a->frames[0], b->frames[0]) ?: ML_COMPARE(a->kind, b->kind);
}

int findings_finish(const struct findings *findings, const struct known_nodes *nodes,
		    struct finding_list *list)
{
	void **sorted = ml_table_sort(&findings->table, worst_first);
	bool has_room;

	list->findings =
		ml_arena_alloc(&list->arena, findings->table.count + 1, sizeof(*list->findings));
	has_room = sorted && list->findings;
	for (size_t i = 0; has_room && i < findings->table.count; i++) {
		const struct open_finding *open = sorted[i];

		if (!open->last_frame || is_selected(findings, open))
			has_room =
				finish(&list->findings[list->count++], open, nodes, &list->arena);
	}
	free(sorted);
	return has_room ? 0 : -1;
}
