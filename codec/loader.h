/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Reads schema files: those of schemas/ at build time, and a user's own at run time. */
#ifndef MADLAB_CODEC_LOADER_H
#define MADLAB_CODEC_LOADER_H

#include "codec/schema.h"

/*
 * A schema of all that @base (which may be NULL) holds and all that the @count files define.
 * Layouts of @base keep their addresses and indexes; its classes are copied. @base must outlive
 * the result.
 */
const struct ml_schema *ml_schema_load(const struct ml_schema *base, const char *const *paths,
				       size_t count, struct ml_error *error);

/* Only for what ml_schema_load() returned, or NULL. */
void ml_schema_free(const struct ml_schema *schema);

#endif
