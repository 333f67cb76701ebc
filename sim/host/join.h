/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Opens the host that a program's environment names. */
#ifndef MADLAB_SIM_HOST_JOIN_H
#define MADLAB_SIM_HOST_JOIN_H

#include "sim/host/host.h"

/* @node_name, unless it is NULL or empty, outranks @node_ref. The caller closes host->fabric. */
int host_join(struct host *host, const char *directory, unsigned long node_ref,
	      const char *node_name, struct ml_error *error);

/* Says why a process that has become @user cannot use the fabric. Returns -1. */
int host_refuse_user(uid_t user, struct ml_error *error);

#endif
