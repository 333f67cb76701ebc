// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <err.h>

#include "tests/sim/preload/contract/probe.h"

struct agent client, server;

static int open_fds[16];
static size_t open_count;

int open_device(int flags)
{
	int fd = open(device_path, flags | O_NONBLOCK);

	if (fd < 0 || open_count == ML_COUNT(open_fds))
		err(2, "cannot open %s", device_path);
	open_fds[open_count++] = fd;
	return fd;
}

int open_with_pkey_header(void)
{
	int fd = open_device(O_RDWR);

	ioctl(fd, IB_USER_MAD_ENABLE_PKEY);
	return fd;
}

void close_all(void)
{
	while (open_count)
		close(open_fds[--open_count]);
}

int register_agent(int fd, struct ib_user_mad_reg_req2 request)
{
	if (ioctl(fd, IB_USER_MAD_REGISTER_AGENT2, &request) < 0)
		return -1;
	return (int)request.id;
}

int register_agent_old(int fd, struct ib_user_mad_reg_req2 request)
{
	struct ib_user_mad_reg_req old = {
		.qpn = request.qpn,
		.mgmt_class = request.mgmt_class,
		.mgmt_class_version = request.mgmt_class_version,
		.method_mask = { request.method_mask[0] },
		.oui = { request.oui >> 16, request.oui >> 8, request.oui },
	};

	if (ioctl(fd, IB_USER_MAD_REGISTER_AGENT, &old) < 0)
		return -1;
	return (int)old.id;
}

int unregister_agent(int fd, uint32_t id)
{
	return ioctl(fd, IB_USER_MAD_UNREGISTER_AGENT, &id);
}

struct ib_user_mad_reg_req2 registration(uint8_t class, uint64_t methods)
{
	return (struct ib_user_mad_reg_req2){
		.qpn = 1,
		.mgmt_class = class,
		.mgmt_class_version = class_version(class),
		.oui = PROBE_OUI,
		.method_mask = { methods },
	};
}

struct agent open_agent(uint8_t class, enum rmpp_mode mode, uint64_t methods)
{
	struct ib_user_mad_reg_req2 request = registration(class, methods);
	struct agent agent = { .fd = open_with_pkey_header() };

	request.rmpp_version = mode != NO_RMPP;
	if (mode == USER_RMPP)
		request.flags = IB_USER_MAD_USER_RMPP;
	agent.id = register_agent(agent.fd, request);
	if (agent.id < 0)
		err(2, "cannot register class %#x", class);
	return agent;
}

void open_pair(uint8_t class, enum rmpp_mode client_mode, enum rmpp_mode server_mode)
{
	close_all();
	client = open_agent(class, client_mode, 0);
	server = open_agent(class, server_mode, UINT64_MAX);
}
