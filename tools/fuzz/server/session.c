// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/server/session.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "sim/lab/capture_writer.h"

#define START_PATIENCE (30 * ML_NS_PER_S)
#define START_PATIENCE_PER_NODE (20 * ML_NS_PER_MS)
/* After this long without an answer, it is worth a look at whether the daemon is at work. */
#define FIRST_LOOK_NS ML_NS_PER_MS
#define QUICK_LOOK_NS (100 * ML_NS_PER_US)
#define LONGEST_LOOK_NS (20 * ML_NS_PER_MS)
#define START_LOOK_US 2000
#define BUSY_LOOKS 500
#define REGISTERING_US 100000
#define SETTLE_NS ML_NS_PER_S
#define SEARCH_PATIENCE (10 * ML_NS_PER_MS)
#define RETIRED_PATIENCE (100 * ML_NS_PER_MS)
#define CHECKED_IDS 0x20

static struct fabric *session_fabric(const struct daemon_session *session)
{
	return session->daemon.target->lab.fabric;
}

static bool take_answer(struct daemon_session *session, const struct daemon_sender *sender,
			uint32_t tid)
{
	do
		session->answer = sender_receive(&session->senders, sender);
	while (session->answer.size && (uint32_t)ml_get(session->answer, MAD_TransactionID) != tid);
	return session->answer.size;
}

/*
 * Returns when the answer is there, the daemon has ended or the time is over. After @patience
 * ns, it also returns when the daemon sleeps, since it has then dropped the request.
 */
static enum session_state ask(struct daemon_session *session, const struct daemon_step *step,
			      uint64_t patience)
{
	const struct daemon_service *service = services_match(&session->services, step_mad(step));
	uint64_t sent_at = ml_now(CLOCK_MONOTONIC);
	const struct daemon_sender *sender;
	uint32_t tid;

	session->answer = ml_span(NULL, 0);
	sender = sender_get(&session->senders, session_fabric(session), step->sender,
			    session->error);
	if (!sender)
		return SESSION_BROKEN;
	tid = sender_send(&session->senders, sender, step, service->port, session->hang_ms);
	for (uint64_t ns = session->was_unanswered ? QUICK_LOOK_NS : FIRST_LOOK_NS; tid;
	     ns = MIN(2 * ns, LONGEST_LOOK_NS)) {
		uint64_t waited;

		sender_wait(sender, session->daemon.pidfd, ns);
		if (take_answer(session, sender, tid))
			break;
		if (daemon_has_ended(&session->daemon))
			return SESSION_ENDED;
		waited = ml_now(CLOCK_MONOTONIC) - sent_at;
		if (waited > session->hang_ms * ML_NS_PER_MS ||
		    (waited > patience && daemon_sleeps(&session->daemon))) {
			take_answer(session, sender, tid);
			break;
		}
	}
	return SESSION_SERVING;
}

/* umad itself answers a request that no program takes, so a dead daemon can seem to answer. */
static enum session_state ask_check(struct daemon_session *session,
				    const struct daemon_service *service, uint64_t patience)
{
	enum session_state state = ask(session, &service->check, patience);

	if (state != SESSION_SERVING)
		return state;
	if (daemon_has_ended(&session->daemon))
		return SESSION_ENDED;
	return session->answer.size ? SESSION_SERVING : SESSION_SILENT;
}

/* Only one service gets the whole time limit, so that a hang does not cost it several times. */
static enum session_state check_services(struct daemon_session *session)
{
	const struct daemon_services *services = &session->services;
	const struct daemon_service *silent = NULL;
	bool any_answers = false;
	enum session_state state;

	for (const struct daemon_service *service = services->list;
	     service < services->list + services->count; service++) {
		if (!service->check.size)
			continue;
		state = ask_check(session, service, 0);
		if (state == SESSION_ENDED || state == SESSION_BROKEN)
			return state;
		any_answers |= state == SESSION_SERVING;
		if (state == SESSION_SILENT)
			silent = service;
		if (silent && !daemon_sleeps(&session->daemon))
			break;
	}
	if (!silent)
		return SESSION_SERVING;
	state = ask_check(session, silent, any_answers ? RETIRED_PATIENCE : UINT64_MAX);
	if (state == SESSION_SILENT && any_answers && daemon_sleeps(&session->daemon))
		return SESSION_RETIRED;
	return state;
}

static void settle(const struct daemon_session *session)
{
	uint64_t deadline = ml_now(CLOCK_MONOTONIC) + SETTLE_NS;

	while (!daemon_sleeps(&session->daemon) && !daemon_has_ended(&session->daemon) &&
	       ml_now(CLOCK_MONOTONIC) < deadline)
		usleep(FIRST_LOOK_NS / ML_NS_PER_US);
}

enum session_state session_check(struct daemon_session *session)
{
	settle(session);
	return daemon_has_ended(&session->daemon) ? SESSION_ENDED : check_services(session);
}

enum session_state session_step(struct daemon_session *session, const struct daemon_step *step)
{
	const struct daemon_service *service = services_match(&session->services, step_mad(step));
	enum session_state state;

