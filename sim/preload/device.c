// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/preload/device.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "sim/preload/attach.h"
#include "sim/preload/intercept.h"
#include "sim/umad/issm.h"
#include "sim/umad/transaction.h"

/* opensm, for one, would retry and log for ever. */
#define MAX_CALLS_AFTER_END 100
#define EXIT_FABRIC_ENDED 125

struct descriptor_table descriptor_table;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct device *all_devices;
static pid_t table_owner;

static void lock_table(void)
{
	pthread_mutex_lock(&lock);
}

static void unlock_table(void)
{
	pthread_mutex_unlock(&lock);
}

/* The calls that other threads had in progress will never end in the child. */
static void reset_in_child(void)
{
	table_owner = getpid();
	for (struct device *device = all_devices; device; device = device->next)
		device->holds = device->descriptors;
	unlock_table();
}

static void claim_table(void)
{
	table_owner = getpid();
	pthread_atfork(lock_table, unlock_table, reset_in_child);
}

bool descriptor_table_is_ours(void)
{
	return getpid() == table_owner;
}

static struct device *new_device(struct fabric *fabric)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	struct device *device;

	pthread_once(&once, claim_table);
	lock_table();
	for (device = all_devices; device && device->in_use;)
		device = device->next;
	if (!device && (device = calloc(1, sizeof(*device)))) {
		device->fabric = fabric;
		device->next = all_devices;
		all_devices = device;
	}
	if (device) {
		device->in_use = true;
		__atomic_store_n(&device->holds, 1, __ATOMIC_RELEASE);
	}
	unlock_table();
	return device;
}

/* Call it with the table locked. */
static struct device *store(struct device **column, int fd, struct device *device)
{
	if ((unsigned int)fd >= MAX_DESCRIPTORS)
		return NULL;
	if ((unsigned int)fd >= descriptor_table.top)
		__atomic_store_n(&descriptor_table.top, fd + 1, __ATOMIC_RELAXED);
	return __atomic_exchange_n(&column[fd], device, __ATOMIC_ACQ_REL);
}

static void mark_private(struct umad_file *umad, struct device *owner)
{
	const int *fds = umad_file_private_fds(umad);

	lock_table();
	for (int i = 0; i < UMAD_PRIVATE_FDS; i++)
		store(descriptor_table.private_to, fds[i], owner);
	unlock_table();
}

void descriptor_assign(int fd, struct device *device)
{
	struct device *old;

	if (device)
		__atomic_add_fetch(&device->holds, 1, __ATOMIC_RELAXED);
	lock_table();
	old = store(descriptor_table.devices, fd, device);
	if (device)
		device->descriptors++;
	if (old)
		old->descriptors--;
	unlock_table();
	if (old)
		device_put(old);
}

struct device *device_get_shared(int fd)
{
	struct device *device;

