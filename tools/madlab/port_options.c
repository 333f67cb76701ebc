// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/madlab/options.h"

#include "codec/value.h"
#include "survey/live/mad_port.h"

#define MAX_TIMEOUT_MS 3600000

static uint64_t option_number(const struct argp_state *state, const char *what, const char *text,
			      uint64_t min, uint64_t max)
{
	uint64_t value = 0;

	if (!ml_number_parse(text, &value) || value < min || value > max)
		argp_error(state, "'%s' is not %s", text, what);
	return value;
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct mad_options *options = state->input;

	if (key == ARGP_KEY_INIT)
		options->timeout_ms = MAD_DEFAULT_TIMEOUT_MS;
	else if (key == 'C')
		options->device = arg;
	else if (key == 'P')
		options->port = (int)option_number(state, "a port number", arg, 0, UINT8_MAX);
	else if (key == 't')
		options->timeout_ms =
			(int)option_number(state, "a time in ms", arg, 1, MAX_TIMEOUT_MS);
	else if (key == 'y')
		options->m_key = option_number(state, "a 64-bit key", arg, 0, UINT64_MAX);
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
	.parser = parse_option,
};
