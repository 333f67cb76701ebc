// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * Preloaded for what the simulator's ports and PMAs never do. It logs the address of each GMP.
 * With GRH_REQUIRED it refuses one without a GRH, as Linux does on such a port. With PMA_MOVED the
 * PMAs redirect their clients to service level 1, and serve them only there.
 */
#include <arpa/inet.h>
#include <dlfcn.h>
#include <errno.h>
#include <infiniband/umad.h>
#include <infiniband/umad_types.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PERF_DATA_AT 64
#define MOVED_SL 1U

int umad_send(int fd, int agent, void *umad, int length, int timeout, int retries)
{
	typeof(umad_send) *next = dlsym(RTLD_NEXT, "umad_send");
	const ib_mad_addr_t *address = umad_get_mad_addr(umad);
	char gid[INET6_ADDRSTRLEN];

	if (address->qpn && !address->grh_present && getenv("GRH_REQUIRED")) {
		errno = EINVAL;
		return -EIO;
	}
	if (address->qpn)
		fprintf(stderr, "to lid %u sl %u index %u gid %s\n", be16toh(address->lid),
			address->sl, address->pkey_index,
			inet_ntop(AF_INET6, address->gid, gid, sizeof(gid)));
	return next(fd, agent, umad, length, timeout, retries);
}

int umad_recv(int fd, void *umad, int *length, int timeout)
{
	typeof(umad_recv) *next = dlsym(RTLD_NEXT, "umad_recv");
	int agent = next(fd, umad, length, timeout);
	const ib_mad_addr_t *address = umad_get_mad_addr(umad);
	struct umad_hdr *header = umad_get_mad(umad);

	if (agent >= 0 && getenv("PMA_MOVED") && header->mgmt_class == UMAD_CLASS_PERF_MGMT &&
	    address->sl != MOVED_SL) {
		struct umad_class_port_info info = { .redir_tc_sl_fl = htobe32(MOVED_SL << 20),
						     .redir_lid = address->lid,
						     .redir_qp = htobe32(1),
						     .redir_qkey = htobe32(UMAD_QKEY) };

		header->status = htobe16(UMAD_STATUS_REDIRECT);
		memcpy((char *)header + PERF_DATA_AT, &info, sizeof(info));
	}
	return agent;
}
