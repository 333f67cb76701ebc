// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/supervisor/filter.h"

#include <linux/filter.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include "sim/fabric/sys.h"
#include "sim/supervisor/calls.h"

#ifndef SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV
#define SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV (1UL << 5)
#endif

#define MAX_INSTRUCTIONS 256

struct listener_message {
	struct msghdr header;
	struct iovec data;
	char byte;
	_Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
};

/* libseccomp 2.5 cannot load a filter with that flag, so it only compiles it. */
static int compile(struct sock_fprog *program)
{
	scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
	int fd, result;
	ssize_t size;

	if (!filter)
		return fail_with(ENOMEM);
	fd = memfd_create("filter", MFD_CLOEXEC);
	result = seccomp_attr_set(filter, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_ALLOW);
	if (result == 0)
		result = calls_add_rules(filter);
	if (result == 0)
		result = seccomp_export_bpf(filter, fd);
	seccomp_release(filter);
	size = sys_pread(fd, program->filter, MAX_INSTRUCTIONS * sizeof(*program->filter), 0);
	sys_close(fd);
	program->len = (unsigned short)(size / (ssize_t)sizeof(*program->filter));
	return result < 0 ? fail_with(-result) : 0;
}

static int load(const struct sock_fprog *program, bool holds_signals)
{
	unsigned long flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW;

	if (holds_signals)
		flags |= SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV;
	return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, program);
}

/* The kernel checks the flags before it reads the program. */
bool filter_holds_signals(void)
{
	return load(NULL, true) < 0 && errno == EFAULT;
}

static struct cmsghdr *prepare_message(struct listener_message *message)
{
	*message = (struct listener_message){
		.header = { .msg_iov = &message->data,
			    .msg_iovlen = 1,
			    .msg_control = message->control,
			    .msg_controllen = sizeof(message->control) },
		.data = { &message->byte, 1 },
	};
	return (struct cmsghdr *)message->control;
}

static int send_listener(int channel, int listener)
{
	struct listener_message message;
	struct cmsghdr *rights = prepare_message(&message);
	ssize_t sent;

	rights->cmsg_level = SOL_SOCKET;
	rights->cmsg_type = SCM_RIGHTS;
	rights->cmsg_len = CMSG_LEN(sizeof(listener));
	memcpy(CMSG_DATA(rights), &listener, sizeof(listener));
	sent = sendmsg(channel, &message.header, MSG_NOSIGNAL);
	sys_close(listener);
	return sent < 0 ? -1 : 0;
}

int filter_install(int channel)
{
	struct sock_filter instructions[MAX_INSTRUCTIONS];
	struct sock_fprog program = { .filter = instructions };
	int listener;

	/* libseccomp learns what the kernel can do by asking it. */
	if (seccomp_api_get() < 5)
		return fail_with(EPERM);
	if (compile(&program) < 0)
		return -1;
	listener = load(&program, filter_holds_signals());
	/* Only a process with CAP_SYS_ADMIN may do without no_new_privs. */
	if (listener < 0 && errno == EACCES && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0)
		listener = load(&program, filter_holds_signals());
	return listener < 0 ? -1 : send_listener(channel, listener);
}

int filter_receive_listener(int channel)
{
	struct listener_message message;
	const struct cmsghdr *rights = prepare_message(&message);
	int listener = -1;

	if (recvmsg(channel, &message.header, 0) > 0 && message.header.msg_controllen)
		memcpy(&listener, CMSG_DATA(rights), sizeof(listener));
	return listener;
}
