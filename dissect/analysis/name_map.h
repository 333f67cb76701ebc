/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The node name map of infiniband-diags and opensm: lines of a GUID and a quoted name. */
#ifndef MADLAB_DISSECT_ANALYSIS_NAME_MAP_H
#define MADLAB_DISSECT_ANALYSIS_NAME_MAP_H

#include "base/source.h"

#define LONGEST_ALIAS 255

struct name_map;

struct name_map *name_map_read(const struct ml_input *input, struct ml_error *error);
void name_map_free(struct name_map *map);

/* NULL if @guid is not in @map, or @map is NULL. */
const char *name_map_find(const struct name_map *map, uint64_t guid);

#endif
