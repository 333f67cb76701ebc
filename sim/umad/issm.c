// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/umad/issm.h"

#include "sim/fabric/lock.h"
#include "sim/fabric/subnet.h"
#include "sim/fabric/sys.h"
#include "sim/fabric/trap.h"
#include "sim/umad/process_lock.h"

static int open_lock_file(const struct fabric *fabric, const struct port *port, int flags)
{
	char path[PATH_MAX];

	fabric_path(fabric, path, "issm", fabric_ref(fabric, port));
	return sys_open(path, O_RDWR | flags);
}

static void show_is_sm(struct fabric *fabric, struct port *port, bool is_sm)
{
	if (is_sm == !!(port_get(port, PortInfo_CapabilityMask) & PortCapability_IsSM))
		return;
	ml_set_flags(ML_SPAN(port->info), PortInfo_CapabilityMask, PortCapability_IsSM, is_sm);
	trap_raise(fabric, port, TrapNumber_LocalChange, 0);
}

/* False if the holder of the fabric's lock is stopped. */
static bool announce(struct fabric *fabric, struct port *port)
{
	bool locked;

	process_lock(fabric);
	locked = fabric_timedlock(fabric);
	if (locked) {
		subnet_step_aside(fabric);
		port->had_issm = true;
		show_is_sm(fabric, port, true);
		fabric_unlock(fabric);
	}
	process_unlock(fabric);
	return locked;
}

int issm_open(struct fabric *fabric, struct port *port, int flags)
{
	const struct timespec retry_after = { .tv_nsec = 10 * NS_PER_MS };
	int fd = fabric->header->ended
			 ? fail_with(ENODEV)
			 : open_lock_file(fabric, port, O_CREAT | (flags & O_CLOEXEC));

	if (fd < 0 || sys_hold(fd, !(flags & O_NONBLOCK))) {
		sys_close(fd);
		return -1;
	}
	while (!announce(fabric, port)) {
		if (flags & O_NONBLOCK) {
			sys_close(fd);
			return fail_with(EAGAIN);
		}
		syscall(SYS_nanosleep, &retry_after, NULL);
	}
	return fd;
}

static void refresh(struct fabric *fabric, struct port *port, bool (*lock)(struct fabric *fabric))
{
	int fd = port->had_issm ? open_lock_file(fabric, port, O_CLOEXEC) : -1;

	if (fd >= 0 && !sys_is_held(fd) && lock(fabric)) {
		bool held = sys_is_held(fd);

		show_is_sm(fabric, port, held);
		port->had_issm = held;
		fabric_unlock(fabric);
	}
	sys_close(fd);
}

void issm_refresh(struct fabric *fabric, struct port *port)
{
	refresh(fabric, port, fabric_trylock);
}

void issm_closed(struct fabric *fabric, struct port *port)
{
	refresh(fabric, port, fabric_timedlock);
}
