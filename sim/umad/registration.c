// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The ioctls of a umad file. */
#include "codec/rmpp.h"
#include "sim/fabric/sys.h"
#include "sim/umad/file_state.h"
#include "sim/umad/registry.h"

/* The sizes of the kernel's dispatch tables. */
#define CLASS_LIMIT 0x50
#define CLASS_VERSION_LIMIT 0x83
#define OUI_LIMIT 0xffffff

static bool class_fits(const struct agent *agent, unsigned int rmpp_version)
{
	uint8_t class = agent->mgmt_class;
	bool is_smp = class == CLASS_Subn || class == CLASS_SubnDirected;

	return (class < CLASS_LIMIT || is_smp) && agent->class_version < CLASS_VERSION_LIMIT &&
	       is_smp == (agent->qp == 0) && (!class_has_oui(class) || agent->oui) &&
	       (!rmpp_version || ml_rmpp_data_at(class));
}

static void note_rmpp_servers(struct umad_file *file)
{
	bool found = false;

	for (unsigned int id = 0; id < MAX_AGENTS; id++) {
		const struct agent *agent = file_agent(file, id);

		if (agent_state(agent) == AGENT_REGISTERED && agent->kernel_rmpp &&
		    agent_takes_requests(agent))
			found = true;
	}
	file->state->has_rmpp_server = found;
}

static int check_agent(const struct umad_file *file, const struct agent *agent,
		       const struct ib_user_mad_reg_req2 *request)
{
	if (agent->mgmt_class && request->oui > OUI_LIMIT)
		return fail_with(EINVAL);
	if (!(file->state->qps & (agent->qp ? UMAD_QP1 : UMAD_QP0)))
		return fail_with(EPROTONOSUPPORT);
	if (request->rmpp_version > ML_RMPP_VERSION)
		return fail_with(EINVAL);
	if (agent->mgmt_class)
		return class_fits(agent, request->rmpp_version) ? 0 : fail_with(EINVAL);
	return request->flags & IB_USER_MAD_USER_RMPP ? fail_with(EINVAL) : 0;
}

/* Returns the agent's id, or -1 with errno. */
static int add(struct umad_file *file, const struct ib_user_mad_reg_req2 *request)
{
	struct agent agent = {
		.mgmt_class = request->mgmt_class,
		.class_version = request->mgmt_class_version,
		.oui = class_has_oui(request->mgmt_class) ? request->oui : 0,
		.qp = (uint8_t)request->qpn,
		.has_rmpp_version = request->rmpp_version,
		.kernel_rmpp = request->rmpp_version && !(request->flags & IB_USER_MAD_USER_RMPP),
	};
	unsigned int id = 0;

	if (request->qpn > 1)
		return fail_with(EINVAL);
	while (id < MAX_AGENTS && agent_state(file_agent(file, id)) == AGENT_REGISTERED)
		id++;
	if (id == MAX_AGENTS)
		return fail_with(ENOMEM);
	if (agent.mgmt_class)
		memcpy(agent.methods, request->method_mask, sizeof(agent.methods));
	if (check_agent(file, &agent, request) ||
	    registry_add(file->fabric, file->client, id, &agent))
		return -1;
	note_rmpp_servers(file);
	return (int)id;
}

static int register_agent(struct umad_file *file, struct ib_user_mad_reg_req *old)
{
	struct ib_user_mad_reg_req2 request = {
		.qpn = old->qpn,
		.mgmt_class = old->mgmt_class,
		.mgmt_class_version = old->mgmt_class_version,
		.oui = (uint32_t)ml_load(old->oui, sizeof(old->oui)),
		.rmpp_version = old->rmpp_version,
	};
	int id;

	memcpy(request.method_mask, old->method_mask, sizeof(request.method_mask));
	id = add(file, &request);
	if (id < 0)
		return -1;
	old->id = (uint32_t)id;
	file->state->has_registered = true;
	return 0;
}

static int register_agent2(struct umad_file *file, struct ib_user_mad_reg_req2 *request)
{
	int id;

	if (request->qpn <= 1 && request->flags & ~IB_USER_MAD_REG_FLAGS_CAP) {
		request->flags = IB_USER_MAD_REG_FLAGS_CAP;
		return fail_with(EINVAL);
	}
	id = add(file, request);
	if (id < 0)
		return -1;
	request->id = (uint32_t)id;
	file->state->long_header |= !file->state->has_registered;
	file->state->has_registered = true;
	return 0;
}

/* What is in the receive queue stays there. */
static int unregister_agent(struct umad_file *file, uint32_t id)
{
	if (id >= MAX_AGENTS || agent_state(file_agent(file, id)) != AGENT_REGISTERED)
		return fail_with(EINVAL);
	registry_remove(file->client, id);
	note_rmpp_servers(file);
	for (uint32_t index = 1; index <= file->state->queue.used; index++) {
		struct entry *entry = queue_entry(&file->queue, index);

		if (entry->kind >= ENTRY_ARRIVING && entry->message.wc.agent_id == id)
			file_cancel(file, entry);
	}
	return 0;
}

int file_ioctl(struct umad_file *file, unsigned long request, void *argument)
{
	/* The kernel sees 32 bits, so a request that passed through an int is the same one. */
	switch ((unsigned int)request) {
	case IB_USER_MAD_REGISTER_AGENT:
		return argument ? register_agent(file, argument) : fail_with(EFAULT);
	case IB_USER_MAD_REGISTER_AGENT2:
		return argument ? register_agent2(file, argument) : fail_with(EFAULT);
	case IB_USER_MAD_UNREGISTER_AGENT:
		return argument ? unregister_agent(file, *(uint32_t *)argument) : fail_with(EFAULT);
	case IB_USER_MAD_ENABLE_PKEY:
		if (file->state->has_registered)
			return fail_with(EINVAL);
		file->state->long_header = true;
		return 0;
	default:
		return fail_with(ENOTTY);
	}
}
