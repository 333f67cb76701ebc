// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * A program's calls on a uverbs file: for each, a byte that picks it, a 16-bit size, and the bytes.
 * Addresses in them are replaced. Memory must not change unless an MR allows it.
 */
#include "sim/verbs/uverbs.h"

#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "sim/lab/lab.h"
#include "sim/verbs/file.h"
#include "tests/fuzz/targets/target.h"

/* After <infiniband/verbs.h>, whose copy of some kernel headers they would clash with. */
#include <rdma/ib_user_ioctl_cmds.h>
#include <rdma/rdma_user_ioctl_cmds.h>

#define CALL_HEADER_SIZE 3

/* Inputs name these, so they are the same in every run. */
#define MEMORY_ADDRESS 0x10000000
#define CHANNEL_FD 100

/* As much again follows, which cannot be reached. */
#define MEMORY_SIZE 0x10000

/* The last two begin with a byte that is the handle of a QP or an SRQ. */
enum {
	CALL_WRITE,
	CALL_IOCTL,
	CALL_QUEUE_SEND,
	CALL_QUEUE_RECEIVE,
	CALLS
};

static uint8_t *memory;
static uint8_t expected[MEMORY_SIZE];
static bool is_writable[MEMORY_SIZE];

/* Exactly as large as the call says, so that AddressSanitizer sees an overrun. */
static void *make_buffer(size_t size, struct ml_span contents)
{
	void *buffer = calloc(1, size ?: 1);

	if (!buffer)
		abort();
	ml_copy(ml_span(buffer, size), contents);
	return buffer;
}

static void put_address(struct ml_span bytes, size_t offset, const void *pointer)
{
	uint64_t address = (uintptr_t)pointer;

	ml_copy(ml_from(bytes, offset), ml_span(&address, sizeof(address)));
}

