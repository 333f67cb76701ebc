// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/hint.h"

#include <ctype.h>
#include <sys/param.h>

#include "tools/fuzz/operand.h"

/* With no more changes than this, whatever is new in a run is due to one of them. */
#define FEW_CHANGES 3
#define MOST_PLACES_IN_FIELD 4
/* A number that more unchanged fields than this hold says nothing about where it came from. */
#define MOST_FIELDS_ALIKE 24
#define STRING_START 8

struct search {
	struct hints *hints;
	struct knowledge *knowledge;
	const struct trial *trial;
	bool in_all_fields;
	bool has_few_changes;
	struct operand_pair pair;
	unsigned int distinctive_bytes; /* of what was seen */
};

/* True the first time for each @key. */
static bool mark(struct hints *hints, uint64_t key)
{
	uint64_t bit = ml_hash_slot(key, HINT_MARK_BITS);
	bool is_new = !(hints->marks[bit / 8] & 1 << bit % 8);

	hints->marks[bit / 8] |= 1 << bit % 8;
	return is_new;
}

static uint64_t hash_literal(uint64_t hash, const struct ml_literal *literal)
{
	return ml_hash_bytes(hash, ml_span(literal->bytes, literal->size));
}

/* The bytes that are neither 0 nor 0xff, and so are unlikely to match by chance. */
static unsigned int distinctive_bytes(const struct ml_literal *literal)
{
	unsigned int count = 0;

	for (size_t i = 0; i < literal->size; i++)
		count += literal->bytes[i] && literal->bytes[i] != UINT8_MAX;
	return count;
}

static uint64_t number_of(const struct ml_literal *literal)
{
	uint64_t number = 0;

	for (size_t i = 0; i < literal->size; i++)
		number = number << 8 | literal->bytes[i];
	return number;
}

/* The same for each campaign, as an address would not be. */
static uint64_t hint_key(const struct search *search, const struct spot *spot, uint64_t value)
{
	uint64_t key = ml_hash(search->pair.site, spot->reply - search->knowledge->replies);

	return ml_hash(ml_hash(key, spot - spot->reply->spots), value);
}

/*
 * Each device has the same fields, so strong hints come faster than they can be tried. One reply
 * stands for all that look alike, unless the base has changed it.
 */
static bool is_first_of_its_sort(const struct search *search, const struct change *change)
{
	const struct reply *reply = change->spot->reply;
	const struct base_trial *base = search->trial->base;
	uint64_t key = hash_literal(search->pair.site, &search->pair.wanted);
	bool is_changed = false;

	for (unsigned int i = 0; i < base->count; i++)
		is_changed |= base->changes[i].spot->reply == reply;
	key = ml_hash(ml_hash(ml_hash_name(key, change->spot->name), reply->signature), is_changed);
	/* The remainder tells a constant from its two neighbours. */
	return mark(search->hints, ml_hash(key, change->value % 3));
}

static void enqueue(const struct search *search, enum hint_strength strength, struct change change)
{
	struct hint_queue *queue;

	if (strength == HINT_STRONG && is_first_of_its_sort(search, &change))
		strength = HINT_FIRST;
	queue = &search->hints->queues[strength];
	if (queue->added - queue->taken == HINTS_QUEUED)
		queue->taken++;
	queue->hints[queue->added++ % HINTS_QUEUED] = (struct hint){ search->trial->base, change };
}

static void suggest_number(const struct search *search, struct spot *spot, uint64_t value,
			   enum hint_strength strength)
{
	/* Two variables can differ in endless ways, so a site and a field get only a few hints. */
	uint64_t key = hint_key(search, spot, search->pair.is_constant ? value : value % 3);

	if (value <= ml_max(spot->site.bits) && mark(search->hints, key))
		enqueue(search, strength, (struct change){ .spot = spot, .value = value });
}

/* The test may be one of order, so the neighbours of a constant are tried too. */
static void suggest_around(const struct search *search, struct spot *spot, uint64_t value,
			   enum hint_strength strength)
{
	suggest_number(search, spot, value, strength);
	if (!search->pair.is_constant || !search->pair.is_number)
		return;
	suggest_number(search, spot, value - 1, value > UINT16_MAX ? strength : HINT_WEAK);
	suggest_number(search, spot, value + 1, value > UINT16_MAX ? strength : HINT_WEAK);
}

