// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "base/progress.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"

#define INTERVAL_NS (500 * ML_NS_PER_MS)
#define CLEAR_LINE "\r\033[K"

static bool is_wanted, is_shown;
static uint64_t due_ns;

void ml_progress_allow(bool allowed)
{
	is_wanted = allowed && isatty(STDERR_FILENO);
	due_ns = ml_now(CLOCK_MONOTONIC) + INTERVAL_NS;
}

void ml_progress_show(const char *format, ...)
{
	va_list args;

	if (!is_wanted || ml_now(CLOCK_MONOTONIC) < due_ns)
		return;
	va_start(args, format);
	fputs(CLEAR_LINE "madlab: ", stderr);
	vfprintf(stderr, format, args);
	va_end(args);
	is_shown = true;
	due_ns = ml_now(CLOCK_MONOTONIC) + INTERVAL_NS;
}

void ml_progress_clear(void)
{
	if (is_shown)
		fputs(CLEAR_LINE, stderr);
	is_shown = false;
}
