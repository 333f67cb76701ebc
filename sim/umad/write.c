// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* What write() checks before it sends, in the order of the kernel's ib_umad_write(). */
#include <stdlib.h>

#include "codec/rmpp.h"
#include "sim/fabric/sys.h"
#include "sim/fabric/tables.h"
#include "sim/umad/rmpp.h"
#include "sim/umad/send.h"

static int check_gid_index(const struct umad_file *file, unsigned int index)
{
	if (index == 0)
		return 0;
	if (index >= port_get(file->port, PortInfo_GUIDCap))
		return fail_with(EINVAL);
	return port_guid_at(file->fabric, file->port, index) ? 0 : fail_with(ENODATA);
}

static int check_size(const struct agent *agent, struct ml_span message)
{
	if (message.size < ml_rmpp_data_at((uint8_t)ml_get(message, MAD_MgmtClass)))
		return fail_with(EINVAL);
	if (message.size > ML_MAD_SIZE && !(agent->kernel_rmpp && ml_rmpp_is_active(message)))
		return fail_with(EINVAL);
	return message.size > MAX_MESSAGE_SIZE ? fail_with(ENOMEM) : 0;
}

static bool same_destination(const struct ib_user_mad_hdr *a, const struct ib_user_mad_hdr *b)
{
	if (!a->grh_present != !b->grh_present)
		return false;
	return a->grh_present ? memcmp(a->gid, b->gid, ML_GID_SIZE) == 0 : a->lid == b->lid;
}

static bool is_duplicate(const struct umad_file *file, const struct ib_user_mad_hdr *header,
			 struct ml_span mad)
{
	struct reply_key key = mad_reply_key(mad);
	const struct entry *send = NULL;

	/* The segments that a program sends itself all have one TID. */
	if (!file_agent(file, header->id)->kernel_rmpp && ml_rmpp_is_active(mad))
		return false;
	while ((send = queue_find(&file->queue, ENTRY_SEND, key, send))) {
		if (send->message.wc.key.is_response == key.is_response &&
		    (!key.is_response || same_destination(header, &send->header)))
			return true;
	}
	return false;
}

/* A request's TID gets the agent's id, by which the response finds its way back. */
ML_INLINE void set_hi_tid(const struct agent *agent, struct ml_span mad)
{
	uint32_t low = (uint32_t)ml_get(mad, MAD_TransactionID);

	if (!ml_mad_is_response(mad))
		ml_set(mad, MAD_TransactionID, (uint64_t)agent->hi_tid << 32 | low);
}

/* Of the RMPP header that a program gives to a kernel RMPP agent, only the Active flag counts. */
static void clear_rmpp_header(struct ml_span mad)
{
	memset(mad.data + SIZEOF_MAD, 0, SIZEOF_RMPP - SIZEOF_MAD);
}

static int write_rmpp(struct umad_file *file, const struct ib_user_mad_hdr *header,
		      struct ml_span message)
{
	struct ml_span copy = ml_span(malloc(message.size), message.size);
	int result;

	if (!copy.data)
		return fail_with(ENOMEM);
	ml_copy(copy, message);
	clear_rmpp_header(copy);
	set_hi_tid(file_agent(file, header->id), copy);
	if (is_duplicate(file, header, copy))
		result = fail_with(EINVAL);
	else
		result = rmpp_send(file, header, copy);
	free(copy.data);
	return result;
}

/* Returns 1 if @mad is not to be sent, else 0, or -1 with errno. */
static int check_against_pending(struct umad_file *file, const struct ib_user_mad_hdr *header,
				 struct ml_span mad)
{
	if (ml_rmpp_is_active(mad) && rmpp_builtin_take_reply(file, header->id, mad))
		return 1;
	return is_duplicate(file, header, mad) ? fail_with(EINVAL) : 0;
}

ML_INLINE int write_single(struct umad_file *file, const struct ib_user_mad_hdr *header,
			   struct ml_span message)
{
	const struct agent *agent = file_agent(file, header->id);
	struct entry *entry = queue_alloc(&file->queue);
	struct ml_span mad;
	int result = 0;

	if (!entry)
		return fail_with(ENOMEM);
	mad = ML_SPAN(entry->message.mad);
	if (message.size == ML_MAD_SIZE) {
		memcpy(mad.data, message.data, ML_MAD_SIZE);
	} else {
		memset(mad.data, 0, ML_MAD_SIZE);
		ml_copy(mad, message);
	}
	if (agent->kernel_rmpp)
		clear_rmpp_header(mad);
	set_hi_tid(agent, mad);
	if (file->state->queue.heap_size)
		result = check_against_pending(file, header, mad);
	if (result == 0)
		return send_post(file, header, entry);
	file_discard(file, entry);
	return result;
}

ssize_t file_write(struct umad_file *file, const void *buffer, size_t size)
{
	struct ml_span message = ml_from(ml_span(buffer, size), header_size(file));
	struct ib_user_mad_hdr header;
	const struct agent *agent;
	int result;

	if (message.size < SIZEOF_RMPP)
		return fail_with(EINVAL);
	memcpy(&header, buffer, sizeof(header));
	if (!file->state->long_header)
		header.pkey_index = 0;
	if (header.id >= MAX_AGENTS)
		return fail_with(EINVAL);
	agent = file_agent(file, header.id);
	if (agent_state(agent) != AGENT_REGISTERED || file->fabric->header->ended)
		return fail_with(EIO);
	if (header.grh_present && check_gid_index(file, header.gid_index))
		return -1;
	if (message.size != ML_MAD_SIZE && check_size(agent, message))
		return -1;
	if (agent->has_rmpp_version && !ml_rmpp_data_at((uint8_t)ml_get(message, MAD_MgmtClass)))
		return fail_with(EINVAL);

	if (agent->kernel_rmpp && ml_rmpp_is_active(message))
		result = write_rmpp(file, &header, message);
	else
		result = write_single(file, &header, message);
	return result < 0 ? -1 : (ssize_t)size;
}
