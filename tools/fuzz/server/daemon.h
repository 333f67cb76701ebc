/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* A daemon's process, and what it says. */
#ifndef MADLAB_TOOLS_FUZZ_SERVER_DAEMON_H
#define MADLAB_TOOLS_FUZZ_SERVER_DAEMON_H

#include "tools/fuzz/failure.h"
#include "tools/fuzz/target.h"
#include "tools/fuzz/threads.h"

/* Set the first three members, and zero the rest. */
struct daemon {
	struct target *target; /* its command, fabric, output, coverage and baseline */
	const char *directory; /* where it may write besides the fabric's; may be NULL */
	enum run_mode mode;

	pid_t pid;   /* 0 if none was started */
	pid_t guard; /* ends the daemon's children if the fuzzer is killed */
	int pidfd;
	clockid_t clock;	  /* of its processor time */
	struct thread_waits idle; /* where its threads sleep when it has nothing to do */
	pid_t stuck;		  /* the thread that got stuck first; others may only wait for it */
	off_t err_read;		  /* how much of its standard error is known to hold no report */
};

/* Starts it on a fabric that is as new. */
int daemon_start(struct daemon *daemon, struct ml_error *error);
void daemon_stop(struct daemon *daemon, bool orderly);

bool daemon_has_ended(const struct daemon *daemon);

/* Its processor time, in ns. */
uint64_t daemon_time_used(const struct daemon *daemon);

/* Whether each of its threads waits for something. */
bool daemon_sleeps(const struct daemon *daemon);

/* Whether one of its threads runs for the next @ns without ever waiting. */
bool daemon_spins(const struct daemon *daemon, uint64_t ns);

/* Call it when the daemon has nothing to do. */
void daemon_learn_idle(struct daemon *daemon);

/* Whether a thread sleeps where it does not when the daemon is idle, or has ended. */
bool daemon_is_stuck(struct daemon *daemon);

/* Has the next reply of this @kind changed on its way to the daemon. */
void daemon_change_reply(struct daemon *daemon, uint32_t kind, const struct ml_edit *edit);

/* What the sanitizers have reported so far is no finding. */
void daemon_learn_baseline(struct daemon *daemon, bool shows_it);

/* Whether a new report has begun. It is quick if the daemon has said nothing. */
bool daemon_has_reported(struct daemon *daemon);

/* Fills the target's out and err too. A daemon that @hangs is of no use afterwards. */
bool daemon_read_failure(struct daemon *daemon, bool hangs, struct failure *failure);

/* Puts "PROGRAM @what" and its last words in @error. Returns -1. */
int daemon_fail(struct daemon *daemon, const char *what, struct ml_error *error);

#endif
