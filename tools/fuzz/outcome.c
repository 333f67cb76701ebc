// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/outcome.h"

#include "base/hash.h"
#include <ctype.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

#define HASHED_FRAMES 4
#define NULL_PAGE_SIZE 4096
#define ADDRESS_DIGITS 9
#define CHATTY_SIZE 4096

#define SANITIZER_MARK "Sanitizer: "
#define UNDEFINED_MARK ": runtime error: "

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

static bool line_has(const char *line, const char *word)
{
	return memmem(line, strcspn(line, "\n"), word, strlen(word));
}

static bool is_runtime_frame(const char *line)
{
	return line_has(line, "libc.so") || line_has(line, "san.so") ||
	       line_has(line, "libclang_rt") || line_has(line, "libmadlab");
}

/* glibc and the sanitizers both print a frame with "+0x" and an offset that ASLR leaves alone. */
static void read_stack(struct failure *failure, const char *report)
{
	int frames = 0;

	for (const char *line = report; *line && *line != '\n' && frames < HASHED_FRAMES;
	     line = next_line(line)) {
		const char *offset = memmem(line, strcspn(line, "\n"), "+0x", 3);

		if (offset && !is_runtime_frame(line)) {
			failure->stack = ml_hash(failure->stack, strtoull(offset + 1, NULL, 16));
			if (frames++ == 0)
				failure->place = failure->stack;
		}
	}
}

static bool faulted_on_null(const char *report)
{
	const char *address = strstr(report, "address ");

	return !address || strtoull(address + strlen("address "), NULL, 16) < NULL_PAGE_SIZE;
}

static void name_signal(struct failure *failure, int number)
{
	snprintf(failure->what, sizeof(failure->what), "SIG%s", sigabbrev_np(number) ?: "?");
}

static const char *read_sanitizer_report(struct failure *failure, const char *err)
{
	const char *mark = strstr(err, SANITIZER_MARK), *what;

	if (!mark)
		return NULL;
	what = line_has(mark, "memory leaks") ? LEAK : mark + strlen(SANITIZER_MARK);
	if (line_has(mark, "attempting "))
		what += strlen("attempting ");
	snprintf(failure->what, sizeof(failure->what), "%.*s", (int)strcspn(what, " :\n"), what);
	read_stack(failure, strstr(mark, "#0 ") ?: "");
	failure->stack_is_exact = islower(*what) || !faulted_on_null(mark);
	return line_start(err, mark);
}

static const char *read_undefined_behaviour(struct failure *failure, const char *err)
{
	const char *mark = strstr(err, UNDEFINED_MARK), *line;

	if (!mark)
		return NULL;
	strcpy(failure->what, "undefined-behavior");
	line = line_start(err, mark);
	failure->stack = ml_hash_bytes(0, ml_span(line, mark - line));
	failure->place = failure->stack;
	failure->stack_is_exact = true;
	return line;
}

static const char *read_probe_report(struct failure *failure, const char *err)
{
	const char *mark = strstr(err, PROBE_REPORT);

	if (!mark)
		return NULL;
	name_signal(failure, (int)strtol(mark + strlen(PROBE_REPORT), NULL, 10));
	read_stack(failure, mark);
	failure->stack_is_exact = !faulted_on_null(mark);
	return mark;
}

/* The last line before @end that is not a sanitizer's preamble. */
static const char *last_line(const char *err, const char *end)
{
	while (end > err) {
		end = line_start(err, end - 1);
		if (*end != '\n' && *end != '=' && !line_has(end, "DEADLYSIGNAL"))
			return end;
	}
	return "";
}

/* Leaves out what changes from run to run. */
static void keep_said(char said[SAID_MAX], const char *line, int pid)
{
	size_t used = 0;

	while (*line && *line != '\n' && used < SAID_MAX - 1) {
		char *end = (char *)line;
		long long number = isdigit((uint8_t)*line) ? strtoll(line, &end, 0) : 0;

		if (number == pid || end - line > ADDRESS_DIGITS + 2) {
			said[used++] = '#';
			line = end;
			continue;
		}
		do {
			said[used++] = isprint((uint8_t)*line) ? *line : '?';
		} while (++line < end && used < SAID_MAX - 1);
	}
	said[used] = '\0';
}

/* A report counts even if the status is good, since the program may be a script's child. */
static enum ending read_ending(struct failure *failure, const struct probe_result *result,
			       const char *err)
{
	const char *report = read_undefined_behaviour(failure, err), *end;

	report = report ?: read_sanitizer_report(failure, err);
	report = report ?: read_probe_report(failure, err);
	end = report ?: strchr(err, '\0');
	if (!report && result->timed_out) {
		strcpy(failure->what, "hang");
		if (end - err < CHATTY_SIZE)
			keep_said(failure->said, last_line(err, end), result->pid);
		return HUNG;
	}
	if (!report && !WIFSIGNALED(result->status))
		return EXITED;
	if (!report)
		name_signal(failure, WTERMSIG(result->status));
	keep_said(failure->said, last_line(err, end), result->pid);
	return CRASHED;
}

static void add_feature(struct outcome *outcome, uint64_t hash)
{
	if (outcome->feature_count < FEATURES_MAX)
		outcome->features[outcome->feature_count++] = (uint32_t)hash;
}

/* A line's shape is its words that hold no digit, so that a new number is no new behaviour. */
static void add_lines(struct outcome *outcome, const char *text)
{
	uint64_t shape = 0, word = 0;
	bool has_digit = false;

	for (; *text; text++) {
		if (isalnum((uint8_t)*text)) {
			word = ml_hash(word, (uint8_t)*text);
			has_digit |= isdigit((uint8_t)*text) != 0;
			continue;
		}
		if (word && !has_digit)
			shape = ml_hash(shape, word);
		word = 0;
		has_digit = false;
		if (*text == '\n') {
			add_feature(outcome, shape);
			shape = 0;
		}
	}
}

void outcome_read(struct outcome *outcome, const struct probe_result *result,
		  const struct tally *tally, const char *out, const char *err)
{
	outcome->failure = (struct failure){ 0 };
	outcome->ending = read_ending(&outcome->failure, result, err);
	outcome->status = result->status;
	outcome->tally = *tally;
	/* The program can write anywhere, the tally included. */
	if (outcome->tally.kind_count > TAMPER_MAX_KINDS)
		outcome->tally.kind_count = 0;
	outcome->output = ml_hash_name(ml_hash_name(0, err), out);
	outcome->feature_count = 0;

	add_feature(outcome, ml_hash(0, result->status));
	for (uint32_t i = 0; i < outcome->tally.kind_count; i++) {
		const struct kind_count *kind = &outcome->tally.kinds[i];

		add_feature(outcome,
			    ml_hash(ml_hash(0, kind->kind), __builtin_clz(kind->count | 1)));
	}
	outcome->path_feature_count = outcome->feature_count;
	add_lines(outcome, err);
	add_lines(outcome, out);
}

bool outcome_has_feature(const struct outcome *outcome, uint32_t feature)
{
	for (unsigned int i = 0; i < outcome->feature_count; i++) {
		if (outcome->features[i] == feature)
			return true;
	}
	return false;
}
