// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/umad/tamper.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/hash.h"
#include "codec/mad.h"
#include "sim/fabric/process.h"

/* More replies of one kind than this tell the fuzzer nothing new, and would crowd others out. */
#define LOGGED_PER_KIND 256
#define QUESTION_PROBES 64

struct tamper *tamper_start(struct fabric *fabric)
{
	struct tamper *tamper = fabric_alloc(fabric, sizeof(*tamper));

	fabric->header->tamper = fabric_ref(fabric, tamper);
	return tamper;
}

void tamper_reset(struct tamper *tamper)
{
	memset(tamper, 0, offsetof(struct tamper, edits));
}

void tamper_use_questions(struct tamper *tamper)
{
	tamper->by_question = true;
	memset(tamper->asked, 0, sizeof(tamper->asked));
	for (size_t i = 0; i < TAMPER_MAX_EDITS; i++)
		tamper->questions[i].time = 0;
}

static size_t logged_size(size_t mad_size)
{
	return roundup(sizeof(struct logged_reply) + mad_size, sizeof(uint64_t));
}

const struct logged_reply *tamper_next_logged(const struct tamper *tamper,
					      const struct logged_reply *previous)
{
	const char *start = (const char *)tamper->log;
	const char *next = previous ? (const char *)previous + logged_size(previous->size) : start;

	return next < start + tamper->log_size ? (const struct logged_reply *)next : NULL;
}

static void log_reply(struct tamper *tamper, struct kind_count which, struct ml_span reply)
{
	struct logged_reply *logged = (void *)((char *)tamper->log + tamper->log_size);

	if (which.count > LOGGED_PER_KIND ||
	    tamper->log_size + logged_size(reply.size) > sizeof(tamper->log))
		return;
	*logged = (struct logged_reply){ which.kind, which.count, reply.size };
	memcpy(logged->mad, reply.data, reply.size);
	tamper->log_size += logged_size(reply.size);
}

static uint32_t tally_index(const struct tally *tally, uint32_t kind)
{
	uint32_t i = 0;

	while (i < tally->kind_count && tally->kinds[i].kind != kind)
		i++;
	return i;
}

uint32_t tally_count(const struct tally *tally, uint32_t kind)
{
	uint32_t i = tally_index(tally, kind);

	return i < tally->kind_count ? tally->kinds[i].count : 0;
}

/* The count is 0 for a kind that found no room. */
static struct kind_count count_reply(struct tally *tally, struct ml_span reply)
{
	uint32_t kind = tamper_kind_of(reply);
	uint32_t i = tally_index(tally, kind);

	tally->replies++;
	if (i == TAMPER_MAX_KINDS)
		return (struct kind_count){ kind, 0 };
	if (i == tally->kind_count)
		tally->kinds[tally->kind_count++].kind = kind;
	tally->kinds[i].count++;
	return tally->kinds[i];
}

static void note_process(struct tamper *tamper, uint32_t process)
{
	if (process == tamper->process)
		return;
	tamper->process = process;
	tamper->pid = getpid();
	tamper->process_count++;
	if (!tamper->per_process)
		return;
	tamper->tally = (struct tally){ 0 };
	memset(tamper->asked, 0, sizeof(tamper->asked));
	for (uint32_t i = 0; i < tamper->edit_count; i++)
		tamper->edits[i].hit_kind = 0;
}

static void describe(const struct ml_schema *schema, struct ml_span reply, uint16_t from_lid,
		     char text[TAMPER_QUESTION_MAX])
{
	struct ml_shape shape = ml_shape_of(schema, reply);
	char *end = text + TAMPER_QUESTION_MAX;
	struct ml_site port;
	char name[ML_SITE_NAME_MAX];

	if (shape.attribute)
		snprintf(name, sizeof(name), "%s", shape.attribute->name);
	else
		snprintf(name, sizeof(name), "class %#" PRIx64 " attribute %#" PRIx64,
			 ml_get(reply, MAD_MgmtClass), ml_get(reply, MAD_AttributeID));
	text += snprintf(text, end - text, "%s(%" PRIu64 ")", name,
			 ml_get(reply, MAD_AttributeModifier));
	snprintf(name + strlen(name), sizeof(name) - strlen(name), ".PortSelect");
	if (ml_site_find(schema, reply, name, &port))
		text += snprintf(text, end - text, " of port %" PRIu64, ml_get(reply, port.bits));
	if (!ml_mad_is_directed(reply)) {
		snprintf(text, end - text, " at LID %u", from_lid);
		return;
	}
	text = stpcpy(text, " at path 0");
	for (size_t hop = 1; hop <= ml_get(reply, MAD_HopCount) &&
			     hop < DirectedRoute_InitialPath.count && end - text > 4;
	     hop++)
		text += snprintf(text, end - text, ",%" PRIu64,
				 ml_get(reply, ml_element(DirectedRoute_InitialPath, hop)));
}

