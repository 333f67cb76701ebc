/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
#ifndef MADLAB_TOOLS_MADLAB_PORT_OPTIONS_H
#define MADLAB_TOOLS_MADLAB_PORT_OPTIONS_H

#include <argp.h>

#include "survey/live/mad_port.h"

/* -C, -P, -t and -y, as in infiniband-diags. Its input is a struct mad_options. */
extern const struct argp mad_options_argp;

#endif
