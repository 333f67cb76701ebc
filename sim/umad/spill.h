/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Files in the fabric's directory that hold long RMPP messages for a client. */
#ifndef MADLAB_SIM_UMAD_SPILL_H
#define MADLAB_SIM_UMAD_SPILL_H

#include "sim/umad/client.h"

#define MAX_MESSAGE_SIZE (256U << 20)

/* Returns the number of a new file that holds @bytes, or 0. */
uint32_t spill_create(const struct fabric *fabric, struct client *client, struct ml_span bytes);
bool spill_append(const struct fabric *fabric, const struct client *client, uint32_t spill,
		  struct ml_span bytes);

/* Fills all of @bytes, or returns false. */
bool spill_read(const struct fabric *fabric, const struct client *client, uint32_t spill,
		struct ml_span bytes);
void spill_remove(const struct fabric *fabric, const struct client *client, uint32_t spill);

/* Removes what a dead owner of the slot left unread. */
void spill_remove_all(const struct fabric *fabric, struct client *client);

#endif
