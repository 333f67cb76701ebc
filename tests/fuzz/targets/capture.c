// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* A capture in any container, or a hex dump. */
#include "tests/fuzz/targets/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	read_capture(as_file(data, size));
	return 0;
}
