// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/server/patch.h"

#include <sys/param.h>

#include "base/hash.h"

/* A value that is in more places than this tells nothing of where it came from. */
#define MOST_PLACES 4
/* What comes before decides whether the request arrives at all. */
#define FIRST_BYTE (MAD_AttributeID.at / 8)
/* The daemon may have cut a string, or changed its end. */
#define STRING_START 8
/* Two variables can differ in endless ways, so each pair of a site and a place gets a few. */
#define VALUES_OF_VARIABLE 4
/* A patch that did nothing may work when the daemon is in another state. */
#define SEARCHES_REMEMBERED 2048

struct patch_search {
	struct request_patches *patches;
	struct ml_span mad;
	uint64_t context;
	bool was_compared; /* the earlier request led to the same comparison */
};

static bool has_bit(const uint8_t *bits, uint64_t bit)
{
	return bits[bit / 8] & 1 << bit % 8;
}

static void set_bit(uint8_t *bits, uint64_t bit)
{
	bits[bit / 8] |= 1 << bit % 8;
}

static uint64_t comparison_bit(const struct comparison *comparison)
{
	uint64_t hash = ml_hash(comparison->site, comparison->operands[0]);

	return ml_hash_slot(ml_hash(hash, comparison->operands[1]), COVERAGE_LOGGED_BITS);
}

static void add_patch(const struct patch_search *search, struct request_patch patch,
		      bool is_constant)
{
	struct request_patches *patches = search->patches;
	uint64_t value = ml_hash_bytes(0, ml_span(patch.bytes.bytes, patch.bytes.size));
	uint64_t key = ml_hash(ml_hash(search->context, patch.site), patch.at);
	uint64_t bit;

	key = ml_hash(key, is_constant ? value : (value >> 32) % VALUES_OF_VARIABLE);
	bit = ml_hash_slot(key, PATCH_MARK_BITS);
	if (patches->count == PATCHES_MAX || has_bit(patches->marks, bit))
		return;
	set_bit(patches->marks, bit);
	patches->list_marks[patches->count] = bit;
	patches->list[patches->count++] = patch;
}

/* Returns whether the request holds the operand, and in few enough places. */
static bool search_pair(const struct patch_search *search, const struct operand_pair *pair)
{
	struct ml_span seen = ml_span(pair->seen.bytes, pair->seen.size);
	struct ml_span rest = ml_from(search->mad, FIRST_BYTE);
	size_t places[MOST_PLACES], count = 0;
	const uint8_t *place;

	if (!pair->is_number && !seen.data[seen.size - 1])
		seen.size--;
	seen = ml_slice(seen, 0, STRING_START);
	while (seen.size && (place = memmem(rest.data, rest.size, seen.data, seen.size))) {
		if (count == MOST_PLACES)
			return false;
		places[count] = place - search->mad.data;
		rest = ml_from(search->mad, places[count++] + 1);
	}
	for (size_t i = 0; i < count; i++) {
		const uint8_t *earlier = search->patches->earlier.mad + places[i];

		/* An operand that stayed the same while these bytes changed is there by chance. */
		if (!search->was_compared || memcmp(earlier, seen.data, seen.size) == 0)
			add_patch(search,
				  (struct request_patch){ pair->site, places[i], pair->wanted },
				  pair->is_constant);
	}
	return count;
}

static bool search_pairs(const struct patch_search *search, const struct operand_pair *pairs,
			 size_t count)
{
	bool found = false;

	for (size_t i = 0; i < count; i++)
		found |= search_pair(search, &pairs[i]);
	return found;
}

static bool search_numbers(const struct patch_search *search, struct comparison comparison)
{
	struct operand_pair pairs[OPERAND_PAIRS_MAX];

	return search_pairs(search, pairs, operand_pairs_of_numbers(&comparison, pairs));
}

/* The test may be one of order. Chance finds the neighbours of a small constant. */
static void search_neighbours(const struct patch_search *search, struct comparison comparison)
{
	if (comparison.operands[0] <= UINT8_MAX)
		return;
	comparison.operands[0]--;
	search_numbers(search, comparison);
	comparison.operands[0] += 2;
	search_numbers(search, comparison);
}

static uint64_t number_at(const uint8_t *bytes, unsigned int size, bool is_swapped)
{
	uint64_t number = 0;

	for (unsigned int i = 0; i < size; i++)
		number = number << 8 | bytes[is_swapped ? size - 1 - i : i];
	return number;
}

