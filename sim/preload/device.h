/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Open umad, issm and uverbs devices, and the table that finds one by descriptor without a lock. */
#ifndef MADLAB_SIM_PRELOAD_DEVICE_H
#define MADLAB_SIM_PRELOAD_DEVICE_H

#include <sys/single_threaded.h>

#include "sim/host/tree.h"
#include "sim/preload/signals.h"
#include "sim/umad/file.h"
#include "sim/verbs/uverbs.h"

/* Linux's default ceiling. The table is address space; only the pages in use cost memory. */
#define MAX_DESCRIPTORS (1 << 20)

/* Where private descriptors go: above the numbers that shells let scripts use. */
#define FIRST_SPARE_DESCRIPTOR 32

/* These are reused and never freed, so a lookup that races with close() touches valid memory. */
struct device {
	struct umad_file *umad; /* NULL for any other kind */
	struct uverbs_file *uverbs;
	struct fabric *fabric;
	struct port *issm_port;
	struct umad_label label; /* of an issm device too */
	unsigned int holds;	 /* one for each descriptor, and for each call in progress */
	unsigned int descriptors;
	bool in_use;
	bool always_watched;
	struct device *next;
};

struct descriptor_table {
	unsigned int top; /* above every descriptor that was ever entered */
	struct device *devices[MAX_DESCRIPTORS];
	struct device *private_to[MAX_DESCRIPTORS]; /* the program must not see or disturb these */
};

extern struct descriptor_table descriptor_table;

/* Orders changes to the table, and is safe against signals and fork(). Readers need none. */
void descriptor_table_lock(void);
void descriptor_table_unlock(void);

int device_open(const struct sysfs_entry *entry, int flags);

/* Whether @fd proves to be a umad file from before exec. */
bool device_adopt(int fd);

/* Records that @fd now refers to @device, or to none. */
void descriptor_assign(int fd, struct device *device);

/* Moves a private descriptor away from number @fd, which the program wants. */
int descriptor_vacate(int fd);

/* False in a child of vfork(), which shares the table but not the descriptors. */
bool descriptor_table_is_ours(void);

/* Lets the private descriptors survive exec exactly if one of the program's does. */
void device_follow_inheritance(struct device *device);
void descriptor_flags_changed(int fd);

/* For a child of vfork() that has copied @fd: lets what is behind it survive exec. */
void descriptor_hand_over(int fd);

void device_release(struct device *device);

/* Says that the fabric has ended and fails with EIO, as after the removal of a real device. */
int device_fail_ended(void);

static inline unsigned int descriptor_top(void)
{
	return __atomic_load_n(&descriptor_table.top, __ATOMIC_RELAXED);
}

static inline struct device *descriptor_device(int fd)
{
	if ((unsigned int)fd >= descriptor_top())
		return NULL;
	return __atomic_load_n(&descriptor_table.devices[fd], __ATOMIC_ACQUIRE);
}

static inline bool descriptor_is_private(int fd)
{
	return (unsigned int)fd < descriptor_top() &&
	       __atomic_load_n(&descriptor_table.private_to[fd], __ATOMIC_RELAXED);
}

static inline void device_drop_hold(struct device *device)
{
	unsigned int left;

	if (__libc_single_threaded)
		left = --device->holds;
	else
		left = __atomic_sub_fetch(&device->holds, 1, __ATOMIC_ACQ_REL);
	if (left == 0)
		device_release(device);
}

static inline void device_put(struct device *device)
{
	device_drop_hold(device);
	signals_resume();
}

struct device *device_get_shared(int fd);

/*
 * The device behind @fd, or NULL for any other descriptor. Until device_put(), the device stays
 * open and this thread's signals are deferred.
 */
static inline struct device *device_get(int fd)
{
	struct device *device;

	if (!descriptor_device(fd))
		return NULL;
	signals_defer();
	if (__libc_single_threaded) {
		device = descriptor_device(fd);
		if (device)
			device->holds++;
	} else {
		device = device_get_shared(fd);
	}
	if (!device)
		signals_resume();
	return device;
}

/* The same, for umad devices alone. */
static inline struct device *umad_get(int fd)
{
	struct device *device = device_get(fd);

	if (!device || device->umad)
		return device;
	device_put(device);
	return NULL;
}

static inline bool device_has_ended(const struct device *device)
{
	return __atomic_load_n(&device->fabric->header->ended, __ATOMIC_RELAXED);
}

/* Whether a read would return without waiting. */
static inline bool device_is_ready(const struct device *device)
{
	return device_has_ended(device) || umad_file_readable(device->umad);
}

#endif
