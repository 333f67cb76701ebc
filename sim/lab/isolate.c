// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/lab/isolate.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "codec/bits.h"

#define DEVICE_FILES "/dev/infiniband"

static const char *const folders[] = {
	DEVICE_FILES,
	"/sys/class/infiniband",
	"/sys/class/infiniband_mad",
	"/sys/class/infiniband_verbs",
};

/* In a nested run, neither libc nor the plain path would lead to the machine's own folder. */
static int open_real(const char *folder)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "/proc/self/root%s", folder);
	return (int)syscall(SYS_openat, AT_FDCWD, access("/proc/self", F_OK) == 0 ? path : folder,
			    O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

static bool is_populated(const char *folder)
{
	int fd = open_real(folder);
	const struct dirent *entry;
	DIR *stream;

	if (fd < 0)
		return errno != ENOENT && errno != ENOTDIR;
	stream = fdopendir(fd);
	if (!stream) {
		close(fd);
		return true;
	}
	do
		entry = readdir(stream);
	while (entry && (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0));
	closedir(stream);
	return entry != NULL;
}

static int write_setting(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY | O_CLOEXEC);
	ssize_t written;

	if (fd < 0)
		return -1;
	written = write(fd, text, strlen(text));
	close(fd);
	return written < 0 ? -1 : 0;
}

/* An ordinary user needs a user namespace for it, and keeps the same ids there. */
static int enter_mount_namespace(void)
{
	char users[32], groups[32];

	snprintf(users, sizeof(users), "%u %u 1", geteuid(), geteuid());
	snprintf(groups, sizeof(groups), "%u %u 1", getegid(), getegid());
	if (unshare(CLONE_NEWNS) < 0 && (unshare(CLONE_NEWUSER | CLONE_NEWNS) < 0 ||
					 write_setting("/proc/self/setgroups", "deny") < 0 ||
					 write_setting("/proc/self/uid_map", users) < 0 ||
					 write_setting("/proc/self/gid_map", groups) < 0))
		return -1;

	/* Our mounts must not spread to the host. */
	return mount("none", "/", "none", MS_REC | MS_SLAVE, NULL);
}

static int cover_folders(void)
{
	char here[PATH_MAX];

	for (size_t i = 0; i < ML_COUNT(folders); i++) {
		if (is_populated(folders[i]) &&
		    mount("madlab", folders[i], "tmpfs", MS_RDONLY | MS_NODEV, "mode=755") < 0)
			return -1;
	}

	/* A working directory stays on what a mount covers, until it is entered again. */
	if (syscall(SYS_getcwd, here, sizeof(here)) > 0 && strstr(here, DEVICE_FILES) == here)
		return (int)syscall(SYS_chdir, DEVICE_FILES);
	return 0;
}

/* Without device files nothing can be sent, as in a container that only sees the host's sysfs. */
int isolate_from_hardware(struct ml_error *error)
{
	if (!is_populated(DEVICE_FILES) || (enter_mount_namespace() == 0 && cover_folders() == 0))
		return 0;
	return ml_fail(error,
		       "refusing to start: cannot hide the real devices in " DEVICE_FILES
		       " (%s); allow user namespaces, or use a container without the devices",
		       strerror(errno));
}
