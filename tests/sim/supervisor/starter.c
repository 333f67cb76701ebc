// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* `starter CALL PROGRAM A B` runs PROGRAM A B through CALL, with KEPT=yes as its environment. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <seccomp.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char *own_environment[] = { "KEPT=yes", NULL };

static int spawn(__typeof__(posix_spawn) *call, const char *name, char **argv)
{
	pid_t child;
	int status;

	errno = call(&child, name, NULL, NULL, argv, own_environment);
	if (errno || waitpid(child, &status, 0) < 0)
		err(1, "%s", name);
	return status != 0;
}

/* As a container's profile may. */
static void deny(int call)
{
	scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);

	if (seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), call, 0) < 0 ||
	    seccomp_load(filter) < 0)
		errx(1, "cannot load a filter");
}

int main(int argc, char **argv)
{
	char **command = argv + 2, line[4096];
	const char *call, *path, *name;

	if (argc != 5)
		errx(2, "usage: starter CALL PROGRAM A B");
	call = argv[1];
	path = command[0];
	name = basename(path);
	snprintf(line, sizeof(line), "%s %s '%s'", path, command[1], command[2]);
	if (strcmp(call, "execve") == 0)
		execve(path, command, own_environment);
	if (strcmp(call, "execvpe") == 0)
		execvpe(name, command, own_environment);
	if (strcmp(call, "execle") == 0)
		execle(path, path, command[1], command[2], NULL, own_environment);
	if (strcmp(call, "fexecve") == 0)
		fexecve(open(path, O_RDONLY | O_CLOEXEC), command, own_environment);
	if (strcmp(call, "execveat") == 0)
		execveat(open("/", O_PATH | O_CLOEXEC), path + 1, command, own_environment, 0);
	if (strcmp(call, "posix_spawn") == 0)
		return spawn(posix_spawn, path, command);
	if (strcmp(call, "posix_spawnp") == 0)
		return spawn(posix_spawnp, name, command);

	environ = own_environment;
	if (strcmp(call, "execv") == 0)
		execv(path, command);
	if (strcmp(call, "execvp") == 0)
		execvp(name, command);
	if (strcmp(call, "execl") == 0)
		execl(path, path, command[1], command[2], NULL);
	if (strcmp(call, "execlp") == 0)
		execlp(name, path, command[1], command[2], NULL);
	if (strcmp(call, "system") == 0)
		return system(line) != 0; /* NOLINT(cert-env33-c) */
	if (strcmp(call, "popen") == 0)
		return pclose(popen(line, "w")) != 0; /* NOLINT(cert-env33-c) */
	if (strncmp(call, "deny-", strlen("deny-")) == 0) {
		deny(seccomp_syscall_resolve_name(call + strlen("deny-")));
		execv(path, command);
	}
	err(1, "%s", call);
}
