// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/common/fabric_source.h"

#include "sim/fabric/route.h"
#include "sim/topology/load.h"
#include "tools/common/overwrite.h"
#include "tools/common/sources.h"

static int load(struct fabric *fabric, const struct lab_options *options, struct ml_error *error)
{
	struct ml_log log = { .source = "the built-in fabric", .error = error };

	if (!options->source_count)
		return topology_load_builtin(fabric, &log);
	if (sources_build_fabric(fabric, options->sources, options->source_count, error))
		return -1;
	/* A switch that has just been powered on has no routes. */
	if (options->cold || options->sm)
		route_forget_given(fabric);
	return 0;
}

int fabric_source_create_lab(struct lab *lab, const char *name, const struct lab_options *options,
			     struct ml_error *error)
{
	if (options->capture &&
	    (refuse_to_overwrite(options->capture, options->sources, options->source_count,
				 error) ||
	     refuse_to_overwrite(options->capture, options->schemas, options->schema_count, error)))
		return -1;
	return lab_create(lab, name, options, load, error);
}
