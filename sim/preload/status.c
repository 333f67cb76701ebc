// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* stat and its relatives. A simulated device is /dev/null with another number. */
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "sim/preload/attribute.h"
#include "sim/preload/device.h"
#include "sim/preload/intercept.h"
#include "sim/preload/path.h"
#include "sim/preload/quick.h"

/* What to ask the kernel about. */
struct stat_target {
	const char *name;
	dev_t device_number; /* 0 unless it is a simulated device */
	struct path path;
};

static void find_target(struct stat_target *target, int directory, const char *name, int flags)
{
	bool by_descriptor = flags & AT_EMPTY_PATH && (!name || !name[0]);
	struct device *device = by_descriptor ? device_get(directory) : NULL;

	target->name = path_resolve(&target->path, directory, name,
				    flags & AT_SYMLINK_NOFOLLOW ? PATH_NOFOLLOW : 0);
	target->device_number = 0;
	if (device) {
		target->name = ANY_DEVICE;
		target->device_number = device->label.device_number;
		device_put(device);
	} else if (path_is(&target->path, SYSFS_CHARDEV)) {
		target->device_number = sysfs_device_number(&target->path.place.entry);
	}
}

/* Programs compare inode numbers to tell whether two files are one. */
static ino_t inode_of(dev_t device_number)
{
	return UINT32_MAX - device_number;
}

EXPORT int fstatat(int directory, const char *name, struct stat *status, int flags)
{
	struct stat_target target;

	find_target(&target, directory, name, flags);
	if (NEXT(fstatat)(directory, target.name, status, flags) < 0)
		return -1;
	if (target.device_number) {
		status->st_rdev = target.device_number;
		status->st_ino = inode_of(target.device_number);
	}
	return 0;
}
EXPORT_ALIAS(fstatat64, fstatat);

EXPORT int statx(int directory, const char *name, int flags, unsigned int mask,
		 struct statx *status)
{
	struct stat_target target;

	find_target(&target, directory, name, flags);
	if (NEXT(statx)(directory, target.name, flags, mask, status) < 0)
		return -1;
	if (target.device_number) {
		status->stx_rdev_major = major(target.device_number);
		status->stx_rdev_minor = minor(target.device_number);
		status->stx_ino = inode_of(target.device_number);
	}
	return 0;
}

EXPORT int stat(const char *name, struct stat *status)
{
	return fstatat(AT_FDCWD, name, status, 0);
}
EXPORT_ALIAS(stat64, stat);

EXPORT int lstat(const char *name, struct stat *status)
{
	return fstatat(AT_FDCWD, name, status, AT_SYMLINK_NOFOLLOW);
}
EXPORT_ALIAS(lstat64, lstat);

EXPORT int fstat(int fd, struct stat *status)
{
	if (descriptor_device(fd))
		return fstatat(fd, "", status, AT_EMPTY_PATH);
	if (NEXT(fstat)(fd, status) < 0)
		return -1;
	if (status->st_nlink || !S_ISREG(status->st_mode) || status->st_size >= SYSFS_TEXT_MAX)
		return 0;
	/* It may be from quick_open(), and must look like the file that stat() finds. */
	quick_settle(fd);
	attribute_refresh(fd);
	return NEXT(fstat)(fd, status);
}
EXPORT_ALIAS(fstat64, fstat);

/* What programs built for glibc 2.32 and older call. */
int __xstat(int version, const char *name, struct stat *status);
int __lxstat(int version, const char *name, struct stat *status);
int __fxstat(int version, int fd, struct stat *status);
int __fxstatat(int version, int directory, const char *name, struct stat *status, int flags);

EXPORT int __xstat(int version __attribute__((unused)), const char *name, struct stat *status)
{
	return stat(name, status);
}
EXPORT_ALIAS(__xstat64, __xstat);

EXPORT int __lxstat(int version __attribute__((unused)), const char *name, struct stat *status)
{
	return lstat(name, status);
}
EXPORT_ALIAS(__lxstat64, __lxstat);

EXPORT int __fxstat(int version __attribute__((unused)), int fd, struct stat *status)
{
	return fstat(fd, status);
}
EXPORT_ALIAS(__fxstat64, __fxstat);

EXPORT int __fxstatat(int version __attribute__((unused)), int directory, const char *name,
		      struct stat *status, int flags)
{
	return fstatat(directory, name, status, flags);
}
EXPORT_ALIAS(__fxstatat64, __fxstatat);
