// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/fabric/lock.h"

#include "sim/fabric/baseline.h"
#include "sim/fabric/doorbell.h"
#include "sim/fabric/link.h"
#include "sim/fabric/process.h"
#include "sim/fabric/subnet.h"
#include "sim/fabric/traffic.h"

static bool take_over(struct fabric *fabric, enum mutex_result result)
{
	if (result == MUTEX_HOLDER_DIED) {
		subnet_note_unknown(fabric);
		link_repair(fabric);
		baseline_repair(fabric);
	}
	return result != MUTEX_BUSY;
}

bool fabric_timedlock(struct fabric *fabric)
{
	return take_over(fabric, mutex_timedlock(fabric, &fabric->header->lock, MUTEX_PATIENCE_MS));
}

int fabric_lock_or_fail(struct fabric *fabric, struct ml_error *error)
{
	pid_t pid;

	if (fabric_timedlock(fabric))
		return 0;
	pid = process_find_pid(fabric, mutex_holder(&fabric->header->lock));
	if (!pid)
		return ml_fail(error,
			       "a process that /proc does not show here is stopped in a change "
			       "to the fabric; resume or end it");
	return ml_fail(error, "process %d is stopped in a change to the fabric; resume or end it",
		       pid);
}

bool fabric_trylock(struct fabric *fabric)
{
	return take_over(fabric, mutex_timedlock(fabric, &fabric->header->lock, 0));
}

void fabric_unlock(struct fabric *fabric)
{
	traffic_follow_routes(fabric);
	mutex_unlock(&fabric->header->lock);
	doorbell_report_change(fabric);
}
