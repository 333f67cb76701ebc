/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Several surveys of one subnet. */
#ifndef MADLAB_SURVEY_MERGE_H
#define MADLAB_SURVEY_MERGE_H

#include "survey/survey.h"

/*
 * For each node of @other, by its index, the same node in @survey, or NULL. Nodes are matched by
 * node or port GUID. Where one of the two has no GUID, they are matched by LID and description, or
 * else by a description that no other has. Several nodes match one only if they have no GUID, and
 * have the LIDs of its ports.
 *
 * The caller frees the array. NULL if there is no memory.
 */
struct survey_node **survey_match(const struct survey *survey, const struct survey *other);

/* Of its images and links. Those that a merge adds come after it. */
uint64_t survey_latest_time(const struct survey *survey);

/* Copies into @survey, which may be empty, all that @later knows. Where both know, @later wins. */
int survey_merge(struct survey *survey, const struct survey *later, const struct ml_log *log);

#endif
