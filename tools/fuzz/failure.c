// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/failure.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/hash.h"
#include "tools/common/message.h"
#include "tools/fuzz/probe.h"

#define KEY_FRAMES 6
#define ID_FRAMES 4

#define SANITIZER_MARK "Sanitizer: "
#define UNDEFINED_MARK ": runtime error: "
#define LEAK_MARK "Direct leak of "
#define INDIRECT_LEAK_MARK "Indirect leak of "
#define ASSERTION_MARK ": Assertion "

static const char *line_start(const char *text, const char *at)
{
	while (at > text && at[-1] != '\n')
		at--;
	return at;
}

static const char *next_line(const char *line)
{
	line = strchrnul(line, '\n');
	return line + (*line != '\0');
}

static const char *line_find(const char *line, const char *word)
{
	return memmem(line, strcspn(line, "\n"), word, strlen(word));
}

static void start(struct failure *failure, enum failure_kind kind, const char *what)
{
	failure->kind = kind;
	snprintf(failure->what, sizeof(failure->what), "%.*s", (int)strcspn(what, " :\n"), what);
	failure->said[0] = '\0';
	failure->place[0] = '\0';
	failure->is_signal = false;
	failure->key = ml_hash_name(0, failure->what);
	failure->id = 0;
	failure->stack.count = 0;
}

static void add_stack_to_key(struct failure *failure, size_t first)
{
	for (size_t i = first; i < MIN(failure->stack.count, KEY_FRAMES); i++)
		failure->key = ml_hash(failure->key, failure->stack.frames[i].offset);
}

static void read_stack(struct failure *failure, const char *report)
{
	stack_read(&failure->stack, report);
	add_stack_to_key(failure, 0);
}

static void keep_said(struct failure *failure, const char *line)
{
	size_t used = 0;

	for (; *line && *line != '\n' && used < sizeof(failure->said) - 1; line++)
		failure->said[used++] = isprint((uint8_t)*line) ? *line : '?';
	failure->said[used] = '\0';
}

/* The last line before @end that is not part of a report. */
static const char *last_line(const char *err, const char *end)
{
	while (end > err) {
		end = line_start(err, end - 1);
		if (!strchr("\n= ", *end) && !line_find(end, "Sanitizer") &&
		    !line_find(end, UNDEFINED_MARK))
			return end;
	}
	return "";
}

void failure_of_signal(struct failure *failure, int number)
{
	char name[16];

	snprintf(name, sizeof(name), "SIG%s", sigabbrev_np(number) ?: "?");
	start(failure, FAILURE_CRASH, name);
	failure->is_signal = true;
}

/* UBSan reports each place once in a process, whoever calls it, so the place is the key. */
static void read_undefined_behaviour(struct failure *failure, const char *line, const char *mark)
{
	const char *file = mark;

	while (file > line && file[-1] != '/' && file[-1] != ' ')
		file--;
	start(failure, FAILURE_UNDEFINED, "undefined-behavior");
	failure->key = ml_hash_bytes(0, ml_span(file, mark - file));
	keep_said(failure, file);
	do
		line = next_line(line);
	while (*line && !line_find(line, "    #0 ") && !line_find(line, UNDEFINED_MARK) &&
	       !line_find(line, SANITIZER_MARK));
	if (line_find(line, "    #0 "))
		stack_read(&failure->stack, line);
}

/* A compiler may merge the calls of several assertions, so their text is part of the place. */
static uint64_t add_assertion(uint64_t hash, const struct failure *failure)
{
	const char *assertion = strstr(failure->said, ASSERTION_MARK);

	return assertion ? ml_hash_name(hash, assertion) : hash;
}

/* Linked alone, LeakSanitizer reports fatal signals too, which name an address. */
static bool reports_crash(const char *line)
{
	if (line_find(line, "LeakSanitizer") && !line_find(line, " address "))
		return false;
	return line_find(line, "ERROR: ") || line_find(line, "WARNING: ");
}

/* False unless a report starts at @line. */
static bool read_report(struct failure *failure, const char *err, const char *line)
{
	const char *mark;

	if ((mark = line_find(line, UNDEFINED_MARK))) {
		read_undefined_behaviour(failure, line, mark);
		return true;
	}
	/* What only a leaked block points to is no leak of its own. */
	if (line_find(line, LEAK_MARK) ||
	    (line_find(line, INDIRECT_LEAK_MARK) && !strstr(err, LEAK_MARK))) {
		start(failure, FAILURE_LEAK, "memory-leak");
		read_stack(failure, line);
		return true;
	}
	if ((mark = line_find(line, PROBE_REPORT))) {
		failure_of_signal(failure, (int)strtol(mark + strlen(PROBE_REPORT), NULL, 10));
	} else if ((mark = line_find(line, SANITIZER_MARK)) && reports_crash(line)) {
		mark += strlen(SANITIZER_MARK);
		start(failure, FAILURE_CRASH,
		      mark + (line_find(mark, "attempting ") ? strlen("attempting ") : 0));
		failure->is_signal = isupper((uint8_t)*mark);
	} else {
		return false;
	}
	read_stack(failure, line);
	keep_said(failure, last_line(err, line));
	failure->key = add_assertion(failure->key, failure);
	return true;
}

static bool baseline_has(const struct baseline *baseline, uint64_t key)
{
	for (size_t i = 0; i < baseline->count; i++) {
		if (baseline->keys[i] == key)
			return true;
	}
	return false;
}

