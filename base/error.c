// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

int ml_fail(struct ml_error *error, const char *format, ...)
{
	struct ml_error fresh;
	va_list args;

	va_start(args, format);
	vsnprintf(fresh.message, sizeof(fresh.message), format, args);
	va_end(args);

	/* Messages quote their input, which must not break the line or drive the terminal. */
	for (char *c = fresh.message; *c; c++) {
		if ((unsigned char)*c < ' ' || *c == '\x7f')
			*c = '?';
	}
	*error = fresh;
	return -1;
}
