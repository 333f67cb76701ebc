/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What happens to a message between its arrival at a file and the receive queue. */
#ifndef MADLAB_SIM_UMAD_RECEIVE_H
#define MADLAB_SIM_UMAD_RECEIVE_H

#include "sim/umad/file_state.h"

/* Has an unlinked entry arrive at the time that its wc gives. */
static inline void receive_schedule(struct umad_file *file, struct entry *entry)
{
	queue_schedule(&file->queue, entry, ENTRY_ARRIVING, entry->message.wc.arrives_at);
}

/* Puts an unlinked entry in the receive queue, or drops it if that is full. */
ML_INLINE void receive_deliver(struct umad_file *file, struct entry *entry)
{
	if (file->state->queue.received_count > RECV_QUEUE_LIMIT)
		file_discard(file, entry);
	else
		queue_push_received(&file->queue, entry);
}

/* Schedules all that other files have posted. */
void receive_drain_inbox(struct umad_file *file);

/* Plays the arrivals and timeouts that are due in their order, so that a late look changes none. */
void receive_run_due(struct umad_file *file);

#endif
