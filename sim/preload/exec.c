// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * The calls that start a program. It stays on the fabric whatever environment it is given, and if
 * it cannot load this library, it starts through the supervisor. A child of vfork() may call these,
 * so they allocate on the stack alone.
 */
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>

#include "sim/preload/carry.h"
#include "sim/preload/environment.h"
#include "sim/preload/intercept.h"
#include "sim/preload/path.h"
#include "sim/preload/program.h"

enum start_call {
	START_EXECVE,
	START_EXECVPE,
	START_FEXECVE,
	START_EXECVEAT,
	START_SPAWN,
	START_SPAWNP,
};

struct start {
	enum start_call call;
	const char *name;
	int directory, flags;
	pid_t *child;
	const posix_spawn_file_actions_t *actions;
	const posix_spawnattr_t *attributes;
};

static int call_libc(const struct start *start, char *const *argv, char *const *envp)
{
	switch (start->call) {
	case START_EXECVE:
		return NEXT(execve)(start->name, argv, envp);
	case START_EXECVPE:
		return NEXT(execvpe)(start->name, argv, envp);
	case START_FEXECVE:
		return NEXT(fexecve)(start->directory, argv, envp);
	case START_EXECVEAT:
		return NEXT(execveat)(start->directory, start->name, argv, envp, start->flags);
	case START_SPAWN:
		return NEXT(posix_spawn)(start->child, start->name, start->actions,
					 start->attributes, argv, envp);
	default:
		return NEXT(posix_spawnp)(start->child, start->name, start->actions,
					  start->attributes, argv, envp);
	}
}

/* A name by which the program's file can be opened, or NULL. */
static const char *find_program(const struct start *start, char path[PATH_MAX])
{
	bool searches = start->call == START_EXECVPE || start->call == START_SPAWNP;
	bool is_relative = start->call == START_FEXECVE || start->call == START_EXECVEAT;
	size_t length;

	if (!start->name)
		return NULL;
	if (searches && !strchr(start->name, '/'))
		return program_search(NULL, start->name, path) ? path : NULL;
	/* In the supervisor, such a link would lead elsewhere or be closed. */
	if (after_prefix(start->name, "/proc/self/") || after_prefix(start->name, "/dev/fd/"))
		return sys_read_link(start->name, path, PATH_MAX) ? path : NULL;
	if (!is_relative || start->name[0] == '/')
		return start->name;
	if (!path_of_descriptor(start->directory, path))
		return NULL;
	length = strlen(path);
	if (start->name[0])
		snprintf(path + length, PATH_MAX - length, "/%s", start->name);
	return path;
}

/* Valgrind's tools are static, but they load their client with this library. */
static const char *supervisor_of(char *const *envp)
{
	const char *fabric = carry_lookup(envp, ENV_FABRIC);

	if (!fabric || !fabric[0] || carry_lookup(envp, "VALGRIND_LAUNCHER"))
		return NULL;
	return carry_lookup(envp, ENV_SUPERVISOR);
}

static int start_program(struct start start, char *const *argv, char *const *envp)
{
	size_t size = carry_size(envp);
	const char *supervisor, *program;
	char path[PATH_MAX];

	if (size)
		envp = carry_into(alloca(size), envp);
	supervisor = supervisor_of(envp);
	program = supervisor ? find_program(&start, path) : NULL;
	if (!program || !program_needs_supervisor(program, argv) ||
	    !program_can_start(supervisor, program))
		return call_libc(&start, argv, envp);
	argv = program_supervised_arguments(alloca(program_supervised_size(argv)), supervisor,
					    program, argv);
	start.call = start.call >= START_SPAWN ? START_SPAWN : START_EXECVE;
	start.name = supervisor;
	return call_libc(&start, argv, envp);
}

EXPORT int execve(const char *name, char *const *argv, char *const *envp)
{
	return start_program((struct start){ .call = START_EXECVE, .name = name }, argv, envp);
}

EXPORT int execvpe(const char *name, char *const *argv, char *const *envp)
{
	return start_program((struct start){ .call = START_EXECVPE, .name = name }, argv, envp);
}

EXPORT int execv(const char *name, char *const *argv)
{
	return execve(name, argv, environ);
}

EXPORT int execvp(const char *name, char *const *argv)
{
	return execvpe(name, argv, environ);
}

EXPORT int fexecve(int fd, char *const *argv, char *const *envp)
{
	struct start start = { .call = START_FEXECVE, .name = "", .directory = fd };

	return start_program(start, argv, envp);
}

EXPORT int execveat(int directory, const char *name, char *const *argv, char *const *envp,
		    int flags)
{
	struct start start = {
		.call = START_EXECVEAT, .name = name, .directory = directory, .flags = flags
	};

	return start_program(start, argv, envp);
}

/* For execl() and its kin. With @has_envp, the environment follows the NULL that ends @rest. */
static int exec_list(struct start start, const char *first, va_list rest, bool has_envp)
{
	size_t count = 1;
	va_list counted;
	char **argv;

	va_copy(counted, rest);
	for (const char *argument = first; argument; argument = va_arg(counted, char *))
		count++;
	va_end(counted);
	argv = alloca(count * sizeof(*argv));
	argv[0] = (char *)first;
	for (size_t i = 1; i < count; i++)
		argv[i] = va_arg(rest, char *);
	return start_program(start, argv, has_envp ? va_arg(rest, char **) : environ);
}

#define EXEC_LIST(function, call_, has_envp)                          \
	EXPORT int function(const char *name, const char *first, ...) \
	{                                                             \
		struct start start = { .call = call_, .name = name }; \
		va_list rest;                                         \
		int result;                                           \
                                                                      \
		va_start(rest, first);                                \
		result = exec_list(start, first, rest, has_envp);     \
		va_end(rest);                                         \
		return result;                                        \
	}

EXEC_LIST(execl, START_EXECVE, false)
EXEC_LIST(execle, START_EXECVE, true)
EXEC_LIST(execlp, START_EXECVPE, false)

#define SPAWN(function, call_)                                                             \
	EXPORT int function(                                                               \
		pid_t *child, const char *name, const posix_spawn_file_actions_t *actions, \
		const posix_spawnattr_t *attributes, char *const *argv, char *const *envp) \
	{                                                                                  \
		struct start start = { .call = call_,                                      \
				       .name = name,                                       \
				       .child = child,                                     \
				       .actions = actions,                                 \
				       .attributes = attributes };                         \
                                                                                           \
		return start_program(start, argv, envp);                                   \
	}

SPAWN(posix_spawn, START_SPAWN)
SPAWN(posix_spawnp, START_SPAWNP)

/* system() and popen() give the shell `environ`, from inside libc. */
static void complete_own_environment(void)
{
	size_t size = carry_size(environ);
	void *room = size ? malloc(size) : NULL;

	/* It is never freed, like one that setenv() makes: another thread may be reading it. */
	if (room)
		environ = carry_into(room, environ);
}

EXPORT int system(const char *command)
{
	complete_own_environment();
	return NEXT(system)(command);
}

EXPORT FILE *popen(const char *command, const char *mode)
{
	complete_own_environment();
	return NEXT(popen)(command, mode);
}
