// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* A node name map. */
#include "dissect/analysis/name_map.h"
#include "tests/fuzz/targets/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct ml_input input = { .path = as_file(data, size) };
	struct ml_error error;

	name_map_free(name_map_read(&input, &error));
	return 0;
}
