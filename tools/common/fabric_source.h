/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The fabric that the -f options of a command describe. */
#ifndef MADLAB_TOOLS_COMMON_FABRIC_SOURCE_H
#define MADLAB_TOOLS_COMMON_FABRIC_SOURCE_H

#include "sim/lab/lab.h"

/* As lab_create(), with warnings on stderr. No source is the built-in fabric. */
int fabric_source_create_lab(struct lab *lab, const char *name, const struct lab_options *options,
			     struct ml_error *error);

#endif
