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
	SESSION_SILENT,	 /* it answers nothing */
	SESSION_RETIRED, /* it answers in some classes only, as a manager that stands by does */
	SESSION_BROKEN,	 /* madlab cannot go on; see @error */
};

struct daemon_session {
	struct daemon daemon;
	uint64_t hang_ms;
	struct daemon_services services; /* as of the first start */
	struct daemon_senders senders;
	const struct port *ports[SESSION_PORTS]; /* to send from; the first is the usual one */
	size_t port_count;
	struct ml_span answer; /* to the last step; empty if there was none */
	unsigned int starts;
	bool was_unanswered;
	struct ml_error *error;
};

/* Ends the daemon if it runs, starts it on a fabric that is as new, and waits until it serves. */
int session_start(struct daemon_session *session, const char *capture);

/* An @orderly end lets the daemon save what it saves at exit, and look for leaks. */
void session_stop(struct daemon_session *session, bool orderly);

enum session_state session_step(struct daemon_session *session, const struct daemon_step *step);

/* Lets the daemon finish what the steps began, and asks whether each service still answers. */
enum session_state session_check(struct daemon_session *session);

/* Whether the daemon has failed, given the @state that a step or a check ended in. */
bool session_failure(struct daemon_session *session, enum session_state state,
		     struct failure *failure);

#endif
