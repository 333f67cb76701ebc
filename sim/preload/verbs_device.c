// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Listing and opening verbs devices. There is no data path. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "sim/preload/attach.h"
#include "sim/preload/intercept.h"
#include "sim/preload/path.h"
#include "sim/preload/verbs.h"

static struct simulated_device *devices;
static int device_count;

static void describe(struct simulated_device *simulated, int index)
{
	struct ibv_device *verbs = &simulated->verbs;
	const char *name = simulated->device->name;

	verbs->node_type = (enum ibv_node_type)simulated->device->node->type;
	verbs->transport_type = IBV_TRANSPORT_IB;
	snprintf(verbs->name, sizeof(verbs->name), "%s", name);
	snprintf(verbs->dev_name, sizeof(verbs->dev_name), "uverbs%d", index);
	snprintf(verbs->dev_path, sizeof(verbs->dev_path), SYSFS_PREFIX "_verbs/uverbs%d", index);
	snprintf(verbs->ibdev_path, sizeof(verbs->ibdev_path), SYSFS_PREFIX "/%s", name);
}

/* They are never freed, as a context outlives the list that its device came from. */
static void make_devices(void)
{
	const struct host *host = attached_host();

	devices = host ? calloc(host->device_count, sizeof(*devices)) : NULL;
	for (unsigned int i = 0; devices && i < host->device_count; i++) {
		if (host->devices[i].planes_of)
			continue;
		devices[device_count].host = host;
		devices[device_count].device = &host->devices[i];
		describe(&devices[device_count], device_count);
		device_count++;
	}
}

#undef ibv_get_device_list
EXPORT struct ibv_device **ibv_get_device_list(int *count)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	struct ibv_device **list;

	if (count)
		*count = 0;
	pthread_once(&once, make_devices);
	if (!attached_host() || !devices) {
		errno = ENODEV;
		return NULL;
	}
	list = calloc((size_t)device_count + 1, sizeof(*list));
	for (int i = 0; list && i < device_count; i++)
		list[i] = &devices[i].verbs;
	if (list && count)
		*count = device_count;
	return list;
}

EXPORT void ibv_free_device_list(struct ibv_device **list)
{
	free(list);
}

EXPORT __be64 ibv_get_device_guid(struct ibv_device *device)
{
	return htobe64(
		host_node_info(((struct simulated_device *)device)->device, NodeInfo_NodeGUID));
}

EXPORT int ibv_get_device_index(struct ibv_device *device)
{
	return (int)((struct simulated_device *)device - devices);
}

/* The inline calls fail with EOPNOTSUPP by themselves for each operation that is left NULL. */
EXPORT struct ibv_context *ibv_open_device(struct ibv_device *device)
{
	struct verbs_context *extended = calloc(1, sizeof(*extended));
	struct ibv_context *context;

	if (!extended)
		return NULL;
	extended->sz = sizeof(*extended);
	extended->query_port = verbs_query_port;
	context = &extended->context;
	context->device = device;
	context->cmd_fd = -1;
	context->async_fd = eventfd(0, EFD_CLOEXEC);
	context->num_comp_vectors = 1;
	context->abi_compat = __VERBS_ABI_IS_EXTENDED;
	pthread_mutex_init(&context->mutex, NULL);
	return context;
}

EXPORT int ibv_close_device(struct ibv_context *context)
{
	close(context->async_fd);
	free(verbs_get_ctx(context));
	return 0;
}

/* The calls that would reach a provider. Each alias reports failure as its model does. */
EXPORT struct ibv_pd *ibv_alloc_pd(struct ibv_context *context __attribute__((unused)))
{
	errno = EOPNOTSUPP;
	return NULL;
}
EXPORT_ALIAS(ibv_alloc_dmah, ibv_alloc_pd);
EXPORT_ALIAS(ibv_create_comp_channel, ibv_alloc_pd);
EXPORT_ALIAS(ibv_create_comp_cntr, ibv_alloc_pd);
EXPORT_ALIAS(ibv_create_cq, ibv_alloc_pd);
EXPORT_ALIAS(ibv_import_device, ibv_alloc_pd);
EXPORT_ALIAS(ibv_import_dm, ibv_alloc_pd);
EXPORT_ALIAS(ibv_import_pd, ibv_alloc_pd);

EXPORT int ibv_get_async_event(struct ibv_context *context __attribute__((unused)),
			       struct ibv_async_event *event __attribute__((unused)))
{
	return fail_with(EOPNOTSUPP);
}

EXPORT int ibv_resolve_eth_l2_from_gid(struct ibv_context *context __attribute__((unused)),
				       struct ibv_ah_attr *attributes __attribute__((unused)),
				       uint8_t mac[ETHERNET_LL_SIZE] __attribute__((unused)),
				       uint16_t *vlan __attribute__((unused)))
{
	errno = EOPNOTSUPP;
	return EOPNOTSUPP;
}
EXPORT_ALIAS(_ibv_query_comp_cntr_caps, ibv_resolve_eth_l2_from_gid);
