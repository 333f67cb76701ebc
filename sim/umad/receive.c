// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* What arrives at a umad file, and what read() makes of it. */
#include <stdlib.h>
#include <sys/param.h>

#include "codec/rmpp.h"
#include "sim/fabric/sys.h"
#include "sim/umad/file_state.h"

/* More letters than the 512 MADs of the kernel's receive queue. */
#define BIG_INBOX_SIZE (512L << 10)
#define LETTERS_PER_READ 16

ML_INLINE uint8_t path_bits(const struct umad_file *file, uint16_t lid)
{
	return lid == LID_PERMISSIVE ? 0 : lid & ((1U << port_get(file->port, PortInfo_LMC)) - 1);
}

void entry_header(const struct umad_file *file, const struct entry *entry,
		  struct ib_user_mad_hdr *header)
{
	const struct envelope *envelope = &entry->letter.envelope;
	const struct ml_address *address = &envelope->address;

	*header = (struct ib_user_mad_hdr){
		.id = envelope->agent,
		.length = (uint32_t)header_size(file) + entry->letter.size,
		.qpn = htobe32(address->source_qp),
		.lid = htobe16(address->slid),
		.sl = address->sl,
		.path_bits = path_bits(file, address->dlid),
		.pkey_index = envelope->pkey_index,
	};
	if (!address->has_grh)
		return;
	header->grh_present = 1;
	header->hop_limit = address->hop_limit;
	header->traffic_class = address->traffic_class;
	header->flow_label = htobe32(address->flow_label);
	memcpy(header->gid, address->sgid, ML_GID_SIZE);
}

ML_INLINE bool copy_out(const struct umad_file *file, const struct entry *entry, struct ml_span to)
{
	if (to.size == ML_MAD_SIZE)
		memcpy(to.data, entry->letter.mad, ML_MAD_SIZE);
	else if (to.size < ML_MAD_SIZE)
		ml_copy(to, entry_mad(entry));
	else
		return spill_read(file->fabric, file->client, entry->letter.spill, to);
	return true;
}

struct ml_span entry_load(const struct umad_file *file, const struct entry *entry)
{
	struct ml_span message = ml_span(malloc(entry->letter.size), entry->letter.size);

	if (message.data && copy_out(file, entry, message))
		return message;
	free(message.data);
	return ml_span(NULL, 0);
}

ssize_t file_receive(struct umad_file *file, void *buffer, size_t size)
{
	struct entry *entry = entry_at(file, file->state->ready.first);
	struct ml_span room = ml_from(ml_span(buffer, size), header_size(file));
	struct ib_user_mad_hdr header;
	size_t length;
	bool copied;

	if (size < header_size(file))
		return fail_with(EINVAL);
	if (!entry)
		return fail_with(file->fabric->header->ended ? EIO : EAGAIN);
	length = entry->letter.size;
	if (room.size < MIN(length, ML_MAD_SIZE))
		return fail_with(EINVAL);

	if (entry->timed_out)
		header = entry->header;
	else
		entry_header(file, entry, &header);
	/* With the short header, the message overwrites the last bytes. */
	memcpy(buffer, &header, sizeof(header));
	if (room.size < length) {
		ml_copy(room, entry_mad(entry));
		return fail_with(ENOSPC);
	}
	copied = copy_out(file, entry, ml_span(room.data, length));
	list_remove(file, &file->state->ready, entry);
	entry_free(file, entry);
	return copied ? (ssize_t)(header_size(file) + length) : fail_with(EIO);
}

static bool answers(const struct umad_file *file, const struct envelope *reply,
		    const struct entry *send)
{
	const struct reply_key *sent = &send->letter.envelope.key;

	if (sent->tid != reply->key.tid || sent->mgmt_class != reply->key.mgmt_class ||
	    sent->is_response)
		return false;
	if (sent->mgmt_class == CLASS_SubnDirected)
		return true;
	if (reply->address.dest_qp && !send->header.grh_present != !reply->address.has_grh)
		return false;
	return reply->address.has_grh ||
	       path_bits(file, send->header.path_bits) == path_bits(file, reply->address.dlid);
}

static bool completes_a_send(struct umad_file *file, const struct envelope *reply)
{
	for_each_entry(send, file, &file->state->waiting) {
		if (answers(file, reply, send)) {
			file_stop_waiting(file, send);
			entry_free(file, send);
			return true;
		}
	}
	return false;
}

void file_deliver(struct umad_file *file, struct entry *entry)
{
	const struct envelope *envelope = &entry->letter.envelope;

	if (envelope->whole && !file->client->agents[envelope->agent].kernel_rmpp)
		transfer_cut(file, entry);
	else
		list_append(file, &file->state->ready, entry);
}

void file_accept(struct umad_file *file, struct entry *entry)
{
	const struct envelope *envelope = &entry->letter.envelope;
	const struct agent *agent = &file->client->agents[envelope->agent];
	bool is_rmpp = envelope->whole || ml_rmpp_is_active(entry_mad(entry));

	if (!agent->registered || envelope->generation != file->client->generation) {
		entry_free(file, entry);
		return;
	}
	if (envelope->due) {
		list_schedule(file, &file->state->delayed, entry, envelope->due);
		return;
	}
	if (is_rmpp && agent->kernel_rmpp && !envelope->whole) {
		entry = transfer_join(file, entry);
		if (!entry)
			return;
		envelope = &entry->letter.envelope;
	}
	if (!envelope->key.is_response || completes_a_send(file, envelope) || envelope->local ||
	    (is_rmpp && !agent->kernel_rmpp))
		file_deliver(file, entry);
	else
		entry_free(file, entry);
}

static void accept_letter(struct umad_file *file, const struct letter *letter)
{
	struct entry *entry = entry_new(file);

	if (!entry) {
		__atomic_add_fetch(&file->fabric->header->dropped, 1, __ATOMIC_RELAXED);
		return;
	}
	entry->letter = *letter;
	file_accept(file, entry);
}

void file_drain_inbox(struct umad_file *file)
{
	struct letter letters[LETTERS_PER_READ];
	int saved = errno;
	ssize_t size;

	file->state->posts_seen = __atomic_load_n(&file->client->posted, __ATOMIC_ACQUIRE);
	do {
		size = sys_read(file->fds[FD_INBOX], letters, sizeof(letters));
		for (ssize_t i = 0; i < size / (ssize_t)sizeof(letters[0]); i++) {
			if (letters[i].size)
				accept_letter(file, &letters[i]);
		}
	} while (size == sizeof(letters));
	errno = saved;
}

/* Not for every file: a user's pipes share one allowance, and the others would shrink. */
void file_grow_inbox(struct umad_file *file)
{
	if (!file->inbox_grown)
		sys_fcntl(file->fds[FD_INBOX], F_SETPIPE_SZ, BIG_INBOX_SIZE);
	file->inbox_grown = true;
}

/* In the order of their deadlines, so that a late look changes nothing. */
void file_run_deadlines(struct umad_file *file)
{
	uint64_t now = fabric_now();
	struct entry *entry;

	while ((entry = first_due(file)) && entry->deadline <= now) {
		if (entry->letter.envelope.due) {
			list_remove(file, &file->state->delayed, entry);
			entry->letter.envelope.due = 0;
			file_accept(file, entry);
		} else {
			file_retry(file, entry);
		}
	}
}
