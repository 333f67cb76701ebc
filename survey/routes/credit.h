/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Decides whether a cycle among the links is a credit loop, or may be broken by virtual lanes. */
#ifndef MADLAB_SURVEY_ROUTES_CREDIT_H
#define MADLAB_SURVEY_ROUTES_CREDIT_H

#include "survey/routes/waits.h"

/* @waits has all the paths on one lane. False if there is no memory. */
bool credit_judge(struct route_map *map, struct route_tree *tree, const struct route_waits *waits,
		  struct routes_report *report);

#endif
