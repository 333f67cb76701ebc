// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * `madlab-supervisor PATH ARGV0 [ARGUMENT...]` becomes the program at PATH, under a seccomp filter
 * whose calls another madlab-supervisor answers.
 */
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <sys/wait.h>

#include "sim/fabric/sys.h"
#include "sim/preload/environment.h"
#include "sim/supervisor/calls.h"
#include "sim/supervisor/filter.h"
#include "sim/supervisor/serve.h"
#include "sim/supervisor/stand_in.h"

#define SERVE_OPTION "--serve"

enum detach_status {
	DETACHED,
	DETACH_FAILED,
	DETACH_NEEDS_ANCESTOR,
};

/* The preload library is in this process, and its execve() would start us again. */
static void exec_directly(const char *path, char *const *argv)
{
	syscall(SYS_execve, path, argv, environ);
}

/* The supervisor must see the machine's own files, so it starts anew without the library. */
static _Noreturn void become_supervisor(int channel, pid_t child, int reports)
{
	char numbers[3][16];
	char *argv[] = {
		SUPERVISOR_PROGRAM, SERVE_OPTION, numbers[0], numbers[1], numbers[2], NULL
	};

	snprintf(numbers[0], sizeof(*numbers), "%d", channel);
	snprintf(numbers[1], sizeof(*numbers), "%d", child);
	snprintf(numbers[2], sizeof(*numbers), "%d", reports);
	unsetenv("LD_PRELOAD");
	sys_fcntl(channel, F_SETFD, 0);
	sys_fcntl(reports, F_SETFD, 0);
	exec_directly("/proc/self/exe", argv);
	serve_filter(channel, child, reports);
}

static bool may_read_memory_of(pid_t process)
{
	char byte = 0;
	struct iovec both = { &byte, 1 };

	return process_vm_readv(process, &both, 1, &both, 1, 0) == 1;
}

/* The supervisor is a grandchild, which the program's wait() does not find. */
static enum detach_status detach_supervisor(const int channel[2])
{
	pid_t middle = fork(), supervisor;
	int status;

	if (middle == 0) {
		if (!may_read_memory_of(getppid()))
			_exit(DETACH_NEEDS_ANCESTOR);
		sys_close(channel[1]);
		setsid();
		supervisor = fork();
		if (supervisor == 0)
			become_supervisor(channel[0], 0, -1);
		_exit(supervisor < 0 ? DETACH_FAILED : DETACHED);
	}
	if (middle < 0 || waitpid(middle, &status, 0) < 0 || !WIFEXITED(status))
		return DETACH_FAILED;
	return WEXITSTATUS(status);
}

/* It returns in the child, which is to be the program. */
static void fork_program(const int channel[2], int reports)
{
	pid_t supervisor = getpid(), program;

	prctl(PR_SET_CHILD_SUBREAPER, 1);
	program = fork();
	if (program > 0) {
		sys_close(channel[1]);
		sys_write(reports, &program, sizeof(program));
		become_supervisor(channel[0], program, reports);
	}
	if (program < 0 || prctl(PR_SET_PDEATHSIG, SIGKILL) < 0 || getppid() != supervisor)
		_exit(EXIT_CANNOT_EXECUTE);
}

/* Under Yama, only an ancestor may read a process's memory. It returns in a grandchild. */
static int insert_supervisor(const int channel[2])
{
	int reports[2];
	pid_t supervisor;

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, reports) < 0)
		return -1;
	supervisor = fork();
	if (supervisor > 0) {
		sys_close(reports[1]);
		stand_in_run(reports[0]);
	}
	sys_close(reports[0]);
	if (supervisor < 0)
		return -1;
	fork_program(channel, reports[1]);
	return 0;
}

/* The program gets its signals as they were, and no SIGCHLD of ours. */
static int start_supervisor(const int channel[2])
{
	sighandler_t inherited = signal(SIGCHLD, SIG_DFL);
	sigset_t forwarded, old_mask;
	enum detach_status status = detach_supervisor(channel);
	int result = status == DETACHED ? 0 : fail_with(EAGAIN);

	if (status == DETACH_NEEDS_ANCESTOR) {
		stand_in_signals(&forwarded);
		sigprocmask(SIG_BLOCK, &forwarded, &old_mask);
		result = insert_supervisor(channel);
		sigprocmask(SIG_SETMASK, &old_mask, NULL);
	}
	/* This discards a pending one. */
	signal(SIGCHLD, SIG_DFL);
	signal(SIGCHLD, inherited);
	return result;
}

static int supervise(void)
{
	int channel[2], result;

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, channel) < 0)
		return -1;
	result = start_supervisor(channel);
	sys_close(channel[0]);
	if (result == 0)
		result = filter_install(channel[1]);
	sys_close(channel[1]);
	return result;
}

static int number_of(const char *text)
{
	return (int)strtol(text, NULL, 10);
}

int main(int argc, char **argv)
{
	if (argc < 2) {
		fputs(SUPERVISOR_PROGRAM " is started by 'madlab run'\n", stderr);
		return EXIT_FAILURE;
	}
	if (argc == 5 && strcmp(argv[1], SERVE_OPTION) == 0) {
		prctl(PR_SET_NAME, SUPERVISOR_PROGRAM);
		serve_filter(number_of(argv[2]), number_of(argv[3]), number_of(argv[4]));
	}
	if (supervise() < 0)
		fprintf(stderr,
			"madlab: %s will see no simulated devices: a static or Go program needs "
			"seccomp user notification (%s); 'madlab ctl sysfs' writes them as files\n",
			argv[1], strerror(errno));
	exec_directly(argv[1], argv + 2);
	fprintf(stderr, "madlab: %s: %s\n", argv[1], strerror(errno));
	_exit(EXIT_CANNOT_EXECUTE);
}
