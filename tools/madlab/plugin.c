// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/plugin/plugin.h"

#include <stdlib.h>

#include "tools/madlab/command.h"

/* With no parser of its own, argp hands the input to the first child. */
static const struct argp argp = {
	.children = (const struct argp_child[]){ { .argp = &schema_argp }, { 0 } },
	.doc = "Print the Wireshark plugin, with the attributes of your own schemas.\v"
	       "Examples:\n"
	       "  madlab plugin --schema mine.yaml > madlab.lua\n"
	       "  tshark -X lua_script:madlab.lua -O madlab -r c.pcap",
};

int plugin_main(int argc, char **argv)
{
	struct schema_option schema_option = { 0 };
	const struct ml_schema *schema;
	int status = EXIT_SUCCESS;
	struct ml_error error;

	options_parse(&argp, argc, argv, 0, &schema_option);
	schema = schema_option_load(&schema_option, &error);
	if (schema)
		plugin_write(schema);
	else
		status = report(&error);
	schema_option_free(&schema_option);
	return status;
}
