// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/server/server.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "tools/common/message.h"
#include "tools/fuzz/case.h"
#include "tools/fuzz/directory.h"
#include "tools/fuzz/finding.h"
#include "tools/fuzz/findings.h"
#include "tools/fuzz/server/confine.h"
#include "tools/fuzz/server/kept.h"
#include "tools/fuzz/server/sequence.h"

/* A daemon is suspected after this part of the time limit. Only a case gets the whole of it. */
#define SUSPECT_DIVISOR 5
#define SHOWN_STEPS 8
#define STATUS_NS (ML_NS_PER_S / 4)

struct server_campaign {
	const struct campaign_options *options;
	struct daemon_session session;
	struct request_search search;
	struct step_sequence history; /* since the daemon's start */
	struct key_set examined;      /* the failures' keys */
	struct key_set ids;
	unsigned int counts[FAILURE_KINDS];
	unsigned int known; /* of those counted, the ones that the folder had already */
	uint64_t started_at, status_at, requests, restarts;
};

static volatile sig_atomic_t interrupted;

static void interrupt(int number)
{
	(void)number;
	interrupted = true;
}

static bool is_interrupted(void)
{
	return interrupted;
}

static void catch_interrupts(void)
{
	signal(SIGINT, interrupt);
	signal(SIGTERM, interrupt);
	signal(SIGPIPE, interrupt);
	if (signal(SIGHUP, interrupt) == SIG_IGN) /* under nohup */
		signal(SIGHUP, SIG_IGN);
}

static const struct ml_schema *campaign_schema(const struct server_campaign *campaign)
{
	return campaign->session.daemon.target->lab.fabric->schema;
}

static uint64_t hang_limit_ms(const struct server_campaign *campaign)
{
	return campaign->options->hang_ms ?: SERVER_HANG_MS;
}

static void print_progress(const struct server_campaign *campaign, FILE *file)
{
	double seconds = (double)(ml_now(CLOCK_MONOTONIC) - campaign->started_at) / ML_NS_PER_S;

	fprintf(file, "%" PRIu64 " requests in %.0f s (%.0f a second), %" PRIu64 " restarts, ",
		campaign->requests, seconds, (double)campaign->requests / seconds,
		campaign->restarts);
	if (campaign->search.seen.edge_count)
		fprintf(file, "%u edges, ", campaign->search.seen.edge_count);
	finding_print_counts(file, campaign->counts);
	if (campaign->known)
		fprintf(file, " (%u saved before)", campaign->known);
}

static void clear_status(void)
{
	if (isatty(STDERR_FILENO))
		fputs("\r\033[K", stderr);
}

static void show_status(struct server_campaign *campaign, uint64_t now)
{
	if (now - campaign->status_at < STATUS_NS)
		return;
	campaign->status_at = now;
	clear_status();
	if (isatty(STDERR_FILENO))
		print_progress(campaign, stderr);
}

static int write_case(const struct server_campaign *campaign, const char *path,
		      const struct failure *failure, bool recurred)
{
	const struct case_header header = {
		.command = campaign->options->command,
		.lab = &campaign->options->lab,
		.failure = failure,
		.hang_ms = failure->kind == FAILURE_HANG ? hang_limit_ms(campaign) : 0,
	};
	struct ml_error *error = campaign->session.error;
	struct whole_file whole;
	FILE *file = whole_file_open(&whole, path, error);

	if (!file)
		return -1;
	fputs("# To run it again: madlab fuzz --replay THIS-FILE -- DAEMON\n", file);
	if (!recurred)
		fputs("# It did not fail when a new daemon got the same requests.\n", file);
	case_print_header(file, &header);
	fputs("requests:\n", file);
	sequence_print(file, campaign_schema(campaign), campaign->history);
	return whole_file_close(&whole, error);
}