static enum hint_strength strength_of(const struct search *search)
{
	return search->pair.is_constant && search->pair.wanted_number > 16 ? HINT_STRONG
									   : HINT_WEAK;
}

/* @field has the wanted bytes at @at. */
static void suggest(const struct search *search, struct spot *spot, struct ml_literal *field,
		    size_t at)
{
	struct change change = { .spot = spot };
	uint64_t value = number_of(field);

	if (!ml_is_filled(spot->site.bits)) {
		/* A neighbour of the field is one of the operand only if they end alike. */
		if (at + search->pair.wanted.size == field->size)
			suggest_around(search, spot, value, strength_of(search));
		else
			suggest_number(search, spot, value, strength_of(search));
		return;
	}
	if (!mark(search->hints, hint_key(search, spot, hash_literal(at, &search->pair.wanted))))
		return;
	change.literal = knowledge_keep_literal(search->knowledge, field);
	if (change.literal)
		enqueue(search, strength_of(search), change);
}

/* The bytes of a field, as @change left them. */
static struct ml_literal field_bytes(const struct spot *spot, const struct change *change)
{
	struct ml_bits bits = spot->site.bits;
	struct ml_literal field = { .size = MIN(bits.width / 8, ML_LITERAL_MAX) };
	struct ml_span span = ml_span(field.bytes, field.size);

	if (!ml_is_filled(bits))
		return operand_bytes(change ? change->value : ml_get(spot->reply->mad, bits),
				     (bits.width + 7) / 8, false);
	if (!change) {
		memcpy(field.bytes, ml_bytes(spot->reply->mad, bits).data, field.size);
		return field;
	}
	bits.at = 0;
	bits.width = field.size * 8;
	if (change->literal)
		ml_literal_apply(change->literal, bits, span);
	else
		ml_edit_apply(&(struct ml_edit){ bits, change->value }, &span);
	return field;
}

/* A program may test a string one character at a time. */
static bool may_be_character(const struct search *search, const struct spot *spot)
{
	const struct operand_pair *pair = &search->pair;

	return ml_is_filled(spot->site.bits) && !spot->reply->rank && pair->is_number &&
	       pair->is_constant && (pair->seen_number | pair->wanted_number) <= INT8_MAX &&
	       isprint((int)pair->seen_number) && isprint((int)pair->wanted_number);
}

/* The operand may be any run of a field's bytes, since programs mask and shift. */
static void search_bytes(const struct search *search, struct spot *spot,
			 const struct change *change)
{
	size_t size = search->pair.is_number ? search->pair.seen.size
					     : MIN(search->pair.seen.size, STRING_START);
	bool is_suspect = change ? search->has_few_changes || change->literal
				 : may_be_character(search, spot);
	unsigned int distinctive = search->distinctive_bytes, places = 0;
	struct ml_literal field;

	if ((distinctive < 2 && !((change || is_suspect) && search->pair.is_constant)) ||
	    size > (spot->site.bits.width + 7U) / 8)
		return;
	field = field_bytes(spot, change);
	for (size_t at = 0; at + size <= field.size && places < MOST_PLACES_IN_FIELD; at++) {
		struct ml_literal changed;

		if (field.bytes[at] != search->pair.seen.bytes[0] ||
		    memcmp(field.bytes + at, search->pair.seen.bytes, size) != 0 ||
		    (distinctive < 2 &&
		     !(is_suspect && (distinctive || (change && change->literal))) &&
		     !(distinctive && size == field.size)))
			continue;
		changed = field;
		memcpy(changed.bytes + at, search->pair.wanted.bytes,
		       MIN(search->pair.wanted.size, field.size - at));
		suggest(search, spot, &changed, at);
		places++;
	}
}

static bool has_bytes(const struct spot *spot)
{
	return spot->site.field && !spot->site.bits.count;
}

static bool holds_seen_number(const struct search *search, const struct spot *spot)
{
	return has_bytes(spot) && !ml_is_filled(spot->site.bits) &&
	       search->pair.wanted_number <= ml_max(spot->site.bits) &&
	       ml_get(spot->reply->mad, spot->site.bits) == search->pair.seen_number;
}

