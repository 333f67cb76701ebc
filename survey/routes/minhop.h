/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Tells the tables of opensm's minhop engine from those of others. */
#ifndef MADLAB_SURVEY_ROUTES_MINHOP_H
#define MADLAB_SURVEY_ROUTES_MINHOP_H

#include "survey/routes/map.h"

/* 1 if the tables show minhop's choices, 0 if not or if they leave too few, -1 if no memory. */
int minhop_made_tables(struct route_map *map);

#endif
