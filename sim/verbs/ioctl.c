// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The methods that have no write() command. For the others, libibverbs falls back to write(). */
#include <sys/param.h>

#include "sim/fabric/sys.h"
#include "sim/umad/process_lock.h"
#include "sim/verbs/query.h"
#include "sim/verbs/uverbs.h"

/* After <infiniband/verbs.h>, whose copy of some kernel headers they would clash with. */
#include <rdma/ib_user_ioctl_cmds.h>
#include <rdma/rdma_user_ioctl_cmds.h>

#define MAX_ATTRIBUTES 64

struct port_response {
	struct ib_uverbs_query_port_resp legacy;
	uint16_t port_cap_flags2;
	uint32_t active_speed_ex;
};

struct method_call {
	const struct uverbs_file *file;
	struct ib_uverbs_ioctl_hdr *header;
};

static struct ib_uverbs_attr *find_attribute(const struct method_call *call, uint16_t id)
{
	for (unsigned int i = 0; i < call->header->num_attrs; i++) {
		if (call->header->attrs[i].attr_id == id)
			return &call->header->attrs[i];
	}
	return NULL;
}

/* UINT64_MAX, which no method takes, if it is missing. */
static uint64_t get_number(const struct method_call *call, uint16_t id)
{
	const struct ib_uverbs_attr *attribute = find_attribute(call, id);
	uint32_t short_number;

	if (attribute && attribute->len == sizeof(uint64_t))
		return attribute->data;
	if (!attribute || attribute->len != sizeof(short_number))
		return UINT64_MAX;
	memcpy(&short_number, &attribute->data, sizeof(short_number));
	return short_number;
}

/* Zeroes the room for an output. It is empty if the attribute is missing. */
static struct ml_span begin_output(const struct method_call *call, uint16_t id)
{
	struct ib_uverbs_attr *attribute = find_attribute(call, id);
	void *room = attribute ? (void *)(uintptr_t)attribute->data : NULL;

	if (!room)
		return (struct ml_span){ 0 };
	attribute->flags |= UVERBS_ATTR_F_VALID_OUTPUT;
	memset(room, 0, attribute->len);
	return ml_span(room, attribute->len);
}

static int put_output(const struct method_call *call, uint16_t id, const void *value, size_t size)
{
	struct ml_span room = begin_output(call, id);

	if (!room.size)
		return EINVAL;
	ml_copy(room, ml_span(value, size));
	return 0;
}

static int query_port(const struct method_call *call)
{
	struct port_response response;
	struct host_port port;

	if (!uverbs_port(call->file, get_number(call, UVERBS_ATTR_QUERY_PORT_PORT_NUM), &port))
		return EINVAL;
	memset(&response, 0, sizeof(response));
	query_port_attributes(&port, &response.legacy);
	response.port_cap_flags2 = host_port_capabilities2(&port);
	response.active_speed_ex = 1U << host_port_rate(&port).speed;
	return put_output(call, UVERBS_ATTR_QUERY_PORT_RESP, &response, sizeof(response));
}

/* False if the entry is not in use. */
static bool read_gid(const struct host_port *port, unsigned int index,
		     struct ib_uverbs_gid_entry *entry)
{
	struct host_gid gid = host_port_gid(port, index);

	*entry = (struct ib_uverbs_gid_entry){
		.gid = { htobe64(gid.prefix), htobe64(gid.guid) },
		.gid_index = index,
		.port_num = port->number,
		.gid_type = host_port_is_ethernet(port) ? IBV_GID_TYPE_ROCE_V2 : IBV_GID_TYPE_IB,
	};
	return gid.guid;
}

static int query_gid_entry(const struct method_call *call)
{
	uint64_t index = get_number(call, UVERBS_ATTR_QUERY_GID_ENTRY_GID_INDEX);
	struct ib_uverbs_gid_entry entry;
	struct host_port port;

	if (get_number(call, UVERBS_ATTR_QUERY_GID_ENTRY_FLAGS) ||
	    !uverbs_port(call->file, get_number(call, UVERBS_ATTR_QUERY_GID_ENTRY_PORT), &port) ||
	    index >= host_port_gid_count(&port))
		return EINVAL;
	if (!read_gid(&port, (unsigned int)index, &entry))
		return ENODATA;
	return put_output(call, UVERBS_ATTR_QUERY_GID_ENTRY_RESP_ENTRY, &entry, sizeof(entry));
}

static int query_gid_table(const struct method_call *call)
{
	uint64_t size = get_number(call, UVERBS_ATTR_QUERY_GID_TABLE_ENTRY_SIZE), count = 0;
	struct ml_span room = begin_output(call, UVERBS_ATTR_QUERY_GID_TABLE_RESP_ENTRIES);
	struct ib_uverbs_gid_entry entry;
	struct host_port port;

	if (get_number(call, UVERBS_ATTR_QUERY_GID_TABLE_FLAGS) || !size || size > room.size)
		return EINVAL;
	for (unsigned int number = call->file->device->first_port;
	     uverbs_port(call->file, number, &port); number++) {
		for (unsigned int index = 0; index < host_port_gid_count(&port); index++) {
			if (!read_gid(&port, index, &entry))
				continue;
			if (count == room.size / size)
				return EINVAL;
			memcpy(room.data + count * size, &entry, MIN(size, sizeof(entry)));
			count++;
		}
	}
	return put_output(call, UVERBS_ATTR_QUERY_GID_TABLE_RESP_NUM_ENTRIES, &count,
			  sizeof(count));
}

static int run_method(const struct method_call *call)
{
	if (call->header->object_id != UVERBS_OBJECT_DEVICE)
		return EPROTONOSUPPORT;
	switch (call->header->method_id) {
	case UVERBS_METHOD_QUERY_PORT:
		return query_port(call);
	case UVERBS_METHOD_QUERY_GID_ENTRY:
		return query_gid_entry(call);
	case UVERBS_METHOD_QUERY_GID_TABLE:
		return query_gid_table(call);
	default:
		return EPROTONOSUPPORT;
	}
}

int uverbs_ioctl(struct uverbs_file *file, unsigned int request, void *argument)
{
	const struct method_call call = { file, argument };
	const struct ib_uverbs_ioctl_hdr *header = argument;
	int error;

	if (request != RDMA_VERBS_IOCTL)
		return fail_with(ENOTTY);
	if (!header)
		return fail_with(EFAULT);
	if (header->num_attrs > MAX_ATTRIBUTES ||
	    header->length != sizeof(*header) + header->num_attrs * sizeof(header->attrs[0]))
		return fail_with(EINVAL);
	process_lock(file->fabric);
	error = run_method(&call);
	process_unlock(file->fabric);
	return error ? fail_with(error) : 0;
}