static void search_unchanged(const struct search *search)
{
	const struct knowledge *knowledge = search->knowledge;
	bool is_distinctive = search->distinctive_bytes >= 2;
	struct spot *alike[MOST_FIELDS_ALIKE];
	size_t count = 0;

	if (!is_distinctive && strength_of(search) != HINT_STRONG)
		return;
	for (size_t i = 0; i < knowledge->reply_count; i++) {
		const struct reply *reply = &knowledge->replies[i];

		if (!base_has_reply(search->trial->base, reply))
			continue;
		for (struct spot *spot = reply->spots; spot < reply->spots + reply->spot_count;
		     spot++) {
			if (has_bytes(spot) && (is_distinctive || may_be_character(search, spot)))
				search_bytes(search, spot, NULL);
			if (search->pair.is_number && search->pair.is_constant &&
			    holds_seen_number(search, spot) && count++ < MOST_FIELDS_ALIKE)
				alike[count - 1] = spot;
		}
	}
	for (size_t i = 0; count <= MOST_FIELDS_ALIKE && i < count; i++)
		suggest_number(search, alike[i], search->pair.wanted_number, strength_of(search));
}

static void search_fields(struct search *search)
{
	search->distinctive_bytes = distinctive_bytes(&search->pair.seen);
	for (unsigned int i = 0; i < search->trial->count; i++) {
		const struct change *change = &search->trial->changes[i];

		if (has_bytes(change->spot))
			search_bytes(search, change->spot, change);
	}
	if (search->in_all_fields)
		search_unchanged(search);
}

/*
 * The operand may be the field plus or xor a constant, as in a compiled test of a range. That is
 * believed when two values of the field lead to the same answer.
 */
static void search_offsets(const struct search *search, uint64_t largest)
{
	const struct change *change = &search->trial->changes[search->trial->count - 1];
	uint64_t max = ml_max(change->spot->site.bits) & largest;
	const uint64_t answers[] = {
		(change->value - search->pair.seen_number + search->pair.wanted_number) & max,
		(change->value ^ search->pair.seen_number ^ search->pair.wanted_number) & max,
	};

	if (!has_bytes(change->spot) || ml_is_filled(change->spot->site.bits))
		return;
	for (size_t i = 0; i < ML_COUNT(answers); i++) {
		if (!mark(search->hints, ml_hash(hint_key(search, change->spot, answers[i]), i)))
			suggest_around(search, change->spot, answers[i],
				       answers[i] > UINT8_MAX ? HINT_STRONG : HINT_WEAK);
	}
}

static void search_pairs(struct search *search, const struct operand_pair *pairs, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		search->pair = pairs[i];
		search_fields(search);
	}
}

static void take_numbers(struct search *search, struct comparison comparison)
{
	struct operand_pair pairs[OPERAND_PAIRS_MAX];
	size_t count = operand_pairs_of_numbers(&comparison, pairs);

	if (!count || !mark(search->hints, ml_hash(ml_hash(pairs->site, pairs->wanted_number),
						   pairs->seen_number)))
		return;
	search_pairs(search, pairs, count);
	if (comparison.is_constant && search->has_few_changes && search->trial->count)
		search_offsets(search, operand_max(&comparison));
}

static void take_strings(struct search *search, const struct string_comparison *comparison)
{
	struct operand_pair pairs[OPERAND_PAIRS_MAX];
	size_t count = operand_pairs_of_strings(comparison, pairs);

	if (count && mark(search->hints,
			  hash_literal(hash_literal(pairs->site, &pairs->wanted), &pairs->seen)))
		search_pairs(search, pairs, count);
}

void hints_gather(struct hints *hints, struct knowledge *knowledge, const struct trial *trial,
		  const struct coverage_map *map, bool in_all_fields)
{
	struct search search = {
		.hints = hints,
		.knowledge = knowledge,
		.trial = trial,
		.in_all_fields = in_all_fields,
		.has_few_changes = trial->count <= trial->base->count + FEW_CHANGES,
	};

	/* The program can write anywhere, these counts included. */
	for (uint32_t i = 0; i < MIN(map->comparison_count, COVERAGE_COMPARISONS); i++)
		take_numbers(&search, map->comparisons[i]);
	for (uint32_t i = 0; i < MIN(map->string_count, COVERAGE_STRINGS); i++)
		take_strings(&search, &map->strings[i]);
}

bool hints_take(struct hints *hints, enum hint_strength strength, struct trial *trial)
{
	struct hint_queue *queue = &hints->queues[strength];
	const struct hint *hint;

	if (queue->taken == queue->added)
		return false;
	hint = &queue->hints[queue->taken++ % HINTS_QUEUED];
	trial->count = 0;
	trial_add_base(trial, hint->base);
	trial_replace(trial, hint->change);
	return true;
}