static void announce(struct server_campaign *campaign, const char *path,
		     const struct failure *failure)
{
	const struct step_sequence *history = &campaign->history;
	size_t first = history->count - MIN(history->count, SHOWN_STEPS);

	campaign->counts[failure->kind]++;
	clear_status();
	finding_print(stdout, path, failure);
	if (first)
		printf("    %zu requests, and then:\n", first);
	for (size_t i = first; i < history->count; i++) {
		fputs("    ", stdout);
		step_describe(stdout, campaign_schema(campaign), &history->steps[i]);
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
	session->hang_ms = hang_limit_ms(campaign);
	session->daemon.mode = RUN_READABLE;
	failed = sequence_run(session, campaign->history, capture, failure);
	session_stop(session, false);
	session->hang_ms = suspect_ms;
	session->daemon.mode = RUN_FAST;
	return lab_stop_capture(&session->daemon.target->lab, session->error) < 0 ? -1 : failed;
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
	if (!key_set_add(&campaign->ids, failure->id))
		return 0;
	if (!finding_name(&paths, campaign->options->directory, failure)) {
		campaign->counts[failure->kind]++;
		campaign->known++;
		return 0;
	}
	if (finding_write_log(&paths, failure, target->out, target->err, session->error) < 0)
		return -1;
	recurred = sequence_shrink(session, &campaign->history, failure, is_interrupted);
	if (recurred > 0)
		recurred = run_for_record(campaign, paths.capture, &again);
	if (recurred < 0)
		return -1;
	if (failure->kind == FAILURE_HANG && (!recurred || again.kind != FAILURE_HANG)) {
		unlink(paths.capture);
		unlink(paths.log);
		campaign->examined.count--;
		campaign->ids.count--;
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

static int restart(struct server_campaign *campaign)
{
	campaign->restarts++;
	campaign->history.count = 0;
	return session_start(&campaign->session, NULL);
}

static int handle_failure(struct server_campaign *campaign, struct failure *failure)
{
	struct baseline *baseline = &campaign->session.daemon.target->baseline;

	if (key_set_add(&campaign->examined, failure->key) && save_finding(campaign, failure) < 0)
		return -1;
	/* The daemon lives through it, so it need not be started again each time. */
	if (failure->kind == FAILURE_UNDEFINED && baseline->count < BASELINE_MAX)
		baseline->keys[baseline->count++] = failure->key;
	return 0;
}

/* Looks for a failure after a step or a check. Returns 1 if the daemon must start again, or -1. */
static int judge(struct server_campaign *campaign, enum session_state state)
{
	unsigned int starts = campaign->session.starts;
	struct failure failure;

	if (state == SESSION_BROKEN)
		return -1;
	if (!session_failure(&campaign->session, state, &failure))
		return state != SESSION_SERVING;
	if (handle_failure(campaign, &failure) < 0)
		return -1;
	return failure.kind != FAILURE_UNDEFINED || state != SESSION_SERVING ||
	       campaign->session.starts != starts;
}

static int take_step(struct server_campaign *campaign)
{
	struct daemon_session *session = &campaign->session;
	struct target *target = session->daemon.target;
	const struct kept_request *kept;
	struct daemon_step step;
	uint64_t start;
	int ended;

	search_next(&campaign->search, target->tamper, &target->coverage, &step);
	campaign->history.steps[campaign->history.count++] = step;
	campaign->requests += step.sender != 0;
	start = ml_now(CLOCK_MONOTONIC);
	ended = judge(campaign, session_step(session, &step));
	if (ended) {
		search_note_restart(&campaign->search, &step);
		return ended < 0 ? -1 : restart(campaign);
	}
	search_note_cost(&campaign->search, &step, ml_now(CLOCK_MONOTONIC) - start);
	kept = search_learn(&campaign->search, &step, session->answer, &target->coverage);
	if (kept && kept_save(campaign->options->directory, campaign_schema(campaign), kept,
			      session->error) < 0)
		return -1;
	if (campaign->history.count < SEQUENCE_MAX)
		return 0;
	return judge(campaign, session_check(session)) < 0 ? -1 : restart(campaign);
}

static bool is_finished(const struct server_campaign *campaign, uint64_t now)
{
	const struct campaign_options *options = campaign->options;

	return interrupted || (options->runs && campaign->requests >= options->runs) ||
	       (options->time_ms && now - campaign->started_at >= options->time_ms * ML_NS_PER_MS);
}

/* A daemon writes its gcov counts at exit, so those of each one that was killed are lost. */
static int send_kept_once_more(struct server_campaign *campaign)
{
	const struct request_search *search = &campaign->search;
	struct daemon_session *session = &campaign->session;

	for (size_t i = 0; i < search->kept_count && !interrupted; i++) {
		for (unsigned int step = 0; step < search->kept[i].count; step++) {
			if (session_step(session, &search->kept[i].steps[step]) == SESSION_SERVING)
				continue;
			session_stop(session, true);
			if (session_start(session, NULL) < 0)
				return -1;
		}
	}
	return 0;
}

static int finish(struct server_campaign *campaign)
{
	int ended = judge(campaign, session_check(&campaign->session));

	clear_status();
	fputs("madlab: ", stderr);
	print_progress(campaign, stderr);
	fputc('\n', stderr);
	if (ended < 0 || interrupted || !campaign->search.seen.edge_count)
		return MIN(ended, 0);
	if (ended && session_start(&campaign->session, NULL) < 0)
		return -1;
	if (campaign->restarts && send_kept_once_more(campaign) < 0)
		return -1;
	session_stop(&campaign->session, true);
	return 0;
}

static int prepare_search(struct server_campaign *campaign)
{
	const struct daemon_session *session = &campaign->session;
	struct request_search *search = &campaign->search;
	struct composer *composer = &search->composer;

	search->random.state = campaign->options->lab.seed;
	composer->services = &session->services;
	composer->ports = session->ports;
	composer->port_count = session->port_count;
	campaign->history.steps = calloc(SEQUENCE_MAX, sizeof(*campaign->history.steps));
	if (!campaign->history.steps ||
	    lore_init(&composer->lore, session->daemon.target->lab.fabric, &search->random) < 0)
		return ml_fail(session->error, "%s", strerror(ENOMEM));
	kept_load(campaign->options->directory, search);
	/* The same seed would otherwise repeat the campaign that this one goes on from. */
	search->random.state += search->kept_count;
	return 0;
}

static int conduct(struct server_campaign *campaign, struct ml_error *error)
{
	const struct campaign_options *options = campaign->options;
	struct daemon_session *session = &campaign->session;

	session->error = error;
	session->hang_ms = howmany(hang_limit_ms(campaign), SUSPECT_DIVISOR);
	session->daemon.directory = options->directory;
	session->daemon.target = target_create(options->command, &options->lab, error);
	if (!session->daemon.target || make_directory(options->directory, error) < 0)
		return -1;
	if (!confine_is_possible())
		warning("this kernel has no Landlock, so the daemon can write wherever you can");
	if (session_start(session, NULL) < 0 || prepare_search(campaign) < 0)
		return -1;
	catch_interrupts();
	campaign->started_at = ml_now(CLOCK_MONOTONIC);
	for (uint64_t now = campaign->started_at; !is_finished(campaign, now);
	     now = ml_now(CLOCK_MONOTONIC)) {
		show_status(campaign, now);
		if (take_step(campaign) < 0)
			return -1;
	}
	return finish(campaign);
}

int server_campaign_run(const struct campaign_options *options, struct ml_error *error)
{
	struct server_campaign *campaign = calloc(1, sizeof(*campaign));
	int found;

	if (!campaign)
		return ml_fail(error, "%s", strerror(ENOMEM));
	campaign->options = options;
	found = conduct(campaign, error);
	for (size_t kind = 0; found >= 0 && kind < FAILURE_KINDS; kind++)
		found += (int)campaign->counts[kind];
	session_stop(&campaign->session, false);
	lore_free(&campaign->search.composer.lore);
	target_destroy(campaign->session.daemon.target);
	free(campaign->history.steps);
	free(campaign);
	return found;
}
