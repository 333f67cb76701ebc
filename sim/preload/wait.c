// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* poll and ppoll. The kernel is asked only about other descriptors, and to sleep. */
#include "sim/preload/wait.h"

#include <alloca.h>
#include <sched.h>

#include "sim/preload/device.h"
#include "sim/preload/intercept.h"

/* Nothing wakes a sleeper when its fabric ends, so it looks this often. */
#define LONGEST_SLEEP (500 * ML_NS_PER_MS)
#define SPIN_TIME (ML_NS_PER_MS / 10)

#define READ_EVENTS (POLLIN | POLLRDNORM)
#define WRITE_EVENTS (POLLOUT | POLLWRNORM)

int __poll_chk(struct pollfd *fds, nfds_t count, int timeout, size_t room);
int __ppoll_chk(struct pollfd *fds, nfds_t count, const struct timespec *timeout,
		const sigset_t *mask, size_t room);

struct readiness {
	nfds_t count, ready;
};

struct watch_list {
	struct device **devices;
	nfds_t count;
};

/* Fills in revents for the umad descriptors, and leaves the others alone. */
static inline struct readiness check_umads(struct pollfd *fds, nfds_t count)
{
	struct readiness umads = { 0 };

	for (struct pollfd *entry = fds; entry < fds + count; entry++) {
		struct device *device = umad_get(entry->fd);

		if (!device)
			continue;
		entry->revents = (short)(entry->events & WRITE_EVENTS);
		if (entry->events & READ_EVENTS && device_is_ready(device))
			entry->revents = (short)(entry->events & (READ_EVENTS | WRITE_EVENTS));
		device_put(device);
		umads.count++;
		umads.ready += entry->revents != 0;
	}
	return umads;
}

static int poll_once(struct pollfd *fds, nfds_t count, uint64_t timeout, const sigset_t *mask)
{
	struct timespec sleep = ml_timespec(timeout < LONGEST_SLEEP ? timeout : LONGEST_SLEEP);
	int ready = 0;

	if (signals_ppoll(fds, count, sleep, mask) < 0)
		return -1;
	check_umads(fds, count);
	for (nfds_t i = 0; i < count; i++)
		ready += fds[i].revents != 0;
	if (!ready && thread_signals.deferred)
		return fail_with(EINTR);
	return ready;
}

/* The last look comes after the deadline, so that a timeout record due by then is delivered. */
static int poll_until(struct pollfd *fds, nfds_t count, uint64_t deadline, const sigset_t *mask)
{
	uint64_t left;
	int ready;

	do {
		left = check_umads(fds, count).ready ? 0 : time_until(deadline);
		ready = poll_once(fds, count, left, mask);
	} while (ready == 0 && (left || time_until(deadline)));
	return ready;
}

static void stop_watching(void *argument)
{
	const struct watch_list *watched = argument;
	int saved = errno;

	for (nfds_t i = 0; i < watched->count; i++) {
		umad_file_unwatch(watched->devices[i]->umad);
		device_put(watched->devices[i]);
	}
	errno = saved;
}

static void start_watching(struct watch_list *watched, nfds_t room, const struct pollfd *fds,
			   nfds_t count)
{
	for (nfds_t i = 0; i < count && watched->count < room; i++) {
		struct device *device = umad_get(fds[i].fd);

		if (device) {
			umad_file_watch(device->umad);
			watched->devices[watched->count++] = device;
		}
	}
}

/* A deferred signal that only @mask lets in is still pending after the wait that it ended. */
static void deliver_under_mask(const sigset_t *mask)
{
	NEXT(ppoll)(NULL, 0, &(struct timespec){ 0 }, mask);
	errno = EINTR;
}

/* Signals are deferred while the devices are held, so a handler that jumps away leaks nothing. */
static int sleep_watching(struct pollfd *fds, nfds_t count, nfds_t umads, uint64_t timeout,
			  const sigset_t *mask)
{
	struct watch_list watched = { .devices = alloca((umads + 1) * sizeof(struct device *)) };
	int ready;

	start_watching(&watched, umads, fds, count);
	pthread_cleanup_push(stop_watching, &watched);
	ready = poll_until(fds, count, deadline_after(timeout), mask);
	pthread_cleanup_pop(true);
	if (ready < 0 && errno == EINTR && mask)
		deliver_under_mask(mask);
	return ready;
}

/* Another thread may be about to send, and waking from sleep takes longer than its MAD does. */
static struct readiness spin_briefly(struct pollfd *fds, nfds_t count)
{
	uint64_t deadline = deadline_after(SPIN_TIME);
	struct readiness umads;

	do {
		sched_yield();
		umads = check_umads(fds, count);
	} while (!umads.ready && time_until(deadline));
	return umads;
}

static inline int finish_wait(struct pollfd *fds, nfds_t count, struct readiness umads,
			      uint64_t timeout, const sigset_t *mask)
{
	cancellation_point();
	if (!umads.ready && timeout > SPIN_TIME && umads.count == count && !__libc_single_threaded)
		umads = spin_briefly(fds, count);
	if (!umads.ready && timeout)
		return sleep_watching(fds, count, umads.count, timeout, mask);
	if (umads.count == count)
		return (int)umads.ready;
	return poll_once(fds, count, 0, mask);
}

int wait_for_any(struct pollfd *fds, nfds_t count, uint64_t timeout, const sigset_t *mask)
{
	return finish_wait(fds, count, check_umads(fds, count), timeout, mask);
}

/* libc declares the array write-only, though the call reads it. */
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wunknown-warning-option"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"

EXPORT int poll(struct pollfd *fds, nfds_t count, int timeout)
{
	struct readiness umads = check_umads(fds, descriptor_top() ? count : 0);

	if (!umads.count)
		return NEXT(poll)(fds, count, timeout);
	return finish_wait(fds, count, umads, timeout_from_ms(timeout), NULL);
}

EXPORT int ppoll(struct pollfd *fds, nfds_t count, const struct timespec *timeout,
		 const sigset_t *mask)
{
	struct readiness umads = check_umads(fds, descriptor_top() ? count : 0);

	if (!umads.count || !timespec_is_valid(timeout))
		return NEXT(ppoll)(fds, count, timeout, mask);
	return finish_wait(fds, count, umads, timeout_from_timespec(timeout), mask);
}

EXPORT int __poll_chk(struct pollfd *fds, nfds_t count, int timeout, size_t room)
{
	if (room / sizeof(*fds) < count)
		__chk_fail();
	return poll(fds, count, timeout);
}

EXPORT int __ppoll_chk(struct pollfd *fds, nfds_t count, const struct timespec *timeout,
		       const sigset_t *mask, size_t room)
{
	if (room / sizeof(*fds) < count)
		__chk_fail();
	return ppoll(fds, count, timeout, mask);
}
