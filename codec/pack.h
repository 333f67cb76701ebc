/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* A loaded schema as bytes without addresses, so that another process can use it with no YAML. */
#ifndef MADLAB_CODEC_PACK_H
#define MADLAB_CODEC_PACK_H

#include "codec/schema.h"

/* What @schema shares with @base is not copied. The data is from malloc(), or NULL. */
struct ml_span ml_schema_pack(const struct ml_schema *schema, const struct ml_schema *base);

/* Takes what this same build packed, with the same @base. One block from malloc(), or NULL. */
struct ml_schema *ml_schema_unpack(struct ml_span packed, const struct ml_schema *base);

#endif
