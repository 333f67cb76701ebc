/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Reaches a file that a process has open, through /proc. */
#ifndef MADLAB_SIM_VERBS_DESCRIPTOR_H
#define MADLAB_SIM_VERBS_DESCRIPTOR_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* The program may close @fd and use the number again, so the file is named too. */
struct descriptor_name {
	int fd;
	uint64_t device, inode;
};

bool descriptor_name_take(int fd, struct descriptor_name *name);

/* Opens the file anew, to read and write without waiting. A @pid of 0 is the caller. */
int descriptor_name_open(pid_t pid, const struct descriptor_name *name);

/* Tells PID namespaces apart. */
uint64_t descriptor_pid_namespace(void);

#endif
