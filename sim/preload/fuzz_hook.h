/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the preloaded library calls in the fuzzer's, if that is loaded too. */
#ifndef MADLAB_SIM_PRELOAD_FUZZ_HOOK_H
#define MADLAB_SIM_PRELOAD_FUZZ_HOOK_H

/* The program is about to open a device. This may fork, and then returns in each child. */
__attribute__((weak, visibility("default"))) void madlab_before_device_open(void);

#endif
