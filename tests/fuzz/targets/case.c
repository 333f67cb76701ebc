// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* A case for `madlab fuzz --replay`. */
#include "tools/fuzz/case.h"

#include "tests/fuzz/targets/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct ml_error error;

	case_free(case_read(as_file(data, size), &error));
	return 0;
}
