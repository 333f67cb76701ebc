// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* A MAD, sent as it is and with each method that agents take, to an adapter and a switch. */
#include <fcntl.h>
#include <rdma/ib_user_mad.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "codec/mutate/seed.h"
#include "codec/rmpp.h"
#include "sim/lab/lab.h"
#include "sim/umad/file.h"
#include "tests/fuzz/targets/target.h"

#define REPLY_MAX 65536

struct message {
	struct ib_user_mad_hdr header;
	uint8_t mad[REPLY_MAX];
};

static void send_to(struct umad_file *file, uint16_t lid, struct ml_span mad, uint32_t qp)
{
	static struct message message;
	/* Agent 0 is on QP0 and agent 1 on QP1. Agent 2 may send the RMPP classes alone. */
	uint32_t id = ml_rmpp_data_at(ml_get(mad, MAD_MgmtClass)) ? 2 : qp;

	message.header = (struct ib_user_mad_hdr){
		.id = id, .timeout_ms = 1000, .qpn = htobe32(qp), .lid = htobe16(lid)
	};
	ml_copy(ML_SPAN(message.mad), mad);
	umad_file_write(file, &message, sizeof(message.header) + mad.size);
	while (umad_file_read(file, &message, sizeof(message)) > 0)
		;
}

static void send_all(const struct lab *lab, struct umad_file *file, struct ml_span mad)
{
	const uint8_t methods[] = { ml_get(mad, MAD_Method), Method_Get, Method_Set,
				    SAMethod_GetTable, SAMethod_Delete };
	struct port *port = &lab->node->ports[1];
	uint16_t own_lid = port_get(port, PortInfo_LID);
	uint16_t switch_lid =
		port_get(end_port(fabric_object(lab->fabric, port->peer)), PortInfo_LID);
	uint16_t manager_lid = port_get(port, PortInfo_MasterSMLID);
	uint64_t class = ml_get(mad, MAD_MgmtClass);
	uint32_t qp = class != CLASS_Subn && class != CLASS_SubnDirected;

	for (size_t i = 0; i < ML_COUNT(methods); i++) {
		ml_set(mad, MAD_Method, methods[i]);
		ml_set(mad, MAD_TransactionID, i);
		if (class == CLASS_SubnDirected) {
			ml_set(mad, MAD_D, i ? 0 : ml_get(mad, MAD_D));
			send_to(file, ML_LID_PERMISSIVE, mad, qp);
		} else {
			send_to(file, class == CLASS_SubnAdm ? manager_lid : own_lid, mad, qp);
			send_to(file, switch_lid, mad, qp);
		}
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct ib_user_mad_reg_req2 agents[] = {
		{ .qpn = 0 },
		{ .qpn = 1 },
		{ .qpn = 1,
		  .mgmt_class = CLASS_SubnAdm,
		  .mgmt_class_version = VERSION_SubnAdm,
		  .rmpp_version = 1 },
	};
	const struct lab *lab = fresh_lab();
	uint8_t mad[ML_SEED_MAX];
	int fd;
	struct umad_file *file = umad_file_open(lab->fabric, node_port(lab->node, 1),
						UMAD_QP0 | UMAD_QP1, O_RDWR | O_NONBLOCK, &fd);

	for (size_t i = 0; i < ML_COUNT(agents); i++) {
		if (!file || umad_file_ioctl(file, IB_USER_MAD_REGISTER_AGENT2, &agents[i]) < 0)
			abort();
	}
	ml_copy(ML_SPAN(mad), ml_span(data, size));
	send_all(lab, file, ml_slice(ML_SPAN(mad), 0, size));
	close(fd);
	umad_file_release(file);
	return 0;
}
