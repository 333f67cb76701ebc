// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/target.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/lab/child.h"
#include "tools/common/fabric_source.h"
#include "tools/common/message.h"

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
	return target;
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
	target->ignores_leaks = original->ignores_leaks;
	return target;
}

static void stop_servers(struct target *target)
{
	for (struct server *server = target->servers; server < target->servers + RUN_MODES;
	     server++) {
		if (!server->pid)
			continue;
		close(server->socket);
		kill(server->pid, SIGKILL);
		waitpid(server->pid, NULL, 0);
		server->pid = 0;
	}
}

void target_destroy(struct target *target)
{
	struct ml_error ignored; /* each capture was checked when it was made */

	if (!target)
		return;
	stop_servers(target);
	if (target->lab.fabric)
		lab_destroy(&target->lab, &ignored);
	if (target->owns_pristine)
		free(target->pristine.data);
	close(target->out_fd);
	close(target->err_fd);
	free(target);
}

void target_ignore_leaks(struct target *target)
{
	stop_servers(target);
	target->ignores_leaks = true;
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
}

/* Ours go last, and so win. */
static int add_options(const char *variable, const char *options)
{
	char joined[PATH_MAX];

	snprintf(joined, sizeof(joined), "%s:%s", getenv(variable) ?: "", options);
	return setenv(variable, joined, true);
}

static int prepare(const struct target *target, const char *sanitizer_options,
		   struct ml_error *error)
{
	if (add_options("ASAN_OPTIONS", sanitizer_options) < 0 ||
	    add_options("UBSAN_OPTIONS", sanitizer_options) < 0 ||
	    add_options("UBSAN_OPTIONS", "halt_on_error=1:print_stacktrace=1") < 0 ||
	    (target->ignores_leaks && add_options("ASAN_OPTIONS", "detect_leaks=0") < 0))
		return ml_fail(error, "%s", strerror(errno));
	if (child_preload("tools/fuzz/libmadlab-probe.so", false, error) < 0)
		return -1;
	return child_prepare(target->lab.fabric, target->lab.node, error);
}

static int become_server(const struct target *target, enum run_mode mode, int socket)
{
	static const char *const sanitizer_options[RUN_MODES] = {
		[RUN_FAST] = "log_path=stderr:color=never:symbolize=0:detect_leaks=0",
		[RUN_THOROUGH] = "log_path=stderr:color=never:symbolize=0",
		[RUN_READABLE] = "log_path=stderr:color=never",
	};
	int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
	struct ml_error error;
	sigset_t none;
	char pid[16];

	/* Ctrl-C is for the fuzzer, which must not take a killed program for a crashed one. */
	setsid();
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	snprintf(pid, sizeof(pid), "%d", getpid());
	if (dup2(nothing, STDIN_FILENO) < 0 || dup2(target->out_fd, STDOUT_FILENO) < 0 ||
	    dup2(target->err_fd, STDERR_FILENO) < 0 || dup2(socket, PROBE_SOCKET) < 0 ||
	    fcntl(PROBE_SOCKET, F_SETFD, 0) < 0 || setenv(PROBE_SERVER_VARIABLE, pid, true) < 0)
		return EXIT_RUN_FAILED;
	/* Symbols are then bound once, and not in every run. */
	setenv("LD_BIND_NOW", "1", false);
	if (prepare(target, sanitizer_options[mode], &error) == 0)
		child_exec(target->command, &error);
	return report(&error);
}

static int start_server(struct target *target, enum run_mode mode)
{
	int ends[2];
	pid_t pid;

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) < 0)
		return -1;
	pid = fork();
	if (pid == 0)
		_exit(become_server(target, mode, ends[1]));
	close(ends[1]);
	if (pid < 0) {
		close(ends[0]);
		return -1;
	}
	target->servers[mode] = (struct server){ pid, ends[0] };
	return 0;
}

/* Reads the start or the end of the output, and empties it for the next run. */
static int take_output(int fd, char text[OUTPUT_KEPT + 1], bool from_end)
{
	ssize_t size = pread(fd, text, OUTPUT_KEPT, 0);

	if (size == OUTPUT_KEPT && from_end)
		size = pread(fd, text, OUTPUT_KEPT, lseek(fd, 0, SEEK_END) - OUTPUT_KEPT);
	if (size < 0)
		return -1;
	for (char *zero = text; (zero = memchr(zero, 0, text + size - zero));)
		*zero = ' ';
	text[size] = '\0';
	return size ? ftruncate(fd, 0) : 0;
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

int target_run(struct target *target, enum run_mode mode, uint32_t limit_ms,
	       struct outcome *outcome, struct ml_error *error)
{
	const struct server *server = &target->servers[mode];
	struct probe_result result;
	bool served;

	if (!server->pid && start_server(target, mode) < 0)
		return ml_fail(error, "cannot start %s: %s", target->command[0], strerror(errno));
	served = send(server->socket, &limit_ms, sizeof(limit_ms), MSG_NOSIGNAL) > 0 &&
		 recv(server->socket, &result, sizeof(result), 0) == sizeof(result);
	if (take_output(target->out_fd, target->out, false) < 0 ||
	    take_output(target->err_fd, target->err, true) < 0)
		return ml_fail(error, "cannot read the program's output: %s", strerror(errno));
	if (!served)
		return fail_unserved(target, error);
	if (result.pid < 0)
		return ml_fail(error, "cannot start %s: %s", target->command[0],
			       strerror(-result.pid));
	outcome_read(outcome, &result, &target->tamper->tally, target->out, target->err);
	return 0;
}

int target_run_attended(struct target *target, struct ml_error *error)
{
	/* A debugger stops at an abort, and LeakSanitizer refuses to work under one. */
	target->ignores_leaks = true;
	if (prepare(target, "abort_on_error=1", error) < 0)
		return -1;
	return child_run(target->command, target->lab.capture, report);
}
