// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/common/message.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/progress.h"
#include "dissect/capture/reader.h"

void message(const char *format, ...)
{
	va_list args;

	ml_progress_clear();
	fflush(stdout);
	va_start(args, format);
	fputs("madlab: ", stderr);
	vfprintf(stderr, format, args);
	fputc('\n', stderr);
	va_end(args);
}

void warning(const char *text)
{
	message("warning: %s", text);
}

int report(const struct ml_error *error)
{
	message("%s", error->message);
	return EXIT_FAILURE;
}

int report_no_memory(void)
{
	message("out of memory");
	return EXIT_FAILURE;
}

void show_capture_progress(const struct reader *reader)
{
	uint64_t mads = reader_totals(reader)->mads;
	int percent = ml_source_progress(reader_source(reader));

	if (percent >= 0)
		ml_progress_show("%d%%, %" PRIu64 " MADs", percent, mads);
}
