// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/umad/receive.h"

#include <errno.h>

#include "codec/rmpp.h"
#include "sim/umad/rmpp.h"
#include "sim/umad/send.h"

static void take_posted(void *context, struct mad_message *message)
{
	struct umad_file *file = context;
	struct entry *entry = queue_alloc(&file->queue);

	if (!entry) {
		message_remove_file(file->fabric, file_store(file), message);
		return;
	}
	entry->message = *message;
	receive_schedule(file, entry);
}

void receive_drain_inbox(struct umad_file *file)
{
	struct inbox *inbox = &file->client->inbox;
	int saved = errno;

	file->state->posts_seen = __atomic_load_n(&inbox->posted, __ATOMIC_ACQUIRE);
	inbox_drain(file->fabric, inbox, file->fds[FD_INBOX], take_posted, file);
	errno = saved;
}

/* Ends the send that a response answers. False if there is none. */
static bool complete_send(struct umad_file *file, const struct mad_wc *wc)
{
	struct entry *send = send_find(file, wc);

	if (send)
		file_cancel(file, send);
	return send;
}

/* Follows the kernel's ib_mad_complete_recv(). */
static void complete_recv(struct umad_file *file, struct entry *entry)
{
	const struct mad_wc *wc = &entry->message.wc;
	const struct agent *agent = file_agent(file, wc->agent_id);
	bool is_rmpp = arrives_by_rmpp(wc, message_start(&entry->message));
	bool is_user_rmpp = is_rmpp && !agent->kernel_rmpp;
	bool wanted = agent_state(agent) == AGENT_REGISTERED && agent->hi_tid == wc->hi_tid;

	if (wanted && is_rmpp && agent->kernel_rmpp)
		wanted = rmpp_process(file, entry);
	if (wanted && wc->key.is_response)
		wanted = complete_send(file, wc) || wc->local || is_user_rmpp;

	if (!wanted)
		file_discard(file, entry);
	else if (is_user_rmpp && wc->whole)
		rmpp_builtin_start(file, entry);
	else
		receive_deliver(file, entry);
}

void receive_run_due(struct umad_file *file)
{
	uint64_t now = fabric_now();
	struct entry *entry;
	int saved = errno;

	while ((entry = queue_first_due(&file->queue)) && entry->deadline <= now) {
		switch (entry->kind) {
		case ENTRY_ARRIVING:
			queue_unschedule(&file->queue, entry);
			complete_recv(file, entry);
			break;
		case ENTRY_SEND:
			send_expire(file, entry);
			break;
		case ENTRY_RMPP_RECV:
			rmpp_recv_expire(file, entry);
			break;
		default:
			file_cancel(file, entry);
		}
	}
	errno = saved;
}
