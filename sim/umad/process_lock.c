// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/umad/process_lock.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/single_threaded.h>

#include "sim/fabric/lock.h"
#include "sim/fabric/route.h"
#include "sim/fabric/subnet.h"
#include "sim/fabric/tables.h"
#include "sim/fabric/trap.h"
#include "sim/umad/exchange.h"
#include "sim/umad/fault.h"

static pthread_mutex_t threads = PTHREAD_MUTEX_INITIALIZER;
static bool threads_locked;

/* No thread is ever started under this lock, so a lone thread need not take it. */
static void lock_threads(void)
{
	if (__libc_single_threaded)
		return;
	pthread_mutex_lock(&threads);
	threads_locked = true;
}

static void unlock_threads(void)
{
	if (!threads_locked)
		return;
	threads_locked = false;
	pthread_mutex_unlock(&threads);
}

/* A child must not begin life in the middle of another thread's call. */
static __attribute__((constructor)) void guard_forks(void)
{
	pthread_atfork(lock_threads, unlock_threads, unlock_threads);
}

static void send_trap(struct fabric *fabric, struct port *port, struct ml_span mad)
{
	struct packet packet = {
		.wc.address = { .slid = port_lid(port),
				.dlid = (uint16_t)port_get(port, PortInfo_MasterSMLID),
				.pkey = ML_DEFAULT_PKEY },
		.mad = mad,
		.from = port,
	};

	if (port->number == 0 || port_get(port, PortInfo_PortState) == PortState_Active ||
	    port_has_lid(port, packet.wc.address.dlid))
		exchange(fabric, &packet, NULL);
	free(packet.allocation);
}

/* Either its author is about to finish it, or has died. */
ML_INLINE bool has_unfinished_change(const struct fabric *fabric)
{
	const struct fabric_header *header = fabric->header;

	return header->link_change.port || header->is_restoring ||
	       (header->sweep.is_due && header->manager);
}

static __attribute__((noinline)) void react(struct fabric *fabric)
{
	int saved = errno;

	if (has_unfinished_change(fabric) && fabric_trylock(fabric)) {
		subnet_sweep(fabric);
		fabric_unlock(fabric);
	}
	/* A TrapRepress with a wrong key raises another trap, which waits for next time. */
	for (size_t left = fabric->trap_count; left; left--) {
		uint8_t mad[ML_MAD_SIZE] = { 0 };

		send_trap(fabric, trap_take(fabric, ML_SPAN(mad)), ML_SPAN(mad));
	}
	errno = saved;
}

ML_INLINE void catch_up(struct fabric *fabric)
{
	if (fabric->trap_count || has_unfinished_change(fabric))
		react(fabric);
}

void process_lock(struct fabric *fabric)
{
	lock_threads();
	if (fabric->header->next_flap)
		faults_play_flaps(fabric);
	catch_up(fabric);
}

void process_unlock(struct fabric *fabric)
{
	catch_up(fabric);
	unlock_threads();
}
