/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the libFuzzer targets share. */
#ifndef MADLAB_TESTS_FUZZ_TARGETS_TARGET_H
#define MADLAB_TESTS_FUZZ_TARGETS_TARGET_H

#include <stddef.h>
#include <stdint.h>

struct lab;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The path of a file in memory that holds these bytes, until the next call. */
const char *as_file(const uint8_t *data, size_t size);

/* A copy that ends with a zero byte, for the caller to free. */
char *as_text(const uint8_t *data, size_t size);

/* The built-in fabric, as new at each call. */
const struct lab *fresh_lab(void);

/* Calls a subcommand with @options, which end with NULL, and then @path. */
void run_command(int (*command)(int argc, char **argv), const char *const *options,
		 const char *path);

/* Passes a capture through each command that reads one, and each form of output. */
void read_capture(const char *path);

#endif
