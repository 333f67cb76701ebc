// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/madlab/options.h"

#include <argz.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "codec/loader.h"
#include "sim/lab/lab.h"
#include "survey/live/mad_port.h"

#define MAX_TIMEOUT_MS 3600000

enum {
	OPTION_SCHEMA = 0x200,
	OPTION_COLD,
	OPTION_SM,
	OPTION_SM_ARGS,
	OPTION_SET,
	OPTION_CAPTURE,
	OPTION_SEED
};

void options_parse(const struct argp *argp, int argc, char **argv, unsigned int flags, void *input)
{
	if (argp_parse(argp, argc, argv, flags, NULL, input) != 0)
		exit(argp_err_exit_status);
}

uint64_t option_number(const struct argp_state *state, const char *option, const char *text,
		       uint64_t min, uint64_t max)
{
	uint64_t value = 0;

	if (!ml_number_parse(text, &value))
		argp_error(state, "%s takes a number, not '%s'", option, text);
	if (value < min)
		argp_error(state, "%s is at least %" PRIu64, option, min);
	if (value > max)
		argp_error(state, "%s is at most %" PRIu64, option, max);
	return value;
}

void add_argument(struct argp_state *state, const char ***list, size_t *count, const char *argument)
{
	if (!*list)
		*list = calloc(state->argc, sizeof(**list));
	if (*list)
		(*list)[(*count)++] = argument;
	else
		argp_failure(state, EXIT_FAILURE, ENOMEM, "%s", argument);
}

static error_t parse_schema_option(int key, char *arg, struct argp_state *state)
{
	struct schema_option *option = state->input;

	if (key != OPTION_SCHEMA)
		return ARGP_ERR_UNKNOWN;
	add_argument(state, &option->paths, &option->count, arg);
	return 0;
}

const struct argp schema_argp = {
	.options =
		(const struct argp_option[]){
			{ "schema", OPTION_SCHEMA, "FILE", 0,
			  "Add the attributes that a YAML file describes; may be repeated", 0 },
			{ 0 },
		},
	.parser = parse_schema_option,
};

const struct ml_schema *schema_option_load(struct schema_option *option, struct ml_error *error)
{
	if (!option->count)
		return runtime_enclosing_schema();
	option->loaded = ml_schema_load(&ml_builtin_schema, option->paths, option->count, error);
	return option->loaded;
}

void schema_option_free(struct schema_option *option)
{
	ml_schema_free(option->loaded);
	free(option->paths);
}

static error_t parse_text_or_json(int key, char *arg, struct argp_state *state)
{
	bool *as_json = state->input;

	if (key != 'T')
		return ARGP_ERR_UNKNOWN;
	*as_json = strcasecmp(arg, "json") == 0;
	if (!*as_json && strcasecmp(arg, "text") != 0)
		argp_error(state, "-T takes text or json, not '%s'", arg);
	return 0;
}

const struct argp text_or_json_argp = {
	.options =
		(const struct argp_option[]){
			{ "format", 'T', "FORMAT", 0, "text (the default) or json", 0 },
			{ 0 },
		},
	.parser = parse_text_or_json,
};

static error_t parse_lab_option(int key, char *arg, struct argp_state *state)
{
	struct lab_options *options = state->input;

	switch (key) {
	case 'f':
		add_argument(state, &options->sources, &options->source_count, arg);
		return 0;
	case 'n':
		options->node = arg;
		return 0;
	case OPTION_COLD:
		options->cold = true;
		return 0;
	case OPTION_SM:
		options->sm = true;
		return 0;
	case OPTION_SM_ARGS:
		if (options->sm_arguments)
			argp_error(state, "give all of opensm's options in one --sm-args");
		options->sm_arguments = arg;
		return 0;
	case ARGP_KEY_END:
		if (options->sm_arguments && !options->sm)
			argp_error(state, "--sm-args needs --sm");
		return 0;
	case OPTION_SET:
		return argz_add(&options->settings, &options->settings_size, arg);
	case OPTION_CAPTURE:
		options->capture = strcmp(arg, "-") == 0 ? "./-" : arg;
		return 0;
	case OPTION_SEED:
		options->seed = option_number(state, "--seed", arg, 0, UINT64_MAX);
		options->seeded = true;
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

const struct argp lab_argp = {
	.options =
		(const struct argp_option[]){
			{ "fabric", 'f', "SOURCE", 0,
			  "A fabric file, the output of ibnetdiscover or iblinkinfo, a capture, forwarding tables, "
			  "or a generator such as fat-tree:hosts=2000; repeatable (default: a small mix of HDR "
			  "and NDR)",
			  0 },
			{ "node", 'n', "NODE", 0,
			  "The local host or node: a name, a description, a GUID or lid:N (default: $SIM_HOST, else "
			  "the node that the file was taken from, else the first adapter)",
			  0 },
			{ "cold", OPTION_COLD, NULL, 0, "Start as after power-on, with no manager",
			  0 },
			{ "sm", OPTION_SM, NULL, 0,
			  "Start cold, run opensm, and wait for the subnet", 0 },
			{ "sm-args", OPTION_SM_ARGS, "OPTIONS", 0,
			  "Options for the opensm of --sm, such as '-R ftree -P partitions.conf'",
			  0 },
			{ "set", OPTION_SET, "PORT:KEY=VALUE", 0,
			  "Set a capability or a raw Attribute.Field of a port or node; repeatable",
			  0 },
			{ "capture", OPTION_CAPTURE, "FILE", 0, "Write every MAD to a pcap file",
			  0 },
			{ "seed", OPTION_SEED, "N", 0, "The seed of random faults (default: 0)",
			  0 },
			{ 0 },
		},
	.parser = parse_lab_option,
};

static error_t parse_mad_option(int key, char *arg, struct argp_state *state)
{
	struct mad_options *options = state->input;

	if (key == ARGP_KEY_INIT)
		options->timeout_ms = MAD_DEFAULT_TIMEOUT_MS;
	else if (key == 'C')
		options->device = arg;
	else if (key == 'P')
		options->port = (int)option_number(state, "-P", arg, 0, UINT8_MAX);
	else if (key == 't')
		options->timeout_ms = (int)option_number(state, "-t", arg, 1, MAX_TIMEOUT_MS);
	else if (key == 'y')
		options->m_key = option_number(state, "-y", arg, 0, UINT64_MAX);
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

const struct argp mad_options_argp = {
	.options =
		(const struct argp_option[]){
			{ "Ca", 'C', "DEVICE", 0, "The local device, such as mlx5_0", 0 },
			{ "Port", 'P', "NUMBER", 0, "Its port", 0 },
			{ "timeout", 't', "MS", 0,
			  "How long to wait for each of three tries (1000)", 0 },
			{ "m_key", 'y', "KEY", 0, "The M_Key to put in SMPs", 0 },
			{ 0 },
		},
	.parser = parse_mad_option,
};

bool wants_colour(void)
{
	const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");

	return isatty(STDOUT_FILENO) && !(no_colour && *no_colour) &&
	       !(terminal && strcmp(terminal, "dumb") == 0);
}
