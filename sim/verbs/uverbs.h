/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What Linux does behind /dev/infiniband/uverbsN, for libibverbs and its rxe provider. */
#ifndef MADLAB_SIM_VERBS_UVERBS_H
#define MADLAB_SIM_VERBS_UVERBS_H

#include "sim/host/host.h"

struct uverbs_file;

/* These fail as system calls do. Call them without the process lock, and with signals deferred. */

/* The provider maps its rings from *@fd. Peers find the file by that number, so it must stay. */
struct uverbs_file *uverbs_open(const struct host *host, const struct host_device *device,
				int flags, int *fd);
ssize_t uverbs_write(struct uverbs_file *file, const void *buffer, size_t size);
int uverbs_ioctl(struct uverbs_file *file, unsigned int request, void *argument);
void uverbs_release(struct uverbs_file *file);

/* Whether the real adapter would have that provider. */
bool uverbs_is_mlx5(const struct uverbs_file *file);

/* What ibv_query_port_speed() gives and returns. */
int uverbs_port_speed(const struct uverbs_file *file, uint32_t number, uint64_t *speed);

#endif
