/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Links whose ends disagree about the MTU, or that have a smaller one than they should. */
#ifndef MADLAB_DISSECT_CHECK_MTU_H
#define MADLAB_DISSECT_CHECK_MTU_H

#include "dissect/check/findings.h"

/* -1 if there is no memory. */
int mtu_report(const struct known_ports *ports, struct findings *findings,
	       const struct known_nodes *nodes);

#endif
