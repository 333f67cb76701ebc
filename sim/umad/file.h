/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* An open /dev/infiniband/umadN. Calls fail as the kernel's do, with -1 or NULL and errno. */
#ifndef MADLAB_SIM_UMAD_FILE_H
#define MADLAB_SIM_UMAD_FILE_H

#include <sys/types.h>

#include "sim/fabric/fabric.h"

/*
 * Any thread may call any of these. None blocks, is a cancellation point, or goes through a libc
 * call that takes a path or a descriptor. The state is shared across fork, as a kernel's would be.
 */
struct umad_file;

enum umad_qps {
	UMAD_QP0 = 1,
	UMAD_QP1 = 2,
};

#define UMAD_PRIVATE_FDS 4

/* @port is an end port; @flags are open()'s. Stores the descriptor, an epoll one, in *@fd. */
struct umad_file *umad_file_open(struct fabric *fabric, struct port *port, enum umad_qps qps,
				 int flags, int *fd);

/* Takes up @fd if it is a umad file that was inherited through exec. Else NULL. */
struct umad_file *umad_file_adopt(struct fabric *fabric, int fd);

/* The descriptors behind the file, -1 if unused. The caller may move one, and stores it here. */
int *umad_file_private_fds(struct umad_file *file);

/* What the caller needs to know of the file after exec; zero at first. */
struct umad_label {
	dev_t device_number;
	int access_mode; /* O_RDONLY, O_WRONLY or O_RDWR */
};

struct umad_label *umad_file_label(struct umad_file *file);

/* The fuzzer's own replies are not counted, logged or changed by its tamper. */
void umad_file_mark_fuzzers(struct umad_file *file);

/* Closes the private descriptors, once this process has closed its last public one. */
void umad_file_release(struct umad_file *file);

int umad_file_ioctl(struct umad_file *file, unsigned long request, void *argument);
ssize_t umad_file_write(struct umad_file *file, const void *buffer, size_t size);

/* EAGAIN if nothing is there; the caller of a blocking descriptor waits and tries again. */
ssize_t umad_file_read(struct umad_file *file, void *buffer, size_t size);

/* Whether a read would succeed, after doing the retries and timeouts that are due. */
bool umad_file_readable(struct umad_file *file);

/*
 * While a file has watchers, its descriptor is readable in the kernel whenever there is a message
 * or work that is due, which costs system calls. Watch it around a sleep and ask
 * umad_file_readable() on waking; watch it for good once the kernel may be asked behind our back.
 */
void umad_file_watch(struct umad_file *file);
void umad_file_unwatch(struct umad_file *file);

#endif
