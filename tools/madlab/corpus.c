// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <stdlib.h>

#include "tools/fuzz/corpus.h"
#include "tools/madlab/command.h"

struct corpus_options {
	struct schema_option schema_option;
	const char *directory;
};

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct corpus_options *options = state->input;

	if (key == ARGP_KEY_INIT)
		state->child_inputs[0] = &options->schema_option;
	else if (key == ARGP_KEY_ARG && !options->directory)
		options->directory = arg;
	else if (key == ARGP_KEY_END && (!options->directory || !options->directory[0]))
		argp_error(state, "no folder to write to");
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

static const struct argp argp = {
	.children = (const struct argp_child[]){ { .argp = &schema_argp }, { 0 } },
	.parser = parse_option,
	.args_doc = "DIR",
	.doc = "Write valid MADs for every attribute, and a dictionary, for libFuzzer or AFL++.\v"
	       "A seed is a MAD, or an SA table as libibumad returns it. The dictionary is "
	       "DIR/" CORPUS_DICTIONARY ".\n\n"
	       "Examples:\n"
	       "  madlab corpus seeds\n"
	       "  madlab corpus --schema mine.yaml seeds",
};

int corpus_main(int argc, char **argv)
{
	struct corpus_options options = { 0 };
	struct corpus corpus = { 0 };
	int status = EXIT_SUCCESS;
	struct ml_error error;

	options_parse(&argp, argc, argv, 0, &options);
	corpus.directory = options.directory;
	corpus.schema_files = options.schema_option.paths;
	corpus.schema_file_count = options.schema_option.count;
	corpus.schema = schema_option_load(&options.schema_option, &error);
	if (!corpus.schema || corpus_write(&corpus, &error) < 0)
		status = report(&error);
	else
		printf("Wrote %u seeds and " CORPUS_DICTIONARY " to %s.\n", corpus.seed_count,
		       corpus.directory);
	schema_option_free(&options.schema_option);
	return status;
}
