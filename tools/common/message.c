// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/common/message.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void message(const char *format, ...)
{
	va_list args;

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
