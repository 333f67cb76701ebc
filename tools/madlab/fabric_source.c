// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/madlab/fabric_source.h"

#include "sim/topology/load.h"
#include "tools/madlab/command.h"

static void warn(const char *text)
{
	message("warning: %s", text);
}

static const struct topology_log warnings = { warn };

int fabric_source_load(struct fabric *fabric, const char *source, struct ml_error *error)
{
	return topology_load(fabric, source, &warnings, error);
}
