// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The calls that copy and close descriptors. */
#include <stdio.h>
#include <unistd.h>

#include "sim/preload/attribute_write.h"
#include "sim/preload/device.h"
#include "sim/preload/intercept.h"
#include "sim/preload/quick.h"

/* The number leaves the table before another thread can be given it. */
static int close_device(int fd)
{
	struct device *device = device_get(fd);
	int result;

	if (descriptor_table_is_ours())
		descriptor_assign(fd, NULL);
	result = (int)syscall(SYS_close, fd);
	if (device) {
		device_follow_inheritance(device);
		device_put(device);
	}
	return result;
}

EXPORT int close(int fd)
{
	if (quick_is_lent(fd))
		return quick_close();
	if (descriptor_is_private(fd))
		return fail_with(EBADF);
	quick_forget(fd, fd);
	attribute_after_write(fd, 0);
	return descriptor_device(fd) ? close_device(fd) : NEXT(close)(fd);
}

/* stdio closes without going through close(). */
EXPORT int fclose(FILE *stream)
{
	int saved = errno;
	int fd = fileno(stream);
	struct device *device = device_get(fd);
	int result;

	errno = saved;
	quick_forget(fd, fd);
	attribute_flush_stream(stream);
	if (!device)
		return NEXT(fclose)(stream);
	descriptor_assign(fd, NULL);
	result = NEXT(fclose)(stream);
	device_put(device);
	return result;
}

EXPORT int close_range(unsigned int first, unsigned int last, int flags)
{
	unsigned int top = descriptor_top();

	quick_forget(first, last);
	if (first > last || first >= top)
		return NEXT(close_range)(first, last, flags);
	for (unsigned int fd = first; fd <= last && fd < top; fd++) {
		if (descriptor_is_private((int)fd))
			continue;
		if (descriptor_device((int)fd) && !(flags & CLOSE_RANGE_CLOEXEC))
			close((int)fd);
		else if (NEXT(close_range)(fd, fd, flags) < 0)
			return -1;
		descriptor_flags_changed((int)fd);
	}
	return last >= top ? NEXT(close_range)(top, last, flags) : 0;
}

EXPORT void closefrom(int first)
{
	int top = (int)descriptor_top();

	quick_forget(first > 0 ? first : 0, INT_MAX);
	for (int fd = first > 0 ? first : 0; fd < top; fd++)
		close(fd);
	NEXT(closefrom)(first > top ? first : top);
}

/* Takes the result of a call that made @copy from @fd. */
static int record_copy(int fd, int copy)
{
	struct device *device;

	if (copy < 0 || copy == fd)
		return copy;
	if (!descriptor_device(fd) && !descriptor_device(copy))
		return copy;
	if (!descriptor_table_is_ours()) {
		descriptor_hand_over(fd);
		return copy;
	}
	if (copy >= MAX_DESCRIPTORS) {
		NEXT(close)(copy);
		return fail_with(EMFILE);
	}
	device = device_get(fd);
	descriptor_assign(copy, device);
	if (device)
		device_put(device);
	descriptor_flags_changed(copy);
	return copy;
}

static int prepare_copy(int fd, int target)
{
	if (descriptor_is_private(fd))
		return fail_with(EBADF);
	quick_settle(fd);
	if (target >= 0 && target != fd) {
		quick_forget(target, target);
		attribute_after_write(target, 0);
	}
	if (descriptor_is_private(target) && descriptor_table_is_ours())
		return descriptor_vacate(target);
	return 0;
}

EXPORT int dup(int fd)
{
	if (prepare_copy(fd, -1) < 0)
		return -1;
	return record_copy(fd, NEXT(dup)(fd));
}

EXPORT int dup2(int fd, int target)
{
	if (prepare_copy(fd, target) < 0)
		return -1;
	return record_copy(fd, NEXT(dup2)(fd, target));
}

EXPORT int dup3(int fd, int target, int flags)
{
	if (prepare_copy(fd, target) < 0)
		return -1;
	return record_copy(fd, NEXT(dup3)(fd, target, flags));
}

/* The descriptor that stands for a device is open for both reading and writing. */
static int with_access_mode(int fd, int flags)
{
	struct device *device = device_get(fd);

	if (device) {
		flags = (flags & ~O_ACCMODE) | device->label.access_mode;
		device_put(device);
	}
	return flags;
}

EXPORT int fcntl(int fd, int command, ...)
{
	void *argument = OPTIONAL_ARGUMENT(command, void *);
	int result;

	if (descriptor_is_private(fd))
		return fail_with(EBADF);
	quick_settle(fd);
	result = NEXT(fcntl)(fd, command, argument);
	if (result < 0)
		return -1;
	switch (command) {
	case F_DUPFD:
	case F_DUPFD_CLOEXEC:
		return record_copy(fd, result);
	case F_GETFL:
		return with_access_mode(fd, result);
	case F_SETFD:
		descriptor_flags_changed(fd);
		return result;
	default:
		return result;
	}
}
EXPORT_ALIAS(fcntl64, fcntl);
