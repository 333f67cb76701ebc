// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/server/confine.h"

#include <fcntl.h>
#include <linux/landlock.h>
#include <stdint.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Of Landlock's third version, which the headers of Debian 12 lack. */
#define ACCESS_TRUNCATE (1ULL << 14)

#define FILE_RIGHTS (LANDLOCK_ACCESS_FS_WRITE_FILE | ACCESS_TRUNCATE)
#define FOLDER_RIGHTS                                                     \
	(LANDLOCK_ACCESS_FS_REMOVE_DIR | LANDLOCK_ACCESS_FS_REMOVE_FILE | \
	 LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_DIR |     \
	 LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_SOCK |     \
	 LANDLOCK_ACCESS_FS_MAKE_FIFO | LANDLOCK_ACCESS_FS_MAKE_BLOCK |   \
	 LANDLOCK_ACCESS_FS_MAKE_SYM)

static long landlock_version(void)
{
	return syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
}

bool confine_is_possible(void)
{
	return landlock_version() > 0;
}

static int allow(int ruleset, const char *path, uint64_t rights)
{
	struct landlock_path_beneath_attr rule = { .parent_fd = open(path, O_PATH | O_CLOEXEC) };
	struct stat status;
	long result;

	if (rule.parent_fd < 0)
		return -1;
	result = fstat(rule.parent_fd, &status);
	if (result == 0) {
		rule.allowed_access = S_ISDIR(status.st_mode) ? rights : rights & FILE_RIGHTS;
		result = syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule,
				 0);
	}
	close(rule.parent_fd);
	return (int)result;
}

int confine_writes(const char *const *paths, size_t count)
{
	struct landlock_ruleset_attr rights = { .handled_access_fs = FILE_RIGHTS | FOLDER_RIGHTS };
	int ruleset, result;

	if (landlock_version() < 3)
		rights.handled_access_fs &= ~ACCESS_TRUNCATE;
	ruleset = (int)syscall(SYS_landlock_create_ruleset, &rights, sizeof(rights), 0);
	if (ruleset < 0)
		return -1;
	result = prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
	for (size_t i = 0; i < count && result == 0; i++)
		result = allow(ruleset, paths[i], rights.handled_access_fs);
	if (result == 0)
		result = (int)syscall(SYS_landlock_restrict_self, ruleset, 0);
	close(ruleset);
	return result;
}
