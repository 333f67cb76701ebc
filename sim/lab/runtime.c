// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/lab/runtime.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/suggest.h"
#include "sim/lab/opensm.h"
#include "sim/preload/environment.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.+"
#define FABRIC_NAME_MAX 64
#define BASE_MAX (PATH_MAX - 2 * NAME_MAX)
#define MAX_ATTEMPTS 100

#define DISK_FOLDER_STEM "/madlab-opensm-"

static char base[BASE_MAX];

static int check_name(const char *name, struct ml_error *error)
{
	size_t length = strspn(name, NAME_CHARACTERS);

	if (length && length <= FABRIC_NAME_MAX && !name[length] && name[0] != '.' &&
	    name[0] != '-')
		return 0;
	return ml_fail(
		error,
		"'%s' cannot name a fabric: use up to %d letters, digits and _-.+, and no . or - first",
		name, FABRIC_NAME_MAX);
}

/* Anyone may make a file in /dev/shm, so one of this name may be somebody else's. */
static int check_base(struct ml_error *error)
{
	struct stat status;

	if (lstat(base, &status) < 0)
		return errno == ENOENT ? 0 : ml_fail(error, "%s: %s", base, strerror(errno));
	if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() || status.st_mode & 077)
		return ml_fail(
			error,
			"%s is not a directory that only you can use; remove it, or set MADLAB_RUNTIME_DIR",
			base);
	return 0;
}

/* NULL if the variable is unset or empty. */
static const char *folder_named_by(const char *variable)
{
	const char *folder = getenv(variable);

	return folder && folder[0] ? folder : NULL;
}

static int find_base(struct ml_error *error)
{
	const char *parent = folder_named_by(ENV_RUNTIME_DIR) ?: "/dev/shm";
	char resolved[PATH_MAX];

	if (!realpath(parent, resolved))
		return ml_fail(error, "cannot keep fabrics in %s: %s; set MADLAB_RUNTIME_DIR",
			       parent, strerror(errno));
	if (snprintf(base, sizeof(base), "%s/madlab-%u", resolved, geteuid()) >= (int)sizeof(base))
		return ml_fail(error, "%s: %s", parent, strerror(ENAMETOOLONG));
	return check_base(error);
}

/* From BASE/NAME@XXXXXX, makes BASE/NAME. Returns the link's target, NAME@XXXXXX. */
static const char *link_of(const struct fabric_home *home, char link[PATH_MAX])
{
	memcpy(link, home->path, PATH_MAX);
	*strrchr(link, '@') = '\0';
	return strrchr(home->path, '/') + 1;
}

bool runtime_is_published(const struct fabric_home *home)
{
	char link[PATH_MAX], target[NAME_MAX + 1] = "";
	const char *expected = link_of(home, link);

	return expected[0] != '@' && readlink(link, target, NAME_MAX) > 0 &&
	       strcmp(target, expected) == 0;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
	(void)status, (void)walk;
	if (type == FTW_DP)
		rmdir(path);
	else
		unlink(path);
	return 0;
}

