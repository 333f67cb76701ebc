// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Prints "fault N after M" when execution M is the first to reach fault N, and ends after all. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/fuzz/faulty.h"
#include "tests/fuzz/targets/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static bool reached[FAULT_END];
	static unsigned long executions;
	static int found;
	enum fault fault = faulty_parse(ml_span(data, size));

	executions++;
	if (!fault || reached[fault])
		return 0;
	reached[fault] = true;
	dprintf(STDOUT_FILENO, "fault %d after %lu\n", fault, executions);
	if (++found == FAULT_END - 1)
		_exit(EXIT_SUCCESS);
	return 0;
}
