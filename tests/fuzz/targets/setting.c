// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Lines of what --set takes, with their names of nodes, fields and values. */
#include <stdlib.h>

#include "sim/fabric/configure.h"
#include "sim/lab/lab.h"
#include "sim/umad/process_lock.h"
#include "tests/fuzz/targets/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct fabric *fabric = fresh_lab()->fabric;
	char *text = as_text(data, size), *rest = text;
	struct ml_error error;

	for (const char *line; (line = strsep(&rest, "\n"));) {
		process_lock(fabric);
		fabric_configure(fabric, line, &error);
		process_unlock(fabric);
	}
	free(text);
	return 0;
}
