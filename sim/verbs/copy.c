// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * A pid may come to mean another address space, by exec or by reuse. So each process has a canary,
 * a page at a random address that its children lack, and each copy begins with a byte of it. In
 * any other address space the system call fails there, before it touches anything else.
 */
#include "sim/verbs/copy.h"

#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "sim/fabric/process.h"

/* Above the sanitizers' shadow memory, and below where Linux puts programs. */
#define CANARY_LOWEST (UINT64_C(1) << 45)
#define CANARY_SPREAD (UINT64_C(1) << 44)

#define PEER_ACCESS (IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_READ | IBV_ACCESS_MW_BIND)

static struct {
	pid_t pid; /* a child of fork() starts afresh */
	uint64_t canary;
	uint64_t reachable_mrs;
} self;

uint64_t copy_canary(void)
{
	uint64_t random = 0;
	void *page;

	if (self.pid == getpid())
		return self.canary;
	if (syscall(SYS_getrandom, &random, sizeof(random), 0) < 0)
		return 0;
	page = mmap((void *)(uintptr_t)(CANARY_LOWEST + random % CANARY_SPREAD), 1,
		    PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (page == MAP_FAILED)
		return 0;
	madvise(page, 1, MADV_DONTFORK);
	self.pid = getpid();
	self.canary = (uintptr_t)page;
	self.reachable_mrs = 0;
	return self.canary;
}

/* Yama names one process, with its descendants, or any. Peers need have no common ancestor. */
void copy_grant_access(uint32_t access)
{
	if (access & PEER_ACCESS && self.reachable_mrs++ == 0)
		prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
}

void copy_release_access(uint32_t access)
{
	if (access & PEER_ACCESS && --self.reachable_mrs == 0)
		prctl(PR_SET_PTRACER, 0UL);
}

static void explain_refusal(pid_t pid)
{
	static bool explained;

	if (!explained)
		dprintf(STDERR_FILENO,
			"madlab: cannot reach the memory of process %d: %m; verbs need the "
			"right to trace it\n",
			pid);
	explained = true;
}

static enum copy_result copy(struct fabric *fabric, long system_call, const struct region *region,
			     struct copy_list *local, struct copy_list *remote)
{
	char canary = 0;
	long moved;

	/* The owner may have granted no access. */
	if (!local->length)
		return process_is_alive(fabric, region->process) ? COPY_DONE : COPY_OWNER_GONE;
	local->parts[0] = (struct iovec){ &canary, sizeof(canary) };
	remote->parts[0] = (struct iovec){ (void *)(uintptr_t)region->canary, sizeof(canary) };
	moved = syscall(system_call, (long)region->pid, local->parts, (long)local->count,
			remote->parts, (long)remote->count, 0L);
	if (moved > 0)
		return (uint64_t)moved == sizeof(canary) + local->length ? COPY_DONE : COPY_FAULT;
	if (errno == ESRCH || errno == EFAULT || !process_is_alive(fabric, region->process))
		return COPY_OWNER_GONE;
	explain_refusal(region->pid);
	return COPY_FAULT;
}

enum copy_result copy_to_owner(struct fabric *fabric, const struct region *region,
			       struct copy_list *local, struct copy_list *remote)
{
	return copy(fabric, SYS_process_vm_writev, region, local, remote);
}

enum copy_result copy_from_owner(struct fabric *fabric, const struct region *region,
				 struct copy_list *local, struct copy_list *remote)
{
	return copy(fabric, SYS_process_vm_readv, region, local, remote);
}
