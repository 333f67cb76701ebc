/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Finds what a name stands for, and describes it on stdout. */
#ifndef MADLAB_TOOLS_EXPLAIN_EXPLAIN_H
#define MADLAB_TOOLS_EXPLAIN_EXPLAIN_H

#include "codec/value.h"

/* @text is NAME, NAME=VALUE, or NAME == VALUE as a filter has it. It is cut after NAME. */
int explain(const struct ml_schema *schema, char *text, struct ml_error *error);
void explain_list_names(const struct ml_schema *schema);

#endif
