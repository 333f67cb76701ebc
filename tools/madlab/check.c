// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/check/check.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/plural.h"
#include "dissect/report/html_report.h"
#include "dissect/timeline/timeline.h"
#include "survey/merge.h"
#include "survey/routes/routes.h"
#include "tools/common/sources.h"
#include "tools/madlab/captures.h"
#include "tools/madlab/command.h"

enum check_format {
	CHECK_TEXT,
	CHECK_JSON,
	CHECK_HTML,
};

struct check_command {
	struct captures captures;
	struct captures_visitor visitor;
	struct check *check;
	struct dissector_observer checker;
	struct survey survey;
	/* Surveying a capture takes time, so a file is read again for that only if need be. */
	bool can_read_again, has_routes;
	struct collector *collector; /* NULL if it can be read again */
	size_t captures_met, failures, descriptions;
	enum check_format format;
	struct html_report *page; /* only for CHECK_HTML */
};

static const struct argp_option check_options[] = {
	{ "format", 'T', "FORMAT", 0, "text (the default), json, or html for a page to hand on",
	  0 },
	{ 0 },
};

static enum check_format parse_format(const char *text, struct argp_state *state)
{
	if (strcasecmp(text, "json") == 0)
		return CHECK_JSON;
	if (strcasecmp(text, "html") == 0)
		return CHECK_HTML;
	if (strcasecmp(text, "text") != 0)
		argp_error(state, "-T takes text, json or html, not '%s'", text);
	return CHECK_TEXT;
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct check_command *command = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &command->captures;
		state->child_inputs[1] = &command->captures;
		return 0;
	case 'T':
		command->format = parse_format(arg, state);
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static void take_fact(void *context, const struct dissection *dissection, const struct fact *fact,
		      const struct known_node *node)
{
	struct check_command *command = context;

	command->checker.fact(command->check, dissection, fact, node);
	if (command->page)
		html_report_fact(command->page, dissection, fact, node);
	command->has_routes |= fact->kind == FACT_ROUTES;
	if (command->collector && packet_has_lids(&dissection->packet))
		collector_add(command->collector, fact);
}

static void take_unanswered(void *context, const struct open_request *request)
{
	struct check_command *command = context;

	command->checker.unanswered(command->check, request);
}

static void take_unfinished(void *context, const struct rmpp_transfer *transfer)
{
	struct check_command *command = context;

	command->checker.unfinished(command->check, transfer);
}

static bool take_packet(void *context, const struct dissection *dissection)
{
	struct check_command *command = context;

	check_packet(command->check, dissection);
	if (command->page)
		html_report_packet(command->page, dissection);
	return true;
}

static int read_capture(void *context, struct reader *reader, struct collector *collector,
			struct ml_error *error)
{
	struct check_command *command = context;

	(void)error;
	command->captures_met++;
	command->collector = command->can_read_again ? NULL : collector;
	captures_visit(&command->captures, reader, &command->visitor);
	return 0;
}

static void skip_source(void *context, const struct ml_error *error)
{
	struct check_command *command = context;

	report(error);
	command->failures++;
}

static void skip_quietly(void *context, const struct ml_error *error)
{
	(void)context;
	(void)error;
}

/* Reads and checks some of the sources, and adds them to the command's survey. */
static int load(struct check_command *command, const char *const *paths, size_t count,
		struct ml_error *error)
{
	const struct sources_options options = { .read = &command->captures.read,
						 .read_capture = read_capture,
						 .skip = skip_source,
						 .context = command };
	const size_t others_before = command->captures_met + command->failures;
	struct survey later = { 0 },
		      *survey = command->survey.node_count ? &later : &command->survey;
	size_t descriptions;
	int status;

