// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The JSON lines that `madlab encode` reads. */
#include "tests/fuzz/targets/target.h"
#include "tools/madlab/command.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	run_command(encode_main, (const char *[]){ "-w", "-", NULL }, as_file(data, size));
	return 0;
}
