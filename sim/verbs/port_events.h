/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Turns changes of a port into asynchronous events, by comparing it with how it last looked. */
#ifndef MADLAB_SIM_VERBS_PORT_EVENTS_H
#define MADLAB_SIM_VERBS_PORT_EVENTS_H

#include "sim/verbs/file.h"

/* False if there is no memory. */
bool port_events_begin(struct uverbs_file *file);
void port_events_report(struct uverbs_file *file);

#endif
