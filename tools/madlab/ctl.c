// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <stdlib.h>

#include "sim/lab/ctl.h"
#include "sim/lab/runtime.h"
#include "tools/madlab/command.h"

enum {
	OPTION_IN = 256
};

struct arguments {
	struct ctl ctl;
	const char *fabric_name;
	char **words;
};

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct arguments *arguments = state->input;
	struct ml_error error;

	switch (key) {
	case OPTION_IN:
		arguments->fabric_name = arg;
		return 0;
	case 'n':
		arguments->ctl.node = arg;
		return 0;
	case 'T':
		arguments->ctl.format = arg;
		return 0;
	case ARGP_KEY_NO_ARGS:
	case ARGP_KEY_ARGS:
		arguments->words = state->argv + state->next;
		if (ctl_check_usage(arguments->words, &error))
			argp_error(state, "%s", error.message);
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static const struct argp_option options[] = {
	{ "in", OPTION_IN, "NAME", 0, "The lasting fabric; else the one that ctl runs under", 0 },
	{ "node", 'n', "NODE", 0, "The host whose tree sysfs writes", 0 },
	{ "format", 'T', "FORMAT", 0, "For show: table (the default), yaml, json or dot", 0 },
	{ 0 },
};

static const struct argp argp = {
	.options = options,
	.parser = parse_option,
	.args_doc = "link PORT up|down\n"
		    "connect PORT PORT [speed=SPEED] [width=WIDTH]\n"
		    "set NODE|PORT KEY=VALUE...\n"
		    "get NODE|PORT KEY...\n"
		    "hosts\n"
		    "fault NODE|PORT [attr=NAME] [smp=lid|directed] FAULT...\n"
		    "traffic PORT|NODE [NODE] RATE\n"
		    "reset\n"
		    "show [FORMAT]\n"
		    "sysfs DIR\n"
		    "script FILE",
	.doc = "Change or show a simulated fabric.\v"
	       "PORT is NODE/NUMBER. KEY is device, speed, width, fec, mtu, enabled-speed, "
	       "enabled-width, or a raw Attribute.Field. get also takes host, adapters and "
	       "device-name.\n\n"
	       "FAULT is drop=CHANCE, delay=TIME, duplicate=CHANCE, status=STATUS[@CHANCE], silent, "
	       "flap=PERIOD, degrade=SPEED|WIDTH, errors=N/s, Attribute.Counter=N/s, or none.\n\n"
	       "traffic loads the link out of one PORT, or each link on the route between two nodes. "
	       "reset returns the fabric to how it started.\n\n"
	       "Each line of a script is a time, such as 2s or +500ms, and an action.\n\n"
	       "Examples:\n"
	       "  madlab ctl --in lab link leaf/3 down\n"
	       "  madlab ctl --in lab set leaf/3 speed=hdr width=2x\n"
	       "  madlab ctl --in lab fault leaf attr=PortCounters drop=0.1 delay=50ms\n"
	       "  madlab ctl --in lab show dot | dot -Tsvg >fabric.svg",
};

int ctl_main(int argc, char **argv)
{
	struct arguments arguments = { .ctl = { .out = stdout, .format = "table" } };
	struct ctl *ctl = &arguments.ctl;
	struct ml_error error;
	int result;

	options_parse(&argp, argc, argv, 0, &arguments);
	ctl->fabric = runtime_open(arguments.fabric_name, &error);
	if (!ctl->fabric)
		return report(&error);

	/* So that a mistake in the last word leaves the fabric as it was. */
	ctl->rehearsal = true;
	result = ctl_perform(ctl, arguments.words, &error);
	ctl->rehearsal = false;
	if (result == 0)
		result = ctl_perform(ctl, arguments.words, &error);
	fabric_close(ctl->fabric);
	return result ? report(&error) : EXIT_SUCCESS;
}