	session->answer = ml_span(NULL, 0);
	if (!step->sender) {
		daemon_change_reply(&session->daemon, step_mad(step), &step->edit);
		return SESSION_SERVING;
	}
	state = ask(session, step, 0);
	session->was_unanswered = !session->answer.size;
	/* A manager answers a trap first, and sweeps then. */
	if (state == SESSION_SERVING && ml_get(step_mad(step), MAD_Method) == Method_Trap)
		settle(session);
	if (state != SESSION_SERVING || session->answer.size || !service->check.size)
		return state;
	state = ask_check(session, service, 0);
	if (state == SESSION_SILENT)
		state = check_services(session);
	session->answer = ml_span(NULL, 0);
	return state;
}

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

static bool try_check(struct daemon_session *session, struct daemon_service *service,
		      uint8_t method, uint16_t attribute)
{
	service_plain_request(service, method, attribute, service->port->guid, &service->check);
	if (service_has_method(service, method) &&
	    ask_check(session, service, SEARCH_PATIENCE) == SESSION_SERVING)
		return true;
	service->check.size = 0;
	return false;
}

/* It comes from the daemon's own port, which no change to the routes can cut off. */
static void find_check(struct daemon_session *session, struct daemon_service *service)
{
	const struct ml_class *class = service->class;

	if (service->agent.mgmt_class == CLASS_Subn ||
	    service->agent.mgmt_class == CLASS_SubnDirected) {
		try_check(session, service, Method_Get, ATTR_SMInfo);
		return;
	}
	if (try_check(session, service, Method_Get, ATTR_ClassPortInfo) ||
	    service->agent.mgmt_class == CLASS_SubnAdm)
		return;
	for (unsigned int method = 0; method < METHOD_WORDS * 64; method++) {
		for (size_t i = 0; class && i < class->attribute_count; i++) {
			if (try_check(session, service, method, class->attributes[i]->id))
				return;
		}
		for (unsigned int id = 0; id < CHECKED_IDS; id++) {
			if (try_check(session, service, method, id))
				return;
		}
	}
}

/* A manager's SA answers only once the subnet is up. */
static bool serves_first_time(struct daemon_session *session)
{
	struct daemon_services *services = &session->services;

	services_find(services, session_fabric(session));
	if (!services->count || !is_up(services->list->port))
		return false;
	for (struct daemon_service *service = services->list;
	     service < services->list + services->count; service++) {
		bool is_manager =
			port_get(service->port, PortInfo_CapabilityMask) & PortCapability_IsSM;

		find_check(session, service);
		if (is_manager && service->agent.mgmt_class == CLASS_SubnAdm &&
		    service_has_method(service, Method_Get) && !service->check.size)
			return false;
	}
	choose_ports(session);
	return true;
}

static bool has_finished_registering(const struct daemon_session *session)
{
	struct daemon_services before, after;

	services_find(&before, session_fabric(session));
	if (!before.count)
		return false;
	usleep(REGISTERING_US);
	services_find(&after, session_fabric(session));
	return before.count == after.count;
}

static bool serves_again(struct daemon_session *session)
{
	const struct daemon_services *services = &session->services;
	struct daemon_services found;

	services_find(&found, session_fabric(session));
	if (found.count < services->count)
		return false;
	for (size_t i = 0; i < services->count; i++) {
		if (services->list[i].check.size &&
		    ask_check(session, &services->list[i], SEARCH_PATIENCE) != SESSION_SERVING)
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

	for (unsigned int looks = 1; ml_now(CLOCK_MONOTONIC) < deadline; looks++) {
		usleep(START_LOOK_US);
		if (daemon_has_ended(daemon))
			return daemon_fail(daemon, "ended before it served", session->error);
		/* One that polls never sleeps, so it is asked now and then all the same. */
		if (!daemon_sleeps(daemon) && looks % BUSY_LOOKS)
			continue;
		if (!is_first && serves_again(session))
			return 0;
		if (is_first && has_finished_registering(session) && serves_first_time(session))
			return 0;
	}
	return daemon_fail(daemon,
			   session->services.count ? "did not get the subnet up"
						   : "registered for no requests",
			   session->error);
}

int session_start(struct daemon_session *session, const char *capture)
{
	struct lab *lab = &session->daemon.target->lab;
	bool is_first = !session->starts++;

	session_stop(session, false);
	if (daemon_start(&session->daemon, session->error) < 0 || wait_until_serving(session) < 0)
		return -1;
	daemon_learn_baseline(&session->daemon, is_first);
	if (capture && lab_start_capture(lab, capture, session->error) < 0)
		return -1;
	if (capture)
		capture_writer_confirm(lab->capture);
	return 0;
}

void session_stop(struct daemon_session *session, bool orderly)
{
	daemon_stop(&session->daemon, orderly);
	senders_close(&session->senders);
	session->answer = ml_span(NULL, 0);
}

bool session_failure(struct daemon_session *session, enum session_state state,
		     struct failure *failure)
{
	if (state == SESSION_SERVING && daemon_has_reported(&session->daemon))
		state = session_check(session);
	else if (state == SESSION_SERVING)
		return false;
	return daemon_read_failure(&session->daemon, state == SESSION_SILENT, failure);
}
