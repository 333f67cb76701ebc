// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * No process can change another's working directory. So the caller's own chdir() goes ahead, with
 * its argument replaced by a link to the mirror. ptrace holds it until the argument is put back.
 */
#include "sim/supervisor/workdir.h"

#include <stdio.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#include "sim/fabric/sys.h"
#include "sim/host/export.h"
#include "sim/preload/program.h"
#include "sim/supervisor/filter.h"
#include "sim/supervisor/target.h"

#define LINK_MAX_SIZE 32

/* Waits until @thread has left its call. Returns a signal that it stopped for, or 0. */
static long wait_for_stop(pid_t thread)
{
	siginfo_t info = { 0 };

	/* The status of one that has died is left for its parent. */
	waitid(P_PID, (id_t)thread, &info, WEXITED | WSTOPPED | WNOWAIT | __WALL);
	return info.si_code == CLD_TRAPPED && info.si_status < NSIG ? info.si_status : 0;
}

/* Unlike process_vm_writev(), @memory can write to a string constant. */
static bool continue_with(const struct caller *caller, int memory, uint64_t address,
			  const char *name, const char *link)
{
	pid_t thread = (pid_t)caller->request->pid;
	size_t size = strlen(link) + 1;
	long pending;

	if (size > strlen(name) + 1 || !filter_holds_signals() ||
	    ptrace(PTRACE_SEIZE, thread, 0, 0) < 0)
		return false;
	ptrace(PTRACE_INTERRUPT, thread, 0, 0);
	if (sys_pwrite_all(memory, link, size, (off_t)address))
		caller_respond(caller, CALL_CONTINUE);
	else
		caller_respond(caller, -EFAULT);
	pending = wait_for_stop(thread);
	sys_pwrite_all(memory, name, size, (off_t)address);
	ptrace(PTRACE_DETACH, thread, 0, pending);
	return true;
}

static long change_to(const struct caller *caller, uint64_t address, const char *name,
		      const char *real)
{
	char link[LINK_MAX_SIZE];
	bool changed;
	int memory;

	if (chdir(real) < 0)
		return -errno;
	snprintf(link, sizeof(link), "/proc/%d/cwd", getpid());
	memory = caller_open_memory(caller);
	changed = memory >= 0 && continue_with(caller, memory, address, name, link);
	sys_close(memory);
	if (chdir("/") < 0 || changed)
		return CALL_ANSWERED;
	return caller_refuse(caller, "change to this simulated directory");
}

/* From inside the mirror the kernel finds the way, once all of it is there. */
static long change_within_mirror(const struct caller *caller, const struct host *host)
{
	struct ml_error error;

	if (sysfs_mirror_whole(host, &error) < 0)
		caller_complain(caller, error.message);
	return CALL_CONTINUE;
}

long workdir_change(const struct caller *caller, uint64_t address)
{
	struct call_target target;
	char name[PATH_MAX];
	const char *real;
	long value;

	if (!caller_read_path(caller, address, name))
		return CALL_CONTINUE;
	if (strcmp(name, PROGRAM_PROBE_PATH) == 0)
		return 0;
	value = call_target_find(&target, caller, AT_FDCWD, name, true);
	if (value)
		return value;
	if (target.is_mirrored && target.place.entry.item)
		return change_within_mirror(caller, target.place.entry.host);
	real = call_target_real(&target, caller);
	return real ? change_to(caller, address, name, real) : -ENOENT;
}

long workdir_get(const struct caller *caller, uint64_t address, size_t size)
{
	struct call_target target;
	size_t length;

	if (call_target_find(&target, caller, AT_FDCWD, ".", true) != 0 || !target.is_mirrored)
		return CALL_CONTINUE;
	length = strlen(target.place.path) + 1;
	if (length > size)
		return -ERANGE;
	return caller_write(caller, address, target.place.path, length) ? (long)length : -EFAULT;
}
