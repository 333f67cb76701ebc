/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * A MAD or an RMPP message that is kept for a client. One that is longer than a MAD lies in a file
 * in the fabric's directory.
 */
#ifndef MADLAB_SIM_UMAD_MESSAGE_H
#define MADLAB_SIM_UMAD_MESSAGE_H

#include "sim/umad/packet.h"

#define MAX_MESSAGE_SIZE (256U << 20)

struct mad_message {
	struct mad_wc wc;
	uint32_t size;
	uint32_t file;		  /* the number of the file that holds all of it; 0 if none */
	uint8_t mad[ML_MAD_SIZE]; /* its start, padded with zeros */
};

/* The files of one client. */
struct message_store {
	uint32_t slot;
	uint32_t last_file;
	bool has_files;
};

/* Opens file @number of the store. Number 0 is never a message's. */
int message_store_open(const struct fabric *fabric, struct message_store *store, uint32_t number,
		       int flags);

/* Removes the files that a client left behind. */
void message_store_clear(const struct fabric *fabric, struct message_store *store);

/* All of a short message; the first MAD's worth of a long one. */
ML_INLINE struct ml_span message_start(const struct mad_message *message)
{
	return ml_slice(ML_SPAN(message->mad), 0, message->size);
}

/* These return false if the file system has no room. */
bool message_set(struct fabric *fabric, struct message_store *store, struct mad_message *message,
		 struct ml_span bytes);
bool message_write_at(struct fabric *fabric, struct message_store *store,
		      struct mad_message *message, size_t offset, struct ml_span bytes);

/* Fills @to, which is as long as the message. */
bool message_read(const struct fabric *fabric, struct message_store *store,
		  const struct mad_message *message, struct ml_span to);

/* The whole message, to be read until message_unmap(). Empty on failure. */
struct ml_span message_map(const struct fabric *fabric, struct message_store *store,
			   const struct mad_message *message);
void message_unmap(struct ml_span mapped);

void message_remove_file(const struct fabric *fabric, const struct message_store *store,
			 struct mad_message *message);

#endif
