// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/check/check.h"

#include <inttypes.h>
#include <stdlib.h>

#include "tools/madlab/captures.h"
#include "tools/madlab/command.h"

struct check_options {
	struct captures captures;
	bool as_json;
};

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct check_options *given = state->input;

	(void)arg;
	if (key != ARGP_KEY_INIT)
		return ARGP_ERR_UNKNOWN;
	state->child_inputs[0] = &given->captures;
	state->child_inputs[1] = &given->as_json;
	return 0;
}

static bool take_packet(void *check, const struct dissection *dissection)
{
	check_packet(check, dissection);
	return true;
}

static const char *plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}

static void sum_up(const struct check_totals *totals, uint64_t mads)
{
	if (totals->still_open)
		message("the capture ends too soon to judge %" PRIu64 " open request%s",
			totals->still_open, plural(totals->still_open));
	if (totals->findings)
		message("%" PRIu64 " finding%s in %" PRIu64 " MAD%s", totals->findings,
			plural(totals->findings), mads, plural(mads));
	else
		message("no findings in %" PRIu64 " MAD%s", mads, plural(mads));
}

static int run(struct check_options *given, struct check *check)
{
	const struct captures_visitor visitor = { .tracking = CHECK_TRACKING,
						  .observer = check_observer(check),
						  .packet = take_packet };
	struct captures *captures = &given->captures;
	struct check_totals totals;
	struct ml_error error;
	int status;

	if (captures_prepare(captures, &error))
		return report(&error);
	status = captures_read(captures, &visitor);
	if (!captures->mads)
		return status;
	dissector_finish(captures->dissector);
	if (check_print(check, dissector_nodes(captures->dissector), stdout, given->as_json,
			&totals))
		return report_no_memory();
	check_report_losses(check, report_loss);
	sum_up(&totals, captures->mads);
	return !status && totals.findings ? EXIT_FINDINGS : status;
}

int check_main(int argc, char **argv)
{
	const struct argp argp = {
		.parser = parse_option,
		.args_doc = "FILE...",
		.doc = "Say what went wrong in captures: unanswered requests, retry storms, error "
		       "statuses, bad CRCs, broken RMPP, slow links, speeds that contradict "
		       "capabilities, duplicate LIDs or GUIDs, two masters, M_Key violations, rising "
		       "error counters and CM rejections. The exit status is 3 if there are findings.\v"
		       "Examples:\n"
		       "  madlab run --capture c.pcap -- ibnetdiscover && madlab check c.pcap\n"
		       "  madlab check -T json c.pcap | jq 'select(.finding == \"slow-link\")'",
		.children = (const struct argp_child[]){ { .argp = &captures_argp },
							 { .argp = &text_or_json_argp },
							 { 0 } },
	};
	struct check_options given = { 0 };
	struct check *check = check_new();
	int status;

	options_parse(&argp, argc, argv, 0, &given);
	status = check ? run(&given, check) : report_no_memory();
	captures_free(&given.captures);
	check_free(check);
	return status;
}
