// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* read, write and ioctl. On a umad descriptor they make no system call unless they must wait. */
#include <poll.h>
#include <rdma/ib_user_mad.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/uio.h>
#include <unistd.h>

#include "sim/preload/device.h"
#include "sim/preload/direct.h"
#include "sim/preload/intercept.h"
#include "sim/preload/wait.h"

/* An inherited umad descriptor is an epoll one to the kernel, which refuses I/O on it. */
static bool proves_inherited(int fd, ssize_t result)
{
	return result < 0 && errno == EINVAL && !descriptor_device(fd) && device_adopt(fd);
}

/* Which signal ended a wait is not known, so a read restarts only if any of them would let it. */
static bool handlers_restart(void)
{
	static const int faults[] = { SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT };
	struct sigaction action;
	sigset_t irrelevant;

	pthread_sigmask(SIG_BLOCK, NULL, &irrelevant);
	for (size_t i = 0; i < ML_COUNT(faults); i++)
		sigaddset(&irrelevant, faults[i]);
	for (int number = 1; number < NSIG; number++) {
		if (!sigismember(&irrelevant, number) && sigaction(number, NULL, &action) == 0 &&
		    action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN &&
		    !(action.sa_flags & SA_RESTART))
			return false;
	}
	return true;
}

static bool wait_to_read(int fd)
{
	struct pollfd readable = { .fd = fd, .events = POLLIN };

	if (NEXT(fcntl)(fd, F_GETFL) & O_NONBLOCK)
		return false;
	if (wait_for_any(&readable, 1, WAIT_FOREVER, NULL) >= 0)
		return true;
	if (errno != EINTR)
		return false;
	return handlers_restart() || !fail_with(EINTR);
}

static ssize_t read_umad(int fd, void *buffer, size_t size)
{
	ssize_t result;

	cancellation_point();
	do {
		struct device *device = device_get(fd);

		if (!device)
			return fail_with(EBADF);
		if (!device->umad)
			result = fail_with(EINVAL);
		else if (device_has_ended(device))
			result = device_fail_ended();
		else
			result = umad_file_read(device->umad, buffer, size);
		device_put(device);
	} while (result < 0 && errno == EAGAIN && wait_to_read(fd));
	return result;
}

static ssize_t write_umad(int fd, const void *buffer, size_t size)
{
	struct device *device = umad_get(fd);
	ssize_t result;

	if (!device)
		return fail_with(EINVAL);
	result = device_has_ended(device) ? device_fail_ended()
					  : umad_file_write(device->umad, buffer, size);
	device_put(device);
	return result;
}

EXPORT ssize_t read(int fd, void *buffer, size_t size)
{
	if (fd == DIRECT_FD)
		return direct_read(buffer, size);
	if (!descriptor_device(fd)) {
		ssize_t result = NEXT(read)(fd, buffer, size);

		if (!proves_inherited(fd, result))
			return result;
	}
	return read_umad(fd, buffer, size);
}

EXPORT ssize_t __read_chk(int fd, void *buffer, size_t size, size_t room)
{
	if (size > room)
		__chk_fail();
	return read(fd, buffer, size);
}

EXPORT ssize_t write(int fd, const void *buffer, size_t size)
{
	if (!descriptor_device(fd)) {
		ssize_t result = NEXT(write)(fd, buffer, size);

		if (!proves_inherited(fd, result))
			return result;
	}
	return write_umad(fd, buffer, size);
}

/* The driver has no vector calls, so the kernel makes each part a message of its own. */
static ssize_t transfer_parts(int fd, const struct iovec *parts, int count, bool writing)
{
	ssize_t total = 0;

	for (const struct iovec *part = parts; part < parts + count; part++) {
		ssize_t done;

		if (!part->iov_len)
			continue;
		done = writing ? write_umad(fd, part->iov_base, part->iov_len)
			       : read_umad(fd, part->iov_base, part->iov_len);
		if (done < 0)
			return total ?: -1;
		total += done;
		if ((size_t)done != part->iov_len)
			break;
	}
	return total;
}

EXPORT ssize_t readv(int fd, const struct iovec *parts, int count)
{
	if (!descriptor_device(fd)) {
		ssize_t result = NEXT(readv)(fd, parts, count);

		if (!proves_inherited(fd, result))
			return result;
	}
	return transfer_parts(fd, parts, count, false);
}

EXPORT ssize_t writev(int fd, const struct iovec *parts, int count)
{
	if (!descriptor_device(fd)) {
		ssize_t result = NEXT(writev)(fd, parts, count);

		if (!proves_inherited(fd, result))
			return result;
	}
	return transfer_parts(fd, parts, count, true);
}

EXPORT int ioctl(int fd, unsigned long request, ...)
{
	void *argument = OPTIONAL_ARGUMENT(request, void *);
	struct device *device;
	int result;

	if (_IOC_TYPE(request) != IB_IOCTL_MAGIC) {
		result = NEXT(ioctl)(fd, request, argument);
		if (request == FIOCLEX || request == FIONCLEX)
			descriptor_flags_changed(fd);
		return result;
	}
	if (!descriptor_device(fd))
		device_adopt(fd);
	device = umad_get(fd);
	if (!device)
		return NEXT(ioctl)(fd, request, argument);
	result = device_has_ended(device)
			 ? device_fail_ended()
			 : umad_file_ioctl(device->umad, (unsigned int)request, argument);
	device_put(device);
	return result;
}
