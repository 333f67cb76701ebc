// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Takes a write() apart, as drivers/infiniband/core/uverbs_main.c does, and runs its command. */
#include "sim/verbs/command.h"

#include <sched.h>
#include <sys/param.h>
#include <sys/resource.h>

#include "sim/fabric/process.h"
#include "sim/fabric/sys.h"
#include "sim/umad/process_lock.h"
#include "sim/verbs/timers.h"
#include "sim/verbs/uverbs.h"

/* In the units of the header of a command. */
#define WORD 4
#define EXTENDED_WORD 8

#define MAX_YIELDS 16

enum command_needs {
	NEEDS_NOTHING,
	NEEDS_CONTEXT,
	NEEDS_OBJECTS, /* which only the process that made the context has */
};

struct command_entry {
	uverbs_command *run;
	enum command_needs needs;
	size_t in_size, out_size, driver_out_size;
};

#define IN(name) sizeof(struct ib_uverbs_##name)
#define OUT(name) sizeof(struct ib_uverbs_##name##_resp)
#define DRIVER(name) sizeof(struct rxe_##name##_resp)
#define QUERY(name)                                                  \
	{                                                            \
		uverbs_##name, NEEDS_CONTEXT, IN(name), OUT(name), 0 \
	}
#define SILENT(name)                                         \
	{                                                    \
		uverbs_##name, NEEDS_OBJECTS, IN(name), 0, 0 \
	}
#define ANSWERED(name)                                               \
	{                                                            \
		uverbs_##name, NEEDS_OBJECTS, IN(name), OUT(name), 0 \
	}
#define WITH_DRIVER(name)                                                       \
	{                                                                       \
		uverbs_##name, NEEDS_OBJECTS, IN(name), OUT(name), DRIVER(name) \
	}

static const struct command_entry commands[] = {
	[IB_USER_VERBS_CMD_GET_CONTEXT] = { uverbs_get_context, NEEDS_NOTHING, IN(get_context),
					    OUT(get_context), 0 },
	[IB_USER_VERBS_CMD_QUERY_DEVICE] = QUERY(query_device),
	[IB_USER_VERBS_CMD_QUERY_PORT] = QUERY(query_port),
	[IB_USER_VERBS_CMD_ALLOC_PD] = ANSWERED(alloc_pd),
	[IB_USER_VERBS_CMD_DEALLOC_PD] = SILENT(dealloc_pd),
	[IB_USER_VERBS_CMD_CREATE_AH] = WITH_DRIVER(create_ah),
	[IB_USER_VERBS_CMD_DESTROY_AH] = SILENT(destroy_ah),
	[IB_USER_VERBS_CMD_REG_MR] = ANSWERED(reg_mr),
	[IB_USER_VERBS_CMD_DEREG_MR] = SILENT(dereg_mr),
	[IB_USER_VERBS_CMD_ALLOC_MW] = ANSWERED(alloc_mw),
	[IB_USER_VERBS_CMD_DEALLOC_MW] = SILENT(dealloc_mw),
	[IB_USER_VERBS_CMD_CREATE_COMP_CHANNEL] = ANSWERED(create_comp_channel),
	[IB_USER_VERBS_CMD_CREATE_CQ] = WITH_DRIVER(create_cq),
	[IB_USER_VERBS_CMD_RESIZE_CQ] = WITH_DRIVER(resize_cq),
	[IB_USER_VERBS_CMD_DESTROY_CQ] = ANSWERED(destroy_cq),
	[IB_USER_VERBS_CMD_REQ_NOTIFY_CQ] = SILENT(req_notify_cq),
	[IB_USER_VERBS_CMD_CREATE_QP] = WITH_DRIVER(create_qp),
	[IB_USER_VERBS_CMD_QUERY_QP] = ANSWERED(query_qp),
	[IB_USER_VERBS_CMD_MODIFY_QP] = SILENT(modify_qp),
	[IB_USER_VERBS_CMD_DESTROY_QP] = ANSWERED(destroy_qp),
	[IB_USER_VERBS_CMD_POST_SEND] = ANSWERED(post_send),
	[IB_USER_VERBS_CMD_CREATE_SRQ] = WITH_DRIVER(create_srq),
	[IB_USER_VERBS_CMD_MODIFY_SRQ] = SILENT(modify_srq),
	[IB_USER_VERBS_CMD_QUERY_SRQ] = ANSWERED(query_srq),
	[IB_USER_VERBS_CMD_DESTROY_SRQ] = ANSWERED(destroy_srq),
	[IB_USER_VERBS_CMD_CREATE_XSRQ] = { uverbs_create_xsrq, NEEDS_OBJECTS, IN(create_xsrq),
					    OUT(create_srq), DRIVER(create_srq) },
};

/* Their responses may be longer than the size given here. */
static const struct command_entry extended_commands[] = {
	[IB_USER_VERBS_EX_CMD_QUERY_DEVICE] = { uverbs_query_device_ex, NEEDS_CONTEXT,
						IN(ex_query_device),
						offsetof(struct ib_uverbs_ex_query_device_resp,
							 odp_caps),
						0 },
	[IB_USER_VERBS_EX_CMD_CREATE_CQ] = { uverbs_create_cq_ex, NEEDS_OBJECTS, IN(ex_create_cq),
					     OUT(ex_create_cq), DRIVER(create_cq) },
	[IB_USER_VERBS_EX_CMD_CREATE_QP] = { uverbs_create_qp_ex, NEEDS_OBJECTS, IN(ex_create_qp),
					     OUT(ex_create_qp), DRIVER(create_qp) },
};

