// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Starts a session's daemon, waits until it serves, and learns how to tell that it still does. */
#include <sys/param.h>
#include <unistd.h>

#include "base/clock.h"
#include "sim/lab/capture_writer.h"
#include "tools/fuzz/server/session.h"

#define START_PATIENCE (30 * ML_NS_PER_S)
#define START_PATIENCE_PER_NODE (20 * ML_NS_PER_MS)
#define START_LOOK_US 1000
/* A daemon that is at work for so many looks in a row may be one that polls. */
#define BUSY_LOOKS 500
#define REGISTERING_US 100000
#define ANSWER_PATIENCE (10 * ML_NS_PER_MS)
#define METHODS (METHOD_WORDS * 64)
#define CHECKED_IDS 0x20
#define UNLIKELY_ID 0xfedc

static bool is_up(const struct port *port)
{
	return port_get(port, PortInfo_LID) &&
	       (node_is_switch(port_node(port)) ||
		port_get(port, PortInfo_PortState) == PortState_Active);
}

static void add_port(struct daemon_session *session, bool of_switch)
{
	const struct port *own = session->services.list->port;

	for_each_node(node, session_fabric(session)) {
		for_each_port(port, node) {
			bool is_taken = port == own;

			for (size_t i = 0; i < session->port_count; i++)
				is_taken |= session->ports[i] == port;
			if (!is_taken && port == end_port(port) && is_up(port) &&
			    node_is_switch(node) == of_switch) {
				session->ports[session->port_count++] = port;
				return;
			}
		}
	}
}

static void choose_ports(struct daemon_session *session)
{
	session->port_count = 0;
	add_port(session, false);
	add_port(session, true);
	add_port(session, false);
	session->ports[session->port_count++] = session->services.list->port;
}

/* The check comes from the daemon's own port, which no change to the routes can cut off. */
static bool try_check(struct daemon_session *session, struct daemon_service *service,
		      uint8_t method, uint16_t attribute, uint64_t asleep_ns)
{
	if (session->fails_on_checks || !service_has_method(service, method))
		return false;
	service_plain_request(service, method, attribute, service->port->guid, &service->check);
	if (session_ask(session, &service->check, asleep_ns) != SESSION_SERVING)
		session->fails_on_checks = true;
	else
		service->answers_check = session->outcome.answer.size;
	return service->answers_check;
}

static bool find_answered_check(struct daemon_session *session, struct daemon_service *service)
{
	const struct ml_class *class = service->class;

	if (service->agent.mgmt_class == CLASS_Subn ||
	    service->agent.mgmt_class == CLASS_SubnDirected)
		return try_check(session, service, Method_Get, ATTR_SMInfo, ANSWER_PATIENCE);
	if (try_check(session, service, Method_Get, ATTR_ClassPortInfo, ANSWER_PATIENCE))
		return true;
	for (unsigned int method = 0;
	     method < METHODS && service->agent.mgmt_class != CLASS_SubnAdm; method++) {
		for (size_t i = 0; class && i < class->attribute_count; i++) {
			if (try_check(session, service, method, class->attributes[i]->id, 0))
				return true;
		}
		for (unsigned int id = 0; id < CHECKED_IDS; id++) {
			if (try_check(session, service, method, id, 0))
				return true;
		}
	}
	return false;
}

/* False if no request gets past the adapter. */
static bool find_check(struct daemon_session *session, struct daemon_service *service)
{
	if (find_answered_check(session, service))
		return true;
	for (unsigned int method = 0; method < METHODS; method++) {
		if (!service_has_method(service, method))
			continue;
		service_plain_request(service, method, UNLIKELY_ID, service->port->guid,
				      &service->check);
		if (session_ask(session, &service->check, 0) != SESSION_SERVING ||
		    session->outcome.was_delivered)
			return true;
	}
	return false;
}

/* A manager's SA answers only once the subnet is up. */
static bool awaits_subnet(const struct daemon_service *service)
{
	return port_get(service->port, PortInfo_CapabilityMask) & PortCapability_IsSM &&
	       service->agent.mgmt_class == CLASS_SubnAdm &&
	       service_has_method(service, Method_Get) && !service->answers_check;
}

