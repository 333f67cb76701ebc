// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/server/server.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/progress.h"
#include "tools/common/message.h"
#include "tools/fuzz/directory.h"
#include "tools/fuzz/finding.h"
#include "tools/fuzz/server/campaign.h"
#include "tools/fuzz/server/confine.h"
#include "tools/fuzz/server/kept.h"

/* A daemon is suspected after this part of the time limit. Only a case gets the whole of it. */
#define SUSPECT_DIVISOR 5
/* A large fabric keeps a manager busy for longer, at its start as later. */
#define HANG_STARTS 20
#define RETIREMENT_STEPS 16
#define STATUS_NS (ML_NS_PER_S / 4)

static volatile sig_atomic_t interrupted;

static void interrupt(int number)
{
	(void)number;
	interrupted = true;
}

bool server_is_interrupted(void)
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
	return session_fabric(&campaign->session)->schema;
}

static void print_progress(const struct server_campaign *campaign, FILE *file)
{
	double seconds = (double)(ml_now(CLOCK_MONOTONIC) - campaign->started_at) / ML_NS_PER_S;

	fprintf(file, "%" PRIu64 " requests in %.0f s (%.0f a second), %" PRIu64 " restarts, ",
		campaign->requests, seconds, (double)campaign->requests / seconds,
		campaign->restarts);
	if (campaign->search.seen.edge_count)
		fprintf(file, "%u edges, ", campaign->search.seen.edge_count);
	finding_print_counts(file, campaign->findings.counts);
	if (campaign->findings.known)
		fprintf(file, " (%u saved before)", campaign->findings.known);
}

static void show_progress(struct server_campaign *campaign, uint64_t now)
{
	char line[256] = "";
	FILE *file;

	if (now - campaign->status_at < STATUS_NS)
		return;
	campaign->status_at = now;
	file = fmemopen(line, sizeof(line) - 1, "w");
	if (!file)
		return;
	print_progress(campaign, file);
	fclose(file);
	ml_progress_show("%s", line);
}

static int restart(struct server_campaign *campaign)
{
	campaign->restarts++;
	campaign->history.count = 0;
	search_note_restart(&campaign->search);
	return session_start(&campaign->session, NULL);
}

/* It is no finding, but it slows the campaign, and may be a fault all the same. */
static void tell_of_exit(struct server_campaign *campaign)
{
	const struct step_sequence *history = &campaign->history;

	if (campaign->has_told_of_exit || !history->count)
		return;
	campaign->has_told_of_exit = true;
	ml_progress_clear();
	fprintf(stderr,
		"madlab: %s exited, and is started again whenever it does. Its last request had %u bytes: ",
		campaign->options->command[0], history->steps[history->count - 1].size);
	step_print_title(stderr, campaign_schema(campaign), &history->steps[history->count - 1]);
	fputc('\n', stderr);
}

/* Looks for a failure after a step or a check. Returns 1 if the daemon must start again, or -1. */
static int judge(struct server_campaign *campaign, enum session_state state)
{
	unsigned int starts = campaign->session.starts;
	struct failure failure;

	if (state == SESSION_BROKEN)
		return -1;
	if (!session_failure(&campaign->session, state, &failure)) {
		if (state == SESSION_ENDED)
			tell_of_exit(campaign);
		return state != SESSION_SERVING;
	}
	if (server_record(campaign, &failure) < 0)
		return -1;
	return failure.kind != FAILURE_UNDEFINED || state != SESSION_SERVING ||
	       campaign->session.starts != starts;
}

/* It shows only some steps later. SMPs and changed replies are what take a manager off duty. */
static const struct daemon_step *find_cause_of_retirement(const struct step_sequence *history)
{
	const struct daemon_step *last = &history->steps[history->count - 1];

	for (size_t back = 0; back < MIN(history->count, RETIREMENT_STEPS); back++) {
		const struct daemon_step *step = last - back;

		if (!step->sender || ml_mad_is_smp(step_mad(step)))
			return step;
	}
	return last;
}

static int take_step(struct server_campaign *campaign)
{
	struct daemon_session *session = &campaign->session;
	struct request_search *search = &campaign->search;
	struct target *target = session->daemon.target;
	const struct step_series *kept;
	enum session_state state;
	struct daemon_step step;
	uint64_t requests, start, ns;
	int ended;

	search_next(search, target->tamper, &target->coverage, &step);
	campaign->history.steps[campaign->history.count++] = step;
	requests = session->requests;
	start = ml_now(CLOCK_MONOTONIC);
	state = session_step(session, &step);
	ns = ml_now(CLOCK_MONOTONIC) - start;
	campaign->requests += session->requests - requests;
	ended = judge(campaign, state);
	if (ended) {
		if (state == SESSION_RETIRED)
			step = *find_cause_of_retirement(&campaign->history);
		pace_note_restart(&search->pace, &step, ns + session->start_ns);
		return ended < 0 ? -1 : restart(campaign);
	}
	pace_note_step(&search->pace, &step, session->outcome, ns);
	kept = search_learn(search, &step, session->outcome, target->tamper, &target->coverage);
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
		for (unsigned int step = 0; step < series_length(&search->kept[i].series); step++) {
			if (session_step(session, series_step(&search->kept[i].series, step)) ==
			    SESSION_SERVING)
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

	ml_progress_clear();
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
	search->pace.schema = campaign_schema(campaign);
	composer->services = &session->services;
	composer->ports = session->ports;
	composer->port_count = session->port_count;
	campaign->history.steps = calloc(SEQUENCE_MAX, sizeof(*campaign->history.steps));
	if (!campaign->history.steps ||
	    samples_init(&composer->samples, session->daemon.target->lab.fabric, &search->random) <
		    0)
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
	session->hang_ms = options->hang_ms ?: SERVER_HANG_MS;
	session->daemon.directory = options->directory;
	session->daemon.target = target_create(options->command, &options->lab, error);
	if (!session->daemon.target || make_directory(options->directory, error) < 0)
		return -1;
	if (!confine_is_possible())
		warning("this kernel has no Landlock, so the daemon can write wherever you can");
	if (session_start(session, NULL) < 0 || prepare_search(campaign) < 0)
		return -1;
	campaign->hang_ms =
		options->hang_ms
			?: MAX(SERVER_HANG_MS, HANG_STARTS * session->start_ns / ML_NS_PER_MS);
	session->hang_ms = howmany(campaign->hang_ms, SUSPECT_DIVISOR);
	/* The waits between looks at the daemon are shorter than the usual slack. */
	prctl(PR_SET_TIMERSLACK, 1);
	catch_interrupts();
	campaign->started_at = ml_now(CLOCK_MONOTONIC);
	for (uint64_t now = campaign->started_at; !is_finished(campaign, now);
	     now = ml_now(CLOCK_MONOTONIC)) {
		show_progress(campaign, now);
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
	if (found >= 0)
		found = (int)fuzz_findings_total(&campaign->findings);
	session_stop(&campaign->session, false);
	samples_free(&campaign->search.composer.samples);
	target_destroy(campaign->session.daemon.target);
	free(campaign->history.steps);
	free(campaign);
	return found;
}
