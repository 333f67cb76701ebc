// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/host/join.h"

#include "sim/fabric/find.h"
#include "sim/fabric/sys.h"

int host_refuse_user(uid_t user, struct ml_error *error)
{
	return ml_fail(error,
		       "the fabric is closed to user %u, who did not make it; "
		       "change user before 'madlab run'",
		       user);
}

static bool is_forbidden(const char *directory)
{
	int fd = sys_open(directory, O_RDONLY | O_CLOEXEC);

	sys_close(fd);
	return fd < 0 && errno == EACCES;
}

int host_join(struct host *host, const char *directory, unsigned long node_ref,
	      const char *node_name, struct ml_error *error)
{
	struct fabric *fabric;
	struct node *node;

	if (!directory[0])
		return ml_fail(error, "no fabric is given; start this program with 'madlab run'");
	fabric = fabric_open(directory, error);
	if (!fabric)
		return is_forbidden(directory) ? host_refuse_user(geteuid(), error) : -1;
	if ((!node_name || !node_name[0]) && node_ref && node_ref < fabric->header->used)
		node = fabric_at(fabric, (ref_t)node_ref);
	else
		node = fabric_find_node_or_host(fabric, node_name, error);
	if (!node) {
		fabric_close(fabric);
		return ml_fail(error, "SIM_HOST: %s", error->message);
	}
	host_init(host, fabric, node);
	return 0;
}
