// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * epoll. The kernel watches a umad descriptor itself, but also wakes for work that yields no
 * message, such as a retry. Its events therefore carry a pointer to an interest, and are filtered.
 * A umad device is always writable, which the kernel cannot know; those events are added here.
 */
#include <sys/epoll.h>

#include "sim/preload/device.h"
#include "sim/preload/intercept.h"
#include "sim/preload/wait.h"

#define MAX_INTERESTS 4096
#define READ_EVENTS (EPOLLIN | EPOLLRDNORM)
#define WRITE_EVENTS (EPOLLOUT | EPOLLWRNORM)

struct interest {
	int epoll, fd;
	struct epoll_event wanted;
	bool write_event_due;
};

/* Under descriptor_table_lock(). */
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

static int register_interest(struct interest *interest, int operation,
			     const struct epoll_event *event)
{
	if (!interest)
		return fail_with(ENOSPC);
	if (tell_kernel(interest, operation, event->events) < 0)
		return -1;
	interest->wanted = *event;
	interest->write_event_due = event->events & WRITE_EVENTS;
	return 0;
}

EXPORT int epoll_ctl(int epoll, int operation, int fd, struct epoll_event *event)
{
	struct device *device = NULL;
	int result;

	if (operation != EPOLL_CTL_DEL && event)
		device = umad_get(fd);
	if (!device)
		return NEXT(epoll_ctl)(epoll, operation, fd, event);
	if (!__atomic_exchange_n(&device->always_watched, true, __ATOMIC_RELAXED))
		umad_file_watch(device->umad);
	descriptor_table_lock();
	result = register_interest(find_interest(epoll, fd), operation, event);
	descriptor_table_unlock();
	device_put(device);
	return result;
}

/* Nothing tells us when an interest ends, but the kernel refuses to modify one that has. */
static bool has_write_event(struct interest *interest, int epoll)
{
	int saved = errno;

	if (interest->epoll != epoll || !interest->write_event_due)
		return false;
	if (!descriptor_device(interest->fd) ||
	    tell_kernel(interest, EPOLL_CTL_MOD, interest->wanted.events) < 0)
		interest->write_event_due = false;
	errno = saved;
	return interest->write_event_due;
}

static bool any_write_event(int epoll)
{
	bool found = false;

	if (!__atomic_load_n(&interest_count, __ATOMIC_RELAXED))
		return false;
	descriptor_table_lock();
	for (unsigned int i = 0; i < interest_count; i++)
		found |= has_write_event(&interests[i], epoll);
	descriptor_table_unlock();
	return found;
}

static bool is_listed(const struct interest *interest, const struct epoll_event *events, int count)
{
	for (int i = 0; i < count; i++) {
		if (events[i].data.ptr == interest)
			return true;
	}
	return false;
}

static int add_write_events(int epoll, struct epoll_event *events, int room, int count)
{
	descriptor_table_lock();
	for (unsigned int i = 0; i < interest_count && count < room; i++) {
		struct interest *interest = &interests[i];

		if (interest->epoll != epoll || !interest->write_event_due ||
		    is_listed(interest, events, count))
			continue;
		events[count++] = (struct epoll_event){ .data.ptr = interest };
		if (interest->wanted.events & EPOLLONESHOT)
			tell_kernel(interest, EPOLL_CTL_MOD, EPOLLONESHOT);
	}
	descriptor_table_unlock();
	return count;
}

/* Puts the program's own data back. False if the event is to be dropped. */
static bool restore_event(struct epoll_event *event)
{
	struct interest *interest = event->data.ptr;
	struct epoll_event wanted;
	struct device *device;
	bool readable = true;
	bool write_event_due;

	if (event->data.u64 - (uintptr_t)interests >= sizeof(interests))
		return true;
	descriptor_table_lock();
	wanted = interest->wanted;
	write_event_due = interest->write_event_due;
	if (wanted.events & (EPOLLET | EPOLLONESHOT))
		interest->write_event_due = false;
	descriptor_table_unlock();

	device = umad_get(interest->fd);
	if (device) {
		readable = device_is_ready(device);
		device_put(device);
	}
	if (!readable && !write_event_due) {
		if (wanted.events & EPOLLONESHOT)
			tell_kernel(interest, EPOLL_CTL_MOD, wanted.events);
		return false;
	}
	event->events = wanted.events & WRITE_EVENTS;
	if (readable)
		event->events |= wanted.events & READ_EVENTS;
	event->data = wanted.data;
	return true;
}

static int restore_events(struct epoll_event *events, int count)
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
	uint64_t ms = (time_until(deadline) + ML_NS_PER_MS - 1) / ML_NS_PER_MS;

	if (deadline == WAIT_FOREVER)
		return -1;
	return ms < INT_MAX ? (int)ms : INT_MAX;
}

/* Takes the result of a first wait, and waits on if nothing of it is left. */
static int finish_wait(int epoll, struct epoll_event *events, int room, int count,
		       uint64_t deadline, const sigset_t *mask)
{
	for (;;) {
		int kept = restore_events(events, count);

		if (kept != 0 || count == 0)
			return kept;
		count = NEXT(epoll_pwait)(epoll, events, room, milliseconds_until(deadline), mask);
	}
}

/* With a write event to report there is no waiting. */
static int collect_with_write_events(int epoll, struct epoll_event *events, int room)
{
	int count = NEXT(epoll_pwait)(epoll, events, room, 0, NULL);

	if (count < 0)
		return -1;
	return restore_events(events, add_write_events(epoll, events, room, count));
}

EXPORT int epoll_pwait(int epoll, struct epoll_event *events, int room, int timeout,
		       const sigset_t *mask)
{
	uint64_t deadline = deadline_after(timeout_from_ms(timeout));
	int count;

	if (any_write_event(epoll))
		return collect_with_write_events(epoll, events, room);
	count = NEXT(epoll_pwait)(epoll, events, room, timeout, mask);
	return finish_wait(epoll, events, room, count, deadline, mask);
}

EXPORT int epoll_wait(int epoll, struct epoll_event *events, int room, int timeout)
{
	return epoll_pwait(epoll, events, room, timeout, NULL);
}

EXPORT int epoll_pwait2(int epoll, struct epoll_event *events, int room,
			const struct timespec *timeout, const sigset_t *mask)
{
	uint64_t deadline = deadline_after(timeout_from_timespec(timeout));
	int count;

	if (any_write_event(epoll))
		return collect_with_write_events(epoll, events, room);
	count = NEXT(epoll_pwait2)(epoll, events, room, timeout, mask);
	return finish_wait(epoll, events, room, count, deadline, mask);
}
