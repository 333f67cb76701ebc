// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <stdlib.h>

#include "survey/diff/print.h"
#include "tools/common/sources.h"
#include "tools/madlab/command.h"

struct diff_arguments {
	const char *paths[DIFF_AGES];
	bool as_json;
};

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct diff_arguments *given = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &given->as_json;
		return 0;
	case ARGP_KEY_ARG:
		if (state->arg_num < DIFF_AGES)
			given->paths[state->arg_num] = arg;
		return 0;
	case ARGP_KEY_END:
		if (state->arg_num != DIFF_AGES)
			argp_error(state, "name two sources, the old one and the new one");
		else if (!strcmp(given->paths[DIFF_OLD], "-") &&
			 !strcmp(given->paths[DIFF_NEW], "-"))
			argp_error(state, "only one source can be the standard input");
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static const struct argp argp = {
	.parser = parse_option,
	.args_doc = "OLD NEW",
	.doc = "List the nodes, cables, rates, LIDs, LMCs, firmware and routes that differ between "
	       "two sources. A source is anything that -f takes. Only what both know is compared. The "
	       "exit status is 3 if they differ.\v"
	       "Examples:\n"
	       "  iblinkinfo | madlab diff plan.yaml -\n"
	       "  madlab diff monday.topo tuesday.topo\n"
	       "  madlab diff -T json old.fts new.fts",
	.children = (const struct argp_child[]){ { .argp = &text_or_json_argp }, { 0 } },
};

static int compare(const struct diff_arguments *given, struct survey surveys[DIFF_AGES],
		   struct diff_printer *printer, struct ml_error *error)
{
	struct diff_options options = { .surveys = { &surveys[DIFF_OLD], &surveys[DIFF_NEW] },
					.report = diff_print,
					.context = printer };

	for (enum diff_age age = 0; age < DIFF_AGES; age++) {
		const struct sources_options loading = { .is_plan =
								 &options.has_uncabled_nodes[age] };

		if (sources_load(&surveys[age], &given->paths[age], 1, &loading, error))
			return -1;
		if (!diff_printer_add_names(printer, &surveys[age]))
			return ml_fail(error, "out of memory");
	}
	return diff_surveys(&options) ? 0 : ml_fail(error, "out of memory");
}

int diff_main(int argc, char **argv)
{
	struct diff_arguments given = { 0 };
	struct survey surveys[DIFF_AGES] = { 0 };
	struct diff_printer printer = { .out = stdout };
	struct ml_error error;
	int status;

	options_parse(&argp, argc, argv, 0, &given);
	printer.as_json = given.as_json;
	status = compare(&given, surveys, &printer, &error);
	diff_printer_free(&printer);
	survey_free(&surveys[DIFF_OLD]);
	survey_free(&surveys[DIFF_NEW]);
	if (status)
		return report(&error);
	return printer.count ? EXIT_FINDINGS : EXIT_SUCCESS;
}
