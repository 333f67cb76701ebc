/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The kept requests on disk. Their names come from their text, so folders merge by copying. */
#ifndef MADLAB_TOOLS_FUZZ_SERVER_KEPT_H
#define MADLAB_TOOLS_FUZZ_SERVER_KEPT_H

#include "tools/fuzz/server/search.h"

int kept_save(const char *directory, const struct ml_schema *schema,
	      const struct step_series *request, struct ml_error *error);

/* Adds to @search those that its ports can send to its services. */
void kept_load(const char *directory, struct request_search *search);

#endif
