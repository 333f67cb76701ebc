/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The replies that a program is known to ask for, and a set of changes to them. */
#ifndef MADLAB_TOOLS_FUZZ_TRIAL_H
#define MADLAB_TOOLS_FUZZ_TRIAL_H

#include <strings.h>

#include "base/hash.h"
#include "codec/mutate/odd.h"
#include "sim/umad/tamper.h"

/* What one value at one spot did to the program, with nothing else changed. */
enum verdict_of_value {
	UNTRIED,
	HARMLESS, /* it asked for the same replies and ended in the same way */
	DETOUR,
	FATAL,
};

/* A site in one reply. */
struct spot {
	struct ml_site site;
	const struct reply *reply;
	char *name;
	struct ml_odd_values odd;
	uint8_t verdicts[ML_ODD_MAX];
	unsigned int walked;   /* how many of @odd have been handed out */
	unsigned int harmless; /* how many were */
	bool is_harmful;       /* some value was not harmless */
	bool is_noticed;       /* some value changed what the program did or printed */
};

struct reply {
	uint32_t kind, ordinal;
	struct ml_span mad;
	uint64_t signature; /* a hash of its named values, by which replies of a kind differ */
	unsigned int rank;  /* among those of its kind; the lower, the sooner it is walked */
	const struct base_trial *base;
	struct spot *spots;
	size_t spot_count;
};

struct change {
	struct spot *spot;
	uint64_t value;
	bool onwards;
	const struct ml_literal *literal; /* instead of @value, unless it is NULL */
};

struct trial {
	const struct base_trial *base; /* that it builds on */
	unsigned int count;
	struct change changes[TAMPER_MAX_EDITS];
};

#define BASE_MAX_CHANGES 16

/* A few changes that made the program do something new, for trials to build on. The first has none.
 */
struct base_trial {
	unsigned int count;
	struct change changes[BASE_MAX_CHANGES];
	int status;
	uint64_t output;
	struct tally tally;
};

/* NULL if @reply has no such field. */
static inline struct spot *reply_find_spot(const struct reply *reply, const char *name)
{
	for (size_t i = 0; i < reply->spot_count; i++) {
		if (strcasecmp(reply->spots[i].name, name) == 0)
			return &reply->spots[i];
	}
	return NULL;
}

static inline void trial_add(struct trial *trial, struct change change)
{
	if (trial->count < TAMPER_MAX_EDITS)
		trial->changes[trial->count++] = change;
}

/* Adds @change in place of any other to its spot. */
static inline void trial_replace(struct trial *trial, struct change change)
{
	unsigned int kept = 0;

	for (unsigned int i = 0; i < trial->count; i++) {
		if (trial->changes[i].spot != change.spot)
			trial->changes[kept++] = trial->changes[i];
	}
	trial->count = kept;
	trial_add(trial, change);
}

static inline bool base_has_reply(const struct base_trial *base, const struct reply *reply)
{
	return reply->ordinal <= tally_count(&base->tally, reply->kind);
}

static inline void trial_add_base(struct trial *trial, const struct base_trial *base)
{
	trial->base = base;
	for (unsigned int i = 0; i < base->count; i++)
		trial_add(trial, base->changes[i]);
}

static inline bool trial_goes_onwards(const struct trial *trial)
{
	for (unsigned int i = 0; i < trial->count; i++) {
		if (trial->changes[i].onwards)
			return true;
	}
	return false;
}

/* Stands for the set of fields that a trial changes, in whichever replies and however often. */
static inline uint64_t trial_fields(const struct trial *trial)
{
	uint64_t sum = 0;

	for (unsigned int i = 0; i < trial->count; i++) {
		const struct ml_field *field = trial->changes[i].spot->site.field;
		unsigned int first = 0;

		while (trial->changes[first].spot->site.field != field)
			first++;
		if (first == i)
			sum += ml_random_at((uintptr_t)field + 1);
	}
	return sum;
}

/* The same for the same changes, in any order and in any campaign. */
static inline uint64_t trial_hash(const struct trial *trial)
{
	uint64_t sum = 0;

	for (unsigned int i = 0; i < trial->count; i++) {
		const struct change *change = &trial->changes[i];
		const struct reply *reply = change->spot->reply;
		uint64_t hash = ml_hash(ml_hash(reply->kind, reply->ordinal), change->onwards);

		if (change->literal)
			hash = ml_hash_bytes(
				hash, ml_span(change->literal->bytes, change->literal->size));
		sum += ml_hash(ml_hash_name(hash, change->spot->name), change->value);
	}
	return sum;
}

#endif
