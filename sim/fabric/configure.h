/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* KEY=VALUE settings, as fabric files, --set and `ctl set` give them. */
#ifndef MADLAB_SIM_FABRIC_CONFIGURE_H
#define MADLAB_SIM_FABRIC_CONFIGURE_H

#include "sim/fabric/raw_key.h"

/*
 * Capabilities, which retrain the link of a started fabric: device, speed, width, fec, mtu,
 * enabled-speed and enabled-width. Any key with a dot is a raw Attribute.Field. A capability
 * rewrites the fields that follow from it, so apply raw keys last.
 */
extern const char *const capability_keys[]; /* ends with NULL */

/* A @port of NULL is every port of @node. A raw field that only port 0 has then goes there alone.
 */
int setting_apply(struct fabric *fabric, struct node *node, struct port *port, const char *key,
		  const char *value, struct ml_error *error);

/* The same for a raw key that has been read already. */
int setting_apply_raw(struct fabric *fabric, struct node *node, struct port *port,
		      const struct raw_key *key, const char *value, struct ml_error *error);

static inline int port_configure(struct fabric *fabric, struct port *port, const char *key,
				 const char *value, struct ml_error *error)
{
	return setting_apply(fabric, port_node(port), port, key, value, error);
}

static inline int node_configure(struct fabric *fabric, struct node *node, const char *key,
				 const char *value, struct ml_error *error)
{
	return setting_apply(fabric, node, NULL, key, value, error);
}

/* Fails if no MAD could read @key on @port, or if that is NULL, on any port of @node. */
int setting_check_readable(struct fabric *fabric, struct node *node, struct port *port,
			   const char *key, struct ml_error *error);

/* The part of that which depends on the port; raw_key_check_kept() is the rest. */
int setting_check_served(struct fabric *fabric, struct node *node, struct port *port,
			 const struct raw_key *key, struct ml_error *error);

/* Checks and applies "PORT:KEY=VALUE" or "NODE:KEY=VALUE". It takes the lock itself. */
int fabric_configure(struct fabric *fabric, const char *setting, struct ml_error *error);

/* The same without the check, for a setting from a file that must stay usable. */
int fabric_configure_saved(struct fabric *fabric, const char *setting, struct ml_error *error);

/* The present value of a key. Raw fields are numbers, or text for strings. */
int port_describe(struct fabric *fabric, struct port *port, const char *key, char *text,
		  size_t size, struct ml_error *error);

#endif
