/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * Carries the fabric's variables into the environment of a new program, whatever its parent gives
 * it. All of this is safe in a child of vfork().
 */
#ifndef MADLAB_SIM_PRELOAD_CARRY_H
#define MADLAB_SIM_PRELOAD_CARRY_H

#include <stddef.h>

/* The room that carry_into() needs. 0 if @envp is complete, or leaves the fabric on purpose. */
size_t carry_size(char *const *envp);

/* Builds a complete copy of @envp in @room, and returns it. */
char **carry_into(void *room, char *const *envp);

/* The value of the variable @name in @envp, or NULL. */
const char *carry_lookup(char *const *envp, const char *name);

#endif
