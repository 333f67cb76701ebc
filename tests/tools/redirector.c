// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * redirector LID GID P_KEY answers each request for the SA with a redirection. It is written with
 * rdma-core's layouts, so that it does not share a mistake of the schemas.
 */
#include <arpa/inet.h>
#include <err.h>
#include <infiniband/umad.h>
#include <infiniband/umad_sa.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv)
{
	long methods[16 / sizeof(long)] = { 1L << UMAD_METHOD_GET |
					    1L << UMAD_SA_METHOD_GET_TABLE };
	struct umad_class_port_info info = { .redir_qp = htobe32(1),
					     .redir_qkey = htobe32(UMAD_QKEY) };
	uint64_t buffer[128];
	int fd, agent;

	if (argc != 4 || inet_pton(AF_INET6, argv[2], info.redirgid.raw) != 1)
		errx(2, "usage: redirector LID GID P_KEY");
	info.redir_lid = htobe16(strtoul(argv[1], NULL, 0));
	info.redir_pkey = htobe16(strtoul(argv[3], NULL, 0));
	fd = umad_open_port(NULL, 0);
	agent = umad_register(fd, UMAD_CLASS_SUBN_ADM, UMAD_SA_CLASS_VERSION, 0, methods);
	if (agent < 0)
		errx(1, "cannot register");
	puts("ready");
	fflush(stdout);
	for (;;) {
		struct umad_sa_packet *mad = umad_get_mad(buffer);
		int size = sizeof(*mad);

		if (umad_recv(fd, buffer, &size, -1) < 0)
			err(1, "cannot receive");
		mad->mad_hdr.method |= UMAD_METHOD_RESP_MASK;
		mad->mad_hdr.status = htobe16(UMAD_STATUS_REDIRECT);
		memcpy(mad->data, &info, sizeof(info));
		umad_get_mad_addr(buffer)->qkey = htobe32(UMAD_QKEY);
		if (umad_send(fd, agent, buffer, sizeof(*mad), 0, 0) < 0)
			err(1, "cannot send");
	}
}
