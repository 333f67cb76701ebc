// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Keeps the answers of a walk in little memory: most equal the one before, or end with zeros. */
#include <sys/param.h>

#include "survey/live/walker.h"

#define IMAGE_LIST_SIZE (SURVEY_PORT_IMAGES * sizeof(struct survey_image *))

/* Whatever would set an answer apart from others, and tells nothing. */
static void erase_unneeded(enum fact_kind kind, struct ml_span answer)
{
	fact_erase_keys(kind, answer);
	if (fact_is_of_port(kind) && fact_class(kind) == CLASS_Perf)
		ml_set(answer, PortCounters_PortSelect, 0);
	if (kind == FACT_GENERAL_INFO)
		ml_set(answer, GeneralInfo_UpTime, 0);
}

/* In whole words, so that no number is cut in two. */
static size_t size_without_last_zeros(struct ml_span answer)
{
	size_t size = answer.size;

	while (size > 1 && !answer.data[size - 1])
		size--;
	return MIN(roundup(size, sizeof(uint64_t)), answer.size);
}

static bool can_share_latest(const struct walker *walker, const struct survey_port *port,
			     enum fact_kind kind, struct ml_span bytes)
{
	const struct survey_image *latest = walker->latest[kind];

	/* An image has one time, and that of a PortInfo decides whether a link is down. */
	if (kind == FACT_PORT_INFO && walker->latest_port_info_node != port->node)
		return false;
	return latest && latest->cut + bytes.size == fact_layout(kind)->size &&
	       memcmp(latest->bytes, bytes.data, bytes.size) == 0;
}

void walker_keep_image(struct walker *walker, struct survey_port *port, enum fact_kind kind,
		       struct ml_span answer)
{
	struct survey_image **image = &walker->latest[kind];

	erase_unneeded(kind, answer);
	/* The twin compares the others byte for byte. */
	if (kind == FACT_DESCRIPTION || kind >= FACT_COUNTERS)
		answer.size = size_without_last_zeros(answer);
	if (!can_share_latest(walker, port, kind, answer))
		*image = survey_new_image(walker->survey, kind, answer.size, 0);
	if (!*image) {
		walker->has_no_room = true;
		return;
	}
	(*image)->time = walker->replies;
	memcpy((*image)->bytes, answer.data, answer.size);
	if (kind == FACT_PORT_INFO)
		walker->latest_port_info_node = port->node;
	/* Until walker_share_image_lists(). */
	if (fact_is_of_port(kind) && !port->images)
		port->images = walker_allocate(walker, IMAGE_LIST_SIZE);
	walker->has_no_room |= !survey_set_image(walker->survey, port, kind, *image);
}

bool walker_share_image_lists(struct survey *survey)
{
	const struct survey_image **last = NULL;

	survey_for_each_node(node, survey) {
		survey_for_each_port(port, node) {
			if (!port->images)
				continue;
			if (!last || memcmp(last, port->images, IMAGE_LIST_SIZE) != 0)
				last = ml_arena_alloc(&survey->arena, SURVEY_PORT_IMAGES,
						      sizeof(*last));
			if (!last)
				return false;
			port->images = memcpy(last, port->images, IMAGE_LIST_SIZE);
		}
	}
	return true;
}
