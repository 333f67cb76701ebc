// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/timeline/timeline.h"

#include <inttypes.h>

#include "base/plural.h"
#include "tools/madlab/captures.h"
#include "tools/madlab/command.h"

struct timeline_command {
	struct captures captures;
	struct timeline *timeline;
	uint64_t events;
	bool as_json;
};

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct timeline_command *command = state->input;

	(void)arg;
	if (key != ARGP_KEY_INIT)
		return ARGP_ERR_UNKNOWN;
	state->child_inputs[0] = &command->captures;
	state->child_inputs[1] = &command->as_json;
	return 0;
}

static void print_event(void *context, const struct event *event, const struct known_nodes *nodes)
{
	struct timeline_command *command = context;

	command->events++;
	if (command->as_json)
		event_print_json(event, nodes, stdout);
	else
		event_print_text(event, nodes, stdout);
}

static void take_fact(void *context, const struct dissection *dissection, const struct fact *fact,
		      const struct known_node *node)
{
	struct timeline_command *command = context;

	timeline_fact(command->timeline, dissection, fact, node);
}

static bool take_packet(void *context, const struct dissection *dissection)
{
	struct timeline_command *command = context;

	timeline_packet(command->timeline, dissection);
	return true;
}

static void flush(void *context)
{
	(void)context;
	fflush(stdout);
}

static int run(struct timeline_command *command)
{
	const struct timeline_options options = { .event = print_event,
						  .context = command,
						  .folds = !command->as_json };
	const struct captures_visitor visitor = {
		.tracking = TIMELINE_TRACKING,
		.observer = { .fact = take_fact, .context = command },
		.packet = take_packet,
		.flush = flush,
		.prints_packets = true,
	};
	struct captures *captures = &command->captures;
	struct ml_error error;
	int status;

	if (captures_prepare(captures, &error))
		return report(&error);
	command->timeline = timeline_new(&options);
	if (!command->timeline)
		return report_no_memory();
	status = captures_read(captures, &visitor);
	timeline_finish(command->timeline);
	timeline_report_losses(command->timeline, report_loss);
	if (captures->mads && !command->events)
		message("no events in %" PRIu64 " MAD%s", captures->mads,
			ml_plural(captures->mads));
	return status;
}

int timeline_main(int argc, char **argv)
{
	const struct argp argp = {
		.parser = parse_option,
		.args_doc = "CAPTURE...",
		.doc = "List what happened on a subnet, by wall-clock time: sweeps, links that went "
		       "down or came up, traps, changes of manager, and multicast joins and leaves. "
		       "Times are in the local zone, which TZ sets. The text folds a burst of like "
		       "events into one line; JSON has each of them.\v"
		       "Examples:\n"
		       "  madlab run --sm --capture c.pcap -- sminfo && madlab timeline c.pcap\n"
		       "  madlab timeline -T json c.pcap | jq 'select(.event == \"link-down\")'",
		.children = (const struct argp_child[]){ { .argp = &captures_argp },
							 { .argp = &text_or_json_argp },
							 { 0 } },
	};
	struct timeline_command command = { 0 };
	int status;

	options_parse(&argp, argc, argv, 0, &command);
	status = run(&command);
	timeline_free(command.timeline);
	captures_free(&command.captures);
	return status;
}
