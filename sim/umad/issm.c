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

static int announce(struct fabric *fabric, struct port *port)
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
	return locked ? 0 : fail_with(EAGAIN);
}

int issm_open(struct fabric *fabric, struct port *port, int flags)
{
	int fd;

	if (fabric->header->ended)
		return fail_with(ENODEV);
	fd = open_lock_file(fabric, port, O_CREAT | (flags & O_CLOEXEC));
	if (fd >= 0 && sys_lock_byte(fd, 0) == 0 && announce(fabric, port) == 0)
		return fd;
	sys_close(fd);
	return -1;
}

static void refresh(struct fabric *fabric, struct port *port, bool (*lock)(struct fabric *fabric))
{
	int fd = port->had_issm ? open_lock_file(fabric, port, O_CLOEXEC) : -1;

	if (fd >= 0 && sys_test_byte(fd, 0) == 0 && lock(fabric)) {
		bool held = sys_test_byte(fd, 0) > 0;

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
