// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/server/daemon.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "sim/lab/child.h"
#include "sim/lab/opensm.h"
#include "sim/preload/environment.h"
#include "tools/common/message.h"
#include "tools/fuzz/hang.h"
#include "tools/fuzz/probe.h"
#include "tools/fuzz/server/confine.h"
#include "tools/fuzz/threads.h"

#define ORDERLY_END_MS 20000
#define SPIN_LOOK_MS 5
#define OUTPUT_MAX (1 << 20)

/* opensm's default log is in /var/log. Of two -f, the last counts. */
static char *const *with_own_log(char *const *command)
{
	bool is_opensm = false;
	size_t count = 0;
	char **longer;

	for (; command[count]; count++)
		is_opensm |= strcmp(basename(command[count]), "opensm") == 0;
	longer = is_opensm ? calloc(count + 3, sizeof(*longer)) : NULL;
	if (!longer)
		return command;
	memcpy(longer, command, count * sizeof(*longer));
	longer[count] = "-f";
	longer[count + 1] = "stdout";
	return longer;
}

static int redirect_files(const struct daemon *daemon)
{
	const char *scratch = daemon->target->lab.fabric->directory;
	char directory[PATH_MAX], counts[PATH_MAX + 8];

	if (!realpath(daemon->directory ?: scratch, directory))
		return -1;
	snprintf(counts, sizeof(counts), "%s/gcov", directory);
	if (unsetenv("OSM_CACHE_DIR") < 0 || unsetenv("OSM_TMP_DIR") < 0 ||
	    setenv("TMPDIR", scratch, true) < 0 || setenv(ENV_NO_SYSLOG, "1", true) < 0 ||
	    setenv(PROBE_DAEMON_VARIABLE, "1", true) < 0 ||
	    setenv("GCOV_PREFIX", counts, false) < 0)
		return -1;
	return setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 });
}

static int prepare(const struct daemon *daemon, struct ml_error *error)
{
	const struct target *target = daemon->target;
	const char *scratch = target->lab.fabric->directory;
	const char *writable[] = { "/dev/null", scratch, daemon->directory ?: scratch };

	if (redirect_files(daemon) < 0 || failure_add_options("ASAN_OPTIONS", "detect_leaks=0") < 0)
		return ml_fail(error, "cannot start %s: %s", target->command[0], strerror(errno));
	if (target_prepare_child(target, daemon->mode, error) < 0)
		return -1;
	if (confine_is_possible() && confine_writes(writable, ML_COUNT(writable)) < 0)
		return ml_fail(error, "cannot confine %s: %s", target->command[0], strerror(errno));
	return 0;
}

/* What opensm remembered of an earlier start would keep a case from replaying. */
static void remove_cache(const struct fabric *fabric)
{
	char pattern[PATH_MAX];
	glob_t paths;

	snprintf(pattern, sizeof(pattern), "%s/" OPENSM_FOLDER "/*", fabric->directory);
	if (glob(pattern, 0, NULL, &paths) != 0)
		return;
	for (size_t i = 0; i < paths.gl_pathc; i++)
		unlink(paths.gl_pathv[i]);
	globfree(&paths);
}

static void empty_output(struct daemon *daemon)
{
	if (ftruncate(daemon->target->out_fd, 0) == 0 && ftruncate(daemon->target->err_fd, 0) == 0)
		daemon->err_read = 0;
}

/* The kernel kills the daemon when the fuzzer dies, but not the processes that it has started. */
static pid_t start_guard(pid_t group)
{
	pid_t fuzzer = getpid(), guard = fork();
	sigset_t hangup;

	if (guard != 0)
		return guard;
	setsid();
	close_range(0, UINT_MAX, 0);
	sigemptyset(&hangup);
	sigaddset(&hangup, SIGHUP);
	sigprocmask(SIG_BLOCK, &hangup, NULL);
	prctl(PR_SET_PDEATHSIG, SIGHUP);
	while (getppid() == fuzzer)
		sigwaitinfo(&hangup, NULL);
	kill(-group, SIGKILL);
	_exit(EXIT_SUCCESS);
}

int daemon_start(struct daemon *daemon, struct ml_error *error)
{
	struct target *target = daemon->target;
	struct fabric *fabric = target->lab.fabric;
	uint32_t process_count = fabric->header->process_count;
	pid_t pid;

	target_reset(target);
	/* This process keeps its id in the fabric, so the daemon must get another. */
	fabric->header->process_count = process_count;
	target->tamper->logging = true;
	remove_cache(fabric);
	empty_output(daemon);
	pid = fork();
	if (pid == 0) {
		if (prepare(daemon, error) == 0)
			child_exec(with_own_log(target->command), error);
		_exit(report(error));
	}
	if (pid > 0) {
		daemon->pid = pid;
		daemon->guard = start_guard(pid);
		clock_getcpuclockid(pid, &daemon->clock);
		daemon->pidfd = (int)syscall(SYS_pidfd_open, pid, 0);
	}
	if (pid < 0 || daemon->guard < 0 || daemon->pidfd < 0)
		return ml_fail(error, "cannot start %s: %s", target->command[0], strerror(errno));
	return 0;
}