	if (!count)
		return 0;
	status = sources_load(survey, paths, count, &options, error);
	descriptions = count - (command->captures_met + command->failures - others_before);
	command->descriptions += descriptions;
	if (status == 0 && descriptions &&
	    check_survey(command->check, survey, dissector_nodes(command->captures.dissector)))
		status = ml_fail(error, "out of memory");
	if (status == 0 && later.node_count)
		status = survey_merge(&command->survey, &later,
				      &(struct ml_log){ .source = paths[0], .error = error });
	survey_free(&later);
	return status;
}

/* Dumps go before captures, whose LIDs and cables they name. A stream may be either. */
enum turn {
	TURN_DUMPS,
	TURN_EARLY_STREAMS,
	TURN_CAPTURES,
	TURNS,
};

static int load_all(struct check_command *command, struct ml_error *error)
{
	const struct captures *captures = &command->captures;
	const char **paths = calloc(TURNS * captures->count, sizeof(*paths));
	size_t counts[TURNS] = { 0 };
	int status = 0;

	if (!paths)
		return ml_fail(error, "out of memory");
	command->can_read_again = true;
	for (size_t i = 0; i < captures->count; i++) {
		const char *path = captures->paths[i];
		enum turn turn = TURN_DUMPS;

		if (ml_path_is_stream(path)) {
			command->can_read_again = false;
			turn = counts[TURN_CAPTURES] ? TURN_CAPTURES : TURN_EARLY_STREAMS;
		} else if (reader_is_capture(&(struct ml_input){ .path = path })) {
			turn = TURN_CAPTURES;
		}
		paths[turn * captures->count + counts[turn]++] = path;
	}
	for (enum turn turn = 0; status == 0 && turn < TURNS; turn++)
		status = load(command, &paths[turn * captures->count], counts[turn], error);
	free(paths);
	return status;
}

static int survey_captures_too(struct check_command *command, struct ml_error *error)
{
	const struct captures *captures = &command->captures;
	struct read_options read = captures->read;
	const struct sources_options options = { .read = &read, .skip = skip_quietly };

	read.checks_crcs = false;
	survey_free(&command->survey);
	command->survey = (struct survey){ 0 };
	return sources_load(&command->survey, captures->paths, captures->count, &options, error);
}

static void sum_up(const struct check_command *command, size_t findings)
{
	uint64_t open = check_open_requests(command->check), mads = command->captures.mads;
	uint32_t nodes = command->survey.node_count;
	char found[32] = "no findings", in_mads[32];

	if (open)
		message("the capture ends too soon to judge %" PRIu64 " open request%s", open,
			ml_plural(open));
	if (findings)
		snprintf(found, sizeof(found), "%zu finding%s", findings, ml_plural(findings));
	snprintf(in_mads, sizeof(in_mads), "%" PRIu64 " MAD%s", mads, ml_plural(mads));
	if (command->descriptions)
		message("%s in %" PRIu32 " node%s%s%s", found, nodes, ml_plural(nodes),
			mads ? " and " : "", mads ? in_mads : "");
	else
		message("%s in %s", found, in_mads);
}

/* -1 if there is no memory. */
static int print(const struct check_command *command, const struct finding_list *list)
{
	const struct captures *captures = &command->captures;
	const struct html_report_input input = {
		.sources = captures->paths,
		.source_count = captures->count,
		.survey = &command->survey,
		.nodes = captures->mads ? dissector_nodes(captures->dissector) : NULL,
		.findings = list,
	};

	if (command->page)
		return html_report_write(command->page, &input, stdout);
	for (size_t i = 0; i < list->count; i++) {
		if (command->format == CHECK_JSON)
			finding_print_json(&list->findings[i], stdout);
		else
			finding_print_text(&list->findings[i], stdout);
	}
	return 0;
}

static int conclude(struct check_command *command, struct finding_list *list)
{
	struct captures *captures = &command->captures;
	int status = command->failures || captures->has_failed ? EXIT_FAILURE : EXIT_SUCCESS;
	struct ml_error error;

	dissector_report_losses(captures->dissector, report_loss);
	if (!captures->mads && !command->descriptions)
		return status;
	if (!captures->mads && !command->survey.node_count) {
		message("no source describes a node, so there is nothing to check; give a capture, or the output of ibnetdiscover");
		return EXIT_FAILURE;
	}
	dissector_finish(captures->dissector);
	/* It fails on captures that describe no node, which then have no routes to judge. */
	if (command->can_read_again && captures->mads &&
	    (command->page || command->has_routes || routes_are_known(&command->survey)))
		survey_captures_too(command, &error);
	if (check_finish(command->check, &command->survey, dissector_nodes(captures->dissector),
			 list))
		return report_no_memory();
	if (print(command, list))
		return report_no_memory();
	fflush(stdout);
	check_report_losses(command->check, report_loss);
	sum_up(command, list->count);
	return !status && list->count ? EXIT_FINDINGS : status;
}

static int run(struct check_command *command, struct finding_list *list)
{
	struct captures *captures = &command->captures;
	struct ml_error error;

	captures->read.checks_crcs = true;
	if (captures_prepare(captures, &error))
		return report(&error);
	command->check = check_new(captures_selection(captures));
	if (command->format == CHECK_HTML)
		command->page = html_report_new();
	if (!command->check || (command->format == CHECK_HTML && !command->page))
		return report_no_memory();
	command->checker = check_observer(command->check);
	command->visitor = (struct captures_visitor){
		.tracking = CHECK_TRACKING,
		.observer = { take_unanswered, take_unfinished, take_fact, command },
		.packet = take_packet,
	};
	if (command->page)
		command->visitor.tracking |= TIMELINE_TRACKING;
	if (captures_start(captures, &command->visitor, &error) || load_all(command, &error))
		return report(&error);
	return conclude(command, list);
}

int check_main(int argc, char **argv)
{
	const struct argp argp = {
		.options = check_options,
		.parser = parse_option,
		.args_doc = "SOURCE...",
		.doc = "Say what is wrong with a subnet: links that are lost, flap, lose MADs or run "
		       "slowly, nodes that are silent or slow, error counters, duplicate LIDs or GUIDs, "
		       "rival managers, MTUs, unreachable hosts, credit loops, and MADs that are damaged "
		       "or refused. A SOURCE is a capture, a dump such as ibnetdiscover or iblinkinfo "
		       "prints, a fabric file or forwarding tables; together they describe one subnet. "
		       "With -Y, a finding from a capture needs a frame that matches. The worst findings "
		       "come first, and the exit status is 3 if there are any.\v"
		       "Examples:\n"
		       "  madlab run --capture c.pcap -- ibnetdiscover && madlab check c.pcap\n"
		       "  madlab run -- ibnetdiscover | madlab check -\n"
		       "  madlab check -T json c.pcap | jq 'select(.finding == \"slow-link\")'",
		.children = (const struct argp_child[]){ { .argp = &captures_argp },
							 { .argp = &captures_filter_argp },
							 { 0 } },
	};
	struct check_command command = { 0 };
	struct finding_list list = { 0 };
	int status;

	options_parse(&argp, argc, argv, 0, &command);
	status = run(&command, &list);
	finding_list_free(&list);
	if (command.page)
		html_report_free(command.page);
	survey_free(&command.survey);
	captures_free(&command.captures);
	check_free(command.check);
	return status;
}
