// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/stack.h"

#include <fcntl.h>
#include <inttypes.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/span.h"

#define LINE_MAX_SIZE 2048
#define SYSTEM_HEADERS "/usr/include/"

static bool starts_with(const char *text, const char *start)
{
	return ml_starts_with(ml_span(text, strlen(text)), start);
}

static bool is_runtime(const char *module)
{
	const char *name = basename(module);

	return strstr(name, "libc.so") || strstr(name, "san.so") || strstr(name, "libclang_rt") ||
	       strstr(name, "libmadlab") || strstr(name, "vdso");
}

/* "#1 0x7f00 in FUNCTION SOURCE (MODULE+0x12)", where the function and the source may be absent. */
static bool read_frame(struct stack_frame *frame, char *line)
{
	char *offset = strrchr(line, '+'), *module = NULL;

	for (char *at = line; offset && (at = strstr(at, " (")) && at < offset; at++)
		module = at + 2;
	if (!module)
		return false;
	*offset = '\0';
	*frame = (struct stack_frame){ .offset = strtoull(offset + 1, NULL, 16) };
	snprintf(frame->module, sizeof(frame->module), "%s", module);
	sscanf(line, " #%*s %*s in %127s", frame->function);
	return !is_runtime(module);
}

const char *stack_read(struct stack *stack, const char *text)
{
	stack->count = 0;
	text = strstr(text, "    #0 ") ?: strchr(text, '\0');
	while (starts_with(text, "    #")) {
		const struct stack_frame *last = stack->frames + stack->count - !!stack->count;
		int length = (int)strcspn(text, "\n");
		struct stack_frame frame;
		char line[LINE_MAX_SIZE];

		snprintf(line, sizeof(line), "%.*s", length, text);
		text += length + (text[length] != '\0');
		/* With symbols, a sanitizer repeats a frame for each inlined function. */
		if (read_frame(&frame, line) && stack->count < STACK_FRAMES &&
		    (!stack->count || last->offset != frame.offset))
			stack->frames[stack->count++] = frame;
	}
	return text;
}

/* Asks about @count frames of one module. NULL if addr2line cannot be started. */
static FILE *start_addr2line(const struct stack_frame *frames, size_t count, pid_t *pid)
{
	const char *argv[STACK_FRAMES + 4] = { "addr2line", "-afiCe", frames->module };
	posix_spawn_file_actions_t actions;
	char offsets[STACK_FRAMES][24];
	int ends[2], cause;

	for (size_t i = 0; i < count; i++) {
		snprintf(offsets[i], sizeof(offsets[i]), "%#" PRIx64, frames[i].offset);
		argv[3 + i] = offsets[i];
	}
	if (pipe2(ends, O_CLOEXEC) < 0)
		return NULL;
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
	posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
	cause = posix_spawnp(pid, argv[0], &actions, NULL, (char **)argv, environ);
	posix_spawn_file_actions_destroy(&actions);
	close(ends[1]);
	if (!cause)
		return fdopen(ends[0], "r");
	close(ends[0]);
	return NULL;
}

/* In a stripped library, addr2line gives the nearest exported function, which may be another. */
static void name_frame(struct stack_frame *frame, const char *function, const char *source)
{
	const char *colon;

	frame->is_in_system_header = starts_with(source, SYSTEM_HEADERS);
	source = basename(source);
	colon = strrchr(source, ':');
	if (colon && source[0] != '?' && source[0] != ':') {
		snprintf(frame->file, sizeof(frame->file), "%.*s", (int)(colon - source), source);
		frame->line = strtoul(colon + 1, NULL, 10);
	}
	if (function[0] != '?' && (frame->file[0] || !strstr(basename(frame->module), ".so")))
		snprintf(frame->function, sizeof(frame->function), "%.*s",
			 (int)strcspn(function, ".\n"), function);
}

/* For each address, addr2line prints that address, and then two lines for each function. */
static void add_named(struct stack *named, const struct stack_frame *frames, size_t count)
{
	char function[LINE_MAX_SIZE], source[LINE_MAX_SIZE];
	size_t answered = 0;
	pid_t pid;
	FILE *answers = start_addr2line(frames, count, &pid);

	while (answers && fgets(function, sizeof(function), answers)) {
		if (starts_with(function, "0x")) {
			answered += answered < count;
		} else if (answered && fgets(source, sizeof(source), answers) &&
			   named->count < STACK_FRAMES) {
			named->frames[named->count] = frames[answered - 1];
			name_frame(&named->frames[named->count++], function, source);
		}
	}
	if (answers) {
		fclose(answers);
		waitpid(pid, NULL, 0);
	}
	while (answered < count && named->count < STACK_FRAMES)
		named->frames[named->count++] = frames[answered++];
}

/* The hooks of --cflags are linked into the program, with lines, and call functions of their own.
 */
static size_t frames_in_hooks(const struct stack *stack)
{
	for (size_t i = stack->count; i > 0; i--) {
		const struct stack_frame *frame = &stack->frames[i - 1];

		if (strcmp(frame->file, "hooks.c") == 0 &&
		    (starts_with(frame->function, "__sanitizer_cov_") ||
		     starts_with(frame->function, "__wrap_")))
			return i;
	}
	return 0;
}

/* clang links a sanitizer's runtime into the program, where it has no lines. */
static bool starts_in_runtime(const struct stack *stack)
{
	const struct stack_frame *first = stack->frames;

	if (first->is_in_system_header || starts_with(first->function, "__wrap_") ||
	    starts_with(first->function, "__sanitizer"))
		return true;
	for (size_t i = 1; !first->line && i < stack->count; i++) {
		if (stack->frames[i].line && strcmp(stack->frames[i].module, first->module) == 0)
			return true;
	}
	return false;
}

void stack_look_up(struct stack *stack)
{
	const struct stack raw = *stack;

	stack->count = 0;
	for (size_t first = 0, end = 0; first < raw.count; first = end) {
		while (end < raw.count &&
		       strcmp(raw.frames[end].module, raw.frames[first].module) == 0)
			end++;
		add_named(stack, raw.frames + first, end - first);
	}
	stack_drop_innermost(stack, frames_in_hooks(stack));
	while (stack->count && starts_in_runtime(stack))
		stack_drop_innermost(stack, 1);
}

void stack_drop_innermost(struct stack *stack, size_t count)
{
	stack->count -= count;
	memmove(stack->frames, stack->frames + count, stack->count * sizeof(*stack->frames));
}
