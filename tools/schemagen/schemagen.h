/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The outputs of schemagen. Each writes to stdout. */
#ifndef MADLAB_TOOLS_SCHEMAGEN_H
#define MADLAB_TOOLS_SCHEMAGEN_H

#include "codec/schema.h"

void write_header(const struct ml_schema *schema);
void write_tables(const struct ml_schema *schema);
void write_reference(const struct ml_schema *schema);

#endif
