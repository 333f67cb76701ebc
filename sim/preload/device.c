// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/preload/device.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "sim/preload/attach.h"
#include "sim/preload/environment.h"
#include "sim/preload/fuzz_hook.h"
#include "sim/preload/intercept.h"
#include "sim/preload/quick.h"
#include "sim/umad/issm.h"
#include "sim/umad/process_lock.h"

/* opensm, for one, would retry and log for ever. */
#define MAX_CALLS_AFTER_END 100

#define ISSM_RETRY_NS (10 * ML_NS_PER_MS)

struct descriptor_table descriptor_table;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct device *all_devices;
static pid_t table_owner;

/* The child of vfork() that has handed a device over. It runs on its parent's thread variables. */
static THREAD_LOCAL pid_t handing_over;

void descriptor_table_lock(void)
{
	signals_defer();
	pthread_mutex_lock(&lock);
}

void descriptor_table_unlock(void)
{
	pthread_mutex_unlock(&lock);
	signals_resume();
}

/* The calls that other threads had in progress will never end in the child. */
static void reset_in_child(void)
{
	table_owner = getpid();
	for (struct device *device = all_devices; device; device = device->next)
		device->holds = device->descriptors;
	descriptor_table_unlock();
}

static void claim_table(void)
{
	table_owner = getpid();
	pthread_atfork(descriptor_table_lock, descriptor_table_unlock, reset_in_child);
}

bool descriptor_table_is_ours(void)
{
	return getpid() == table_owner;
}

static struct device *unused_device(struct fabric *fabric)
{
	struct device *device;

	for (device = all_devices; device; device = device->next) {
		if (!device->in_use)
			return device;
	}
	device = calloc(1, sizeof(*device));
	if (!device)
		return NULL;
	device->fabric = fabric;
	device->next = all_devices;
	all_devices = device;
	return device;
}

/* Like device_get(), it is undone by device_put(). */
static struct device *new_device(struct fabric *fabric)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	struct device *device;

	signals_defer();
	pthread_once(&once, claim_table);
	descriptor_table_lock();
	device = unused_device(fabric);
	if (device) {
		device->in_use = true;
		__atomic_store_n(&device->holds, 1, __ATOMIC_RELEASE);
	}
	descriptor_table_unlock();
	if (!device)
		signals_resume();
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

	descriptor_table_lock();
	for (int i = 0; i < UMAD_PRIVATE_FDS; i++)
		store(descriptor_table.private_to, fds[i], owner);
	descriptor_table_unlock();
}

void descriptor_assign(int fd, struct device *device)
{
	struct device *old;

	signals_defer();
	if (device)
		__atomic_add_fetch(&device->holds, 1, __ATOMIC_RELAXED);
	descriptor_table_lock();
	old = store(descriptor_table.devices, fd, device);
	if (device)
		device->descriptors++;
	if (old)
		old->descriptors--;
	descriptor_table_unlock();
	if (old)
		device_drop_hold(old);
	signals_resume();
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
		device_drop_hold(device);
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
	} else if (device->uverbs) {
		uverbs_release(device->uverbs);
	} else if (device->issm_port) {
		process_lock(device->fabric);
		issm_closed(device->fabric, device->issm_port);
		process_unlock(device->fabric);
	}
	descriptor_table_lock();
	device->umad = NULL;
	device->uverbs = NULL;
	device->issm_port = NULL;
	device->always_watched = false;
	device->in_use = false;
	descriptor_table_unlock();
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

	device->label.device_number = sysfs_device_number(entry);
	device->label.access_mode = flags & O_ACCMODE;
	if (flags & O_PATH)
		return sys_open("/dev/null", flags);
	if (entry->chardev == HOST_UVERBS) {
		device->uverbs = uverbs_open(entry->host, entry->device, flags, &fd);
		return device->uverbs ? fd : -1;
	}
	if (entry->chardev == HOST_UMAD) {
		device->umad =
			umad_file_open(port->fabric, port->port, queue_pairs(port), flags, &fd);
		if (!device->umad)
			return -1;
		*umad_file_label(device->umad) = device->label;
		return fd;
	}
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

	descriptor_table_lock();
	process_lock(device->fabric);
	for (int i = 0; i < UMAD_PRIVATE_FDS; i++) {
		int old = fds[i], moved;

		if (old < first || old > last)
			continue;
		moved = NEXT(fcntl)(old, is_inheritable(old) ? F_DUPFD : F_DUPFD_CLOEXEC,
				    FIRST_SPARE_DESCRIPTOR);
		if (moved < 0) {
			all = false;
			continue;
		}
		__atomic_store_n(&fds[i], moved, __ATOMIC_RELAXED);
		store(descriptor_table.private_to, moved, device);
		store(descriptor_table.private_to, old, NULL);
		sys_close(old);
	}
	process_unlock(device->fabric);
	descriptor_table_unlock();

	/* Any ioctl has the file note the new numbers for the sake of exec. */
	umad_file_ioctl(device->umad, 0, NULL);
	return all;
}