static bool has_finished_registering(struct daemon_session *session)
{
	size_t count;

	services_find(&session->services, session_fabric(session));
	count = session->services.count;
	if (!count)
		return false;
	usleep(REGISTERING_US);
	services_find(&session->services, session_fabric(session));
	return session->services.count == count;
}

static bool serves_first_time(struct daemon_session *session)
{
	struct daemon_services *services = &session->services;
	bool is_reached[SERVICES_MAX] = { false };
	size_t reached = 0;

	if (!has_finished_registering(session) || !is_up(services->list->port))
		return false;
	for (size_t i = 0; i < services->count; i++) {
		is_reached[i] = find_check(session, &services->list[i]);
		if (awaits_subnet(&services->list[i])) {
			/* It was too busy to answer, and has not failed. */
			session->fails_on_checks = false;
			return false;
		}
	}
	choose_ports(session);
	for (size_t i = 0; i < services->count; i++) {
		if (is_reached[i])
			services->list[reached++] = services->list[i];
	}
	session->unreached = services->count - reached;
	services->count = reached;
	return true;
}

static bool serves_again(struct daemon_session *session)
{
	const struct daemon_services *services = &session->services;
	struct daemon_services found;

	services_find(&found, session_fabric(session));
	if (found.count < services->count + session->unreached)
		return false;
	for (const struct daemon_service *service = services->list;
	     service < services->list + services->count; service++) {
		if (service->answers_check &&
		    (session_ask(session, &service->check, ANSWER_PATIENCE) != SESSION_SERVING ||
		     !session->outcome.answer.size))
			return false;
	}
	return true;
}

static int wait_until_serving(struct daemon_session *session)
{
	struct daemon *daemon = &session->daemon;
	uint64_t deadline = ml_now(CLOCK_MONOTONIC) + START_PATIENCE +
			    session_fabric(session)->header->node_count * START_PATIENCE_PER_NODE;
	bool is_first = !session->port_count;
	unsigned int busy_looks = 0;

	while (ml_now(CLOCK_MONOTONIC) < deadline) {
		usleep(START_LOOK_US);
		if (daemon_has_ended(daemon))
			return daemon_fail(daemon, "ended before it served", session->error);
		busy_looks = daemon_sleeps(daemon) ? 0 : busy_looks + 1;
		if (is_first)
			session->polls = busy_looks >= BUSY_LOOKS;
		if (busy_looks % BUSY_LOOKS && !session->polls)
			continue;
		if (is_first ? serves_first_time(session) : serves_again(session))
			return 0;
	}
	return daemon_fail(daemon,
			   session->services.count ? "did not get the subnet up"
						   : "registered for no requests",
			   session->error);
}

/* Tells a daemon that polls from one that was slow to start. */
static bool never_sleeps(const struct daemon *daemon)
{
	for (int i = 0; i < BUSY_LOOKS; i++) {
		if (daemon_sleeps(daemon))
			return false;
		usleep(START_LOOK_US);
	}
	return true;
}

static int start_daemon(struct daemon_session *session)
{
	session_stop(session, false);
	if (daemon_start(&session->daemon, session->error) < 0)
		return -1;
	return wait_until_serving(session);
}

int session_start(struct daemon_session *session, const char *capture)
{
	struct lab *lab = &session->daemon.target->lab;
	uint64_t start = ml_now(CLOCK_MONOTONIC);
	bool is_first = !session->starts++;

	if (start_daemon(session) < 0)
		return -1;
	if (!session->services.count)
		return ml_fail(session->error,
			       "no request reaches %s: the adapter itself takes those of class %#x",
			       session->daemon.target->command[0],
			       session->services.list->agent.mgmt_class);
	if (is_first && session->fails_on_checks && start_daemon(session) < 0)
		return -1;
	session->start_ns = ml_now(CLOCK_MONOTONIC) - start;
	if (is_first && session->polls)
		session->polls = never_sleeps(&session->daemon);
	session_await_idle(session);
	daemon_learn_idle(&session->daemon);
	daemon_learn_baseline(&session->daemon, is_first);
	if (capture && lab_start_capture(lab, capture, session->error) < 0)
		return -1;
	if (capture)
		capture_writer_confirm(lab->capture);
	return 0;
}
