/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Sends of a umad file, and their retries and timeouts. */
#ifndef MADLAB_SIM_UMAD_SEND_H
#define MADLAB_SIM_UMAD_SEND_H

#include "sim/umad/file_state.h"

/* Fills in where a packet comes from and goes to. */
void send_address(const struct umad_file *file, const struct ib_user_mad_hdr *header,
		  struct packet *packet);

/* Sends the MAD in an unlinked entry, which it takes over. Returns 0, or -1 with errno. */
int send_post(struct umad_file *file, const struct ib_user_mad_hdr *header, struct entry *entry);

/* Sends @mad once, and waits for nothing. */
void send_once(struct umad_file *file, const struct ib_user_mad_hdr *header,
	       const uint8_t mad[ML_MAD_SIZE]);

/* Has what came back from a send arrive at the file, in the next receive_run_due(). */
void send_take_returned(struct umad_file *file, const struct packet *packet);

/* Puts a copy of @message on the send list. NULL if there is no room. */
struct entry *send_add(struct umad_file *file, const struct ib_user_mad_hdr *header,
		       struct ml_span message, uint64_t deadline);

/* The send that what has arrived answers or acknowledges, or NULL. */
struct entry *send_find(const struct umad_file *file, const struct mad_wc *wc);

/* Repeats a send whose deadline has passed, or queues it for the reader with ETIMEDOUT. */
void send_expire(struct umad_file *file, struct entry *send);

#endif
