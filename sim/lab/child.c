// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/lab/child.h"

#include <alloca.h>
#include <argz.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "config.h"
#include "sim/fabric/schemas.h"
#include "sim/lab/capture_writer.h"
#include "sim/lab/isolate.h"
#include "sim/lab/opensm.h"
#include "sim/lab/runtime.h"
#include "sim/preload/places.h"
#include "sim/preload/program.h"

#define SBIN_PATH "/usr/local/sbin:/usr/sbin:/sbin"

enum {
	EXIT_NOT_FOUND = 127,
	EXIT_SIGNAL_BASE = 128,
};

static bool interrupted;

/* Adds to a variable that is a list with colons, unless it holds @item already. */
static int list_add(const char *variable, const char *item, bool first, struct ml_error *error)
{
	const char *old = getenv(variable) ?: "";
	const char *front = first ? item : old, *back = first ? old : item;
	char *joined;
	int result;

	if (strstr(old, item))
		return 0;
	if (asprintf(&joined, "%s%s%s", front, old[0] ? ":" : "", back) < 0)
		return ml_fail(error, "%s", strerror(ENOMEM));
	result = setenv(variable, joined, true);
	free(joined);
	return result < 0 ? ml_fail(error, "%s", strerror(errno)) : 0;
}

/* Relative to the program first, so that an installation can be moved or staged. */
int child_find_library(const char *library, char found[PATH_MAX], struct ml_error *error)
{
	char self[PATH_MAX] = "", candidate[2 * PATH_MAX];
	const char *name = basename(library);
	const char *const places[][3] = {
		{ self, ".", library },
		{ self, LIBRARIES_FROM_BINDIR, name },
		{ "", MADLAB_PRIVATE_LIBDIR, name },
	};

	if (readlink("/proc/self/exe", self, sizeof(self) - 1) > 0)
		*strrchr(self, '/') = '\0';
	for (size_t i = 0; i < ML_COUNT(places); i++) {
		snprintf(candidate, sizeof(candidate), "%s/%s/%s", places[i][0], places[i][1],
			 places[i][2]);
		if (access(candidate, R_OK) == 0 && realpath(candidate, found))
			return 0;
	}
	return ml_fail(error, "cannot find %s in %s/" LIBRARIES_FROM_BINDIR, name, self);
}

int child_preload(const char *library, bool first, struct ml_error *error)
{
	char path[PATH_MAX];
	const char *item = path;

	if (child_find_library(library, path, error) < 0)
		return -1;
	if (strchr(path, ':'))
		return ml_fail(error, "cannot preload %s: the loader splits paths at colons", path);

	/* It splits LD_PRELOAD at spaces too, but not its search path. */
	if (strchr(path, ' ')) {
		*strrchr(path, '/') = '\0';
		item = basename(library);
		if (list_add("LD_LIBRARY_PATH", path, true, error) < 0)
			return -1;
	}
	if (list_add("LD_PRELOAD", item, first, error) < 0 ||
	    list_add("ASAN_OPTIONS", "verify_asan_link_order=0", false, error) < 0)
		return -1;
	if (!SANITIZER_RUNTIME[0])
		return 0;
	/*
	 * The runtime goes behind us: its write() checks the buffer after the call, by when
	 * opensm's receiver has the reply and has freed it. The tools' own leaks are not our
	 * concern.
	 */
	if (list_add("LD_PRELOAD", SANITIZER_RUNTIME, false, error) < 0)
		return -1;
	return list_add("ASAN_OPTIONS", "detect_leaks=0", false, error);
}

/* A stale cache moves LIDs, and that of a real host must not be overwritten. */
static int redirect_opensm(const struct fabric *fabric)
{
	static const char *const variables[] = { "OSM_CACHE_DIR", "OSM_TMP_DIR" };
	const char *enclosing = runtime_enclosing();
	char folder[PATH_MAX];

	snprintf(folder, sizeof(folder), "%s/" OPENSM_FOLDER, fabric->directory);
	if (mkdir(folder, 0700) < 0 && errno != EEXIST)
		return -1;
	for (size_t i = 0; i < ML_COUNT(variables); i++) {
		const char *old = getenv(variables[i]);
		bool users_own = old && old[0] && !(enclosing && strstr(old, enclosing) == old);

		if (!users_own && setenv(variables[i], folder, true) < 0)
			return -1;
	}
	return 0;
}

/* For a fuzzer that runs in the fabric with madlab's mutator. The user's own value wins. */
static int name_schemas(const struct fabric *fabric)
{
	char *paths = NULL;
	size_t size = 0;
	int result = 0;

	for_each_schema_file(file, fabric) result |= argz_add(&paths, &size, file->path);
	argz_stringify(paths, size, ':');
	if (paths && result == 0)
		result = setenv(ENV_SCHEMA, paths, false);
	free(paths);
	return result ? -1 : 0;
}

static int name_supervisor(struct ml_error *error)
{
	char path[PATH_MAX];

	if (child_find_library("sim/supervisor/" SUPERVISOR_PROGRAM, path, error) < 0)
		return -1;
	return setenv(ENV_SUPERVISOR, path, true) < 0 ? ml_fail(error, "%s", strerror(errno)) : 0;
}

