/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Options that several commands take, as argp children. */
#ifndef MADLAB_TOOLS_MADLAB_OPTIONS_H
#define MADLAB_TOOLS_MADLAB_OPTIONS_H

#include <argp.h>

/* -f, -n, --cold, --sm, --set, --capture and --seed: a child whose input is a lab_options. */
extern const struct argp lab_argp;

/* -C, -P, -t and -y, as in infiniband-diags. Its input is a struct mad_options. */
extern const struct argp mad_options_argp;

#endif
