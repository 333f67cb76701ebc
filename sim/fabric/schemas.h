/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* A user's schema files. The maker of a fabric loads them, and leaves them in it, packed. */
#ifndef MADLAB_SIM_FABRIC_SCHEMAS_H
#define MADLAB_SIM_FABRIC_SCHEMAS_H

#include "sim/fabric/fabric.h"

/* Names the files, parted by colons, to the mutator library. */
#define ENV_SCHEMA "MADLAB_SCHEMA"

struct schema_file {
	ref_t next;
	bool loaded;
	char path[]; /* absolute */
};

#define for_each_schema_file(file_, fabric)                                                        \
	for (struct schema_file *file_ = fabric_at(fabric, (fabric)->header->schema_files); file_; \
	     file_ = fabric_at(fabric, file_->next))

/* Lists a file, unless it is listed. A relative @path starts in the folder of @beside, if given. */
int fabric_list_schema(struct fabric *fabric, const char *path, const char *beside,
		       struct ml_error *error);

/* Loads all that were listed since the last call together, so that they may use each other. */
int fabric_load_schemas(struct fabric *fabric, struct ml_error *error);

#endif
