// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/supervisor/caller.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/uio.h>

#include "sim/fabric/sys.h"
#include "sim/host/join.h"
#include "sim/preload/environment.h"

#define PROC_PATH_MAX 64

/* The variables that name a host. */
struct host_name {
	char fabric[PATH_MAX];
	char node[256];
	unsigned long node_ref;
};

static pid_t thread_of(const struct caller *caller)
{
	return (pid_t)caller->request->pid;
}

static const char *proc_path(const struct caller *caller, const char *name,
			     char path[PROC_PATH_MAX])
{
	snprintf(path, PROC_PATH_MAX, "/proc/%d/%s", thread_of(caller), name);
	return path;
}

static const char *proc_fd_path(const struct caller *caller, const char *folder, int fd,
				char path[PROC_PATH_MAX])
{
	snprintf(path, PROC_PATH_MAX, "/proc/%d/%s/%d", thread_of(caller), folder, fd);
	return path;
}

/* The number after @key in a file of /proc, or -1. */
static long read_number(const char *path, const char *key)
{
	char text[1024];
	const char *found;

	sys_read_text(path, text, sizeof(text));
	found = strstr(text, key);
	return found ? strtol(found + strlen(key), NULL, 0) : -1;
}

void caller_respond(const struct caller *caller, long value)
{
	struct seccomp_notif_resp *response = caller->response;

	if (value == CALL_ANSWERED)
		return;
	response->id = caller->request->id;
	if (value == CALL_CONTINUE)
		response->flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
	else if (value < 0)
		response->error = (int)value;
	else
		response->val = value;
	seccomp_notify_respond(caller->listener, response);
}

/* It stops at the first page that cannot be read. */
static ssize_t read_memory(const struct caller *caller, uint64_t address, void *data, size_t size)
{
	struct iovec local = { data, size }, remote = { (void *)address, size };
	ssize_t length = process_vm_readv(thread_of(caller), &local, 1, &remote, 1, 0);

	if (length < 0 && errno != EFAULT && errno != ESRCH)
		caller_complain(caller, "a static or Go program, or a child of one, sees no "
					"simulated devices: madlab may not read its memory");
	return length;
}

bool caller_read(const struct caller *caller, uint64_t address, void *data, size_t size)
{
	return read_memory(caller, address, data, size) == (ssize_t)size;
}

bool caller_read_path(const struct caller *caller, uint64_t address, char path[PATH_MAX])
{
	ssize_t length = read_memory(caller, address, path, PATH_MAX);

	return length > 0 && memchr(path, '\0', (size_t)length);
}

/* If the caller has died, its id may be another thread's. */
static bool is_waiting(const struct caller *caller)
{
	return seccomp_notify_id_valid(caller->listener, caller->request->id) == 0;
}

bool caller_write(const struct caller *caller, uint64_t address, const void *data, size_t size)
{
	struct iovec local = { (void *)data, size }, remote = { (void *)address, size };

	return is_waiting(caller) &&
	       process_vm_writev(thread_of(caller), &local, 1, &remote, 1, 0) == (ssize_t)size;
}

int caller_open_memory(const struct caller *caller)
{
	char path[PROC_PATH_MAX];
	int fd = open(proc_path(caller, "mem", path), O_WRONLY);

	if (is_waiting(caller))
		return fd;
	sys_close(fd);
	return -1;
}

bool caller_descriptor_path(const struct caller *caller, int fd, char path[PATH_MAX])
{
	char link[PROC_PATH_MAX];

	if (fd == AT_FDCWD)
		proc_path(caller, "cwd", link);
	else
		proc_fd_path(caller, "fd", fd, link);
	return sys_read_link(link, path, PATH_MAX) && path[0] == '/';
}

long caller_descriptor_position(const struct caller *caller, int fd)
{
	char path[PROC_PATH_MAX];

	return read_number(proc_fd_path(caller, "fdinfo", fd, path), "pos:");
}

static int add_descriptor(const struct caller *caller, struct seccomp_notif_addfd addition)
{
	int result;

	addition.id = caller->request->id;
	result = ioctl(caller->listener, SECCOMP_IOCTL_NOTIF_ADDFD, &addition);
	sys_close((int)addition.srcfd);
	return result;
}

long caller_return_descriptor(const struct caller *caller, int fd, int flags)
{
	struct seccomp_notif_addfd addition = {
		.flags = SECCOMP_ADDFD_FLAG_SEND,
		.srcfd = (uint32_t)fd,
		.newfd_flags = flags & O_CLOEXEC,
	};

	return add_descriptor(caller, addition) < 0 ? -errno : CALL_ANSWERED;
}

