// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* M_Key protection and its lease. */
#include "sim/agents/sma.h"
#include "sim/fabric/trap.h"

enum protection {
	SHOW_KEY,
	HIDE_KEY
};

/* Nothing here takes the lock, since a Get comes this way too. */
static bool replace_lease(struct port *port, uint64_t old_end, uint64_t new_end)
{
	return __atomic_compare_exchange_n(&port->lease_end, &old_end, new_end, false,
					   __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}

static void count_violation(struct request *request)
{
	struct port *port = request->port;
	uint64_t period = port_get(port, PortInfo_M_KeyLeasePeriod) * ML_NS_PER_S;

	port_count_violation(port, PortInfo_M_KeyViolations);
	if (period)
		replace_lease(port, 0, fabric_now() + period);
	trap_raise_bad_key(request->fabric, port, request->address->slid, request->mad);
}

enum key_check sma_check_nonzero_key(struct request *request)
{
	struct port *port = request->port;
	uint64_t lease_end = __atomic_load_n(&port->lease_end, __ATOMIC_RELAXED);
	uint64_t protection;

	if (lease_end && lease_end <= fabric_now() && replace_lease(port, lease_end, 0))
		port_clear_atomically(port, PortInfo_M_KeyProtectBits);
	if (ml_get(request->mad, SMP_M_Key) == port_get(port, PortInfo_M_Key)) {
		if (lease_end)
			replace_lease(port, lease_end, 0);
		return KEY_ACCEPTED;
	}
	protection = port_get(port, PortInfo_M_KeyProtectBits);
	if (ml_get(request->mad, MAD_Method) == Method_Get && protection <= HIDE_KEY)
		return protection == HIDE_KEY ? KEY_HIDDEN : KEY_ACCEPTED;
	count_violation(request);
	return KEY_VIOLATED;
}
