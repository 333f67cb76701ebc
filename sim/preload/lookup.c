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

#define ITSELF (PATH_ALONE | PATH_NOFOLLOW)

/* clang-format off */
FORWARD(int, statfs, (const char *name, struct statfs *status), REAL_PATH(name, PATH_ALONE), status)
FORWARD(int, access, (const char *name, int mode), REAL_PATH(name, PATH_ALONE), mode)
FORWARD(int, euidaccess, (const char *name, int mode), REAL_PATH(name, PATH_ALONE), mode)
FORWARD(int, faccessat, (int at, const char *name, int mode, int flags),
	at, REAL_PATH_AT(at, name, flags & AT_SYMLINK_NOFOLLOW ? ITSELF : PATH_ALONE), mode, flags)
FORWARD(ssize_t, readlink, (const char *name, char *target, size_t size),
	REAL_PATH(name, ITSELF), target, size)
FORWARD(ssize_t, readlinkat, (int at, const char *name, char *target, size_t size),
	at, REAL_PATH_AT(at, name, ITSELF), target, size)
FORWARD(ssize_t, getxattr, (const char *name, const char *key, void *value, size_t size),
	REAL_PATH(name, PATH_ALONE), key, value, size)
FORWARD(ssize_t, lgetxattr, (const char *name, const char *key, void *value, size_t size),
	REAL_PATH(name, ITSELF), key, value, size)
FORWARD(ssize_t, listxattr, (const char *name, char *keys, size_t size),
	REAL_PATH(name, PATH_ALONE), keys, size)
FORWARD(ssize_t, llistxattr, (const char *name, char *keys, size_t size),
	REAL_PATH(name, ITSELF), keys, size)
FORWARD(int, chdir, (const char *name), REAL_PATH(name, 0))

EXPORT_ALIAS(statfs64, statfs);
/* clang-format on */
EXPORT_ALIAS(eaccess, euidaccess);

/* What _FORTIFY_SOURCE turns calls into. */
ssize_t __readlink_chk(const char *name, char *target, size_t size, size_t room);
ssize_t __readlinkat_chk(int at, const char *name, char *target, size_t size, size_t room);
char *__realpath_chk(const char *name, char *resolved, size_t room);

static char *unmirrored(char *name)
{
	if (name)
		path_unmirror(name);
	return name;
}

EXPORT ssize_t __readlink_chk(const char *name, char *target, size_t size, size_t room)
{
	if (size > room)
		__chk_fail();
	return readlink(name, target, size);
}

EXPORT ssize_t __readlinkat_chk(int at, const char *name, char *target, size_t size, size_t room)
{
	if (size > room)
		__chk_fail();
	return readlinkat(at, name, target, size);
}

EXPORT char *getcwd(char *name, size_t size)
{
	return unmirrored(NEXT(getcwd)(name, size));
}

EXPORT char *realpath(const char *name, char *resolved)
{
	struct path path;

	path_resolve(&path, AT_FDCWD, name, PATH_ALONE);
	if (path.place.entry.item) {
		if (!resolved)
			return strdup(path.place.path);
		return memcpy(resolved, path.place.path, strlen(path.place.path) + 1);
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
