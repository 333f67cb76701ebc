// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <stdlib.h>

#include "tools/common/message.h"
#include "tools/fuzz/server/sequence.h"
#include "tools/fuzz/server/server.h"

static int replay_sequence(struct target *target, const struct campaign_options *options,
			   struct step_sequence sequence, struct failure *failure,
			   struct ml_error *error)
{
	struct daemon_session session = {
		.daemon = { .target = target, .mode = RUN_READABLE },
		.hang_ms = options->hang_ms ?: SERVER_HANG_MS,
		.error = error,
	};
	int failed = sequence_run(&session, sequence, options->lab.capture, failure);

	session_stop(&session, false);
	if (failed < 0 || lab_stop_capture(&target->lab, error) < 0)
		return -1;
	if (failed)
		failure_locate(failure);
	return failed;
}

int server_replay(const struct campaign_options *options, const struct ml_yaml *requests,
		  bool shows_output, struct failure *failure, struct ml_error *error)
{
	struct lab_options lab = options->lab;
	struct step_sequence sequence;
	struct target *target = NULL;
	int failed = -1;

	/* The capture starts once the daemon serves. */
	lab.capture = NULL;
	if (sequence_read(&sequence, requests, error) == 0)
		target = target_create(options->command, &lab, error);
	if (target)
		failed = replay_sequence(target, options, sequence, failure, error);
	if (failed >= 0 && shows_output) {
		fputs(target->out, stdout);
		fflush(stdout);
		fputs(target->err, stderr);
	}
	if (failed == 0 && shows_output)
		message("not reproduced: %s did not fail", options->command[0]);
	target_destroy(target);
	free(sequence.steps);
	return failed;
}
