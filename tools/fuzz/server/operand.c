// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/server/operand.h"

#include "codec/mad.h"

/* A value that is in more places than this tells nothing of where it came from. */
#define MOST_PLACES 3
/* What comes before decides whether the request arrives at all. */
#define FIRST_BYTE (MAD_AttributeID.at / 8)

struct operand_search {
	struct operand_patches *patches;
	struct ml_span mad;
	struct ml_random *random;
	unsigned int found;
};

static void add_patch(struct operand_search *search, size_t at, struct ml_span bytes)
{
	struct operand_patches *patches = search->patches;
	struct operand_patch patch = { .at = at, .size = bytes.size };
	unsigned int slot;

	ml_copy(ML_SPAN(patch.bytes), bytes);
	for (unsigned int i = 0; i < patches->count; i++) {
		if (memcmp(&patches->list[i], &patch, sizeof(patch)) == 0)
			return;
	}
	search->found++;
	slot = patches->count < OPERAND_PATCHES ? patches->count++
						: ml_random_below(search->random, search->found);
	if (slot < OPERAND_PATCHES)
		patches->list[slot] = patch;
}

/* Returns whether @seen is in the request, and in few enough places. */
static bool replace(struct operand_search *search, struct ml_span seen, struct ml_span wanted)
{
	struct ml_span rest = ml_from(search->mad, FIRST_BYTE);
	size_t places[MOST_PLACES], count = 0;
	const uint8_t *place;

	while (seen.size && (place = memmem(rest.data, rest.size, seen.data, seen.size))) {
		if (count == MOST_PLACES)
			return false;
		places[count] = place - search->mad.data;
		rest = ml_from(search->mad, places[count++] + 1);
	}
	for (size_t i = 0; i < count; i++)
		add_patch(search, places[i], wanted);
	return count;
}

/* A narrow field is often widened for the comparison, and may be compared in either byte order. */
static void replace_number(struct operand_search *search, uint64_t seen, uint64_t wanted,
			   unsigned int size)
{
	const uint64_t big[] = { htobe64(seen), htobe64(wanted) };
	const uint64_t little[] = { htole64(seen), htole64(wanted) };

	for (; size && (size == sizeof(seen) || !((seen | wanted) >> size * 8)); size--) {
		size_t unused = sizeof(seen) - size;
		bool found = replace(search, ml_from(ml_span(big, sizeof(seen)), unused),
				     ml_from(ml_span(big + 1, sizeof(seen)), unused));

		if (replace(search, ml_span(little, size), ml_span(little + 1, size)) || found)
			return;
	}
}

/* The string may end because the daemon cut it, so its terminator is not looked for. */
static void replace_string(struct operand_search *search, const struct string_comparison *strings,
			   int seen)
{
	struct ml_span text = ml_slice(ML_SPAN(strings->operands[seen]), 0, strings->sizes[seen]);

	if (text.size && !text.data[text.size - 1])
		text.size--;
	replace(search, text,
		ml_slice(ML_SPAN(strings->operands[!seen]), 0, strings->sizes[!seen]));
}

void operand_find_patches(struct operand_patches *patches, const struct coverage_map *map,
			  struct ml_span mad, struct ml_random *random)
{
	struct operand_search search = { patches, mad, random, 0 };

	patches->count = 0;
	for (uint32_t i = 0; i < MIN(map->comparison_count, COVERAGE_COMPARISONS); i++) {
		const struct comparison numbers = map->comparisons[i];
		unsigned int size = MIN(numbers.size, sizeof(uint64_t));

		replace_number(&search, numbers.operands[1], numbers.operands[0], size);
		if (!numbers.is_constant)
			replace_number(&search, numbers.operands[0], numbers.operands[1], size);
	}
	for (uint32_t i = 0; i < MIN(map->string_count, COVERAGE_STRINGS); i++) {
		replace_string(&search, &map->strings[i], 0);
		replace_string(&search, &map->strings[i], 1);
	}
}
