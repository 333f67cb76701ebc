// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Shrinks a daemon's failure, and writes its case, capture and log. */
#include <sys/param.h>
#include <unistd.h>

#include "base/progress.h"
#include "tools/fuzz/case.h"
#include "tools/fuzz/directory.h"
#include "tools/fuzz/server/campaign.h"

#define SHOWN_STEPS 8
#define HANG_TRIAL_DIVISOR 20
#define HANG_TRIAL_LEAST_MS 50

static int write_case(const struct server_campaign *campaign, const char *path,
		      const struct failure *failure, bool recurred)
{
	const struct case_header header = {
		.command = campaign->options->command,
		.lab = &campaign->options->lab,
		.failure = failure,
		.hang_ms = failure->kind == FAILURE_HANG ? campaign->hang_ms : 0,
	};
	struct ml_error *error = campaign->session.error;
	struct whole_file whole;
	FILE *file = whole_file_open(&whole, path, error);

	if (!file)
		return -1;
	fputs("# To run it again: madlab fuzz --replay THIS-FILE -- DAEMON\n", file);
	if (!recurred && server_is_interrupted())
		fputs("# The campaign was stopped before a new daemon got all these requests.\n",
		      file);
	else if (!recurred)
		fputs("# It did not fail when a new daemon got the same requests.\n", file);
	case_print_header(file, &header);
	fputs("requests:\n", file);
	for (size_t i = 0; i < campaign->history.count; i++)
		step_print_item(file, session_fabric(&campaign->session)->schema,
				&campaign->history.steps[i]);
	return whole_file_close(&whole, error);
}

static void announce(struct server_campaign *campaign, const char *path,
		     const struct failure *failure)
{
	const struct step_sequence *history = &campaign->history;
	size_t first = history->count - MIN(history->count, SHOWN_STEPS);

	campaign->findings.counts[failure->kind]++;
	ml_progress_clear();
	finding_print(stdout, path, failure);
	if (first)
		printf("    %zu requests, and then:\n", first);
	for (size_t i = first; i < history->count; i++) {
		fputs("    ", stdout);
		step_describe(stdout, session_fabric(&campaign->session)->schema,
			      &history->steps[i]);
		putchar('\n');
	}
	fflush(stdout);
}

/* Runs the history with symbols, a capture and the whole time limit. Returns as sequence_run(). */
static int run_for_record(struct server_campaign *campaign, const char *capture,
			  struct failure *failure)
{
	struct daemon_session *session = &campaign->session;
	uint64_t suspect_ms = session->hang_ms;
	int failed;

	unlink(capture);
	session->hang_ms = campaign->hang_ms;
	session->daemon.mode = RUN_READABLE;
	failed = sequence_run(session, campaign->history, capture, failure);
	session_stop(session, false);
	session->hang_ms = suspect_ms;
	session->daemon.mode = RUN_FAST;
	return lab_stop_capture(&session->daemon.target->lab, session->error) < 0 ? -1 : failed;
}

/* A trial counts only if it hangs in the same place, so it can do with little time. */
static int shrink_history(struct server_campaign *campaign, const struct failure *failure)
{
	struct daemon_session *session = &campaign->session;
	uint64_t suspect_ms = session->hang_ms;
	int recurred;

	if (failure->kind == FAILURE_HANG)
		session->hang_ms =
			MIN(suspect_ms, MAX(suspect_ms / HANG_TRIAL_DIVISOR, HANG_TRIAL_LEAST_MS));
	recurred = sequence_shrink(session, &campaign->history, failure, server_is_interrupted);
	session->hang_ms = suspect_ms;
	return recurred;
}

/* A crash that does not recur is still one. A daemon that answers, given time, does not hang. */
static int save_finding(struct server_campaign *campaign, struct failure *failure)
{
	struct daemon_session *session = &campaign->session;
	const struct target *target = session->daemon.target;
	struct finding_paths paths;
	struct failure again;
	int recurred;

	failure_locate(failure);
	if (!key_set_add(&campaign->findings.ids, failure->id))
		return 0;
	if (!finding_name(&paths, campaign->options->directory, failure)) {
		campaign->findings.counts[failure->kind]++;
		campaign->findings.known++;
		return 0;
	}
	if (finding_write_log(&paths, failure, target->out, target->err, session->error) < 0)
		return -1;
	recurred = shrink_history(campaign, failure);
	if (recurred > 0)
		recurred = run_for_record(campaign, paths.capture, &again);
	if (recurred < 0)
		return -1;
	if (failure->kind == FAILURE_HANG && (!recurred || again.kind != FAILURE_HANG)) {
		unlink(paths.capture);
		unlink(paths.log);
		campaign->findings.examined.count--;
		campaign->findings.ids.count--;
		return 0;
	}
	if (recurred && again.key == failure->key) {
		failure_locate(&again);
		failure = &again;
		if (finding_write_log(&paths, failure, target->out, target->err, session->error) <
		    0)
			return -1;
	}
	if (write_case(campaign, paths.case_file, failure, recurred) < 0)
		return -1;
	announce(campaign, paths.case_file, failure);
	return 0;
}

int server_record(struct server_campaign *campaign, struct failure *failure)
{
	struct baseline *baseline = &campaign->session.daemon.target->baseline;

	if (key_set_add(&campaign->findings.examined, failure->key) &&
	    save_finding(campaign, failure) < 0)
		return -1;
	/* The daemon lives through it, so it need not be started again each time. */
	if (failure->kind == FAILURE_UNDEFINED)
		baseline_add(baseline, failure->key);
	return 0;
}