/* The parts of a command, in the program's memory. */
struct command_parts {
	struct ml_span in, driver_in, out, driver_out;
};

static const struct command_entry *find_command(uint32_t command)
{
	uint32_t number = command & ~IB_USER_VERBS_CMD_FLAG_EXTENDED;

	if (number != command)
		return number < ML_COUNT(extended_commands) ? &extended_commands[number] : NULL;
	return number < ML_COUNT(commands) ? &commands[number] : NULL;
}

static void split(struct ml_span whole, size_t size, struct ml_span *core, struct ml_span *driver)
{
	size = MIN(size, whole.size);
	*core = ml_span(whole.data, size);
	*driver = ml_span(whole.data ? whole.data + size : NULL, whole.size - size);
}

/* A request that has a response begins with its address. */
static int find_parts(const struct command_entry *command, const struct ib_uverbs_cmd_hdr *header,
		      struct ml_span body, struct command_parts *parts)
{
	uint64_t response = 0;

	if ((size_t)header->in_words * WORD != sizeof(*header) + body.size)
		return EINVAL;
	if (command->out_size)
		ml_copy(ml_span(&response, sizeof(response)), body);
	split(body, command->in_size, &parts->in, &parts->driver_in);
	split(ml_span((void *)(uintptr_t)response, (size_t)header->out_words * WORD),
	      command->out_size, &parts->out, &parts->driver_out);
	return 0;
}

static int find_extended_parts(const struct ib_uverbs_cmd_hdr *header, struct ml_span body,
			       struct command_parts *parts)
{
	struct ib_uverbs_ex_cmd_hdr extended;
	size_t in_size, out_size;

	if (body.size < sizeof(extended))
		return EINVAL;
	memcpy(&extended, body.data, sizeof(extended));
	in_size = ((size_t)header->in_words + extended.provider_in_words) * EXTENDED_WORD;
	out_size = ((size_t)header->out_words + extended.provider_out_words) * EXTENDED_WORD;
	if (in_size != body.size - sizeof(extended) || extended.cmd_hdr_reserved)
		return EINVAL;
	split(ml_span(body.data + sizeof(extended), in_size),
	      (size_t)header->in_words * EXTENDED_WORD, &parts->in, &parts->driver_in);
	split(ml_span((void *)(uintptr_t)extended.response, out_size),
	      (size_t)header->out_words * EXTENDED_WORD, &parts->out, &parts->driver_out);
	return 0;
}

static int check_sizes(const struct command_entry *command, const struct command_parts *parts)
{
	if (parts->in.size < command->in_size || parts->out.size < command->out_size)
		return ENOSPC;
	if (parts->driver_out.size < command->driver_out_size)
		return EINVAL;
	return command->out_size && !parts->out.data ? EFAULT : 0;
}

static int prepare(struct uverbs_file *file, enum command_needs needs)
{
	if (needs == NEEDS_NOTHING)
		return 0;
	if (!file->process)
		return EINVAL;
	if (needs == NEEDS_CONTEXT)
		return 0;
	if (file->process != process_id(file->fabric))
		return EACCES;
	return file->region ? 0 : uverbs_map_region(file);
}

static long preemptions(void)
{
	struct rusage usage;

	getrusage(RUSAGE_THREAD, &usage);
	return usage.ru_nivcsw;
}

/*
 * The scheduler ignores a yield while the other task is ahead of its fair share. This thread would
 * then poll in vain until the next tick.
 */
static void yield_to_receiver(void)
{
	long before = preemptions();

	for (int tries = 0; tries < MAX_YIELDS; tries++) {
		sched_yield();
		if (preemptions() != before)
			break;
	}
}

static int run(struct uverbs_file *file, const struct command_entry *command,
	       const struct command_parts *parts)
{
	struct uverbs_call call = { .file = file };
	int error;

	call.out_size = MIN(parts->out.size, sizeof(call.out));
	ml_copy(ml_span(&call.in, command->in_size), parts->in);
	if (parts->driver_in.size >= sizeof(call.driver_in))
		memcpy(&call.driver_in, parts->driver_in.data, sizeof(call.driver_in));
	process_lock(file->fabric);
	error = prepare(file, command->needs);
	if (!error)
		error = command->run(&call);
	process_unlock(file->fabric);
	if (error)
		return error;
	if (call.starts_worker && !timers_start(file->fabric))
		return EAGAIN;
	if (parts->out.data)
		memcpy(parts->out.data, &call.out, call.out_size);
	if (parts->driver_out.data)
		memcpy(parts->driver_out.data, &call.driver_out, command->driver_out_size);
	if (call.yields)
		yield_to_receiver();
	return 0;
}

ssize_t uverbs_write(struct uverbs_file *file, const void *buffer, size_t size)
{
	const struct command_entry *command;
	struct ib_uverbs_cmd_hdr header;
	struct command_parts parts;
	struct ml_span body;
	int saved = errno, error;

	if (size < sizeof(header))
		return fail_with(EINVAL);
	memcpy(&header, buffer, sizeof(header));
	body = ml_span((const char *)buffer + sizeof(header), size - sizeof(header));
	command = find_command(header.command);
	if (!command || !command->run)
		return fail_with(EOPNOTSUPP);
	if (header.command & IB_USER_VERBS_CMD_FLAG_EXTENDED)
		error = find_extended_parts(&header, body, &parts);
	else
		error = find_parts(command, &header, body, &parts);
	if (!error)
		error = check_sizes(command, &parts);
	if (!error)
		error = run(file, command, &parts);
	errno = error ? error : saved;
	return error ? -1 : (ssize_t)size;
}