static void reset_memory(void)
{
	if (!memory) {
		memory = mmap((void *)MEMORY_ADDRESS, 2 * (size_t)MEMORY_SIZE, PROT_NONE,
			      MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
		if (memory == MAP_FAILED || mprotect(memory, MEMORY_SIZE, PROT_READ | PROT_WRITE))
			err(EXIT_FAILURE, "cannot map the memory to register");
		for (size_t i = 0; i < MEMORY_SIZE; i++)
			expected[i] = (uint8_t)(i % UINT8_MAX);
	}
	memcpy(memory, expected, MEMORY_SIZE);
	memset(is_writable, false, sizeof(is_writable));
}

static void check_memory(void)
{
	if (memcmp(memory, expected, MEMORY_SIZE) == 0)
		return;
	for (size_t i = 0; i < MEMORY_SIZE; i++) {
		if (memory[i] != expected[i] && !is_writable[i])
			abort();
	}
}

static void register_memory(struct uverbs_file *file, struct ml_span command)
{
	struct ml_span body = ml_from(command, sizeof(struct ib_uverbs_cmd_hdr));
	struct ib_uverbs_reg_mr request = { 0 };

	/* Keeps the fuzzer's own memory from being registered. */
	ml_copy(ml_span(&request, sizeof(request)), body);
	request.start = MEMORY_ADDRESS + request.start % MEMORY_SIZE;
	request.length %= MEMORY_SIZE + 1;
	ml_copy(body, ml_span(&request, sizeof(request)));
	if (uverbs_write(file, command.data, command.size) > 0 &&
	    request.access_flags & IBV_ACCESS_LOCAL_WRITE)
		memset(&is_writable[request.start - MEMORY_ADDRESS], true, request.length);
}

static void create_channel(struct uverbs_file *file, struct ml_span command,
			   const struct ib_uverbs_create_comp_channel_resp *response)
{
	if (uverbs_write(file, command.data, command.size) < 0)
		return;
	dup2((int)response->fd, CHANNEL_FD);
	close((int)response->fd);
}

static void modify_srq(struct uverbs_file *file, struct ml_span command)
{
	struct mminfo mapping;

	put_address(command, sizeof(struct ib_uverbs_cmd_hdr) + sizeof(struct ib_uverbs_modify_srq),
		    &mapping);
	uverbs_write(file, command.data, command.size);
}

static size_t response_size(const struct ib_uverbs_cmd_hdr *header, struct ml_span body)
{
	struct ib_uverbs_ex_cmd_hdr extended = { 0 };

	if (!(header->command & IB_USER_VERBS_CMD_FLAG_EXTENDED))
		return header->out_words * sizeof(uint32_t);
	ml_copy(ml_span(&extended, sizeof(extended)), body);
	return (header->out_words + extended.provider_out_words) * sizeof(uint64_t);
}

/* A request that has a response begins with its address. */
static void call_write(struct uverbs_file *file, struct ml_span bytes)
{
	struct ml_span command = ml_span(make_buffer(bytes.size, bytes), bytes.size);
	struct ib_uverbs_cmd_hdr header = { 0 };
	void *response;
	size_t size;

	ml_copy(ml_span(&header, sizeof(header)), command);
	size = response_size(&header, ml_from(command, sizeof(header)));
	response = make_buffer(size, (struct ml_span){ 0 });
	if (size)
		put_address(command, sizeof(header), response);
	if (header.command == IB_USER_VERBS_CMD_REG_MR)
		register_memory(file, command);
	else if (header.command == IB_USER_VERBS_CMD_CREATE_COMP_CHANNEL)
		create_channel(file, command, response);
	else if (header.command == IB_USER_VERBS_CMD_MODIFY_SRQ)
		modify_srq(file, command);
	else
		uverbs_write(file, command.data, command.size);
	free(response);
	free(command.data);
}

/* The ids of a method's outputs follow those of its inputs. */
static bool is_output(uint16_t method, uint16_t attribute)
{
	if (method == UVERBS_METHOD_QUERY_GID_ENTRY)
		return attribute >= UVERBS_ATTR_QUERY_GID_ENTRY_RESP_ENTRY;
	if (method == UVERBS_METHOD_QUERY_GID_TABLE)
		return attribute >= UVERBS_ATTR_QUERY_GID_TABLE_RESP_ENTRIES;
	return attribute >= UVERBS_ATTR_QUERY_PORT_RESP;
}

static void call_ioctl(struct uverbs_file *file, struct ml_span bytes)
{
	struct ib_uverbs_ioctl_hdr start = { 0 }, *header;
	size_t size, count;

	ml_copy(ml_span(&start, sizeof(start)), bytes);
	size = MAX(start.length, sizeof(start));
	header = make_buffer(size, bytes);
	count = (size - sizeof(start)) / sizeof(header->attrs[0]);
	for (struct ib_uverbs_attr *at = header->attrs; at < header->attrs + count; at++) {
		if (is_output(start.method_id, at->attr_id) && at->data)
			at->data = (uintptr_t)make_buffer(at->len, (struct ml_span){ 0 });
	}
	uverbs_ioctl(file, RDMA_VERBS_IOCTL, header);
	for (struct ib_uverbs_attr *at = header->attrs; at < header->attrs + count; at++) {
		if (is_output(start.method_id, at->attr_id))
			free((void *)(uintptr_t)at->data);
	}
	free(header);
}

/* NULL if the handle has no such queue. */
static const struct ring *find_ring(const struct uverbs_file *file, unsigned int which,
				    uint32_t handle)
{
	const struct uverbs_qp *qp = object_find(file, OBJECT_QP, handle);
	const struct uverbs_srq *srq = object_find(file, OBJECT_SRQ, handle);
	const struct receive_queue *queue = srq ? srq->shared : NULL;

	if (which == CALL_QUEUE_SEND)
		return qp ? &qp->send_ring : NULL;
	if (qp)
		queue = region_at(file->region, qp->shared->receive_queue);
	return queue ? &queue->ring : NULL;
}

/* Adds a work request to a ring, as the provider does. */
static void call_queue(const struct uverbs_file *file, unsigned int which, struct ml_span bytes)
{
	const struct ring *ring = bytes.size ? find_ring(file, which, bytes.data[0]) : NULL;

	if (ring)
		ring_push(file->region, ring, bytes.data + 1,
			  MIN(bytes.size - 1, (size_t)1 << ring->log2_entry_size));
}

static void make_calls(struct uverbs_file *file, struct ml_span rest)
{
	while (rest.size >= CALL_HEADER_SIZE) {
		unsigned int which = rest.data[0] % CALLS;
		struct ml_span bytes = ml_slice(rest, CALL_HEADER_SIZE, ml_load(rest.data + 1, 2));

		if (which == CALL_WRITE)
			call_write(file, bytes);
		else if (which == CALL_IOCTL)
			call_ioctl(file, bytes);
		else
			call_queue(file, which, bytes);
		rest = ml_from(rest, CALL_HEADER_SIZE + bytes.size);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct lab *lab = fresh_lab();
	struct uverbs_file *file;
	struct host host;
	int fd, async_fd;

	reset_memory();
	host_init(&host, lab->fabric, lab->node);
	file = uverbs_open(&host, &host.devices[0], O_RDWR, &fd);
	if (!file)
		abort();
	make_calls(file, ml_span(data, size));
	async_fd = file->process ? file->async_events.fd : -1;
	uverbs_release(file);
	close(fd);
	if (async_fd >= 0)
		close(async_fd);
	close(CHANNEL_FD);
	check_memory();
	return 0;
}
