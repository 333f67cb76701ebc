// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/target.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "sim/lab/child.h"
#include "tools/common/fabric_source.h"
#include "tools/common/message.h"
#include "tools/fuzz/hang.h"

/* Time for hang_inspect(), after which the probe ends the run itself. */
#define INSPECTION_MS 3000
#define WATCH_SLICE_MS 2
/* A program may have read the clock before it opened its device. */
#define OLDEST_AT_DEVICE_NS (500 * ML_NS_PER_MS)

static int open_output(void)
{
	int fd = memfd_create("madlab-fuzz", MFD_CLOEXEC);

	if (fd >= 0)
		fcntl(fd, F_SETFL, O_APPEND);
	return fd;
}

static struct target *new_target(char *const *command, struct ml_error *error)
{
	struct target *target = calloc(1, sizeof(*target));

	if (target) {
		target->command = command;
		for (int mode = 0; mode < RUN_MODES; mode++)
			target->fork_points[mode] = FORK_AT_MAIN;
		target->out_fd = open_output();
		target->err_fd = open_output();
		if (target->out_fd >= 0 && target->err_fd >= 0)
			return target;
	}
	ml_fail(error, "cannot keep the program's output: %s", strerror(errno));
	target_destroy(target);
	return NULL;
}

static struct target *fail_for_room(struct target *target, struct ml_error *error)
{
	fabric_fail_no_room(target->lab.fabric, error);
	target_destroy(target);
	return NULL;
}

static struct target *add_coverage(struct target *target, struct ml_error *error)
{
	if (coverage_create(&target->coverage, target->lab.fabric->directory, error) == 0)
		return target;
	target_destroy(target);
	return NULL;
}

struct target *target_create(char *const *command, const struct lab_options *options,
			     struct ml_error *error)
{
	struct target *target = new_target(command, error);
	struct fabric_header *header;

	if (!target)
		return NULL;
	if (fabric_source_create_lab(&target->lab, NULL, options, error) < 0) {
		target_destroy(target);
		return NULL;
	}
	header = target->lab.fabric->header;
	target->tamper = tamper_start(target->lab.fabric);
	target->pristine = ml_span(target->tamper ? malloc(header->tamper) : NULL, header->tamper);
	target->owns_pristine = true;
	if (!target->pristine.data)
		return fail_for_room(target, error);
	memcpy(target->pristine.data, header, target->pristine.size);
	return add_coverage(target, error);
}

struct target *target_clone(const struct target *original, struct ml_error *error)
{
	const struct fabric_header *pristine = (const void *)original->pristine.data;
	struct target *target = new_target(original->command, error);
	struct lab *lab;

	if (!target)
		return NULL;
	lab = &target->lab;
	if (lab_create_empty(lab, NULL, error) < 0) {
		target_destroy(target);
		return NULL;
	}
	if (!fabric_alloc(lab->fabric, pristine->used - lab->fabric->header->used))
		return fail_for_room(target, error);
	lab->node = fabric_at(lab->fabric, fabric_ref(original->lab.fabric, original->lab.node));
	target->tamper = fabric_at(lab->fabric, pristine->tamper);
	target->pristine = original->pristine;
	target->baseline = original->baseline;
	target->is_unguided = original->is_unguided;
	memcpy(target->fork_points, original->fork_points, sizeof(target->fork_points));
	return add_coverage(target, error);
}

void target_destroy(struct target *target)
{
	struct ml_error ignored; /* each capture was checked when it was made */

	if (!target)
		return;
	for (int mode = 0; mode < RUN_MODES; mode++)
		fork_server_stop(&target->servers[mode]);
	coverage_destroy(&target->coverage);
	if (target->lab.fabric)
		lab_destroy(&target->lab, &ignored);
	if (target->owns_pristine)
		free(target->pristine.data);
	close(target->out_fd);
	close(target->err_fd);
	free(target);
}

void target_reset(struct target *target)
{
	struct fabric_header *header = target->lab.fabric->header;
	uint32_t used = header->used, backed = header->backed;

	memcpy(header, target->pristine.data, target->pristine.size);
	header->backed = backed;
	if (used > header->used)
		memset((char *)header + header->used, 0, used - header->used);
	tamper_reset(target->tamper);
	target->repeat_limit = 0;
}

static int enter_fabric(const struct target *target, struct ml_error *error)
{
	if (target->ignores_leaks && failure_add_options("ASAN_OPTIONS", "detect_leaks=0") < 0)
		return ml_fail(error, "%s", strerror(errno));
	if (child_preload("tools/fuzz/libmadlab-probe.so", false, error) < 0)
		return -1;
	return child_prepare(target->lab.fabric, target->lab.node, error);
}