/* A client may make one more file before it sees the end. */
static void remove_folder(const char *path)
{
	for (int i = 0; i < MAX_ATTEMPTS && rmdir(path) < 0 && errno == ENOTEMPTY; i++)
		nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

bool runtime_put_opensm_on_disk(const char *directory)
{
	char parent[PATH_MAX], folder[PATH_MAX + 32], link[PATH_MAX + 16];

	if (folder_named_by(ENV_RUNTIME_DIR) ||
	    !realpath(folder_named_by("TMPDIR") ?: P_tmpdir, parent))
		return false;
	snprintf(folder, sizeof(folder), "%s" DISK_FOLDER_STEM "XXXXXX", parent);
	snprintf(link, sizeof(link), "%s/" OPENSM_FOLDER, directory);
	if (!mkdtemp(folder))
		return false;
	if (symlink(folder, link) == 0)
		return true;
	rmdir(folder);
	return false;
}

/* The folder may have been cleaned away, and its name taken by another user. */
static void remove_disk_folder(const struct fabric_home *home)
{
	char link[PATH_MAX + 16], folder[PATH_MAX] = "";
	struct stat status;

	snprintf(link, sizeof(link), "%s/" OPENSM_FOLDER, home->path);
	if (readlink(link, folder, sizeof(folder) - 1) > 0 && strstr(folder, DISK_FOLDER_STEM) &&
	    lstat(folder, &status) == 0 && status.st_uid == geteuid())
		remove_folder(folder);
}

static void unlock(struct fabric_home *home)
{
	if (home->lock >= 0)
		close(home->lock);
	home->lock = -1;
}

void runtime_remove(struct fabric_home *home)
{
	struct ml_error ignored;
	struct fabric *fabric;
	char link[PATH_MAX];

	if (runtime_is_published(home)) {
		link_of(home, link);
		unlink(link);
	}
	opensm_stop(home->path);
	fabric = fabric_open(home->path, &ignored);
	if (fabric) {
		__atomic_store_n(&fabric->header->ended, true, __ATOMIC_RELAXED);
		fabric_close(fabric);
	}
	remove_disk_folder(home);
	remove_folder(home->path);
	unlock(home);
	rmdir(base);
}

/* False if the lock is taken, or its last holder removed the directory. */
static bool lock(struct fabric_home *home, int how)
{
	home->lock = open(home->path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	if (home->lock >= 0 && flock(home->lock, how) == 0 && access(home->path, F_OK) == 0)
		return true;
	unlock(home);
	return false;
}

/* Removes the fabrics of commands that were killed. */
static void remove_abandoned(void)
{
	DIR *stream = opendir(base);
	const struct dirent *entry;
	struct fabric_home home;

	if (!stream)
		return;
	while ((entry = readdir(stream))) {
		snprintf(home.path, sizeof(home.path), "%s/%s", base, entry->d_name);
		if (!strchr(entry->d_name, '@') || runtime_is_published(&home) ||
		    !lock(&home, LOCK_EX | LOCK_NB))
			continue;
		if (!runtime_is_published(&home))
			runtime_remove(&home);
		unlock(&home);
	}
	closedir(stream);
}

static int prepare(const char *name, struct ml_error *error)
{
	if ((name && check_name(name, error) < 0) || find_base(error) < 0)
		return -1;
	remove_abandoned();
	return 0;
}

static int fail_exists(const char *name, struct ml_error *error)
{
	return ml_fail(error, "fabric '%s' is already up; 'madlab down %s' ends it", name, name);
}

static bool follow_link(struct fabric_home *home, const char *name)
{
	char target[NAME_MAX + 1] = "";

	home->lock = -1;
	snprintf(home->path, sizeof(home->path), "%s/%s", base, name);
	if (readlink(home->path, target, NAME_MAX) < 0 || !strchr(target, '@') ||
	    strchr(target, '/'))
		return false;
	snprintf(home->path, sizeof(home->path), "%s/%s", base, target);
	return true;
}

int runtime_create(struct fabric_home *home, const char *name, struct ml_error *error)
{
	if (prepare(name, error) < 0)
		return -1;
	if (name && follow_link(home, name))
		return fail_exists(name, error);

	/* Another command may remove the base while it is empty, or ours before it is locked. */
	for (int i = 0; i < MAX_ATTEMPTS; i++) {
		if (mkdir(base, 0700) < 0 && errno != EEXIST)
			break;
		snprintf(home->path, sizeof(home->path), "%s/%s@XXXXXX", base, name ?: "");
		if (mkdtemp(home->path) && lock(home, LOCK_EX))
			return check_base(error);
		if (errno != ENOENT)
			break;
	}
	ml_fail(error, "cannot make a fabric in %s: %s", base, strerror(errno));
	rmdir(base);
	return -1;
}

int runtime_publish(const struct fabric_home *home, struct ml_error *error)
{
	char link[PATH_MAX];
	const char *target = link_of(home, link);

	if (symlink(target, link) == 0)
		return 0;
	if (errno == EEXIST)
		return fail_exists(strrchr(link, '/') + 1, error);
	return ml_fail(error, "cannot make %s: %s", link, strerror(errno));
}

static int is_link(const struct dirent *entry)
{
	return entry->d_name[0] != '.' && !strchr(entry->d_name, '@');
}

int runtime_list(struct dirent ***names, struct ml_error *error)
{
	int count;

	*names = NULL;
	if (prepare(NULL, error) < 0)
		return -1;
	count = scandir(base, names, is_link, alphasort);
	if (count < 0 && errno != ENOENT)
		return ml_fail(error, "%s: %s", base, strerror(errno));
	return count < 0 ? 0 : count;
}

static int fail_unknown(const char *name, struct ml_error *error)
{
	struct ml_suggestion nearest = { .typed = name };
	struct dirent **names;
	int count = runtime_list(&names, error);

	for (int i = 0; i < count; i++)
		ml_suggest(&nearest, names[i]->d_name);
	ml_fail(error, "no fabric '%s' is up%s", name, nearest.hint);
	for (int i = 0; i < count; i++)
		free(names[i]);
	free(names);
	return -1;
}

int runtime_find(struct fabric_home *home, const char *name, struct ml_error *error)
{
	if (prepare(name, error) < 0)
		return -1;
	return follow_link(home, name) ? 0 : fail_unknown(name, error);
}

const char *runtime_enclosing(void)
{
	return folder_named_by(ENV_FABRIC);
}

struct fabric *runtime_open(const char *name, struct ml_error *error)
{
	struct fabric_home home;
	struct fabric *fabric;

	if (!name && runtime_enclosing())
		return fabric_open(runtime_enclosing(), error);
	if (!name) {
		ml_fail(error, "no fabric is given: use --in NAME, or run this under 'madlab run'");
		return NULL;
	}
	if (runtime_find(&home, name, error) < 0)
		return NULL;
	fabric = fabric_open(home.path, error);
	if (!fabric)
		ml_fail(error, "fabric '%s': %s", name, error->message);
	return fabric;
}

const struct ml_schema *runtime_enclosing_schema(void)
{
	static struct fabric *enclosing;
	struct ml_error ignored;

	if (!enclosing && runtime_enclosing())
		enclosing = fabric_open(runtime_enclosing(), &ignored);
	return enclosing ? enclosing->schema : &ml_builtin_schema;
}
