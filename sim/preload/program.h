/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * Finds a program, and tells whether it makes its own system calls, which no preloaded library
 * sees. All of this is safe in a child of vfork().
 */
#ifndef MADLAB_SIM_PRELOAD_PROGRAM_H
#define MADLAB_SIM_PRELOAD_PROGRAM_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

/* chdir() to this succeeds, and does nothing, in a process that has a supervisor. */
#define PROGRAM_PROBE_PATH "/proc/self/madlab-supervisor"

bool program_is_executable(const char *path);

/* Looks for @name in @folders, a list with colons, or in PATH if that is NULL. */
bool program_search(const char *folders, const char *name, char path[PATH_MAX]);

/*
 * True for a static or Go program that the caller may run, and for a script whose interpreter is
 * one, unless this process has a supervisor already.
 */
bool program_needs_supervisor(const char *path, char *const *argv);

/* The same for the contents of @fd, whoever may run it. */
bool program_file_needs_supervisor(int fd);

/* Whether this user can run @supervisor. If not, it says on stderr what that means for @path. */
bool program_can_start(const char *supervisor, const char *path);

/* Of argv or envp, without the NULL at its end. */
size_t program_count_strings(char *const *strings);

/* The size of what program_supervised_arguments() writes. */
size_t program_supervised_size(char *const *argv);

/* The arguments with which @supervisor runs the program at @path. Returns @room. */
char **program_supervised_arguments(char **room, const char *supervisor, const char *path,
				    char *const *argv);

#endif
