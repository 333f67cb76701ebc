// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * A futex that holds its owner's process id. A robust mutex would survive a killed holder, but
 * would leave everyone waiting for one that sits in a debugger.
 */
#include "sim/fabric/lock.h"

#include <linux/futex.h>
#include <stdio.h>
#include <time.h>

#include "sim/fabric/link.h"
#include "sim/fabric/sys.h"

#define PATIENCE_NS (2 * NS_PER_MS)
/* For a holder that looks alive but is not, as in a frozen cgroup or another pid namespace. */
#define LONGEST_HOLD_NS (5 * NS_PER_S)

static bool is_running(uint32_t pid)
{
	char text[128];
	const char *name_end;
	ssize_t size;
	int fd;

	snprintf(text, sizeof(text), "/proc/%u/stat", pid);
	fd = sys_open(text, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return errno != ENOENT && errno != ESRCH;
	size = sys_read(fd, text, sizeof(text) - 1);
	sys_close(fd);
	text[size > 0 ? size : 0] = '\0';
	name_end = strrchr(text, ')');
	return name_end && name_end[1] && !strchr("TtZX", name_end[2]);
}

static bool replace(uint32_t *word, uint32_t expected, uint32_t desired)
{
	return __atomic_compare_exchange_n(word, &expected, desired, false, __ATOMIC_ACQ_REL,
					   __ATOMIC_RELAXED);
}

/* Returns true if the lock was taken from its holder. */
static bool wait_for(uint32_t *word, uint32_t token)
{
	const struct timespec patience = { .tv_nsec = PATIENCE_NS };
	uint64_t held_since = fabric_now();

	for (;;) {
		uint32_t seen = __atomic_load_n(word, __ATOMIC_RELAXED);
		uint32_t contended = seen | FUTEX_WAITERS;

		if (!seen) {
			if (replace(word, 0, token | FUTEX_WAITERS))
				return false;
		} else if (replace(word, seen, contended)) {
			if (syscall(SYS_futex, word, FUTEX_WAIT, contended, &patience) == 0 ||
			    errno != ETIMEDOUT ||
			    __atomic_load_n(word, __ATOMIC_RELAXED) != contended)
				held_since = fabric_now();
			else if ((!is_running(seen & FUTEX_TID_MASK) ||
				  fabric_now() - held_since > LONGEST_HOLD_NS) &&
				 replace(word, contended, token | FUTEX_WAITERS))
				return true;
		}
	}
}

void fabric_lock(struct fabric *fabric)
{
	uint32_t *word = &fabric->header->lock;

	/* Nobody else can open a fabric before it starts. */
	if (fabric->lock_depth++ || !fabric->header->started_at)
		return;
	fabric->lock_token = (uint32_t)getpid();
	if (!replace(word, 0, fabric->lock_token) && wait_for(word, fabric->lock_token))
		link_repair_all(fabric);
}

/* Returns false if another process took the lock meanwhile. */
static bool release(uint32_t *word, uint32_t token)
{
	if (replace(word, token, 0))
		return true;
	if (!replace(word, token | FUTEX_WAITERS, 0))
		return false;
	syscall(SYS_futex, word, FUTEX_WAKE, 1);
	return true;
}

void fabric_unlock(struct fabric *fabric)
{
	uint32_t *word = &fabric->header->lock;
	int saved = errno;

	/* What this process wrote after losing the lock may have crossed another's change. */
	while (fabric->lock_depth == 1 && fabric->lock_token &&
	       !release(word, fabric->lock_token)) {
		wait_for(word, fabric->lock_token);
		link_repair_all(fabric);
	}
	if (--fabric->lock_depth == 0)
		fabric->lock_token = 0;
	errno = saved;
}