int descriptor_vacate(int fd)
{
	struct device *device;
	bool moved = true;

	signals_defer();
	device = __atomic_load_n(&descriptor_table.private_to[fd], __ATOMIC_ACQUIRE);
	if (device)
		moved = move_private(device, fd, fd);
	signals_resume();
	return moved ? 0 : fail_with(EMFILE);
}

static int open_without_waiting(const struct sysfs_entry *entry, int flags)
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

/* An issm device has one opener at a time. The wait for it is outside the call, open to signals. */
int device_open(const struct sysfs_entry *entry, int flags)
{
	const struct timespec pause = { .tv_nsec = ISSM_RETRY_NS };
	unsigned int interruptions = thread_signals.interruptions;
	bool waits = entry->chardev == HOST_ISSM && !(flags & O_NONBLOCK);

	/* A tool has read what it needs by now, and leaves no descriptor once it closes this. */
	quick_release();
	if (madlab_before_device_open)
		madlab_before_device_open();
	for (;;) {
		int fd = open_without_waiting(entry, flags);

		if (fd >= 0 || errno != EAGAIN || !waits)
			return fd;
		nanosleep(&pause, NULL);
		if (thread_signals.interruptions != interruptions)
			return fail_with(EINTR);
	}
}

/* Two inherited copies of one descriptor are one device, and share its private descriptors. */
static void adopt_into(struct device *device, int fd)
{
	int *fds = umad_file_private_fds(device->umad);

	if (!descriptor_is_private(fds[0])) {
		device->label = *umad_file_label(device->umad);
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

static void set_private_flags(struct device *device, int flags)
{
	const int *fds = umad_file_private_fds(device->umad);

	for (int i = 0; i < UMAD_PRIVATE_FDS; i++)
		NEXT(fcntl)(fds[i], F_SETFD, flags);
}

static bool survives_exec(const struct device *device)
{
	for (int fd = 0; fd < (int)descriptor_top(); fd++) {
		if (descriptor_device(fd) == device && is_inheritable(fd))
			return true;
	}
	return false;
}

void device_follow_inheritance(struct device *device)
{
	int saved = errno;

	if (!device->umad || !device->descriptors)
		return;
	/* The table lacks the copies that a child of vfork() has made. */
	if (survives_exec(device))
		set_private_flags(device, 0);
	else if (!handing_over || handing_over != getpid())
		set_private_flags(device, FD_CLOEXEC);
	errno = saved;
}

void descriptor_hand_over(int fd)
{
	struct device *device = umad_get(fd);

	if (device) {
		handing_over = getpid();
		set_private_flags(device, 0);
		device_put(device);
	}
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
		_exit(EXIT_RUN_FAILED);
	return fail_with(EIO);
}
