// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/agents/sma_key.h"

#include "sim/fabric/lock.h"
#include "sim/fabric/store.h"
#include "sim/fabric/trap.h"

enum protection {
	SHOW_KEY,
	HIDE_KEY
};

/* Holds the fabric_now() at which a running lease ends. */
static const struct store_key lease_key = { .attribute = ATTR_PortInfo };

static void expire_lease(struct fabric *fabric, struct port *port)
{
	const struct stored *lease = store_find(fabric, port, lease_key);
	uint64_t ends = 0;

	if (lease)
		memcpy(&ends, lease->bytes, sizeof(ends));
	if (fabric_now() < ends)
		return;
	fabric_lock(fabric);
	port_set(port, PortInfo_M_KeyProtectBits, SHOW_KEY);
	port->lease_running = false;
	fabric_unlock(fabric);
}

static void start_lease(struct fabric *fabric, struct port *port)
{
	uint64_t period = port_get(port, PortInfo_M_KeyLeasePeriod) * NS_PER_S;
	uint64_t ends = fabric_now() + period;
	struct stored *lease;

	if (port->lease_running || !period)
		return;
	lease = store_get(fabric, port, lease_key, sizeof(ends));
	if (!lease)
		return;
	memcpy(lease->bytes, &ends, sizeof(ends));
	port->lease_running = true;
}

static void count_violation(struct request *request)
{
	struct port *port = request->port;
	uint64_t count;

	fabric_lock(request->fabric);
	count = port_get(port, PortInfo_M_KeyViolations);
	if (count < ml_max(PortInfo_M_KeyViolations))
		port_set(port, PortInfo_M_KeyViolations, count + 1);
	start_lease(request->fabric, port);
	fabric_unlock(request->fabric);
	trap_raise_bad_key(request->fabric, port, request->address->slid, request->mad);
}

enum key_check sma_check_set_key(struct request *request)
{
	struct port *port = request->port;
	uint64_t protection;

	if (port->lease_running)
		expire_lease(request->fabric, port);
	if (ml_get(request->mad, SMP_M_Key) == port_get(port, PortInfo_M_Key)) {
		if (port->lease_running)
			port->lease_running = false;
		return KEY_ACCEPTED;
	}
	protection = port_get(port, PortInfo_M_KeyProtectBits);
	if (ml_get(request->mad, MAD_Method) == Method_Get && protection <= HIDE_KEY)
		return protection == HIDE_KEY ? KEY_HIDDEN : KEY_ACCEPTED;
	count_violation(request);
	return KEY_VIOLATED;
}
