// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/server/session.h"

#include <sys/param.h>

#include "base/clock.h"

/* After this long without an answer, it is worth a look at whether the daemon is at work. */
#define FIRST_LOOK_NS (150 * ML_NS_PER_US)
#define QUICK_LOOK_NS (20 * ML_NS_PER_US)
#define LONGEST_LOOK_NS (20 * ML_NS_PER_MS)
/* A daemon that polls is taken to have dropped a request after this long. */
#define POLLING_NS (2 * ML_NS_PER_MS)
#define DROPS_PER_CHECK 8
#define LEAST_BUSY_NS (50 * ML_NS_PER_MS)
#define RETIRED_PATIENCE (20 * ML_NS_PER_MS)
/* Once the time limit has been spent, each further test gets this part of it. */
#define FURTHER_DIVISOR 4

/* How long to wait for an answer while the daemon sleeps, and how long at all. */
struct patience {
	uint64_t asleep_ns, most_ns;
};

static uint64_t limit_ns(const struct daemon_session *session)
{
	return session->hang_ms * ML_NS_PER_MS;
}

static uint64_t next_look(uint64_t ns)
{
	return MIN(ns + ns / 2, LONGEST_LOOK_NS);
}

static bool is_idle(const struct daemon_session *session, uint64_t waited)
{
	return session->polls ? waited > POLLING_NS : daemon_sleeps(&session->daemon);
}

/* No request should keep a daemon at work for much longer than its start did. */
static uint64_t busy_ns(const struct daemon_session *session)
{
	uint64_t most = limit_ns(session) / FURTHER_DIVISOR;

	/* A case that is confirmed or replayed gets every chance. */
	if (session->daemon.mode == RUN_READABLE)
		return most;
	return MIN(LEAST_BUSY_NS + session->start_ns, most);
}

bool session_await_idle(const struct daemon_session *session)
{
	uint64_t start = ml_now(CLOCK_MONOTONIC), waited = 0;

	for (uint64_t ns = FIRST_LOOK_NS; !is_idle(session, waited); ns = next_look(ns)) {
		const struct timespec pause = ml_timespec(ns);

		if (waited > busy_ns(session))
			return false;
		nanosleep(&pause, NULL);
		waited = ml_now(CLOCK_MONOTONIC) - start;
	}
	return true;
}

static bool take_answer(struct daemon_session *session, const struct daemon_sender *sender,
			uint32_t tid)
{
	do
		session->outcome.answer = sender_receive(&session->senders, sender);
	while (session->outcome.answer.size &&
	       (uint32_t)ml_get(session->outcome.answer, MAD_TransactionID) != tid);
	return session->outcome.answer.size;
}

/* A daemon that sleeps has dropped the request, unless it has not read it yet. */
static bool has_dropped(const struct daemon_session *session, const struct daemon_service *service,
			uint64_t waited)
{
	return is_idle(session, waited) &&
	       (service->answers_check || !service_has_unread(service, session_fabric(session)));
}

/* SESSION_SERVING if the daemon answers or drops the request, SESSION_SILENT if time runs out. */
static enum session_state ask(struct daemon_session *session, const struct daemon_step *step,
			      struct patience patience)
{
	const struct daemon_service *service = services_match(&session->services, step_mad(step));
	uint64_t look_ns = session->drops ? QUICK_LOOK_NS : FIRST_LOOK_NS;
	uint64_t sent_at = ml_now(CLOCK_MONOTONIC);
	const struct daemon_sender *sender;
	uint32_t deliveries, tid;

	session->outcome.answer = ml_span(NULL, 0);
	sender = sender_get(&session->senders, session_fabric(session), step->sender,
			    session->error);
	if (!sender)
		return SESSION_BROKEN;
	deliveries = services_count_deliveries(session_fabric(session));
	tid = sender_send(&session->senders, sender, step, service->port, session->hang_ms);
	session->outcome.was_delivered =
		tid && services_count_deliveries(session_fabric(session)) != deliveries;
	if (!session->outcome.was_delivered) {
		take_answer(session, sender, 0);
		return daemon_has_ended(&session->daemon) ? SESSION_ENDED : SESSION_SERVING;
	}
	for (;; look_ns = next_look(look_ns)) {
		uint64_t waited;

		sender_wait(sender, session->daemon.pidfd, look_ns);
		waited = ml_now(CLOCK_MONOTONIC) - sent_at;
		if (take_answer(session, sender, tid))
			break;
		if (daemon_has_ended(&session->daemon))
			return SESSION_ENDED;
		if (waited > patience.most_ns)
			return SESSION_SILENT;
		if (waited > patience.asleep_ns && has_dropped(session, service, waited)) {
			take_answer(session, sender, tid);
			break;
		}
	}
	return SESSION_SERVING;
}

enum session_state session_ask(struct daemon_session *session, const struct daemon_step *step,
			       uint64_t asleep_ns)
{
	return ask(session, step, (struct patience){ asleep_ns, limit_ns(session) });
}

static enum session_state ask_check(struct daemon_session *session,
				    const struct daemon_service *service, struct patience patience)
{
	enum session_state state;

	if (!service->answers_check)
		patience.asleep_ns = 0;
	state = ask(session, &service->check, patience);
	if (state == SESSION_SERVING && !session->outcome.was_delivered)
		return SESSION_RETIRED;
	if (state == SESSION_SERVING && service->answers_check && !session->outcome.answer.size)
		return SESSION_SILENT;
	return state;
}

