// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/madlab/options.h"

#include <argz.h>
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

#include "sim/lab/lab.h"

enum {
	OPTION_COLD = 0x200,
	OPTION_SM,
	OPTION_SET,
	OPTION_CAPTURE,
	OPTION_SEED
};

static uint64_t parse_seed(const char *text, const struct argp_state *state)
{
	uint64_t seed;
	char *end;

	errno = 0;
	seed = strtoull(text, &end, 0);
	if (!isdigit((unsigned char)text[0]) || *end || errno)
		argp_error(state, "--seed takes a number, not '%s'", text);
	return seed;
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct lab_options *options = state->input;

	switch (key) {
	case 'f':
		options->source = arg;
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
	case OPTION_SET:
		return argz_add(&options->settings, &options->settings_size, arg);
	case OPTION_CAPTURE:
		options->capture = strcmp(arg, "-") == 0 ? "./-" : arg;
		return 0;
	case OPTION_SEED:
		options->seed = parse_seed(arg, state);
		options->seeded = true;
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

const struct argp lab_argp = {
	.options =
		(const struct argp_option[]){
			{ "fabric", 'f', "FABRIC", 0,
			  "A fabric file, ibnetdiscover output, an ibsim net file, a capture, or a generator "
			  "such as fat-tree:hosts=2000 (default: a small mix of HDR and NDR)",
			  0 },
			{ "node", 'n', "NODE", 0,
			  "The local node: a name, a description, a GUID or lid:N (default: $SIM_HOST, else "
			  "the node that the file was taken from, else the first adapter)",
			  0 },
			{ "cold", OPTION_COLD, NULL, 0, "Start as after power-on, with no manager",
			  0 },
			{ "sm", OPTION_SM, NULL, 0,
			  "Start cold, run opensm, and wait for the subnet", 0 },
			{ "set", OPTION_SET, "PORT:KEY=VALUE", 0,
			  "Set a capability or a raw Attribute.Field of a port or node; repeatable",
			  0 },
			{ "capture", OPTION_CAPTURE, "FILE", 0, "Write every MAD to a pcap file",
			  0 },
			{ "seed", OPTION_SEED, "N", 0, "The seed of random faults (default: 0)",
			  0 },
			{ 0 },
		},
	.parser = parse_option,
};
