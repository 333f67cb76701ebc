// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "base/log.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>

#define MAX_WARNINGS 100

__attribute__((format(printf, 4, 0))) static void format_at(const struct ml_log *log,
							    unsigned int line, struct ml_error *to,
							    const char *format, va_list args)
{
	char cause[sizeof(to->message)];

	vsnprintf(cause, sizeof(cause), format, args);
	if (line)
		ml_fail(to, "%s:%u: %s", log->source, line, cause);
	else
		ml_fail(to, "%s: %s", log->source, cause);
}

void ml_log_warn(struct ml_log *log, unsigned int line, const char *format, ...)
{
	struct ml_error warning;
	va_list args;

	if (!log->warn || ++log->warnings > MAX_WARNINGS)
		return;
	va_start(args, format);
	format_at(log, line, &warning, format, args);
	va_end(args);
	log->warn(warning.message);
}

int ml_log_fail(const struct ml_log *log, unsigned int line, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	format_at(log, line, log->error, format, args);
	va_end(args);
	return -1;
}

void ml_log_finish(struct ml_log *log)
{
	unsigned long count = log->warnings;

	log->warnings = 0;
	if (count > MAX_WARNINGS)
		ml_log_warn(log, 0, "%lu more warnings", count - MAX_WARNINGS);
}
