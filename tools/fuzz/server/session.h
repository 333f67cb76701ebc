/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* A daemon from its start to its end: steps go in, and it is checked for answers. */
#ifndef MADLAB_TOOLS_FUZZ_SERVER_SESSION_H
#define MADLAB_TOOLS_FUZZ_SERVER_SESSION_H

#include "tools/fuzz/server/daemon.h"
#include "tools/fuzz/server/sender.h"
#include "tools/fuzz/server/service.h"

#define SESSION_PORTS 4

enum session_state {
	SESSION_SERVING,
	SESSION_ENDED,	 /* the daemon is gone */
	SESSION_SILENT,	 /* a thread of it spins, or is stuck so that it does not answer */
	SESSION_RETIRED, /* it is always busy, or chooses not to answer, as a standby does */
	SESSION_BROKEN,	 /* madlab cannot go on; see @error */
};

struct daemon_session {
	struct daemon daemon;
	uint64_t hang_ms;
	struct daemon_services services; /* as of the first start */
	size_t unreached; /* services that are left out, since no request gets to them */
	struct daemon_senders senders;
	const struct port *ports[SESSION_PORTS]; /* to send from; the first is the usual one */
	size_t port_count;
	struct step_outcome outcome; /* of the last step */
	uint64_t requests;	     /* steps that were delivered */
	unsigned int starts;
	uint64_t start_ns;    /* how long the last start took */
	bool polls;	      /* the daemon never sleeps */
	bool fails_on_checks; /* it did not survive the search for a request that it answers */
	unsigned int drops;   /* requests in a row that got no answer */
	struct ml_error *error;
};

static inline struct fabric *session_fabric(const struct daemon_session *session)
{
	return session->daemon.target->lab.fabric;
}

/* Ends the daemon if it runs, starts it on a fabric that is as new, and waits until it serves. */
int session_start(struct daemon_session *session, const char *capture);

/* An @orderly end lets the daemon save what it saves at exit, and look for leaks. */
void session_stop(struct daemon_session *session, bool orderly);

/*
 * Sends a request. SESSION_SERVING if the daemon answers it, or has read it and sleeps after
 * @asleep_ns.
 */
enum session_state session_ask(struct daemon_session *session, const struct daemon_step *step,
			       uint64_t asleep_ns);

/* False if the daemon stays at work for longer than a request should take. */
bool session_await_idle(const struct daemon_session *session);

/* Takes a step, and if no answer comes, checks that the daemon still serves. */
enum session_state session_step(struct daemon_session *session, const struct daemon_step *step);

/* Lets the daemon finish what the steps began, and asks whether each service still answers. */
enum session_state session_check(struct daemon_session *session);

/* Whether the daemon has failed, given the @state that a step or a check ended in. */
bool session_failure(struct daemon_session *session, enum session_state state,
		     struct failure *failure);

#endif