static bool ends_within(const struct daemon *daemon, int ms)
{
	return poll(&(struct pollfd){ daemon->pidfd, POLLIN, 0 }, 1, ms) > 0;
}

bool daemon_has_ended(const struct daemon *daemon)
{
	return ends_within(daemon, 0);
}

void daemon_stop(struct daemon *daemon, bool orderly)
{
	if (!daemon->pid)
		return;
	if (orderly && kill(-daemon->pid, SIGTERM) == 0)
		ends_within(daemon, ORDERLY_END_MS);
	/* Until the daemon is reaped, its id cannot pass to another process or group. */
	kill(-daemon->pid, SIGKILL);
	kill(daemon->pid, SIGKILL);
	if (daemon->guard > 0 && kill(daemon->guard, SIGKILL) == 0)
		waitpid(daemon->guard, NULL, 0);
	waitpid(daemon->pid, NULL, 0);
	close(daemon->pidfd);
	daemon->pid = 0;
}

uint64_t daemon_time_used(const struct daemon *daemon)
{
	struct timespec time = { 0 };

	clock_gettime(daemon->clock, &time);
	return ml_timespec_ns(time);
}

/* While the threads are looked at in turn, one may wake another and fall asleep. It used time. */
bool daemon_sleeps(const struct daemon *daemon)
{
	uint64_t used = daemon_time_used(daemon);

	return !threads_find_running(daemon->pid) && daemon_time_used(daemon) == used;
}

static unsigned long count_waits(const struct daemon *daemon, pid_t thread)
{
	char line[THREAD_STATUS_MAX];

	return strtoul(thread_read_status(daemon->pid, thread, "voluntary_ctxt_switches:", line),
		       NULL, 10);
}

bool daemon_spins(const struct daemon *daemon, uint64_t ns)
{
	uint64_t deadline = ml_now(CLOCK_MONOTONIC) + ns;
	pid_t thread = threads_find_running(daemon->pid);
	unsigned long waits = count_waits(daemon, thread);

	while (thread && !ends_within(daemon, SPIN_LOOK_MS) &&
	       count_waits(daemon, thread) == waits && !daemon_sleeps(daemon)) {
		if (ml_now(CLOCK_MONOTONIC) > deadline)
			return true;
	}
	return false;
}

/* The simulator has a thread in the daemon, which comes and goes. */
static bool is_simulators(const struct daemon *daemon, pid_t thread)
{
	char line[THREAD_STATUS_MAX];

	return strcmp(thread_read_status(daemon->pid, thread, "Name:\t", line), "madlab-umad\n") ==
	       0;
}

void daemon_learn_idle(struct daemon *daemon)
{
	struct thread_waits *idle = &daemon->idle;

	threads_find_waits(daemon->pid, idle);
	for (size_t i = idle->count; i-- > 0;) {
		if (is_simulators(daemon, idle->list[i].thread))
			idle->list[i] = idle->list[--idle->count];
	}
	daemon->stuck = 0;
}

static bool is_idle_wait(const struct daemon *daemon, const struct thread_wait *wait)
{
	for (size_t i = 0; i < daemon->idle.count; i++) {
		const struct thread_wait *idle = &daemon->idle.list[i];

		if (idle->stack_pointer == wait->stack_pointer &&
		    idle->program_counter == wait->program_counter)
			return true;
	}
	return false;
}

static bool has_lost_thread(const struct daemon *daemon)
{
	for (size_t i = 0; i < daemon->idle.count; i++) {
		if (tgkill(daemon->pid, daemon->idle.list[i].thread, 0) < 0)
			return true;
	}
	return false;
}

/* The first thread stands in if the kernel does not tell, or if another has ended. */
static pid_t find_stuck(const struct daemon *daemon)
{
	struct thread_waits waits;
	pid_t stuck = 0;

	threads_find_waits(daemon->pid, &waits);
	for (const struct thread_wait *wait = waits.list; wait < waits.list + waits.count; wait++) {
		if (is_idle_wait(daemon, wait))
			continue;
		if (wait->thread == daemon->stuck)
			return daemon->stuck;
		if (!is_simulators(daemon, wait->thread))
			stuck = wait->thread;
	}
	if (stuck)
		return stuck;
	return daemon->idle.count && !has_lost_thread(daemon) ? 0 : daemon->pid;
}

