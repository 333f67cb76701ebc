/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The lines of a dump as they were printed, before a terminal or a mail program changed them. */
#ifndef MADLAB_SIM_TOPOLOGY_DUMP_LINES_H
#define MADLAB_SIM_TOPOLOGY_DUMP_LINES_H

#include "sim/topology/dump/cursor.h"
#include "sim/topology/loader.h"

struct dump_lines {
	char *text, *next;
	unsigned int number; /* of the file's line that holds @next */
	bool is_refilled;    /* records were broken or run together */
	bool keeps_blanks;   /* at its breaks, so a break does not stand for one */
};

int dump_lines_open(struct dump_lines *lines, struct loader *loader, struct ml_span text);
void dump_lines_close(struct dump_lines *lines);

/* @line may be written to, and lasts until the close. It starts on the file's line @number. */
bool dump_lines_next(struct dump_lines *lines, struct cursor *line, unsigned int *number);

#endif
