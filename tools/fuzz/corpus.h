/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Seeds and a dictionary for libFuzzer or AFL++. */
#ifndef MADLAB_TOOLS_FUZZ_CORPUS_H
#define MADLAB_TOOLS_FUZZ_CORPUS_H

#include "codec/value.h"

#define CORPUS_DICTIONARY "mad.dict"

struct corpus {
	const char *directory;
	const char **schema_files; /* which must not be overwritten */
	size_t schema_file_count;
	const struct ml_schema *schema;
	unsigned int seed_count;
};

int corpus_write(struct corpus *corpus, struct ml_error *error);

#endif
