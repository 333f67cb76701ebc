// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/fabric/schemas.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "codec/loader.h"
#include "codec/pack.h"

#define MAX_SCHEMA_FILES 256

static int resolve(char whole[PATH_MAX], const char *path, const char *beside,
		   struct ml_error *error)
{
	const char *slash = beside && path[0] != '/' ? strrchr(beside, '/') : NULL;
	char joined[PATH_MAX];

	if (snprintf(joined, sizeof(joined), "%.*s%s", slash ? (int)(slash + 1 - beside) : 0,
		     slash ? beside : "", path) >= (int)sizeof(joined))
		return ml_fail(error, "%.200s: %s", path, strerror(ENAMETOOLONG));
	if (access(joined, R_OK) < 0)
		return ml_fail(error, "%s: %s", joined, strerror(errno));
	/* A pipe has no real path. */
	if (!realpath(joined, whole))
		memcpy(whole, joined, sizeof(joined));
	return 0;
}

int fabric_list_schema(struct fabric *fabric, const char *path, const char *beside,
		       struct ml_error *error)
{
	ref_t *end = &fabric->header->schema_files;
	struct schema_file *added;
	char whole[PATH_MAX];
	size_t count = 0;

	if (resolve(whole, path, beside, error))
		return -1;
	for_each_schema_file(file, fabric)
	{
		if (strcmp(file->path, whole) == 0)
			return 0;
		end = &file->next;
		count++;
	}
	if (count == MAX_SCHEMA_FILES)
		return ml_fail(error, "a fabric is limited to %d schema files", MAX_SCHEMA_FILES);
	added = fabric_alloc_or_fail(fabric, sizeof(*added) + strlen(whole) + 1, error);
	if (!added)
		return -1;
	memcpy(added->path, whole, strlen(whole) + 1);
	*end = fabric_ref(fabric, added);
	return 0;
}

static int keep_packed(struct fabric *fabric, struct ml_span packed, struct ml_error *error)
{
	void *kept;

	if (!packed.data)
		return ml_fail(error, "out of memory for the schema");
	kept = fabric_alloc_or_fail(fabric, packed.size, error);
	if (!kept)
		return -1;
	memcpy(kept, packed.data, packed.size);
	fabric->header->schema = fabric_ref(fabric, kept);
	fabric->header->schema_size = (uint32_t)packed.size;
	return fabric_unpack_schema(fabric, error);
}

int fabric_load_schemas(struct fabric *fabric, struct ml_error *error)
{
	const char *paths[MAX_SCHEMA_FILES];
	const struct ml_schema *schema;
	struct ml_span packed;
	size_t count = 0;
	int result;

	for_each_schema_file(file, fabric)
	{
		if (!file->loaded)
			paths[count++] = file->path;
		file->loaded = true;
	}
	if (!count)
		return 0;
	schema = ml_schema_load(fabric->schema, paths, count, error);
	if (!schema)
		return -1;
	packed = ml_schema_pack(schema, &ml_builtin_schema);
	ml_schema_free(schema);
	result = keep_packed(fabric, packed, error);
	free(packed.data);
	return result;
}