bool daemon_is_stuck(struct daemon *daemon)
{
	daemon->stuck = find_stuck(daemon);
	return daemon->stuck;
}

/* Has the probe print the stack of a hang. True if it spins. */
static bool inspect_hang(struct daemon *daemon)
{
	if (daemon_sleeps(daemon) && daemon_is_stuck(daemon) &&
	    hang_sample(daemon->pid, daemon->stuck))
		return false;
	return hang_inspect(daemon->pid);
}

void daemon_change_reply(struct daemon *daemon, uint32_t kind, const struct ml_edit *edit)
{
	struct tamper *tamper = daemon->target->tamper;
	uint32_t count = tamper->edit_count;

	/* It takes the place of an earlier change to its kind, made or not. */
	for (uint32_t i = 0; i < count; i++) {
		if (tamper->edits[i].kind == kind)
			count = i;
	}
	if (count >= TAMPER_MAX_EDITS || mutex_timedlock(daemon->target->lab.fabric, &tamper->lock,
							 MUTEX_PATIENCE_MS) == MUTEX_BUSY)
		return;
	tamper->edits[count] = (struct tamper_edit){
		.edit = *edit,
		.kind = kind,
		.ordinal = tally_count(&tamper->tally, kind) + 1,
	};
	tamper->edit_count = MAX(tamper->edit_count, count + 1);
	mutex_unlock(&tamper->lock);
}

/* Reads from @from to the end, or as much of the end as @text holds. Returns the end. */
static off_t read_end(int fd, off_t from, char text[OUTPUT_KEPT + 1])
{
	off_t start = MAX(from, lseek(fd, 0, SEEK_END) - OUTPUT_KEPT);
	ssize_t size = target_read_text(fd, start, text);

	return start + MAX(size, 0);
}

void daemon_learn_baseline(struct daemon *daemon, bool shows_it)
{
	struct target *target = daemon->target;

	daemon->err_read = read_end(target->err_fd, 0, target->err);
	baseline_learn(&target->baseline, target->err, shows_it ? target->command[0] : NULL);
}

bool daemon_has_reported(struct daemon *daemon)
{
	struct target *target = daemon->target;
	off_t end = read_end(target->err_fd, daemon->err_read, target->err);
	const char *line_end = strrchr(target->err, '\n');
	struct failure failure;

	if (failure_read(&failure, target->err, &target->baseline))
		return true;
	if (line_end)
		daemon->err_read = end - (off_t)strlen(line_end + 1);
	if (lseek(target->out_fd, 0, SEEK_END) > OUTPUT_MAX && ftruncate(target->out_fd, 0) < 0)
		return false;
	if (end > OUTPUT_MAX && end == lseek(target->err_fd, 0, SEEK_END))
		empty_output(daemon);
	return false;
}

bool daemon_read_failure(struct daemon *daemon, bool hangs, struct failure *failure)
{
	struct target *target = daemon->target;
	bool spins = hangs && inspect_hang(daemon);
	siginfo_t end = { 0 };

	read_end(target->out_fd, 0, target->out);
	read_end(target->err_fd, 0, target->err);
	if (failure_read(failure, target->err, &target->baseline))
		return true;
	if (hangs) {
		failure_of_hang(failure, target->err, spins);
		return true;
	}
	waitid(P_PID, daemon->pid, &end, WEXITED | WNOHANG | WNOWAIT);
	if (!end.si_pid || end.si_code == CLD_EXITED)
		return false;
	failure_of_signal(failure, end.si_status);
	return true;
}

static const char *last_line(char *text)
{
	char *end = strchr(text, '\0');

	while (end > text && end[-1] == '\n')
		*--end = '\0';
	end = strrchr(text, '\n');
	return end ? end + 1 : text;
}

int daemon_fail(struct daemon *daemon, const char *what, struct ml_error *error)
{
	struct target *target = daemon->target;
	struct failure failure;
	const char *said;

	if (daemon_read_failure(daemon, false, &failure) && failure.kind == FAILURE_CRASH)
		return ml_fail(error, "%s %s: %s", target->command[0], what, failure.what);
	said = last_line(target->err[0] ? target->err : target->out);
	if (strncmp(said, "madlab: ", strlen("madlab: ")) == 0)
		return ml_fail(error, "%s", said + strlen("madlab: "));
	return ml_fail(error, "%s %s%s%s", target->command[0], what, said[0] ? "; it said: " : "",
		       said);
}
