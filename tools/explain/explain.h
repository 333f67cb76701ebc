/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What `madlab explain` prints for each kind of name. */
#ifndef MADLAB_TOOLS_EXPLAIN_EXPLAIN_H
#define MADLAB_TOOLS_EXPLAIN_EXPLAIN_H

#include "codec/device/device.h"
#include "codec/value.h"

/* @text is NAME, NAME=VALUE, or NAME == VALUE as a filter has it. It is cut after NAME. */
int explain(const struct ml_schema *schema, char *text, struct ml_error *error);
void explain_list_names(const struct ml_schema *schema);

void explain_overview(const struct ml_schema *schema);
void explain_class(const struct ml_class *class);
void explain_layout(const struct ml_schema *schema, const struct ml_layout *layout);
void explain_enum(const struct ml_schema *schema, const struct ml_enum *names);
void explain_field(const char *name, const struct ml_path *path);
void explain_value(const struct ml_schema *schema, const char *name, const struct ml_field *field,
		   uint64_t value);
void explain_device(const struct ml_device *device);

/* Lists the attributes that have @id, and returns how many do. */
size_t explain_attribute_id(const struct ml_schema *schema, uint64_t id);

#endif
