/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the libFuzzer targets share. */
#ifndef MADLAB_TESTS_FUZZ_TARGETS_TARGET_H
#define MADLAB_TESTS_FUZZ_TARGETS_TARGET_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