static bool spins(const struct daemon_session *session, uint64_t ns)
{
	return !session->polls && daemon_spins(&session->daemon, ns);
}

static bool is_held_up(struct daemon_session *session, const struct daemon_service *service)
{
	return service_has_unread(service, session_fabric(session)) ||
	       daemon_is_stuck(&session->daemon);
}

/* A daemon that reads a request and goes back to sleep has chosen not to answer. That is no hang.
 */
static enum session_state check_silent(struct daemon_session *session,
				       const struct daemon_service *service, bool others_answer)
{
	const uint64_t limit = limit_ns(session);
	enum session_state state;

	state = ask_check(session, service,
			  (struct patience){ RETIRED_PATIENCE, limit / FURTHER_DIVISOR });
	if (state != SESSION_SILENT)
		return state;
	if (daemon_sleeps(&session->daemon) && !is_held_up(session, service))
		return SESSION_RETIRED;
	state = ask_check(session, service, (struct patience){ limit, limit });
	if (state != SESSION_SILENT || service_has_unread(service, session_fabric(session)) ||
	    spins(session, limit / FURTHER_DIVISOR))
		return state;
	if (others_answer || !session_await_idle(session) || !daemon_is_stuck(&session->daemon))
		return SESSION_RETIRED;
	return SESSION_SILENT;
}

/* Only one service gets the whole time limit, so that a hang does not cost it several times. */
static enum session_state check_services(struct daemon_session *session)
{
	const struct patience brief = { 0, limit_ns(session) / FURTHER_DIVISOR };
	const struct daemon_services *services = &session->services;
	const struct daemon_service *silent = NULL;
	bool any_answers = false;

	for (const struct daemon_service *service = services->list;
	     service < services->list + services->count; service++) {
		enum session_state state = ask_check(session, service, brief);

		if (state != SESSION_SERVING && state != SESSION_SILENT)
			return state;
		any_answers |= state == SESSION_SERVING && service->answers_check;
		if (state == SESSION_SILENT)
			silent = service;
	}
	return silent ? check_silent(session, silent, any_answers) : SESSION_SERVING;
}

/* The daemon has been at work for too long. Its other threads may answer while one spins. */
static enum session_state check_busy(struct daemon_session *session)
{
	enum session_state state;

	if (spins(session, limit_ns(session) - busy_ns(session)))
		return SESSION_SILENT;
	state = check_services(session);
	session->outcome.answer = ml_span(NULL, 0);
	if (state == SESSION_SERVING && !session_await_idle(session))
		return SESSION_RETIRED;
	return state;
}

static enum session_state settle(struct daemon_session *session)
{
	if (!session_await_idle(session))
		return check_busy(session);
	return daemon_has_ended(&session->daemon) ? SESSION_ENDED : SESSION_SERVING;
}

enum session_state session_check(struct daemon_session *session)
{
	enum session_state state = settle(session);

	return state == SESSION_SERVING ? check_services(session) : state;
}

/* Most drops leave the daemon as it was, which is quicker to see than to ask. */
static enum session_state check_after_drop(struct daemon_session *session,
					   const struct daemon_step *step)
{
	const struct daemon_service *service = services_match(&session->services, step_mad(step));
	const struct patience brief = { 0, limit_ns(session) / FURTHER_DIVISOR };
	enum session_state state;

	if (session->drops % DROPS_PER_CHECK &&
	    (!session->outcome.was_delivered || !is_held_up(session, service)))
		return SESSION_SERVING;
	state = ask_check(session, service, brief);
	if (state == SESSION_SILENT)
		state = check_services(session);
	session->outcome.answer = ml_span(NULL, 0);
	return state;
}

/* A manager answers these first, and sweeps then. */
static bool may_start_work(struct ml_span mad)
{
	uint64_t method = ml_get(mad, MAD_Method);

	return method == Method_Trap || (method == Method_Set && ml_mad_is_smp(mad));
}

enum session_state session_step(struct daemon_session *session, const struct daemon_step *step)
{
	enum session_state state;
	bool was_delivered;
	uint64_t used;

	session->outcome = (struct step_outcome){ 0 };
	if (!step->sender) {
		daemon_change_reply(&session->daemon, step_kind(step), &step->edit);
		return SESSION_SERVING;
	}
	used = daemon_time_used(&session->daemon);
	state = ask(session, step, (struct patience){ 0, busy_ns(session) });
	was_delivered = session->outcome.was_delivered;
	session->requests += was_delivered;
	session->drops = session->outcome.answer.size ? 0 : session->drops + 1;
	if (state == SESSION_SILENT)
		state = check_busy(session);
	else if (state == SESSION_SERVING && session->drops)
		state = check_after_drop(session, step);
	else if (state == SESSION_SERVING && may_start_work(step_mad(step)))
		state = settle(session);
	session->outcome.was_delivered = was_delivered;
	if (state == SESSION_SERVING)
		session->outcome.work_ns = daemon_time_used(&session->daemon) - used;
	return state;
}

void session_stop(struct daemon_session *session, bool orderly)
{
	daemon_stop(&session->daemon, orderly);
	senders_close(&session->senders);
	session->outcome.answer = ml_span(NULL, 0);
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