int target_prepare_child(const struct target *target, enum run_mode mode, struct ml_error *error)
{
	int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
	sigset_t none;

	/* Ctrl-C is for the fuzzer, which must not take a killed program for a crashed one. */
	setsid();
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	if (dup2(nothing, STDIN_FILENO) < 0 || dup2(target->out_fd, STDOUT_FILENO) < 0 ||
	    dup2(target->err_fd, STDERR_FILENO) < 0 || coverage_export(&target->coverage) < 0 ||
	    failure_set_sanitizer_options(mode) < 0)
		return ml_fail(error, "%s", strerror(errno));
	return enter_fabric(target, error);
}

ssize_t target_read_text(int fd, off_t offset, char text[OUTPUT_KEPT + 1])
{
	ssize_t size = pread(fd, text, OUTPUT_KEPT, offset);
	char *end = text + MAX(size, 0);

	for (char *zero = text; (zero = memchr(zero, 0, end - zero));)
		*zero = ' ';
	*end = '\0';
	return size;
}

/* Reads the start or the end of the output, and empties it for the next run. */
static int take_text(int fd, char text[OUTPUT_KEPT + 1], bool from_end)
{
	ssize_t size = target_read_text(fd, 0, text);

	if (size == OUTPUT_KEPT && from_end)
		size = target_read_text(fd, lseek(fd, 0, SEEK_END) - OUTPUT_KEPT, text);
	return size > 0 ? ftruncate(fd, 0) : (int)size;
}

static int take_output(struct target *target, struct ml_error *error)
{
	if (take_text(target->out_fd, target->out, false) < 0 ||
	    take_text(target->err_fd, target->err, true) < 0)
		return ml_fail(error, "cannot read the program's output: %s", strerror(errno));
	return 0;
}

/* True once a change that holds onwards has been made to @target->repeat_limit replies. */
static bool asks_endlessly(const struct target *target)
{
	const struct tamper *tamper = target->tamper;
	const struct tally *tally = &tamper->tally;

	/* The program can write anywhere, these counts included. */
	if (!target->repeat_limit || tally->kind_count > TAMPER_MAX_KINDS)
		return false;
	for (uint32_t i = 0; i < MIN(tamper->edit_count, TAMPER_MAX_EDITS); i++) {
		const struct tamper_edit *edit = &tamper->edits[i];

		if (edit->onwards && edit->hit &&
		    tally_count(tally, edit->hit_kind) >= edit->hit_ordinal + target->repeat_limit)
			return true;
	}
	return false;
}

static bool ends_within(const struct target *target, const struct fork_server *server,
			uint32_t limit_ms)
{
	uint64_t deadline = ml_now(CLOCK_MONOTONIC) + limit_ms * ML_NS_PER_MS;

	while (!fork_server_has_answered(server, WATCH_SLICE_MS)) {
		if (asks_endlessly(target) || ml_now(CLOCK_MONOTONIC) >= deadline)
			return false;
	}
	return true;
}

/*
 * The process that hangs is the last that got a reply, which may be a script's child in a group of
 * its own. False if there is none; the probe then ends the run.
 */
static bool end_hang(const struct target *target, const struct fork_server *server, bool *spins)
{
	pid_t pid = target->tamper->pid, group = pid > 0 ? getpgid(pid) : -1;

	/* The program can write anywhere, so the id must prove to be one of its own. */
	if (group <= 0 || group == server->pid || getsid(pid) != server->pid)
		return false;
	if (spins)
		*spins = hang_inspect(pid);
	kill(-group, SIGKILL);
	return true;
}

/* False if the server does not answer. */
static bool run(const struct target *target, const struct fork_server *server, uint32_t limit_ms,
		struct probe_result *result)
{
	uint32_t probe_limit_ms = limit_ms + (target->inspects_hangs ? INSPECTION_MS : 0);
	bool is_watched = target->inspects_hangs || target->repeat_limit;
	bool hung = false, spins = false;

	if (!fork_server_begin_run(server, probe_limit_ms))
		return false;
	if (is_watched && !ends_within(target, server, limit_ms))
		hung = end_hang(target, server, target->inspects_hangs ? &spins : NULL);
	if (!fork_server_await_run(server, result))
		return false;
	if (result->timed_out)
		end_hang(target, server, NULL);
	result->timed_out |= hung;
	result->spins = spins;
	return true;
}

