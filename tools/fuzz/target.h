/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The program under test, on a fabric of its own that is as new for every run. */
#ifndef MADLAB_TOOLS_FUZZ_TARGET_H
#define MADLAB_TOOLS_FUZZ_TARGET_H

#include "sim/lab/lab.h"
#include "tools/fuzz/coverage.h"
#include "tools/fuzz/fork_server.h"
#include "tools/fuzz/outcome.h"

#define OUTPUT_KEPT (64 << 10)

struct target {
	char *const *command;
	bool ignores_leaks;
	bool is_unguided;      /* the program has no hooks, so @coverage stays empty */
	bool inspects_hangs;   /* a run that takes too long is asked for its stack */
	bool logs_comparisons; /* in @coverage */
	/* Unless it is 0, a run hangs once a change onwards has gone into this many replies. */
	uint32_t repeat_limit;
	struct baseline baseline;
	struct coverage coverage;
	struct lab lab;
	struct tamper *tamper;
	struct ml_span pristine; /* the fabric, up to where the tamper lies */
	bool owns_pristine;
	struct fork_server servers[RUN_MODES];
	enum fork_point fork_points[RUN_MODES];
	int out_fd, err_fd;
	char out[OUTPUT_KEPT + 1]; /* the start of the last run's stdout */
	char err[OUTPUT_KEPT + 1]; /* the end of its stderr */
};

struct target *target_create(char *const *command, const struct lab_options *options,
			     struct ml_error *error);

/* Copies the fabric rather than loading it again. @original must outlive the copy. */
struct target *target_clone(const struct target *original, struct ml_error *error);
void target_destroy(struct target *target);

/* Makes the fabric as new. The caller then fills in the tamper, and may start a capture. */
void target_reset(struct target *target);

/* Later runs of a mode need the thread of its first, with which the fork server ends. */
int target_run(struct target *target, enum run_mode mode, uint32_t limit_ms,
	       struct outcome *outcome, struct ml_error *error);

/* Has RUN_FAST fork the program at its first device, if healthy runs end alike that way. */
int target_choose_fork_point(struct target *target, uint32_t limit_ms, struct ml_error *error);

/*
 * Between fork and exec: gives this process the target's fabric, coverage map and output, the
 * probe, and the sanitizers' options.
 */
int target_prepare_child(const struct target *target, enum run_mode mode, struct ml_error *error);

/* Reads a target's output from @offset as a string, with spaces for zeros. Returns as pread(). */
ssize_t target_read_text(int fd, off_t offset, char text[OUTPUT_KEPT + 1]);

/* Runs the program on the terminal, as 'madlab run' would. Returns its exit status, or -1. */
int target_run_attended(struct target *target, bool stops_at_undefined, struct ml_error *error);

#endif