/* A crash comes before the undefined behaviour that led to it, which would otherwise hide it. */
bool failure_read(struct failure *failure, const char *err, const struct baseline *baseline)
{
	const char *first = NULL;

	if (!strstr(err, SANITIZER_MARK) && !strstr(err, UNDEFINED_MARK) &&
	    !strstr(err, PROBE_REPORT))
		return false;
	for (const char *line = err; *line; line = next_line(line)) {
		if (!read_report(failure, err, line) || baseline_has(baseline, failure->key))
			continue;
		if (failure->kind == FAILURE_CRASH)
			return true;
		first = first ?: line;
	}
	return first && read_report(failure, err, first);
}

/* How many of their outermost frames two stacks share. */
static size_t shared_frames(const struct stack *a, const struct stack *b)
{
	size_t count = 0;

	while (count < MIN(a->count, b->count) &&
	       a->frames[a->count - 1 - count].offset == b->frames[b->count - 1 - count].offset)
		count++;
	return count;
}

/* The loop is in the outermost frame that differs from one sample to the next. */
void failure_of_hang(struct failure *failure, const char *err, bool spins)
{
	struct stack *stack = &failure->stack, sample;
	const char *at = strstr(err, PROBE_SAMPLE);
	size_t shared = STACK_FRAMES;

	start(failure, FAILURE_HANG, "hang");
	if (!at)
		return;
	snprintf(failure->what, sizeof(failure->what), "hang (%s)", spins ? "spinning" : "waiting");
	at = stack_read(stack, at);
	while ((at = strstr(at, PROBE_SAMPLE))) {
		at = stack_read(&sample, at);
		if (sample.count && sample.count < STACK_FRAMES)
			shared = MIN(shared, shared_frames(stack, &sample));
	}
	if (shared && shared < stack->count)
		stack_drop_innermost(stack, stack->count - shared - 1);
	add_stack_to_key(failure, spins);
}

static uint64_t hash_frame(uint64_t hash, const struct stack_frame *frame, bool with_line)
{
	hash = ml_hash_name(ml_hash_name(hash, frame->file), frame->function);
	return with_line ? ml_hash(hash, frame->line ?: frame->offset) : hash;
}

void failure_locate(struct failure *failure)
{
	const struct stack_frame *frames = failure->stack.frames;
	bool spins = strstr(failure->what, "spinning");

	stack_look_up(&failure->stack);
	/* It is chance that a sample caught the loop in one of its inlined functions. */
	while (spins && failure->stack.count > 1 && frames[0].offset == frames[1].offset)
		stack_drop_innermost(&failure->stack, 1);
	failure->id = add_assertion(ml_hash_name(0, failure->what), failure);
	for (size_t i = 0; i < MIN(failure->stack.count, ID_FRAMES); i++)
		failure->id = hash_frame(failure->id, &frames[i], i || !spins);
	if (failure->kind == FAILURE_UNDEFINED)
		failure->id = failure->key;
	if (!failure->stack.count)
		return;
	if (frames->function[0])
		snprintf(failure->place, sizeof(failure->place), "%.127s:%s",
			 frames->file[0] ? frames->file : basename(frames->module),
			 frames->function);
	else
		snprintf(failure->place, sizeof(failure->place), "%.127s+%#" PRIx64,
			 basename(frames->module), frames->offset);
}

const char *failure_kind_name(enum failure_kind kind)
{
	static const char *const names[FAILURE_KINDS] = { "crash", "undefined", "leak", "hang" };

	return names[kind];
}

bool baseline_add(struct baseline *baseline, uint64_t key)
{
	if (baseline->count == BASELINE_MAX)
		return false;
	baseline->keys[baseline->count++] = key;
	return true;
}

void baseline_learn(struct baseline *baseline, const char *err, const char *program)
{
	struct failure failure;

	while (failure_read(&failure, err, baseline) && !failure.is_signal &&
	       baseline_add(baseline, failure.key)) {
		bool is_undefined = failure.kind == FAILURE_UNDEFINED;

		if (!program)
			continue;
		failure_locate(&failure);
		message("baseline: %s has this on a healthy fabric too, so it is no finding: "
			"%s%s%s%s%s",
			program, failure.what, failure.place[0] ? " in " : "", failure.place,
			is_undefined ? ", " : "", is_undefined ? failure.said : "");
	}
}

/* Ours go last, and so win. */
int failure_add_options(const char *variable, const char *options)
{
	char *joined;
	int result;

	if (asprintf(&joined, "%s:%s", getenv(variable) ?: "", options) < 0)
		return -1;
	result = setenv(variable, joined, true);
	free(joined);
	return result;
}

static bool names_suppressions(const char *variable)
{
	return strstr(getenv(variable) ?: "", "suppressions");
}

/* A program must get past the reports of its baseline. A suppression may name a function. */
int failure_set_sanitizer_options(enum run_mode mode)
{
	static const char *const variables[] = { "ASAN_OPTIONS", "UBSAN_OPTIONS", "LSAN_OPTIONS",
						 "TSAN_OPTIONS" };
	bool needs_symbols = mode == RUN_READABLE || names_suppressions("ASAN_OPTIONS") ||
			     names_suppressions("UBSAN_OPTIONS") ||
			     names_suppressions("TSAN_OPTIONS") ||
			     (mode == RUN_THOROUGH && names_suppressions("LSAN_OPTIONS"));
	char options[256];

	snprintf(options, sizeof(options), "log_path=stderr:color=never:halt_on_error=0:%s%s%s",
		 STACK_FORMAT_OPTION, needs_symbols ? "" : ":symbolize=0",
		 mode == RUN_FAST ? ":detect_leaks=0" : "");
	for (size_t i = 0; i < ML_COUNT(variables); i++) {
		if (failure_add_options(variables[i], options) < 0)
			return -1;
	}
	return failure_add_options("UBSAN_OPTIONS", mode == RUN_READABLE ? "print_stacktrace=1"
									 : "print_stacktrace=0");
}
