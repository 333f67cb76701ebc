/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Chooses the local port that requests leave by. */
#ifndef MADLAB_SURVEY_LIVE_LOCAL_PORT_H
#define MADLAB_SURVEY_LIVE_LOCAL_PORT_H

#include <infiniband/umad.h>

#include "base/error.h"

/*
 * An adapter with planes, such as a ConnectX-8, has queue pair 0 on one device and queue pair 1
 * on another. Elsewhere the two halves are the same port.
 */
struct local_port {
	umad_port_t smi, gsi;
};

/* The best InfiniBand port of those that @device and @number allow; NULL and 0 allow any. */
int local_port_find(struct local_port *local, const char *device, int number,
		    struct ml_error *error);
void local_port_release(struct local_port *local);

/* The index of @p_key's partition, as a full member if possible. -1 if the port is not in it. */
int local_port_p_key_index(const struct local_port *local, uint16_t p_key);

#endif
