// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "survey/lanes.h"

#define BLOCK_SIZE 256
#define PATH_BLOCKS ((ML_LID_MAX_UNICAST + 1) / BLOCK_SIZE)
#define LANE_BLOCKS (roundup((ML_NODE_MAX_PORTS + 1) * SURVEY_SLS, BLOCK_SIZE) / BLOCK_SIZE)

/* Two sparse arrays, each a list of blocks that are made on first use. */
struct survey_lanes {
	uint8_t **vls; /* by input port, then SL */
	uint8_t **sls; /* by DLID */
};

static unsigned int get(uint8_t *const *blocks, unsigned int index)
{
	const uint8_t *block = blocks ? blocks[index / BLOCK_SIZE] : NULL;

	return block ? block[index % BLOCK_SIZE] : SURVEY_LANE_UNKNOWN;
}

static bool set(struct survey *survey, uint8_t ***blocks, size_t block_count, unsigned int index,
		uint8_t value)
{
	uint8_t **block;

	if (!*blocks)
		*blocks = ml_arena_alloc(&survey->arena, block_count, sizeof(**blocks));
	if (!*blocks)
		return false;
	block = &(*blocks)[index / BLOCK_SIZE];
	if (!*block) {
		*block = ml_arena_alloc(&survey->arena, BLOCK_SIZE, 1);
		if (!*block)
			return false;
		memset(*block, SURVEY_LANE_UNKNOWN, BLOCK_SIZE);
	}
	(*block)[index % BLOCK_SIZE] = value;
	return true;
}

static bool copy(struct survey *survey, uint8_t ***to, uint8_t *const *from, size_t block_count)
{
	for (size_t block = 0; from && block < block_count; block++) {
		for (unsigned int i = 0; from[block] && i < BLOCK_SIZE; i++) {
			if (from[block][i] != SURVEY_LANE_UNKNOWN &&
			    !set(survey, to, block_count, block * BLOCK_SIZE + i, from[block][i]))
				return false;
		}
	}
	return true;
}

static bool add_lanes(struct survey *survey, struct survey_port *port)
{
	if (!port->lanes)
		port->lanes = ml_arena_alloc(&survey->arena, 1, sizeof(*port->lanes));
	return port->lanes != NULL;
}

unsigned int survey_lane(const struct survey_port *out, unsigned int in, unsigned int sl)
{
	return out->lanes ? get(out->lanes->vls, in * SURVEY_SLS + sl) : SURVEY_LANE_UNKNOWN;
}

bool survey_has_path_sls(const struct survey_port *source)
{
	return source->lanes && source->lanes->sls;
}

unsigned int survey_path_sl(const struct survey_port *source, unsigned int lid)
{
	if (!source->lanes || !ml_lid_is_unicast(lid))
		return SURVEY_LANE_UNKNOWN;
	return get(source->lanes->sls, lid);
}

bool survey_set_lanes(struct survey *survey, struct survey_port *out, unsigned int in,
		      const uint8_t vls[SURVEY_SLS])
{
	if (in > ML_NODE_MAX_PORTS)
		return true;
	if (!add_lanes(survey, out))
		return false;
	for (unsigned int sl = 0; sl < SURVEY_SLS; sl++) {
		if (vls[sl] < SURVEY_SLS &&
		    !set(survey, &out->lanes->vls, LANE_BLOCKS, in * SURVEY_SLS + sl, vls[sl]))
			return false;
	}
	return true;
}

bool survey_set_path_sl(struct survey *survey, struct survey_port *source, unsigned int lid,
			unsigned int sl)
{
	if (!ml_lid_is_unicast(lid) || sl >= SURVEY_SLS)
		return true;
	return add_lanes(survey, source) && set(survey, &source->lanes->sls, PATH_BLOCKS, lid, sl);
}

bool survey_copy_lanes(struct survey *survey, struct survey_port *to,
		       const struct survey_port *from)
{
	if (!from->lanes)
		return true;
	return add_lanes(survey, to) &&
	       copy(survey, &to->lanes->vls, from->lanes->vls, LANE_BLOCKS) &&
	       copy(survey, &to->lanes->sls, from->lanes->sls, PATH_BLOCKS);
}
