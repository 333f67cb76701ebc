// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <stdlib.h>

#include "tools/explain/explain.h"
#include "tools/madlab/command.h"

enum {
	OPTION_LIST = 0x100
};

struct explain_options {
	struct schema_option schema_option;
	bool list;
};

static error_t parse_option(int key, char *arg __attribute__((unused)), struct argp_state *state)
{
	struct explain_options *options = state->input;

	if (key == ARGP_KEY_INIT)
		state->child_inputs[0] = &options->schema_option;
	else if (key == OPTION_LIST)
		options->list = true;
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

static const struct argp argp = {
	.options =
		(const struct argp_option[]){
			{ "list", OPTION_LIST, NULL, 0, "Print every name, one a line", 0 },
			{ 0 },
		},
	.parser = parse_option,
	.children = (const struct argp_child[]){ { .argp = &schema_argp }, { 0 } },
	.args_doc = "[NAME[=VALUE]...]",
	.doc = "Describe an attribute, field, value or device.\v"
	       "NAME is an attribute or its id, a header, a class, an enum, a field, a value's name or a device, in any letter case. "
	       "A field or an enum with =VALUE decodes that value. Without NAME, list what is known.\n\n"
	       "Examples:\n"
	       "  madlab explain PortInfo\n"
	       "  madlab explain PortInfo.LinkSpeedExtActive\n"
	       "  madlab explain PortInfo.CapabilityMask2=0x432\n"
	       "  madlab explain connectx-7",
};

int explain_main(int argc, char **argv)
{
	struct explain_options options = { 0 };
	int status = EXIT_SUCCESS, first;
	const struct ml_schema *schema;
	struct ml_error error;

	argp_parse(&argp, argc, argv, 0, &first, &options);
	schema = schema_option_load(&options.schema_option, &error);
	if (!schema)
		status = report(&error);
	else if (options.list)
		explain_list_names(schema);
	else if (first == argc)
		explain_overview(schema);
	for (int i = first; schema && i < argc; i++) {
		if (i > first)
			putchar('\n');
		if (explain(schema, argv[i], &error))
			status = report(&error);
	}
	schema_option_free(&options.schema_option);
	return status;
}
