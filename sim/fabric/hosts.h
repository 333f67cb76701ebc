/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Which adapters share a host, and what the host calls them. */
#ifndef MADLAB_SIM_FABRIC_HOSTS_H
#define MADLAB_SIM_FABRIC_HOSTS_H

#include "sim/fabric/fabric.h"

#define HOST_DEFAULT_DRIVER "mlx5"

/* libibumad's limit. */
#define DEVICE_NAME_SIZE 20

/* What a description such as "alpha mlx5_4" or "alpha HCA-2" says. Empty where it says nothing. */
struct described_adapter {
	char host[SIZEOF_NodeDescription + 1];
	char device[DEVICE_NAME_SIZE];
};

struct described_adapter node_parse_description(const struct fabric *fabric,
						const struct node *node);

/* The name that Linux gives a driver's device: mlx5_0, bnxt_re0. @driver may be empty. */
void device_name_format(char name[DEVICE_NAME_SIZE], const char *driver, unsigned int number);

/* These come before fabric_form_hosts(), and outrank the description. */
int node_name_host(struct fabric *fabric, struct node *node, const char *name,
		   struct ml_error *error);
int node_name_device(struct fabric *fabric, struct node *node, const char *name,
		     struct ml_error *error);

/* Makes @node a further adapter of the host that holds @first. */
void fabric_join_host(struct fabric *fabric, struct node *first, struct node *node);

/* Once all nodes are there: joins the adapters of each host, in the order of their device names. */
int fabric_form_hosts(struct fabric *fabric, struct ml_error *error);

/* A host that nothing names goes by the name of its adapter. */
static inline const char *node_host_name(const struct fabric *fabric, const struct node *node)
{
	return fabric_object(fabric, node->host_name ?: node->name);
}

/* Whether a program could run there: a switch's aggregation node is an adapter in no host. */
bool node_is_in_host(const struct node *node);

struct node *node_first_in_host(const struct fabric *fabric, const struct node *node);

/* NULL after the host's last adapter. */
struct node *node_next_in_host(const struct fabric *fabric, const struct node *node);

#define for_each_adapter_of_host(adapter_, fabric, node_)                         \
	for (struct node *adapter_ = node_first_in_host(fabric, node_); adapter_; \
	     adapter_ = node_next_in_host(fabric, adapter_))

#endif
