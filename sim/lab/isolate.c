// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/lab/isolate.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <rdma/ib_user_mad.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "codec/bits.h"

#define DEVICE_FILES "/dev/infiniband"

/* On x86, Arm, POWER and s390. */
#define IOCTL_OF_32_BIT_PROGRAMS 54

/* Of the low half of ioctl()'s second argument. */
#define REQUEST_OFFSET \
	(offsetof(struct seccomp_data, args[1]) + (BYTE_ORDER == BIG_ENDIAN ? sizeof(uint32_t) : 0))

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
	if (unshare(CLONE_NEWNS) == 0)
		return 0;
	if (unshare(CLONE_NEWUSER | CLONE_NEWNS) < 0 ||
	    write_setting("/proc/self/setgroups", "deny") < 0 ||
	    write_setting("/proc/self/uid_map", users) < 0)
		return -1;
	return write_setting("/proc/self/gid_map", groups);
}

/* Keeps a mount on @folder from spreading to the host. In a chroot, / may be no mount point. */
static int stop_propagation(const char *folder)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s", folder);
	while (mount("none", path[0] ? path : "/", "none", MS_REC | MS_SLAVE, NULL) < 0) {
		if (errno != EINVAL || !path[0])
			return -1;
		*strrchr(path, '/') = '\0';
	}
	return 0;
}

static int cover_folders(void)
{
	char here[PATH_MAX];

	for (size_t i = 0; i < ML_COUNT(folders); i++) {
		if (!is_populated(folders[i]))
			continue;
		if (stop_propagation(folders[i]) < 0 ||
		    mount("madlab", folders[i], "tmpfs", MS_RDONLY | MS_NODEV, "mode=755") < 0)
			return -1;
	}

	/* A working directory stays on what a mount covers, until it is entered again. */
	if (syscall(SYS_getcwd, here, sizeof(here)) > 0 && strstr(here, DEVICE_FILES) == here)
		return (int)syscall(SYS_chdir, DEVICE_FILES);
	return 0;
}

static bool hide_devices(void)
{
	return enter_mount_namespace() == 0 && cover_folders() == 0;
}

/* There is no way back from a user namespace, and Ubuntu gives one in which nothing is allowed. */
static bool can_hide_devices(void)
{
	pid_t child = fork();
	int status;

	if (child == 0)
		_exit(hide_devices() ? EXIT_SUCCESS : EXIT_FAILURE);
	return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

#define LOAD(member) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, member))

/* A umad device sends nothing until an ioctl has registered an agent. */
static int forbid_rdma_ioctls(void)
{
	struct sock_filter instructions[] = {
		LOAD(arch),
		BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, __AUDIT_ARCH_64BIT, 0, 2),
		LOAD(nr),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_ioctl, 2, 6),
		LOAD(nr),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, IOCTL_OF_32_BIT_PROGRAMS, 0, 4),
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, REQUEST_OFFSET),
		BPF_STMT(BPF_ALU | BPF_AND | BPF_K, _IOC_TYPEMASK << _IOC_TYPESHIFT),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, IB_IOCTL_MAGIC << _IOC_TYPESHIFT, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	const struct sock_fprog program = { ML_COUNT(instructions), instructions };

	if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) < 0)
		return -1;
	return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW,
			    &program);
}

/* Without device files nothing can be sent, as in a container that only sees the host's sysfs. */
int isolate_from_hardware(struct ml_error *error)
{
	if (!is_populated(DEVICE_FILES) || (can_hide_devices() && hide_devices()) ||
	    forbid_rdma_ioctls() == 0)
		return 0;
	return ml_fail(
		error,
		"refusing to start: cannot keep programs from the real devices in " DEVICE_FILES
		" (%s); allow user namespaces or seccomp filters",
		strerror(errno));
}