/* Looks for a field of @size bytes that has grown by @growth since the earlier request. */
static void search_growth(const struct patch_search *search, const struct comparison *comparison,
			  uint64_t growth, unsigned int size, bool is_swapped)
{
	uint64_t max = UINT64_MAX >> (64 - 8 * size);
	unsigned int places = 0;

	for (size_t at = FIRST_BYTE; at + size <= search->mad.size && places < MOST_PLACES; at++) {
		uint64_t field = number_at(search->mad.data + at, size, is_swapped);
		uint64_t before = number_at(search->patches->earlier.mad + at, size, is_swapped);
		struct request_patch patch = { comparison->site, at, { 0 } };

		if (field == before || ((field - before) & max) != (growth & max))
			continue;
		/* A range is tested by subtracting its start, so 0 is within it. */
		patch.bytes = operand_bytes(field - comparison->operands[1], size, is_swapped);
		add_patch(search, patch, true);
		patch.bytes =
			operand_bytes(field - comparison->operands[1] + comparison->operands[0],
				      size, is_swapped);
		add_patch(search, patch, true);
		places++;
	}
}

/* The operand may be a field plus a constant. From one request to another, both then grow alike. */
static void search_offset(const struct patch_search *search, const struct comparison *comparison)
{
	const struct request_patches *patches = search->patches;
	const struct comparison *before = patches->constants;
	const struct comparison *end = before + patches->constant_count;
	uint64_t growth;

	if (comparison->operands[1] <= UINT8_MAX)
		return;
	while (before < end && before->site != comparison->site)
		before++;
	growth = before < end ? comparison->operands[1] - before->operands[1] : 0;
	for (unsigned int size = 2; growth && size <= MIN(comparison->size, 8); size *= 2) {
		search_growth(search, comparison, growth, size, false);
		search_growth(search, comparison, growth, size, true);
	}
}

/* The daemon can write anywhere, the counts in the map included. */
static size_t comparison_count(const struct coverage_map *map)
{
	return MIN(map->comparison_count, COVERAGE_COMPARISONS);
}

static void remember(struct request_patches *patches, const struct coverage_map *map,
		     const struct daemon_step *step)
{
	size_t count = comparison_count(map);

	patches->earlier = *step;
	patches->constant_count = 0;
	memset(patches->compared, 0, sizeof(patches->compared));
	for (size_t i = 0; i < count; i++) {
		set_bit(patches->compared, comparison_bit(&map->comparisons[i]));
		if (map->comparisons[i].is_constant && map->comparisons[i].operands[1] > UINT8_MAX)
			patches->constants[patches->constant_count++] = map->comparisons[i];
	}
}

void patches_drop(struct request_patches *patches)
{
	while (patches_remain(patches)) {
		uint32_t bit = patches->list_marks[patches->taken++];

		patches->marks[bit / 8] &= ~(1 << bit % 8);
	}
	patches->count = 0;
	patches->taken = 0;
}

void patches_find(struct request_patches *patches, const struct coverage_map *map,
		  const struct daemon_step *step, uint64_t context)
{
	struct patch_search search = { patches, step_mad(step), context, false };
	struct operand_pair pairs[OPERAND_PAIRS_MAX];

	if (++patches->searches % SEARCHES_REMEMBERED == 0)
		memset(patches->marks, 0, sizeof(patches->marks));
	patches_drop(patches);
	for (size_t i = 0; i < MIN(map->string_count, COVERAGE_STRINGS); i++)
		search_pairs(&search, pairs, operand_pairs_of_strings(&map->strings[i], pairs));
	/* The last comparisons are the deepest, and so come first. */
	for (size_t i = comparison_count(map); i-- > 0 && patches->count < PATCHES_MAX;) {
		const struct comparison comparison = map->comparisons[i];
		bool found;

		search.was_compared = has_bit(patches->compared, comparison_bit(&comparison));
		found = search_numbers(&search, comparison);
		if (comparison.is_constant && found)
			search_neighbours(&search, comparison);
		else if (comparison.is_constant)
			search_offset(&search, &comparison);
	}
	remember(patches, map, step);
}

void patch_apply(const struct request_patch *patch, struct daemon_step *step)
{
	ml_copy(ml_from(step_mad(step), patch->at), ml_span(patch->bytes.bytes, patch->bytes.size));
}

bool patch_advance(struct request_patch *patch, const struct coverage_map *map,
		   const struct daemon_step *step)
{
	size_t at = patch->at + patch->bytes.size;
	struct ml_span rest = ml_from(step_mad(step), at);

	for (size_t i = comparison_count(map); i-- > 0;) {
		const struct comparison comparison = map->comparisons[i];
		struct operand_pair pairs[OPERAND_PAIRS_MAX];
		size_t count = 0;

		if (comparison.site == patch->site && !comparison.is_constant)
			count = operand_pairs_of_numbers(&comparison, pairs);
		for (const struct operand_pair *pair = pairs; pair < pairs + count; pair++) {
			if (pair->seen.size > rest.size ||
			    memcmp(rest.data, pair->seen.bytes, pair->seen.size) != 0)
				continue;
			patch->at = at;
			patch->bytes = pair->wanted;
			return true;
		}
	}
	return false;
}
