// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "survey/routes/waits.h"

#include <stdlib.h>

bool route_waits_init(struct route_waits *waits, const struct route_map *map, unsigned int lanes)
{
	*waits = (struct route_waits){ .map = map,
				       .lanes = lanes,
				       .words = howmany((map->most_ports + 1U) * lanes, 64) };
	waits->bits =
		calloc((size_t)map->channel_count * lanes + 1, waits->words * sizeof(uint64_t));
	return waits->bits != NULL;
}

void route_waits_free(struct route_waits *waits)
{
	free(waits->bits);
}

/* The next vertex that @vertex waits for, from *@bit on, which it moves. ROUTE_NONE at the end. */
static uint32_t next_wait(const struct route_waits *waits, uint32_t vertex, uint16_t *bit)
{
	const struct route_map *map = waits->map;
	const uint64_t *words = &waits->bits[(size_t)vertex * waits->words];

	while (*bit / 64U < waits->words) {
		uint64_t rest = words[*bit / 64] >> *bit % 64;
		uint32_t next_switch;

		if (!rest) {
			*bit += 64 - *bit % 64;
			continue;
		}
		*bit += __builtin_ctzll(rest) + 1;
		next_switch = map->channels[vertex / waits->lanes].to;
		return map->switches[next_switch].first_channel * waits->lanes + *bit - 1;
	}
	return ROUTE_NONE;
}

enum visit_state {
	UNSEEN,
	OPEN,
	CLOSED,
	QUEUED, /* by the second search */
};

struct vertex_visit {
	uint32_t before; /* the vertex from which the search came */
	uint16_t bit;
	uint8_t state;
};

/* Depth first. Returns a vertex that lies on a cycle, or ROUTE_NONE. */
static uint32_t search_from(const struct route_waits *waits, struct vertex_visit *visits,
			    uint32_t at)
{
	visits[at] = (struct vertex_visit){ .before = ROUTE_NONE, .state = OPEN };
	while (at != ROUTE_NONE) {
		uint32_t next = next_wait(waits, at, &visits[at].bit);

		if (next == ROUTE_NONE) {
			visits[at].state = CLOSED;
			at = visits[at].before;
		} else if (visits[next].state == OPEN) {
			return next;
		} else if (visits[next].state == UNSEEN) {
			visits[next] = (struct vertex_visit){ .before = at, .state = OPEN };
			at = next;
		}
	}
	return ROUTE_NONE;
}

/* Breadth first, for the shortest cycle through @start. Returns its last vertex. */
static uint32_t search_back_to(const struct route_waits *waits, struct vertex_visit *visits,
			       uint32_t *queue, uint32_t start)
{
	uint32_t queued = 0;

	visits[start].before = ROUTE_NONE;
	queue[queued++] = start;
	for (uint32_t i = 0; i < queued; i++) {
		uint16_t bit = 0;
		uint32_t next;

		while ((next = next_wait(waits, queue[i], &bit)) != ROUTE_NONE) {
			if (next == start)
				return queue[i];
			if (visits[next].state == QUEUED)
				continue;
			visits[next] = (struct vertex_visit){ .before = queue[i], .state = QUEUED };
			queue[queued++] = next;
		}
	}
	return ROUTE_NONE;
}

static bool list_cycle(const struct route_waits *waits, const struct vertex_visit *visits,
		       uint32_t last, struct ml_arena *arena, struct credit_loop *loop)
{
	size_t place;

	for (uint32_t at = last; at != ROUTE_NONE; at = visits[at].before)
		loop->length++;
	loop->links = ml_arena_alloc(arena, loop->length, sizeof(*loop->links));
	if (!loop->links)
		return false;
	place = loop->length;
	for (uint32_t at = last; at != ROUTE_NONE; at = visits[at].before) {
		place--;
		loop->links[place].port = waits->map->channels[at / waits->lanes].port;
		loop->links[place].lane = at % waits->lanes;
	}
	loop->has_lanes = waits->lanes > 1;
	return true;
}

bool route_waits_find_cycle(const struct route_waits *waits, struct ml_arena *arena,
			    struct credit_loop *loop)
{
	uint32_t count = waits->map->channel_count * waits->lanes, start = ROUTE_NONE;
	struct vertex_visit *visits = calloc(count + 1, sizeof(*visits));
	uint32_t *queue = calloc(count + 1, sizeof(*queue));
	bool done = visits && queue;

	loop->length = 0;
	for (uint32_t vertex = 0; done && vertex < count && start == ROUTE_NONE; vertex++) {
		if (visits[vertex].state == UNSEEN)
			start = search_from(waits, visits, vertex);
	}
	if (start != ROUTE_NONE)
		done = list_cycle(waits, visits, search_back_to(waits, visits, queue, start), arena,
				  loop);
	free(queue);
	free(visits);
	return done;
}
