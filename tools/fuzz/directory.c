// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/directory.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int make_directory(const char *directory, struct ml_error *error)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/", directory);
	for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
		*slash = '\0';
		if (mkdir(path, 0777) < 0 && errno != EEXIST)
			return ml_fail(error, "cannot make %s: %s", path, strerror(errno));
	}
	if (access(path, W_OK | X_OK) < 0)
		return ml_fail(error, "cannot write in %s: %s", directory, strerror(errno));
	return 0;
}

int fail_to_write(const char *path, struct ml_error *error)
{
	return ml_fail(error, "cannot write %s: %s", path, strerror(errno));
}
