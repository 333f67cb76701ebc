/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the subcommands share. */
#ifndef MADLAB_TOOLS_COMMAND_H
#define MADLAB_TOOLS_COMMAND_H

#include "codec/error.h"

enum {
	EXIT_USAGE = 2,
	EXIT_FINDINGS = 3,
	EXIT_RUN_FAILED = 125,
};

/* Each returns the exit status. argv[0] is "madlab NAME", ready for argp_parse(). */
#define COMMAND(name) int name##_main(int argc, char **argv) __attribute__((weak))
COMMAND(dissect);
COMMAND(stats);
COMMAND(check);
COMMAND(encode);
COMMAND(explain);
COMMAND(run);
COMMAND(up);
COMMAND(down);
COMMAND(ls);
COMMAND(ctl);
COMMAND(query);
COMMAND(record);
COMMAND(snapshot);
COMMAND(fuzz);
COMMAND(corpus);

/* Prints "madlab: MESSAGE" on stderr. */
void message(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Prints @error as a message and returns EXIT_FAILURE. */
int report(const struct ml_error *error);

#endif
