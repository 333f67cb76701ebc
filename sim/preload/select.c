// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* select and pselect, in terms of poll when a set holds a umad descriptor. */
#include <alloca.h>
#include <sys/select.h>

#include "sim/preload/device.h"
#include "sim/preload/intercept.h"
#include "sim/preload/wait.h"

#define SETS 3

/* By set: read, write, exception. */
static const short asked[SETS] = { POLLIN, POLLOUT, POLLPRI };
static const short answered[SETS] = { POLLIN | POLLHUP | POLLERR, POLLOUT | POLLERR, POLLPRI };

/* A caller's set may be longer than an fd_set, which FD_ISSET() does not allow for. */
static unsigned long *word_of(fd_set *set, int fd)
{
	return (unsigned long *)set + fd / NFDBITS;
}

static unsigned long bit_of(int fd)
{
	return 1UL << fd % NFDBITS;
}

static short events_of(fd_set *const sets[SETS], int fd)
{
	int events = 0;

	for (int i = 0; i < SETS; i++) {
		if (sets[i] && *word_of(sets[i], fd) & bit_of(fd))
			events |= asked[i];
	}
	return (short)events;
}

static bool holds_device(fd_set *const sets[SETS], int limit)
{
	for (int fd = 0; fd < limit && fd < (int)descriptor_top(); fd++) {
		if (descriptor_device(fd) && events_of(sets, fd))
			return true;
	}
	return false;
}

static int store_answers(fd_set *const sets[SETS], const struct pollfd *fds, nfds_t count)
{
	int ready = 0;

	for (nfds_t n = 0; n < count; n++) {
		if (fds[n].revents & POLLNVAL)
			return fail_with(EBADF);
	}
	for (const struct pollfd *entry = fds; entry < fds + count; entry++) {
		for (int i = 0; i < SETS; i++) {
			if (entry->events & asked[i] && entry->revents & answered[i])
				ready++;
			else if (sets[i])
				*word_of(sets[i], entry->fd) &= ~bit_of(entry->fd);
		}
	}
	return ready;
}

static int select_by_poll(fd_set *const sets[SETS], int limit, uint64_t timeout,
			  const sigset_t *mask)
{
	nfds_t room = 1, count = 0;
	struct pollfd *fds;

	for (int fd = 0; fd < limit; fd++)
		room += events_of(sets, fd) != 0;
	fds = alloca(room * sizeof(*fds));
	for (int fd = 0; fd < limit; fd++) {
		fds[count] = (struct pollfd){ .fd = fd, .events = events_of(sets, fd) };
		if (fds[count].events)
			count++;
	}
	if (wait_for_any(fds, count, timeout, mask) < 0)
		return -1;
	return store_answers(sets, fds, count);
}

EXPORT int select(int limit, fd_set *reads, fd_set *writes, fd_set *exceptions,
		  struct timeval *timeout)
{
	fd_set *const sets[SETS] = { reads, writes, exceptions };
	uint64_t wait = WAIT_FOREVER, deadline;
	int ready;

	if (!holds_device(sets, limit) ||
	    (timeout && (timeout->tv_sec < 0 || timeout->tv_usec < 0)))
		return NEXT(select)(limit, reads, writes, exceptions, timeout);
	if (timeout && timeout->tv_sec <= INT_MAX)
		wait = (uint64_t)timeout->tv_sec * ML_NS_PER_S +
		       (uint64_t)timeout->tv_usec * ML_NS_PER_US;
	deadline = deadline_after(wait);
	ready = select_by_poll(sets, limit, wait, NULL);
	if (timeout && wait != WAIT_FOREVER) {
		wait = time_until(deadline);
		timeout->tv_sec = (time_t)(wait / ML_NS_PER_S);
		timeout->tv_usec = (suseconds_t)(wait % ML_NS_PER_S / ML_NS_PER_US);
	}
	return ready;
}

EXPORT int pselect(int limit, fd_set *reads, fd_set *writes, fd_set *exceptions,
		   const struct timespec *timeout, const sigset_t *mask)
{
	fd_set *const sets[SETS] = { reads, writes, exceptions };

	if (!holds_device(sets, limit) || !timespec_is_valid(timeout))
		return NEXT(pselect)(limit, reads, writes, exceptions, timeout, mask);
	return select_by_poll(sets, limit, timeout_from_timespec(timeout), mask);
}