int child_prepare(const struct fabric *fabric, const struct node *node, struct ml_error *error)
{
	char ref[16];

	snprintf(ref, sizeof(ref), "%u", fabric_ref(fabric, node));
	if (redirect_opensm(fabric) < 0 || setenv(ENV_FABRIC, fabric->directory, true) < 0 ||
	    setenv(ENV_NODE, ref, true) < 0 || unsetenv(ENV_SIM_HOST) < 0 ||
	    name_schemas(fabric) < 0)
		return ml_fail(error, "cannot set up %s: %s", fabric->directory, strerror(errno));

	/* Last, so that a library which the user preloads sees each call before we answer it. */
	if (child_preload("sim/preload/" PRELOAD_LIBRARY, false, error) < 0 ||
	    name_supervisor(error) < 0)
		return -1;
	return isolate_from_hardware(error);
}

bool child_find(const char *name, char path[PATH_MAX])
{
	if (!strchr(name, '/'))
		return program_search(NULL, name, path) || program_search(SBIN_PATH, name, path);
	snprintf(path, PATH_MAX, "%s", name);
	return program_is_executable(path);
}

/* It returns if the program needs no supervisor, or must do without. */
static void exec_supervised(const char *path, char *const *argv)
{
	const char *supervisor = runtime_enclosing() ? getenv(ENV_SUPERVISOR) : NULL;
	char **arguments;

	if (!supervisor || !program_needs_supervisor(path, argv) ||
	    !program_can_start(supervisor, path))
		return;
	arguments = alloca(program_supervised_size(argv));
	execv(supervisor, program_supervised_arguments(arguments, supervisor, path, argv));
}

int child_exec(char *const *argv, struct ml_error *error)
{
	bool searched = !strchr(argv[0], '/');
	char path[PATH_MAX];
	bool found = child_find(argv[0], path);
	int cause;

	if (found)
		exec_supervised(path, argv);
	execvp(found ? path : argv[0], argv);
	cause = errno;
	ml_fail(error, "%s: %s", argv[0],
		cause == ENOENT && searched ? "command not found" : strerror(cause));
	return cause == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_EXECUTE;
}

static int wait_forwarding(pid_t child, const sigset_t *signals)
{
	siginfo_t info;
	pid_t ended;
	int status;

	/* Orphans that were handed to us are reaped on the way. */
	while ((ended = waitpid(-1, &status, WNOHANG)) != child) {
		if (ended > 0)
			continue;
		/* What the terminal sends reaches the child by itself. */
		if (sigwaitinfo(signals, &info) > 0 && info.si_signo != SIGCHLD &&
		    (info.si_code != SI_KERNEL || info.si_signo == SIGALRM ||
		     (info.si_signo == SIGHUP && getsid(0) == getpid())))
			kill(child, info.si_signo);
	}
	interrupted = WIFSIGNALED(status) && WTERMSIG(status) == SIGINT;
	return WIFSIGNALED(status) ? EXIT_SIGNAL_BASE + WTERMSIG(status) : WEXITSTATUS(status);
}

/* The child writes to the pipe if it cannot start the program; exec() closes it. */
static void confirm_if_started(int failure, struct capture_queue *capture)
{
	char byte;

	if (capture && read(failure, &byte, 1) == 0)
		capture_writer_confirm(capture);
	close(failure);
}

int child_run(char *const *argv, struct capture_queue *capture,
	      int (*report)(const struct ml_error *error))
{
	static const int handled[] = { SIGCHLD, SIGHUP,	 SIGINT,  SIGQUIT,
				       SIGTERM, SIGUSR1, SIGUSR2, SIGALRM };
	sighandler_t inherited = signal(SIGCHLD, SIG_DFL);
	pid_t parent = getpid(), child;
	sigset_t signals, old_mask;
	struct ml_error error;
	int failure[2], status;

	sigemptyset(&signals);
	for (size_t i = 0; i < ML_COUNT(handled); i++)
		sigaddset(&signals, handled[i]);
	sigprocmask(SIG_BLOCK, &signals, &old_mask);
	child = pipe2(failure, O_CLOEXEC) < 0 ? -1 : fork();
	if (child < 0) {
		ml_fail(&error, "cannot start %s: %s", argv[0], strerror(errno));
		report(&error);
		return EXIT_RUN_FAILED;
	}
	if (child > 0) {
		close(failure[1]);
		confirm_if_started(failure[0], capture);
		return wait_forwarding(child, &signals);
	}

	/* SIGKILL cannot be passed on, so the kernel is asked to. */
	if (prctl(PR_SET_PDEATHSIG, SIGKILL) < 0 || getppid() != parent)
		_exit(EXIT_RUN_FAILED);
	signal(SIGCHLD, inherited);
	sigprocmask(SIG_SETMASK, &old_mask, NULL);
	status = child_exec(argv, &error);
	report(&error);
	_exit(write(failure[1], "", 1) == 1 ? status : EXIT_RUN_FAILED);
}

int child_finish(int status)
{
	sigset_t interrupt;

	if (interrupted) {
		sigemptyset(&interrupt);
		sigaddset(&interrupt, SIGINT);
		raise(SIGINT);
		sigprocmask(SIG_UNBLOCK, &interrupt, NULL);
	}
	return status;
}
