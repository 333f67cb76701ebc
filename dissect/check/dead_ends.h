/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Links that are up and lead to nothing that ever answered, as those of a silent switch do. */
#ifndef MADLAB_DISSECT_CHECK_DEAD_ENDS_H
#define MADLAB_DISSECT_CHECK_DEAD_ENDS_H

#include "dissect/check/outage.h"

/* Makes one finding of those that seem to lead to a switch. -1 if there is no memory. */
int dead_ends_report(struct outage *outage);

#endif