/* How often it has been asked, this time included; 0 if there is no room to count it. */
static uint32_t count_question(struct tamper *tamper, const char *text)
{
	uint64_t hash = ml_hash_name(0, text);
	uint32_t kind = hash >> 32 | 1;

	for (uint32_t step = 0; step < QUESTION_PROBES; step++) {
		struct kind_count *slot = &tamper->asked[(hash + step) % TAMPER_QUESTION_SLOTS];

		if (!slot->kind)
			slot->kind = kind;
		if (slot->kind == kind)
			return ++slot->count;
	}
	return 0;
}

static bool is_due(const struct tamper *tamper, uint32_t index, struct kind_count which,
		   const struct question *question)
{
	const struct tamper_edit *edit = &tamper->edits[index];
	const struct question *wanted = &tamper->questions[index];

	if (edit->onwards && edit->hit_kind == which.kind)
		return true;
	if (edit->kind)
		return edit->kind == which.kind && edit->ordinal == which.count;
	if (tamper->by_question && wanted->time)
		return wanted->time == question->time &&
		       strncmp(wanted->text, question->text, sizeof(wanted->text)) == 0;
	return edit->ordinal == tamper->tally.replies;
}

static bool find_bits(const struct ml_schema *schema, struct tamper_edit *edit, const char *name,
		      struct ml_span reply)
{
	struct ml_site site;

	if (!ml_site_find(schema, reply, name, &site))
		return false;
	edit->edit.bits = site.bits;
	return true;
}

static void apply_edits(const struct ml_schema *schema, struct tamper *tamper,
			struct kind_count which, const struct question *question,
			struct ml_span *reply)
{
	uint16_t due[TAMPER_MAX_EDITS];
	size_t count = 0;

	/* All are found first, since one edit may hide the field of another. */
	for (uint32_t i = 0; i < tamper->edit_count; i++) {
		struct tamper_edit *edit = &tamper->edits[i];

		if (!is_due(tamper, i, which, question) ||
		    (tamper->by_name && !edit->hit_kind &&
		     !find_bits(schema, edit, tamper->names[i], *reply)))
			continue;
		if (!edit->hit && tamper->by_question)
			tamper->questions[i] = *question;
		if (!edit->hit) {
			edit->hit = tamper->tally.replies;
			edit->hit_ordinal = which.count;
		}
		edit->hit_kind = which.kind;
		due[count++] = i;
	}
	for (size_t i = 0; i < count; i++) {
		const struct tamper_edit *edit = &tamper->edits[due[i]];

		if (edit->literal.size)
			ml_literal_apply(&edit->literal, edit->edit.bits, *reply);
		else
			ml_edit_apply(&edit->edit, reply);
	}
}

/* Describing a reply is slow enough to draw a hang's samples away from the program's loop. */
static bool awaits_reply(const struct tamper *tamper)
{
	for (uint32_t i = 0; i < tamper->edit_count; i++) {
		if (!tamper->edits[i].hit_kind)
			return true;
	}
	return false;
}

void tamper_reply(struct fabric *fabric, struct ml_span *reply, uint16_t from_lid)
{
	struct tamper *tamper = fabric_at(fabric, fabric->header->tamper);
	struct question question;
	struct kind_count which;

	if (mutex_timedlock(fabric, &tamper->lock, MUTEX_PATIENCE_MS) == MUTEX_BUSY)
		return;
	note_process(tamper, process_id(fabric));
	which = count_reply(&tamper->tally, *reply);
	if (tamper->logging && which.count)
		log_reply(tamper, which, *reply);
	question.time = 0;
	if (tamper->by_question && awaits_reply(tamper)) {
		describe(fabric->schema, *reply, from_lid, question.text);
		question.time = count_question(tamper, question.text);
	}
	apply_edits(fabric->schema, tamper, which, &question, reply);
	if (tamper->capture_limit && tamper->tally.replies > tamper->capture_limit)
		fabric->header->capture = 0;
	mutex_unlock(&tamper->lock);
}
