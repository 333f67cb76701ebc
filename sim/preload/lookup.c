// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The calls that ask about a file by name, or give a name back. */
#include <stdlib.h>
#include <sys/statfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "sim/preload/intercept.h"
#include "sim/preload/path.h"

/* Defines @function as libc's own with other arguments. */
#define FORWARD(type, function, parameters, ...)    \
	EXPORT type function parameters             \
	{                                           \
		return NEXT(function)(__VA_ARGS__); \
	}

/* clang-format off */
FORWARD(int, statfs, (const char *name, struct statfs *status), REAL_PATH(name), status)
FORWARD(int, access, (const char *name, int mode), REAL_PATH(name), mode)
FORWARD(int, euidaccess, (const char *name, int mode), REAL_PATH(name), mode)
FORWARD(int, faccessat, (int at, const char *name, int mode, int flags),
	at, REAL_PATH_AT(at, name), mode, flags)
FORWARD(ssize_t, readlink, (const char *name, char *target, size_t size),
	REAL_PATH(name), target, size)
FORWARD(ssize_t, readlinkat, (int at, const char *name, char *target, size_t size),
	at, REAL_PATH_AT(at, name), target, size)
FORWARD(ssize_t, getxattr, (const char *name, const char *key, void *value, size_t size),
	REAL_PATH(name), key, value, size)
FORWARD(ssize_t, lgetxattr, (const char *name, const char *key, void *value, size_t size),
	REAL_PATH(name), key, value, size)
FORWARD(ssize_t, listxattr, (const char *name, char *keys, size_t size),
	REAL_PATH(name), keys, size)
FORWARD(ssize_t, llistxattr, (const char *name, char *keys, size_t size),
	REAL_PATH(name), keys, size)
FORWARD(int, chdir, (const char *name), REAL_PATH(name))

EXPORT_ALIAS(statfs64, statfs);
/* clang-format on */
EXPORT_ALIAS(eaccess, euidaccess);

/* What _FORTIFY_SOURCE turns realpath() into. */
char *__realpath_chk(const char *name, char *resolved, size_t room);

static char *unmirrored(char *name)
{
	if (name)
		path_unmirror(name);
	return name;
}

EXPORT char *getcwd(char *name, size_t size)
{
	return unmirrored(NEXT(getcwd)(name, size));
}

EXPORT char *realpath(const char *name, char *resolved)
{
	struct path path;

	path_resolve(&path, AT_FDCWD, name);
	if (path_is_device(&path)) {
		if (!resolved)
			return strdup(path.buffer);
		return memcpy(resolved, path.buffer, strlen(path.buffer) + 1);
	}
	return unmirrored(NEXT(realpath)(path.real, resolved));
}

EXPORT char *__realpath_chk(const char *name, char *resolved, size_t room)
{
	if (room < PATH_MAX)
		__chk_fail();
	return realpath(name, resolved);
}

EXPORT char *canonicalize_file_name(const char *name)
{
	return realpath(name, NULL);
}
