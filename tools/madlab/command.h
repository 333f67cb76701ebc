/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the subcommands share. */
#ifndef MADLAB_TOOLS_COMMAND_H
#define MADLAB_TOOLS_COMMAND_H

#include "tools/common/message.h"
#include "tools/madlab/options.h"

enum {
	EXIT_USAGE = 2,
	EXIT_FINDINGS = 3,
};

/* Each returns the exit status. argv[0] is "madlab NAME", ready for argp_parse(). */
int dissect_main(int argc, char **argv);
int stats_main(int argc, char **argv);
int check_main(int argc, char **argv);
int routes_main(int argc, char **argv);
int timeline_main(int argc, char **argv);
int diff_main(int argc, char **argv);
int encode_main(int argc, char **argv);
int explain_main(int argc, char **argv);
int plugin_main(int argc, char **argv);
int run_main(int argc, char **argv);
int up_main(int argc, char **argv);
int down_main(int argc, char **argv);
int ls_main(int argc, char **argv);
int ctl_main(int argc, char **argv);
int query_main(int argc, char **argv);
int record_main(int argc, char **argv);
int snapshot_main(int argc, char **argv);
int fuzz_main(int argc, char **argv);
int corpus_main(int argc, char **argv);

#endif
