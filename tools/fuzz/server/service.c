// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/server/service.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "sim/umad/packet.h"
#include "sim/umad/registry.h"

static bool serves(const struct agent *agent)
{
	return agent_state(agent) == AGENT_REGISTERED && agent_takes_requests(agent);
}

static bool is_of_service(const struct daemon_service *service, const struct port *port,
			  const struct agent *agent)
{
	return service->port == port && service->agent.mgmt_class == agent->mgmt_class &&
	       service->agent.class_version == agent->class_version &&
	       service->agent.oui == agent->oui;
}

static void add_agent(struct daemon_services *services, const struct fabric *fabric,
		      const struct client *client, const struct agent *agent)
{
	struct daemon_service *service = services->list;
	struct port *port = fabric_at(fabric, client->port);

	for (; service < services->list + services->count; service++) {
		if (is_of_service(service, port, agent))
			break;
	}
	if (service == services->list + SERVICES_MAX)
		return;
	if (service == services->list + services->count) {
		services->count++;
		*service = (struct daemon_service){
			.agent = *agent,
			.port = port,
			.class = ml_class_by_id(fabric->schema, agent->mgmt_class, agent->oui),
		};
	}
	for (size_t i = 0; i < METHOD_WORDS; i++)
		service->agent.methods[i] |= agent->methods[i];
}

void services_find(struct daemon_services *services, const struct fabric *fabric)
{
	const struct client *client = NULL;

	services->count = 0;
	while (client_table(fabric) && (client = client_next_server(fabric, client))) {
		for (const struct agent *agent = client->agents;
		     agent < client->agents + MAX_AGENTS; agent++) {
			if (serves(agent))
				add_agent(services, fabric, client, agent);
		}
	}
}

bool service_takes(const struct daemon_service *service, struct ml_span mad)
{
	const struct agent *agent = &service->agent;

	return agent->mgmt_class == ml_get(mad, MAD_MgmtClass) &&
	       agent->class_version == ml_get(mad, MAD_ClassVersion) &&
	       (!class_has_oui(agent->mgmt_class) || agent->oui == ml_get(mad, Vendor_OUI));
}

const struct daemon_service *services_match(const struct daemon_services *services,
					    struct ml_span mad)
{
	for (size_t i = 0; i < services->count; i++) {
		if (service_takes(&services->list[i], mad))
			return &services->list[i];
	}
	return services->list;
}

uint32_t services_count_deliveries(const struct fabric *fabric)
{
	const struct client *client = NULL;
	uint32_t count = 0;

	while ((client = client_next_server(fabric, client)))
		count += __atomic_load_n(&client->inbox.posted, __ATOMIC_ACQUIRE);
	return count;
}

static bool has_unread(const struct fabric *fabric, const struct client *client)
{
	int fd = inbox_open(fabric, &client->inbox, O_CLOEXEC), bytes = 0;

	if (fd < 0)
		return false;
	ioctl(fd, FIONREAD, &bytes);
	close(fd);
	return bytes > 0;
}

bool service_has_unread(const struct daemon_service *service, const struct fabric *fabric)
{
	const struct client *client = NULL;

	while ((client = client_next_server(fabric, client))) {
		for (const struct agent *agent = client->agents;
		     agent < client->agents + MAX_AGENTS; agent++) {
			if (serves(agent) &&
			    is_of_service(service, fabric_at(fabric, client->port), agent) &&
			    has_unread(fabric, client))
				return true;
		}
	}
	return false;
}

void service_address(const struct daemon_service *service, struct ml_span mad, uint8_t method)
{
	ml_set(mad, MAD_BaseVersion, FIELD_MAD_BaseVersion->default_value);
	ml_set(mad, MAD_MgmtClass, service->agent.mgmt_class);
	ml_set(mad, MAD_ClassVersion, service->agent.class_version);
	ml_set(mad, MAD_Method, method);
	ml_set(mad, MAD_TransactionID, 0);
	if (class_has_oui(service->agent.mgmt_class))
		ml_set(mad, Vendor_OUI, service->agent.oui);
	/* A route of no hops, which the daemon's own port must send. */
	if (ml_mad_is_directed(mad)) {
		ml_set(mad, MAD_D, 0);
		ml_set(mad, MAD_HopPointer, 0);
		ml_set(mad, MAD_HopCount, 0);
		ml_set(mad, DirectedRoute_DrSLID, ML_LID_PERMISSIVE);
		ml_set(mad, DirectedRoute_DrDLID, ML_LID_PERMISSIVE);
	}
}

void service_plain_request(const struct daemon_service *service, uint8_t method, uint16_t attribute,
			   uint64_t sender, struct daemon_step *step)
{
	*step = (struct daemon_step){ .sender = sender, .size = ML_MAD_SIZE };
	service_address(service, step_mad(step), method);
	ml_set(step_mad(step), MAD_AttributeID, attribute);
	if (ml_mad_is_directed(step_mad(step)))
		step->sender = service->port->guid;
}