	while ((device = descriptor_device(fd))) {
		unsigned int holds = __atomic_load_n(&device->holds, __ATOMIC_RELAXED);

		if (!holds || !__atomic_compare_exchange_n(&device->holds, &holds, holds + 1, true,
							   __ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
			continue;
		if (descriptor_device(fd) == device)
			break;
		device_put(device);
	}
	return device;
}

void device_release(struct device *device)
{
	int saved = errno;

	if (device->umad) {
		if (device->always_watched)
			umad_file_unwatch(device->umad);
		mark_private(device->umad, NULL);
		umad_file_release(device->umad);
	} else if (device->issm_port) {
		transaction_begin(device->fabric);
		issm_refresh(device->fabric, device->issm_port);
		transaction_end(device->fabric);
	}
	lock_table();
	device->umad = NULL;
	device->issm_port = NULL;
	device->always_watched = false;
	device->in_use = false;
	unlock_table();
	errno = saved;
}

/* The GSI half of a pair keeps QP0 too, for the sake of tools that know nothing of pairs. */
static enum umad_qps queue_pairs(const struct host_port *port)
{
	if (host_port_is_ethernet(port))
		return UMAD_QP1;
	return port->device->planes_of ? UMAD_QP0 : UMAD_QP0 | UMAD_QP1;
}

static int open_into(struct device *device, const struct sysfs_entry *entry, int flags)
{
	const struct host_port *port = &entry->port;
	int fd = -1;

	if (entry->item->type == SYSFS_UMAD) {
		device->umad =
			umad_file_open(port->fabric, port->port, queue_pairs(port), flags, &fd);
		return device->umad ? fd : -1;
	}
	if (entry->item->type != SYSFS_ISSM || host_port_is_ethernet(port))
		return fail_with(EOPNOTSUPP);
	device->issm_port = port->port;
	return issm_open(port->fabric, port->port, flags);
}

static bool is_inheritable(int fd)
{
	return NEXT(fcntl)(fd, F_GETFD) == 0;
}

static void publish(struct device *device, int fd)
{
	if (device->umad)
		mark_private(device->umad, device);
	descriptor_assign(fd, device);
}

/* Moves the private descriptors from @first to @last. Those that cannot be moved stay. */
static bool move_private(struct device *device, int first, int last)
{
	int *fds = umad_file_private_fds(device->umad);
	bool all = true;

	lock_table();
	for (int i = 0; i < UMAD_PRIVATE_FDS; i++) {
		int old = fds[i], moved;

		if (old < first || old > last)
			continue;
		moved = NEXT(fcntl)(old, is_inheritable(old) ? F_DUPFD : F_DUPFD_CLOEXEC,
				    FIRST_SPARE_DESCRIPTOR);
		all &= moved >= 0;
		if (moved < 0)
			continue;
		__atomic_store_n(&fds[i], moved, __ATOMIC_RELAXED);
		store(descriptor_table.private_to, moved, device);
		store(descriptor_table.private_to, old, NULL);
		sys_close(old);
	}
	unlock_table();

	/* Any ioctl has the file note the new numbers for its heirs. */
	umad_file_ioctl(device->umad, 0, NULL);
	return all;
}

int descriptor_vacate(int fd)
{
	struct device *device = __atomic_load_n(&descriptor_table.private_to[fd], __ATOMIC_ACQUIRE);

	return !device || move_private(device, fd, fd) ? 0 : fail_with(EMFILE);
}

int device_open(const struct sysfs_entry *entry, int flags)
{
	struct device *device = new_device(entry->host->fabric);
	int fd;

	if (!device)
		return -1;
	fd = open_into(device, entry, flags);
	if (fd >= MAX_DESCRIPTORS) {
		NEXT(close)(fd);
		fd = fail_with(EMFILE);
	}
	if (fd >= 0)
		publish(device, fd);
	if (fd >= 0 && device->umad)
		move_private(device, 0, FIRST_SPARE_DESCRIPTOR - 1);
	device_put(device);
	return fd;
}

/* Two inherited copies of one descriptor are one device, and share its private descriptors. */
static void adopt_into(struct device *device, int fd)
{
	int *fds = umad_file_private_fds(device->umad);

	if (!descriptor_is_private(fds[0])) {
		publish(device, fd);
		return;
	}
	descriptor_assign(fd, descriptor_table.private_to[fds[0]]);
	memset(fds, -1, UMAD_PRIVATE_FDS * sizeof(*fds));
}

bool device_adopt(int fd)
{
	int saved = errno;
	const struct host *host = fd < MAX_DESCRIPTORS ? attached_host_quietly() : NULL;
	struct device *device = host ? new_device(host->fabric) : NULL;
	bool adopted = false;

	if (device) {
		device->umad = umad_file_adopt(host->fabric, fd);
		adopted = device->umad;
		if (adopted)
			adopt_into(device, fd);
		device_put(device);
	}
	errno = saved;
	return adopted;
}

void device_follow_inheritance(struct device *device)
{
	int saved = errno, flags = FD_CLOEXEC;

	if (!device->umad || !device->descriptors)
		return;
	for (int fd = 0; fd < (int)descriptor_top() && flags; fd++) {
		if (descriptor_device(fd) == device && is_inheritable(fd))
			flags = 0;
	}
	for (int i = 0; i < UMAD_PRIVATE_FDS; i++)
		NEXT(fcntl)(umad_file_private_fds(device->umad)[i], F_SETFD, flags);
	errno = saved;
}

void descriptor_flags_changed(int fd)
{
	struct device *device = device_get(fd);

	if (device) {
		device_follow_inheritance(device);
		device_put(device);
	}
}

int device_fail_ended(void)
{
	static unsigned int calls;

	attached_host();
	if (__atomic_add_fetch(&calls, 1, __ATOMIC_RELAXED) > MAX_CALLS_AFTER_END)
		_exit(EXIT_FABRIC_ENDED);
	return fail_with(EIO);
}