bool caller_replace_descriptor(const struct caller *caller, int fd, int fresh)
{
	char path[PROC_PATH_MAX];
	long flags = read_number(proc_fd_path(caller, "fdinfo", fd, path), "flags:");
	struct seccomp_notif_addfd addition = {
		.flags = SECCOMP_ADDFD_FLAG_SETFD,
		.srcfd = (uint32_t)fresh,
		.newfd = (uint32_t)fd,
		.newfd_flags = flags & O_CLOEXEC,
	};

	return add_descriptor(caller, addition) >= 0;
}

static void set_host_name(struct host_name *name, const char *variable, const char *value)
{
	if (!value)
		return;
	if (strcmp(variable, ENV_FABRIC) == 0)
		snprintf(name->fabric, sizeof(name->fabric), "%s", value);
	else if (strcmp(variable, ENV_SIM_HOST) == 0)
		snprintf(name->node, sizeof(name->node), "%s", value);
	else if (strcmp(variable, ENV_NODE) == 0)
		name->node_ref = strtoul(value, NULL, 0);
}

/* A caller that was given an environment of its own is on the host of the first program. */
static void read_host_name(const struct caller *caller, struct host_name *name)
{
	char path[PROC_PATH_MAX], *line = NULL;
	FILE *stream = fopen(proc_path(caller, "environ", path), "re");
	bool has_fabric = false;
	size_t room = 0;

	while (stream && getdelim(&line, &room, '\0', stream) > 0) {
		char *value = line;

		strsep(&value, "=");
		set_host_name(name, line, value);
		has_fabric |= strcmp(line, ENV_FABRIC) == 0;
	}
	if (stream)
		fclose(stream);
	free(line);
	if (has_fabric)
		return;
	set_host_name(name, ENV_FABRIC, getenv(ENV_FABRIC));
	set_host_name(name, ENV_NODE, getenv(ENV_NODE));
	if (!name->node[0])
		set_host_name(name, ENV_SIM_HOST, getenv(ENV_SIM_HOST));
}

static bool is_same_host(const struct host_name *a, const struct host_name *b)
{
	return strcmp(a->fabric, b->fabric) == 0 && strcmp(a->node, b->node) == 0 &&
	       a->node_ref == b->node_ref;
}

/* The supervisor opens files for the caller, which must gain no rights by that. */
static int check_user(const struct caller *caller, struct ml_error *error)
{
	char path[PROC_PATH_MAX];
	struct stat status;

	if (stat(proc_path(caller, "", path), &status) < 0)
		return ml_fail(error, "%s: %s", path, strerror(errno));
	return status.st_uid == geteuid() ? 0 : host_refuse_user(status.st_uid, error);
}

const struct host *caller_host(const struct caller *caller, struct ml_error *error)
{
	static struct host_name open_name;
	static struct host host;
	struct host_name name = { 0 };

	if (check_user(caller, error) < 0)
		return NULL;
	read_host_name(caller, &name);
	if (!host.fabric || !is_same_host(&name, &open_name)) {
		fabric_close(host.fabric);
		host.fabric = NULL;
		open_name = name;
		if (host_join(&host, name.fabric, name.node_ref, name.node, error) < 0)
			return NULL;
	}
	if (!host.fabric->header->ended)
		return &host;
	ml_fail(error, "the fabric has ended");
	return NULL;
}

/* The supervisor keeps no stderr: the reader of a pipe would wait for it to exit. */
static int borrow_stderr(const struct caller *caller)
{
	char path[PROC_PATH_MAX];
	long process = read_number(proc_path(caller, "status", path), "\nTgid:");
	int handle = (int)syscall(SYS_pidfd_open, process, 0);
	int fd = (int)syscall(SYS_pidfd_getfd, handle, STDERR_FILENO, 0);

	sys_close(handle);
	if (fd >= 0)
		return fd;
	/* Containers deny pidfd_getfd(). */
	return open(proc_fd_path(caller, "fd", STDERR_FILENO, path),
		    O_WRONLY | O_APPEND | O_NOCTTY | O_NONBLOCK);
}

void caller_complain(const struct caller *caller, const char *message)
{
	static struct ml_error last;
	int fd;

	if (strcmp(message, last.message) == 0)
		return;
	ml_fail(&last, "%s", message);
	fd = borrow_stderr(caller);
	if (fd >= 0 && is_waiting(caller))
		dprintf(fd, "madlab: %s\n", message);
	sys_close(fd);
}

long caller_refuse(const struct caller *caller, const char *what)
{
	struct ml_error error;

	ml_fail(&error, "a program that makes its own system calls (static or Go) cannot %s", what);
	caller_complain(caller, error.message);
	return -EOPNOTSUPP;
}
