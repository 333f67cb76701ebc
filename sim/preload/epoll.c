// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * epoll. The kernel watches a umad descriptor itself, but also wakes for work that yields no
 * message, such as a retry. Its events therefore carry a pointer to an interest, and are sifted.
 */
#include <pthread.h>
#include <sys/epoll.h>

#include "sim/preload/device.h"
#include "sim/preload/intercept.h"
#include "sim/preload/wait.h"

#define MAX_INTERESTS 4096

struct interest {
	int epoll, fd;
	struct epoll_event wanted;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct interest interests[MAX_INTERESTS];
static unsigned int interest_count;

/* Entries are never removed: a program uses the same few pairs of numbers again. */
static struct interest *find_interest(int epoll, int fd)
{
	for (unsigned int i = 0; i < interest_count; i++) {
		if (interests[i].epoll == epoll && interests[i].fd == fd)
			return &interests[i];
	}
	if (interest_count == MAX_INTERESTS)
		return NULL;
	interests[interest_count] = (struct interest){ .epoll = epoll, .fd = fd };
	return &interests[__atomic_fetch_add(&interest_count, 1, __ATOMIC_RELAXED)];
}

static int tell_kernel(struct interest *interest, int operation, uint32_t events)
{
	struct epoll_event event = { .events = events, .data.ptr = interest };

	return NEXT(epoll_ctl)(interest->epoll, operation, interest->fd, &event);
}

static int register_interest(struct device *device, struct interest *interest, int operation,
			     const struct epoll_event *event)
{
	if (!interest)
		return fail_with(ENOSPC);
	if (!device->always_watched)
		umad_file_watch(device->umad);
	device->always_watched = true;
	if (tell_kernel(interest, operation, event->events) < 0)
		return -1;
	interest->wanted = *event;
	return 0;
}

EXPORT int epoll_ctl(int epoll, int operation, int fd, struct epoll_event *event)
{
	struct device *device = operation == EPOLL_CTL_DEL || !event ? NULL : umad_get(fd);
	int result;

	if (!device)
		return NEXT(epoll_ctl)(epoll, operation, fd, event);
	pthread_mutex_lock(&lock);
	result = register_interest(device, find_interest(epoll, fd), operation, event);
	pthread_mutex_unlock(&lock);
	device_put(device);
	return result;
}

/* Puts the program's own data back. False if the event is to be dropped. */
static bool restore_event(struct epoll_event *event)
{
	struct interest *interest = event->data.ptr;
	struct epoll_event wanted;
	struct device *device;
	bool ready = true;

	if (event->data.u64 - (uintptr_t)interests >= sizeof(interests))
		return true;
	pthread_mutex_lock(&lock);
	wanted = interest->wanted;
	pthread_mutex_unlock(&lock);
	device = umad_get(interest->fd);
	if (device) {
		ready = device_is_ready(device);
		device_put(device);
	}
	if (!ready && wanted.events & EPOLLONESHOT)
		tell_kernel(interest, EPOLL_CTL_MOD, wanted.events);
	event->data = wanted.data;
	return ready;
}

static int sift(struct epoll_event *events, int count)
{
	int kept = 0;

	for (int i = 0; i < count; i++) {
		if (restore_event(&events[i]))
			events[kept++] = events[i];
	}
	return count < 0 ? count : kept;
}

static int milliseconds_until(uint64_t deadline)
{
	uint64_t ms = (time_until(deadline) + NS_PER_MS - 1) / NS_PER_MS;

	if (deadline == WAIT_FOREVER)
		return -1;
	return ms < INT_MAX ? (int)ms : INT_MAX;
}

/* Takes the result of a first wait, and waits on if nothing of it is left. */
static int finish_wait(int epoll, struct epoll_event *events, int room, int count,
		       uint64_t deadline, const sigset_t *mask)
{
	int kept;

	while ((kept = sift(events, count)) == 0 && count > 0)
		count = NEXT(epoll_pwait)(epoll, events, room, milliseconds_until(deadline), mask);
	return kept;
}

EXPORT int epoll_pwait(int epoll, struct epoll_event *events, int room, int timeout,
		       const sigset_t *mask)
{
	uint64_t deadline = deadline_after(timeout_from_ms(timeout));

	return finish_wait(epoll, events, room,
			   NEXT(epoll_pwait)(epoll, events, room, timeout, mask), deadline, mask);
}

EXPORT int epoll_wait(int epoll, struct epoll_event *events, int room, int timeout)
{
	return epoll_pwait(epoll, events, room, timeout, NULL);
}

EXPORT int epoll_pwait2(int epoll, struct epoll_event *events, int room,
			const struct timespec *timeout, const sigset_t *mask)
{
	uint64_t deadline = deadline_after(timeout_from_timespec(timeout));

	return finish_wait(epoll, events, room,
			   NEXT(epoll_pwait2)(epoll, events, room, timeout, mask), deadline, mask);
}
