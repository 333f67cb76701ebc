/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Linear forwarding tables: what a manager wrote, over the built-in manager's shortest paths. */
#ifndef MADLAB_SIM_FABRIC_ROUTE_H
#define MADLAB_SIM_FABRIC_ROUTE_H

#include "sim/fabric/fabric.h"

#define NO_ROUTE 0xff
#define ROUTE_NOT_WRITTEN 0x100

/* The port by which a switch forwards @lid, or NO_ROUTE. */
unsigned int route_lookup(struct fabric *fabric, const struct node *sw, uint16_t lid);

void route_read_block(struct fabric *fabric, const struct node *sw, uint32_t block,
		      struct ml_span image);
bool route_write_block(struct fabric *fabric, struct node *sw, uint32_t block,
		       struct ml_span image);

/* The memory that one switch's table takes once a manager has written it up to @top_lid. */
size_t route_table_size(uint32_t top_lid);

/* Before the start: writes the entry of a unicast LID. False if there is no room. */
bool route_give(struct fabric *fabric, struct node *sw, uint16_t lid, uint8_t port);

/* Before the start: takes back every route_give(). */
void route_forget_given(struct fabric *fabric);

/* The entry that was written or given, else ROUTE_NOT_WRITTEN. */
unsigned int route_written(const struct fabric *fabric, const struct node *sw, uint16_t lid);

/* Has every switch go back to the built-in manager's routes. */
void route_forget_written(struct fabric *fabric);

/* Returns the switch's table to what it is in @baseline. */
void route_restore(struct fabric *fabric, struct node *sw, const struct fabric *baseline);

/*
 * One hop of a LID-routed packet that is at @at: an end port that sends it, or a port by which it
 * entered a switch. Returns the port that it leaves by, a switch's port 0 if it has arrived, or
 * NULL if it is lost. It looks at tables alone, not at the state of the link.
 */
struct port *route_exit(struct fabric *fabric, const struct port *at, uint16_t lid);

/* The end port to which the built-in manager gave @lid, or NULL. */
struct port *route_lid_owner(const struct fabric *fabric, uint16_t lid);

/* shortest_paths.c: the port by which @from forwards towards another switch, or NO_ROUTE. */
unsigned int shortest_path_exit(struct fabric *fabric, const struct node *from,
				const struct node *to);

#endif
