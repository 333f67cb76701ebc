// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* read, write and ioctl. On a umad descriptor they make no system call unless they must wait. */
#include <poll.h>
#include <rdma/ib_user_mad.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#include "sim/preload/attribute.h"
#include "sim/preload/attribute_write.h"
#include "sim/preload/device.h"
#include "sim/preload/intercept.h"
#include "sim/preload/quick.h"
#include "sim/preload/socket.h"
#include "sim/preload/wait.h"

/* An inherited umad descriptor is an epoll one to the kernel, which refuses I/O on it. */
static bool proves_inherited(int fd, ssize_t result)
{
	return result < 0 && errno == EINVAL && !descriptor_device(fd) && device_adopt(fd);
}

/* Returns 0 if the device can be used, unless it was opened with the mode @refused. */
ML_INLINE int check_access(const struct device *device, int refused)
{
	if (device->label.access_mode == refused)
		return fail_with(EBADF);
	if (!device->umad && !(device->uverbs && refused == O_RDONLY))
		return fail_with(EINVAL);
	return device_has_ended(device) ? device_fail_ended() : 0;
}

static ssize_t read_once(struct device *device, void *buffer, size_t size)
{
	if (check_access(device, O_WRONLY))
		return -1;
	if (!buffer && size)
		return fail_with(umad_file_readable(device->umad) ? EFAULT : EAGAIN);
	return umad_file_read(device->umad, buffer, size);
}

static bool is_blocking(int fd)
{
	return !(NEXT(fcntl)(fd, F_GETFL) & O_NONBLOCK);
}

static ssize_t read_umad(int fd, void *buffer, size_t size)
{
	unsigned int interruptions = thread_signals.interruptions;

	cancellation_point();
	for (;;) {
		struct pollfd readable = { .fd = fd, .events = POLLIN };
		struct device *device = device_get(fd);
		ssize_t result;

		if (!device)
			return fail_with(EBADF);
		result = read_once(device, buffer, size);
		device_put(device);
		if (result >= 0 || errno != EAGAIN || !is_blocking(fd))
			return result;
		if (thread_signals.interruptions != interruptions)
			return fail_with(EINTR);
		if (wait_for_any(&readable, 1, WAIT_FOREVER, NULL) < 0 && errno != EINTR)
			return -1;
	}
}

static ssize_t write_once(struct device *device, const void *buffer, size_t size)
{
	if (check_access(device, O_RDONLY))
		return -1;
	if (!buffer && size)
		return fail_with(EFAULT);
	if (!device->umad)
		return uverbs_write(device->uverbs, buffer, size);
	return umad_file_write(device->umad, buffer, size);
}

static ssize_t write_device(int fd, const void *buffer, size_t size)
{
	struct device *device = device_get(fd);
	ssize_t result;

	if (!device)
		return fail_with(EBADF);
	result = write_once(device, buffer, size);
	device_put(device);
	return result;
}

EXPORT ssize_t read(int fd, void *buffer, size_t size)
{
	if (quick_is_lent(fd))
		return quick_read(buffer, size);
	if (!descriptor_device(fd)) {
		ssize_t result = NEXT(read)(fd, buffer, size);

		if (!proves_inherited(fd, result))
			return attribute_after_read(fd, result);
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
	if (!descriptor_device(fd) && socket_is_rdma_netlink(fd))
		return send(fd, buffer, size, 0);
	if (!descriptor_device(fd)) {
		ssize_t result = NEXT(write)(fd, buffer, size);

		if (!proves_inherited(fd, result))
			return attribute_after_write(fd, result);
	}
	return write_device(fd, buffer, size);
}

/* The driver has no vector calls, so the kernel makes each part a message of its own. */
static ssize_t transfer_parts(int fd, const struct iovec *parts, int count, bool writing)
{
	ssize_t total = 0;

	for (const struct iovec *part = parts; part < parts + count; part++) {
		ssize_t done;

		if (!part->iov_len)
			continue;
		done = writing ? write_device(fd, part->iov_base, part->iov_len)
			       : read_umad(fd, part->iov_base, part->iov_len);
		if (done < 0)
			return total > 0 ? total : -1;
		total += done;
		if ((size_t)done != part->iov_len)
			break;
	}
	return total;
}

EXPORT ssize_t readv(int fd, const struct iovec *parts, int count)
{
	quick_settle(fd);
	if (!descriptor_device(fd)) {
		ssize_t result = NEXT(readv)(fd, parts, count);

		if (!proves_inherited(fd, result))
			return attribute_after_read(fd, result);
	}
	return transfer_parts(fd, parts, count, false);
}

EXPORT ssize_t writev(int fd, const struct iovec *parts, int count)
{
	if (!descriptor_device(fd)) {
		ssize_t result = NEXT(writev)(fd, parts, count);

		if (!proves_inherited(fd, result))
			return attribute_after_write(fd, result);
	}
	return transfer_parts(fd, parts, count, true);
}

/* Linux answers these for any file, without asking its driver. */
static bool is_generic_request(unsigned long request)
{
	return request == FIOCLEX || request == FIONCLEX || request == FIONBIO ||
	       request == FIOASYNC;
}

static int ioctl_device(struct device *device, unsigned int request, void *argument)
{
	if ((!device->umad && !device->uverbs) || _IOC_TYPE(request) != IB_IOCTL_MAGIC)
		return fail_with(ENOTTY);
	if (device_has_ended(device))
		return device_fail_ended();
	if (device->uverbs)
		return uverbs_ioctl(device->uverbs, request, argument);
	return umad_file_ioctl(device->umad, request, argument);
}

EXPORT int ioctl(int fd, unsigned long request, ...)
{
	void *argument = OPTIONAL_ARGUMENT(request, void *);
	struct device *device;
	int result;

	if (is_generic_request(request)) {
		result = NEXT(ioctl)(fd, request, argument);
		if (request == FIOCLEX || request == FIONCLEX)
			descriptor_flags_changed(fd);
		return result;
	}
	if (_IOC_TYPE(request) == IB_IOCTL_MAGIC && !descriptor_device(fd))
		device_adopt(fd);
	device = device_get(fd);
	if (!device)
		return NEXT(ioctl)(fd, request, argument);
	result = ioctl_device(device, (unsigned int)request, argument);
	device_put(device);
	return result;
}
