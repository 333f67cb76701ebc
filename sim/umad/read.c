// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* What read() makes of the first message in the receive queue. */
#include <sys/param.h>

#include "sim/fabric/sys.h"
#include "sim/umad/file_state.h"

inline void file_describe(const struct umad_file *file, const struct mad_message *message,
			  struct ib_user_mad_hdr *header)
{
	const struct ml_address *address = &message->wc.address;

	*header = (struct ib_user_mad_hdr){
		.id = message->wc.agent_id,
		.length = (uint32_t)header_size(file) + message->size,
		.qpn = htobe32(address->source_qp),
		.lid = htobe16(address->slid),
		.sl = address->sl,
		.path_bits = port_path_bits(file->port, address->dlid),
		.pkey_index = message->wc.pkey_index,
	};
	if (!address->has_grh)
		return;
	header->grh_present = 1;
	header->hop_limit = address->hop_limit;
	header->traffic_class = address->traffic_class;
	header->flow_label = htobe32(address->flow_label);
	memcpy(header->gid, address->sgid, ML_GID_SIZE);
}

ssize_t file_read(struct umad_file *file, void *buffer, size_t size)
{
	struct entry *entry = queue_first_received(&file->queue);
	struct ml_span room = ml_from(ml_span(buffer, size), header_size(file));
	struct ib_user_mad_hdr header;
	bool copied = true;
	size_t length;

	if (size < header_size(file))
		return fail_with(EINVAL);
	if (!entry)
		return fail_with(file->fabric->header->ended ? EIO : EAGAIN);
	length = entry->message.size;
	if (room.size < MIN(length, ML_MAD_SIZE))
		return fail_with(EINVAL);

	if (entry->timed_out)
		header = entry->header;
	else
		file_describe(file, &entry->message, &header);
	/* With the short header, the message overwrites the last bytes. */
	memcpy(buffer, &header, sizeof(header));
	if (room.size < length) {
		ml_copy(room, message_start(&entry->message));
		return fail_with(ENOSPC);
	}
	if (length == ML_MAD_SIZE)
		memcpy(room.data, entry->message.mad, ML_MAD_SIZE);
	else
		copied = message_read(file->fabric, file_store(file), &entry->message,
				      ml_span(room.data, length));
	queue_pop_received(&file->queue, entry);
	file_discard(file, entry);
	return copied ? (ssize_t)(header_size(file) + length) : fail_with(EIO);
}
