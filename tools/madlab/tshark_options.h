/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The options that dissect has for the sake of tshark's users. */
#ifndef MADLAB_TOOLS_MADLAB_TSHARK_OPTIONS_H
#define MADLAB_TOOLS_MADLAB_TSHARK_OPTIONS_H

#include "dissect/print/printer.h"
#include "tools/madlab/options.h"

struct tshark_options {
	struct print_options *print;
	struct field_style style;
	bool flushes, is_quiet, wants_summary;
};

/* An argp child, whose input is a struct tshark_options that is zero but for @print. */
extern const struct argp tshark_argp;

#endif
