/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Steady data traffic, which shows only in counters. Rates are bits per second. Hold the lock. */
#ifndef MADLAB_SIM_FABRIC_TRAFFIC_H
#define MADLAB_SIM_FABRIC_TRAFFIC_H

#include "sim/fabric/fabric.h"

/* These replace an earlier rate, and are false if the fabric has no room. */

/* Out of @port and into its peer. */
bool traffic_set_link(struct fabric *fabric, struct port *port, uint64_t rate);

/* From one end port to another, by whatever route the tables give at each moment. */
bool traffic_set_flow(struct fabric *fabric, struct port *from, struct port *to, uint64_t rate);

/* Puts the flows into effect. It takes as long for one that was set as for many. */
bool traffic_spread_flows(struct fabric *fabric);

/* Moves the flows to the present routes, if a link or a route has changed. */
void traffic_follow_routes(struct fabric *fabric);

/* Forgets every rate. The caller restores the counters. */
void traffic_forget(struct fabric *fabric);

#endif
