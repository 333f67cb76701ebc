/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The program's own frames of a stack that a sanitizer or the probe printed. */
#ifndef MADLAB_TOOLS_FUZZ_STACK_H
#define MADLAB_TOOLS_FUZZ_STACK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define STACK_FRAMES 16
#define STACK_NAME_MAX 128
#define STACK_MODULE_MAX 512

/* Has a sanitizer print each frame's module and offset, with symbols or without. */
#define STACK_FORMAT_OPTION "stack_trace_format='    #%n %p %F %S (%m+%o)'"

struct stack_frame {
	char module[STACK_MODULE_MAX];
	uint64_t offset;
	/* Each is empty or 0 if it is unknown. @file has no folder. */
	char function[STACK_NAME_MAX], file[STACK_NAME_MAX];
	unsigned int line;
	bool is_in_system_header;
};

/* The innermost frame comes first. */
struct stack {
	struct stack_frame frames[STACK_FRAMES];
	size_t count;
};

/* Reads the first stack in @text. Returns its end. */
const char *stack_read(struct stack *stack, const char *text);

/* Has addr2line name the frames, and adds those of inlined functions. */
void stack_look_up(struct stack *stack);

void stack_drop_innermost(struct stack *stack, size_t count);

#endif
