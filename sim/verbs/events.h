/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * Completion events and asynchronous events. A program reads them from pipes, which only its own
 * process writes: a peer leaves a note in the region, and wakes the worker. So no kill can spoil
 * the count of events that destroying an object waits for.
 */
#ifndef MADLAB_SIM_VERBS_EVENTS_H
#define MADLAB_SIM_VERBS_EVENTS_H

#include "sim/verbs/file.h"

/* Makes the descriptor that the program reads. False with errno. */
bool events_open_pipe(struct descriptor_name *pipe);

/* For any process. @events is that of a CQ, an SRQ or a QP of @region. */
void events_raise(struct fabric *fabric, struct region *region, uint32_t *events,
		  enum ibv_event_type type);

/* Sets one of the region's flags for events, and has its owner look. */
void events_alert_owner(struct fabric *fabric, struct region *region, bool *flag);

/* The rest is for the owner. */

/* Writes the events that have been noted. */
void events_deliver(struct uverbs_file *file);
void events_deliver_completion(struct uverbs_file *file, struct uverbs_cq *cq);

/* @element is a user handle or the number of a port. */
bool events_write_async(const struct uverbs_file *file, uint64_t element, enum ibv_event_type type);

/* These remove the unread events of an object, and return how many the program has read. */
uint32_t events_withdraw_async(const struct uverbs_file *file, const struct uverbs_object *object);
uint32_t events_withdraw_completions(const struct uverbs_cq *cq);

#endif
