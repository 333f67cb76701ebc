/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* KEY=VALUE settings, as fabric files, --set and `ctl set` give them. */
#ifndef MADLAB_SIM_FABRIC_CONFIGURE_H
#define MADLAB_SIM_FABRIC_CONFIGURE_H

#include "sim/fabric/fabric.h"

/*
 * Capabilities, which retrain the link of a started fabric: device, speed, width, fec, mtu,
 * enabled-speed and enabled-width. Any key with a dot is a raw Attribute.Field. A capability
 * rewrites the fields that follow from it, so apply raw keys last.
 */
extern const char *const capability_keys[]; /* ends with NULL */

int port_configure(struct fabric *fabric, struct port *port, const char *key, const char *value,
		   struct ml_error *error);

/* Every port of the node; on a switch, a raw field that only port 0 has goes there alone. */
int node_configure(struct fabric *fabric, struct node *node, const char *key, const char *value,
		   struct ml_error *error);

/* Fails if no MAD could read @key on @port, or if that is NULL, on any port of @node. */
int setting_check_readable(struct fabric *fabric, struct node *node, struct port *port,
			   const char *key, struct ml_error *error);

/* Checks and applies "PORT:KEY=VALUE" or "NODE:KEY=VALUE". It takes the lock itself. */
int fabric_configure(struct fabric *fabric, const char *setting, struct ml_error *error);

/* The same without the check, for a setting from a file that must stay usable. */
int fabric_configure_saved(struct fabric *fabric, const char *setting, struct ml_error *error);

/* The present value of a key. Raw fields are numbers, or text for strings. */
int port_describe(struct fabric *fabric, struct port *port, const char *key, char *text,
		  size_t size, struct ml_error *error);

#endif
