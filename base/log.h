/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Warnings and errors about one input, each with its place. */
#ifndef MADLAB_BASE_LOG_H
#define MADLAB_BASE_LOG_H

#include "base/error.h"

struct ml_log {
	const char *source; /* the name of the input */
	struct ml_error *error;
	void (*warn)(const char *message); /* NULL drops the warnings */
	unsigned long warnings;
};

/* A @line of 0 is the input as a whole. ml_log_fail() fills in the error and returns -1. */
void ml_log_warn(struct ml_log *log, unsigned int line, const char *format, ...)
	__attribute__((format(printf, 3, 4)));
int ml_log_fail(const struct ml_log *log, unsigned int line, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

/* Only the first hundred warnings are shown. This says how many more there were. */
void ml_log_finish(struct ml_log *log);

#endif
