// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * Where libibverbs's rxe provider is not enough. Programs see the ids of a real adapter, and ask
 * for what its own provider has. The calls here would fail before they reached the kernel's
 * interface.
 */
#include <infiniband/mlx5dv.h>
#include <link.h>
#include <string.h>

#include "sim/preload/attach.h"
#include "sim/preload/device.h"
#include "sim/preload/intercept.h"
#include "sim/preload/socket.h"

#define RXE_LIBRARY "/librxe"

/* Providers call the first. The second is newer than some distributions' headers. */
void verbs_set_ops(struct verbs_context *context, const void *provider_ops);
int ibv_query_port_speed(struct ibv_context *context, uint32_t port, uint64_t *speed);

static struct ibv_qp *(*rxe_create_qp_ex)(struct ibv_context *context,
					  struct ibv_qp_init_attr_ex *attributes);

static int has_in_name(struct dl_phdr_info *library, size_t size __attribute__((unused)),
		       void *text)
{
	return strstr(library->dlpi_name, text) != NULL;
}

static bool is_loaded(const char *name)
{
	return dl_iterate_phdr(has_in_name, (void *)name);
}

/*
 * Without its rxe provider, libibverbs lists no device, and does not say why. It loads its
 * providers as soon as netlink has given it a device.
 */
static __attribute__((destructor)) void explain_missing_provider(void)
{
	if (socket_has_listed_verbs_devices() && is_loaded("/libibverbs.so") &&
	    !is_loaded(RXE_LIBRARY))
		complain_once(
			"libibverbs needs its rxe provider for the simulated devices; install "
			"the package ibverbs-providers");
}

static const char *library_of(const void *address)
{
	Dl_info place;

	return dladdr(address, &place) ? place.dli_fname : "";
}

/* RTLD_NEXT would miss a libibverbs that the program loaded with dlopen(). */
static void *find_hidden(const char *provider, const char *name)
{
	void *library = dlopen(provider, RTLD_LAZY | RTLD_NOLOAD);
	void *function;

	if (!library || !provider[0])
		return dlsym(RTLD_NEXT, name);
	function = dlsym(library, name);
	dlclose(library);
	return function;
}

/* No multicast is simulated, so there is no loopback to block. */
static struct ibv_qp *create_qp_ex(struct ibv_context *context,
				   struct ibv_qp_init_attr_ex *attributes)
{
	const uint32_t flag = IBV_QP_CREATE_BLOCK_SELF_MCAST_LB;
	bool has_flag = attributes->comp_mask & IBV_QP_INIT_ATTR_CREATE_FLAGS &&
			attributes->create_flags & flag;
	struct ibv_qp *qp;

	if (has_flag)
		attributes->create_flags &= ~flag;
	qp = __atomic_load_n(&rxe_create_qp_ex, __ATOMIC_RELAXED)(context, attributes);
	if (has_flag)
		attributes->create_flags |= flag;
	return qp;
}

EXPORT void verbs_set_ops(struct verbs_context *context, const void *provider_ops)
{
	const char *provider = library_of(provider_ops);
	__typeof__(verbs_set_ops) *set_ops = find_hidden(provider, "verbs_set_ops");

	set_ops(context, provider_ops);
	if (!strstr(provider, RXE_LIBRARY) || !descriptor_device(context->context.cmd_fd))
		return;
	__atomic_store_n(&rxe_create_qp_ex, context->create_qp_ex, __ATOMIC_RELAXED);
	context->create_qp_ex = create_qp_ex;
}

EXPORT int ibv_query_port_speed(struct ibv_context *context, uint32_t port, uint64_t *speed)
{
	struct device *device = device_get(context->cmd_fd);
	__typeof__(ibv_query_port_speed) *query;
	int error;

	if (device) {
		error = device->uverbs ? uverbs_port_speed(device->uverbs, port, speed) : EINVAL;
		device_put(device);
		return error;
	}
	query = find_hidden(library_of(context->ops.post_send), "ibv_query_port_speed");
	return query ? query(context, port, speed) : EOPNOTSUPP;
}

/* perftest 25.01 gives up unless this succeeds. It reports none of the optional capabilities. */
EXPORT int mlx5dv_query_device(struct ibv_context *context, struct mlx5dv_context *attributes)
{
	struct device *device = device_get(context->cmd_fd);
	__typeof__(mlx5dv_query_device) *query;
	bool is_mlx5;

	if (!device) {
		query = find_hidden(library_of(context->ops.post_send), "mlx5dv_query_device");
		return query ? query(context, attributes) : EOPNOTSUPP;
	}
	is_mlx5 = device->uverbs && uverbs_is_mlx5(device->uverbs);
	device_put(device);
	if (!is_mlx5)
		return EOPNOTSUPP;
	attributes->version = 0;
	attributes->flags = 0;
	attributes->comp_mask = 0;
	return 0;
}
