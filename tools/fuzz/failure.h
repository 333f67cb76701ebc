/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* How and where a program failed, as read from its standard error. */
#ifndef MADLAB_TOOLS_FUZZ_FAILURE_H
#define MADLAB_TOOLS_FUZZ_FAILURE_H

#include <stdbool.h>

#include "tools/fuzz/stack.h"

#define FAILURE_SAID_MAX 160
#define FAILURE_PLACE_MAX (2 * STACK_NAME_MAX)
#define BASELINE_MAX 256

enum failure_kind {
	FAILURE_CRASH, /* a fatal signal, or a bad access that a sanitizer saw */
	FAILURE_UNDEFINED,
	FAILURE_LEAK,
	FAILURE_HANG,
	FAILURE_KINDS,
};

struct failure {
	enum failure_kind kind;
	char what[64];		     /* "SIGSEGV", "heap-buffer-overflow", "hang (spinning)" */
	char said[FAILURE_SAID_MAX]; /* the program's last line, or UBSan's message */
	bool is_signal;
	uint64_t key; /* the same for two failures of one build with one kind and stack */
	struct stack stack;

	/* failure_locate() sets these. */
	char place[FAILURE_PLACE_MAX]; /* "file.c:function"; empty if there is no stack */
	uint64_t id;		       /* as @key, but the same for each build of one source */
};

/* The keys of what the sanitizers report on a healthy fabric. All zeros is none. */
struct baseline {
	uint64_t keys[BASELINE_MAX];
	size_t count;
};

/* Reads the first report in @err that @baseline lacks. False if there is none. */
bool failure_read(struct failure *failure, const char *err, const struct baseline *baseline);

/* For a program that died with no report. */
void failure_of_signal(struct failure *failure, int number);

/* @err holds the stacks that hang_inspect() asked for, if it was called. */
void failure_of_hang(struct failure *failure, const char *err, bool spins);

/* Looks up the stack's symbols, which is slow. Call it once. */
void failure_locate(struct failure *failure);

/* "crash", "undefined", "leak" or "hang". */
const char *failure_kind_name(enum failure_kind kind);

/* False if there is no room. */
bool baseline_add(struct baseline *baseline, uint64_t key);

/* Adds a healthy run's new reports, but no fatal signal. Shows each unless @program is NULL. */
void baseline_learn(struct baseline *baseline, const char *err, const char *program);

/* What a sanitizer spends time on. */
enum run_mode {
	RUN_FAST,
	RUN_THOROUGH, /* LeakSanitizer scans the heap at the end, which takes longer than the run */
	RUN_READABLE, /* and sanitizers look up symbols, which is slower still */
	RUN_MODES,
};

/* Has the sanitizers report as failure_read() needs. Call it between fork and exec. */
int failure_set_sanitizer_options(enum run_mode mode);

/* Adds to the user's options in @variable, such as ASAN_OPTIONS. */
int failure_add_options(const char *variable, const char *options);

#endif
