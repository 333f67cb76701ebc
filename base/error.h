/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Libraries never print. A call that can fail returns -1 or NULL and fills in a struct ml_error. */
#ifndef MADLAB_BASE_ERROR_H
#define MADLAB_BASE_ERROR_H

/* One line that names the place and the cause, with no newline. */
struct ml_error {
	char message[1024];
};

/* Returns -1. The arguments may include the old message, to put a place in front of it. */
int ml_fail(struct ml_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