static int fail_unserved(const struct target *target, struct ml_error *error)
{
	const char *said = target->err, *prefix = "madlab: ";

	if (strncmp(said, prefix, strlen(prefix)) == 0)
		return ml_fail(error, "%.*s", (int)strcspn(said + strlen(prefix), "\n"),
			       said + strlen(prefix));
	return ml_fail(error, "%s did not load madlab's libraries; is it static or setuid?%s%.*s",
		       target->command[0], said[0] ? " It said: " : "", (int)strcspn(said, "\n"),
		       said);
}

struct server_setup {
	const struct target *target;
	enum run_mode mode;
};

static int prepare_server(void *context, struct ml_error *error)
{
	const struct server_setup *setup = context;

	return target_prepare_child(setup->target, setup->mode, error);
}

/* Moves on to an earlier point until the program can be forked. */
static int start_server(struct target *target, enum run_mode mode, struct ml_error *error)
{
	enum fork_point *point = &target->fork_points[mode];
	struct server_setup setup = { target, mode };

	for (;; ++*point) {
		enum fork_server_start start = fork_server_start(
			&target->servers[mode], target->command, *point, prepare_server, &setup);

		if (start == FORK_SERVER_READY)
			return 0;
		if (start == FORK_SERVER_FAILED)
			return ml_fail(error, "cannot start %s: %s", target->command[0],
				       strerror(errno));
		if (take_output(target, error) < 0)
			return -1;
		if (*point == FORK_BEFORE_EXEC ||
		    (*point == FORK_AT_MAIN && start == FORK_SERVER_SILENT))
			return fail_unserved(target, error);
	}
}

int target_run(struct target *target, enum run_mode mode, uint32_t limit_ms,
	       struct outcome *outcome, struct ml_error *error)
{
	struct fork_server *server = &target->servers[mode];
	struct probe_result result;
	bool served;

	if (target->fork_points[mode] == FORK_AT_DEVICE &&
	    ml_now(CLOCK_MONOTONIC) - server->started_at > OLDEST_AT_DEVICE_NS)
		fork_server_stop(server);
	if (!server->pid && start_server(target, mode, error) < 0)
		return -1;
	if (!target->is_unguided)
		coverage_clear(&target->coverage, target->logs_comparisons);
	served = run(target, server, limit_ms, &result);
	if (take_output(target, error) < 0)
		return -1;
	if (!served)
		return ml_fail(error, "the process that forks %s for each run was killed",
			       target->command[0]);
	if (result.pid < 0)
		return ml_fail(error, "cannot start %s: %s", target->command[0],
			       strerror(-result.pid));
	outcome_read(outcome, &result, &target->tamper->tally, &target->baseline, target->out,
		     target->err);
	return 0;
}

static bool end_alike(const struct outcome *a, const struct outcome *b)
{
	return a->ending == b->ending && a->result.status == b->result.status &&
	       a->output == b->output && a->tally.replies == b->tally.replies;
}

int target_choose_fork_point(struct target *target, uint32_t limit_ms, struct ml_error *error)
{
	enum fork_point *point = &target->fork_points[RUN_FAST];
	struct fork_server *server = &target->servers[RUN_FAST];
	struct outcome at_main = { 0 }, at_device = { 0 };

	target_reset(target);
	if (target_run(target, RUN_FAST, limit_ms, &at_main, error) < 0)
		return -1;
	/* It is no use if another process opens the device, as a script's child does. */
	if (*point != FORK_AT_MAIN || target->tamper->process_count != 1 ||
	    target->tamper->pid != at_main.result.pid)
		return 0;
	fork_server_stop(server);
	*point = FORK_AT_DEVICE;
	/* The second run shows whether the first used up something that they share, like a file. */
	for (int i = 0; i < 2 && *point == FORK_AT_DEVICE; i++) {
		target_reset(target);
		if (target_run(target, RUN_FAST, limit_ms, &at_device, error) < 0 ||
		    !end_alike(&at_main, &at_device)) {
			fork_server_stop(server);
			*point = FORK_AT_MAIN;
		}
	}
	return 0;
}

int target_run_attended(struct target *target, bool stops_at_undefined, struct ml_error *error)
{
	/* A debugger stops at an abort, and LeakSanitizer refuses to work under one. */
	target->ignores_leaks = true;
	if (failure_add_options("ASAN_OPTIONS", "abort_on_error=1") < 0 ||
	    failure_add_options("UBSAN_OPTIONS", "abort_on_error=1:print_stacktrace=1") < 0 ||
	    (stops_at_undefined && failure_add_options("UBSAN_OPTIONS", "halt_on_error=1") < 0))
		return ml_fail(error, "%s", strerror(errno));
	if (enter_fabric(target, error) < 0)
		return -1;
	return child_run(target->command, target->lab.capture, report);
}
