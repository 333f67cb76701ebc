// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/preload/carry.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "codec/bits.h"
#include "sim/fabric/schemas.h"
#include "sim/preload/environment.h"
#include "sim/preload/path.h"
#include "sim/preload/places.h"
#include "sim/preload/program.h"

#define PRELOAD "LD_PRELOAD"
#define LIBRARY_PATH "LD_LIBRARY_PATH"

/* What goes with the fabric's folder. */
static const char *const names[] = {
	ENV_FABRIC, ENV_NODE,	     ENV_SIM_HOST,  ENV_SUPERVISOR, ENV_RUNTIME_DIR,
	ENV_SCHEMA, "OSM_CACHE_DIR", "OSM_TMP_DIR", "ASAN_OPTIONS",
};

/* As this process got them, each NAME=VALUE or NULL. A program may overwrite the originals. */
static char *variables[ML_COUNT(names)];
static char *library_path; /* only if the loader needs it to find the library */
static char *library;	   /* its item of LD_PRELOAD; NULL if there is nothing to carry */

static char *find_variable(char *const *envp, const char *name)
{
	for (; envp && *envp; envp++) {
		const char *rest = **envp == *name ? after_prefix(*envp, name) : NULL;

		if (rest && *rest == '=')
			return *envp;
	}
	return NULL;
}

const char *carry_lookup(char *const *envp, const char *name)
{
	const char *variable = find_variable(envp, name);

	return variable ? variable + strlen(name) + 1 : NULL;
}

/* A program's own malloc() may not be ready in a constructor. NULL if there is no room. */
static char *keep(const char *text, size_t length)
{
	static char store[4 * PATH_MAX];
	static size_t used;
	char *copy = store + used;

	if (length >= sizeof(store) - used)
		return NULL;
	used += length + 1;
	return memcpy(copy, text, length);
}

static char *keep_variable(const char *name)
{
	const char *variable = find_variable(environ, name);

	return variable ? keep(variable, strlen(variable)) : NULL;
}

__attribute__((constructor)) static void remember_variables(void)
{
	const char *list = carry_lookup(environ, PRELOAD) ?: "";
	const char *fabric = carry_lookup(environ, ENV_FABRIC);
	const char *item = strstr(list, PRELOAD_LIBRARY);

	if (!item || !fabric || !fabric[0])
		return;
	while (item > list && !strchr(": ", item[-1]))
		item--;
	library = keep(item, strcspn(item, ": "));
	for (size_t i = 0; i < ML_COUNT(names); i++)
		variables[i] = keep_variable(names[i]);
	if (library && !strchr(library, '/'))
		library_path = keep_variable(LIBRARY_PATH);
}

static bool has_library(char *const *envp)
{
	return strstr(carry_lookup(envp, PRELOAD) ?: "", PRELOAD_LIBRARY) != NULL;
}

size_t carry_size(char *const *envp)
{
	const char *fabric = carry_lookup(envp, ENV_FABRIC);
	size_t pointers, text;

	if (!library || (fabric && (!fabric[0] || has_library(envp))))
		return 0;
	pointers = program_count_strings(envp) + ML_COUNT(names) + 3;
	text = sizeof(PRELOAD "=::" SANITIZER_RUNTIME) + strlen(library) +
	       strlen(carry_lookup(envp, PRELOAD) ?: "");
	return pointers * sizeof(char *) + text;
}

/* The user's own libraries stay in front. */
static char *write_preload(char *text, const char *users)
{
	char *end = stpcpy(text, PRELOAD "=");

	if (users[0])
		end = stpcpy(stpcpy(end, users), ":");
	stpcpy(stpcpy(end, library), SANITIZER_RUNTIME[0] ? ":" SANITIZER_RUNTIME : "");
	return text;
}

char **carry_into(void *room, char *const *envp)
{
	const char *replaced = has_library(envp) ? NULL : find_variable(envp, PRELOAD);
	size_t count = program_count_strings(envp);
	char **copy = room, **end = copy;
	char *text = (char *)(copy + count + ML_COUNT(names) + 3);

	for (size_t i = 0; i < count; i++) {
		if (envp[i] != replaced)
			*end++ = envp[i];
	}
	/* Our node means nothing in another fabric that @envp may name. */
	for (size_t i = 0; i < ML_COUNT(names) && !find_variable(envp, ENV_FABRIC); i++) {
		if (variables[i] && !find_variable(envp, names[i]))
			*end++ = variables[i];
	}
	if (library_path && !find_variable(envp, LIBRARY_PATH))
		*end++ = library_path;
	if (!has_library(envp))
		*end++ = write_preload(text, carry_lookup(envp, PRELOAD) ?: "");
	*end = NULL;
	return copy;
}
