// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* A case for `madlab fuzz --replay`. */
#include "tools/fuzz/case.h"

#include <stdlib.h>

#include "tests/fuzz/targets/target.h"
#include "tools/fuzz/server/sequence.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct step_sequence sequence = { 0 };
	struct ml_error error;
	struct case_file *file = case_read(as_file(data, size), &error);

	if (file && file->requests)
		sequence_read(&sequence, file->requests, &error);
	free(sequence.steps);
	case_free(file);
	return 0;
}
