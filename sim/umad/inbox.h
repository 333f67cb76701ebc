/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * How a message gets to a client from another file: through a FIFO, and through an overflow file
 * while the FIFO is full. Senders take no lock and never wait, and may die at any point.
 */
#ifndef MADLAB_SIM_UMAD_INBOX_H
#define MADLAB_SIM_UMAD_INBOX_H

#include "sim/umad/message.h"

/* The kernel's MAX_UMAD_RECV_LIST_SIZE: it drops what arrives when more than this is unread. */
#define RECV_QUEUE_LIMIT 200000

struct inbox {
	struct message_store store;
	uint32_t posted; /* counts the posts, so the owner can look without a system call */
	uint32_t overflow_posted;
	uint32_t overflow_seen;	  /* overflow_posted when the owner last read the file */
	uint64_t overflow_offset; /* how far it read */
};

void inbox_path(const struct fabric *fabric, const struct inbox *inbox, char path[PATH_MAX]);

/* Opens the FIFO. */
int inbox_open(const struct fabric *fabric, const struct inbox *inbox, int flags);

/* Forgets what the last owner left unread. */
void inbox_clear(const struct fabric *fabric, struct inbox *inbox);

/* False if the message is dropped. */
bool inbox_post(struct fabric *fabric, struct inbox *inbox, const struct mad_wc *wc,
		struct ml_span mad);

/* Wakes the owner, if it sleeps on its descriptor. */
void inbox_wake(const struct fabric *fabric, struct inbox *inbox);

typedef void inbox_handler(void *context, struct mad_message *message);

/* Hands all that was posted to @handler, each sender's messages in their order. */
void inbox_drain(const struct fabric *fabric, struct inbox *inbox, int fifo, inbox_handler *handler,
		 void *context);

#endif
