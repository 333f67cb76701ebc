/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Slow links among those whose ends do not say what they support. */
#ifndef MADLAB_DISSECT_CHECK_ODD_LINKS_H
#define MADLAB_DISSECT_CHECK_ODD_LINKS_H

#include "dissect/check/findings.h"

/* -1 if there is no memory. */
int odd_links_report(const struct known_ports *ports, struct findings *findings,
		     const struct known_nodes *nodes);

#endif
