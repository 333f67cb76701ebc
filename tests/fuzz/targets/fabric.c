// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* What -f takes: a fabric file, a dump or a generator. Their seeds make them separate targets. */
#include <stdlib.h>

#include "sim/fabric/build.h"
#include "sim/topology/load.h"
#include "tests/fuzz/targets/target.h"

/* Starting a larger one only takes longer. */
#define MOST_PORTS_TO_START 2000

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = as_text(data, size);
	struct ml_error error;
	struct fabric *fabric = fabric_create(NULL, &error);
	bool is_generator = topology_is_generator(text);

	if (fabric &&
	    topology_load(fabric, is_generator ? text : as_file(data, size), NULL, &error) == 0 &&
	    fabric->header->port_count <= MOST_PORTS_TO_START)
		fabric_start(fabric, false, &error);
	fabric_close(fabric);
	free(text);
	return 0;
}
