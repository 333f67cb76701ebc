/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Links that run below what both ends support, or at a rate that a port cannot have. */
#ifndef MADLAB_DISSECT_CHECK_RATES_H
#define MADLAB_DISSECT_CHECK_RATES_H

#include "dissect/analysis/port.h"
#include "dissect/check/port_context.h"

void rates_check_link(const struct port_context *context, const struct known_port *port);

/* Takes the PortInfo of a port that has @link. */
void rates_take_port_info(const struct port_context *context, const struct fact *fact,
			  struct known_port *port, const struct port_link *link);

#endif
