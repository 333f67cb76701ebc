// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The file of a program that is about to be run. */
#include "sim/preload/program.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "sim/fabric/sys.h"
#include "tests/fuzz/targets/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	int fd = memfd_create("program", 0);

	if (!sys_pwrite_all(fd, data, size, 0))
		abort();
	program_file_needs_supervisor(fd);
	sys_close(fd);
	return 0;
}
