// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/record/port.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "codec/mad.h"
#include "sim/preload/intercept.h"

#define TEXT_MAX 64

/* A manager may change the LID, but reading it for each MAD would slow the program. */
#define FRESH_FOR_NS 50000000

/* Empty if it cannot be read. */
__attribute__((format(printf, 2, 3))) static char *read_line(char text[TEXT_MAX],
							     const char *format, ...)
{
	ssize_t length = 0;
	va_list arguments;
	char path[256];
	int fd;

	va_start(arguments, format);
	vsnprintf(path, sizeof(path), format, arguments);
	va_end(arguments);
	fd = NEXT(open)(path, O_RDONLY | O_CLOEXEC);
	if (fd >= 0) {
		length = NEXT(read)(fd, text, TEXT_MAX - 1);
		NEXT(close)(fd);
	}
	text[length > 0 ? length - 1 : 0] = '\0';
	return text;
}

void recorded_port_init(struct recorded_port *port, const char *device)
{
	char name[TEXT_MAX], number[TEXT_MAX];

	snprintf(port->directory, sizeof(port->directory), "/sys/class/infiniband/%s/ports/%.3s",
		 read_line(name, "/sys/class/infiniband_mad/%s/ibdev", device),
		 read_line(number, "/sys/class/infiniband_mad/%s/port", device));
}

static void refresh(struct recorded_port *port, uint16_t pkey_index, uint64_t now)
{
	char text[TEXT_MAX];

	if (port->lid && pkey_index == port->pkey_index && now - port->read_at < FRESH_FOR_NS)
		return;
	port->lid = strtoul(read_line(text, "%s/lid", port->directory), NULL, 0);
	port->pkey = strtoul(read_line(text, "%s/pkeys/%u", port->directory, pkey_index), NULL, 0);
	port->pkey_index = pkey_index;
	port->read_at = now;
}

static void add_global_route(const struct recorded_port *port, const struct ib_user_mad_hdr *header,
			     struct ml_address *outward)
{
	char text[TEXT_MAX];

	outward->has_grh = true;
	outward->flow_label = be32toh(header->flow_label);
	outward->traffic_class = header->traffic_class;
	outward->hop_limit = header->hop_limit;
	memcpy(outward->dgid, header->gid, ML_GID_SIZE);
	inet_pton(AF_INET6, read_line(text, "%s/gids/%u", port->directory, header->gid_index),
		  outward->sgid);
}

/* The route's end on our side is DrSLID if we asked, and DrDLID if we were asked. */
static bool starts_directed(struct ml_span mad, bool sent)
{
	bool asking = sent != (bool)ml_get(mad, MAD_D);

	return ml_mad_is_directed(mad) &&
	       ml_get(mad, asking ? DirectedRoute_DrSLID : DirectedRoute_DrDLID) ==
		       ML_LID_PERMISSIVE;
}

struct ml_address recorded_port_address(struct recorded_port *port,
					const struct ib_user_mad_hdr *header, struct ml_span mad,
					bool sent, uint64_t unix_ns)
{
	bool smp = ml_mad_is_smp(mad);
	struct ml_address outward = {
		.slid = ML_LID_PERMISSIVE,
		.dlid = ML_LID_PERMISSIVE,
		.pkey = ML_DEFAULT_PKEY,
		.sl = header->sl,
		.source_qp = !smp,
		.dest_qp = smp ? 0 : be32toh(header->qpn),
	};

	if (!starts_directed(mad, sent)) {
		refresh(port, header->pkey_index, unix_ns);
		outward.slid = port->lid | header->path_bits;
		outward.dlid = be16toh(header->lid);
		outward.pkey = smp ? ML_DEFAULT_PKEY : port->pkey;
	}
	if (header->grh_present)
		add_global_route(port, header, &outward);
	if (!sent)
		ml_address_reverse(&outward);
	return outward;
}
