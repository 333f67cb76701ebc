// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* A server of a vendor class that no schema has. Its argument chooses one planted fault. */
#include <endian.h>
#include <infiniband/umad.h>
#include <infiniband/umad_sm.h>
#include <infiniband/umad_types.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CLASS 0x3a
#define OUI 0x123456
#define MAGIC 0x5eedf00d
#define RANGE_START 0x7c001000
#define RANGE_SIZE 32
#define MOST_IN_A_ROW 12
#define NUM_PORTS_AT 3 /* in NodeInfo */
#define MOST_PORTS 100
#define BUFFER_WORDS 128
#define TIMEOUT_MS 1000

enum {
	OPEN = 0x10,
	LOCK,
	CLOSE,
	IGNORED,
};

static const char *fault;
static int port;
static uint32_t agent_id;

static bool has_fault(const char *name)
{
	return strcmp(fault, name) == 0;
}

static __attribute__((noinline)) void take_magic(const struct umad_vendor_packet *request)
{
	uint32_t word;

	memcpy(&word, request->data + 12, sizeof(word));
	if (be32toh(word) == MAGIC)
		abort();
}

/* The compiler subtracts the start, so no operand is in the request. One byte must be 0. */
static __attribute__((noinline)) void take_range(const struct umad_vendor_packet *request)
{
	uint32_t word;

	memcpy(&word, request->data + 4, sizeof(word));
	if (!request->data[1] && be32toh(word) - RANGE_START < RANGE_SIZE)
		abort();
}

static __attribute__((noinline)) void take_password(const struct umad_vendor_packet *request)
{
	static const volatile uint8_t password[] = "let me in";

	for (size_t i = 0; i < sizeof(password); i++) {
		if (request->data[8 + i] != password[i])
			return;
	}
	abort();
}

static __attribute__((noinline)) void take_counted(unsigned int attribute)
{
	static unsigned int in_a_row;

	in_a_row = attribute == OPEN ? in_a_row + 1 : 0;
	if (in_a_row > MOST_IN_A_ROW)
		abort();
}

/* Asks its own adapter, and trusts the reply. */
static __attribute__((noinline)) void take_node_info(void)
{
	static int own_port = -1, own_agent;
	uint64_t buffer[64] = { 0 };
	struct umad_smp *smp = umad_get_mad(buffer);
	int length = sizeof(*smp);

	if (own_port < 0) {
		own_port = umad_open_port(NULL, 0);
		own_agent = umad_register(own_port, UMAD_CLASS_SUBN_DIRECTED_ROUTE, 1, 0, NULL);
	}
	*smp = (struct umad_smp){
		.base_version = UMAD_BASE_VERSION,
		.mgmt_class = UMAD_CLASS_SUBN_DIRECTED_ROUTE,
		.class_version = 1,
		.method = UMAD_METHOD_GET,
		.attr_id = htobe16(UMAD_SM_ATTR_NODE_INFO),
		.dr_slid = UINT16_MAX,
		.dr_dlid = UINT16_MAX,
	};
	umad_set_addr(buffer, UINT16_MAX, 0, 0, 0);
	if (umad_send(own_port, own_agent, buffer, length, TIMEOUT_MS, 0) == 0 &&
	    umad_recv(own_port, buffer, &length, TIMEOUT_MS) >= 0 &&
	    smp->data[NUM_PORTS_AT] > MOST_PORTS)
		abort();
}

static __attribute__((noinline)) void take_in_sequence(unsigned int attribute)
{
	static bool is_open, is_locked;

	if (attribute == OPEN)
		is_open = true;
	if (attribute == LOCK && is_open)
		is_locked = true;
	if (attribute == CLOSE && is_locked)
		abort();
}

static __attribute__((noinline)) void take_for_ever(void)
{
	for (;;)
		pause();
}

static void take_set(const struct umad_vendor_packet *request, unsigned int attribute)
{
	if (has_fault("magic") && attribute == OPEN)
		take_magic(request);
	if (has_fault("range") && attribute == OPEN)
		take_range(request);
	if (has_fault("password") && attribute == OPEN)
		take_password(request);
	if (has_fault("reply") && attribute == OPEN)
		take_node_info();
	if (has_fault("count"))
		take_counted(attribute);
	if (has_fault("sequence"))
		take_in_sequence(attribute);
	if ((has_fault("hang") || has_fault("mute") || has_fault("thread")) && attribute == LOCK)
		take_for_ever();
	if (has_fault("exit") && attribute == LOCK)
		exit(EXIT_FAILURE);
}

static void serve(void *buffer)
{
	struct umad_vendor_packet *mad = umad_get_mad(buffer);
	unsigned int attribute = be16toh(mad->mad_hdr.attr_id);
	static bool stands_by;

	if (mad->mad_hdr.method == UMAD_METHOD_SET) {
		take_set(mad, attribute);
		stands_by |= has_fault("standby") && attribute == LOCK;
	}
	if (attribute == IGNORED || stands_by || has_fault("mute"))
		return;
	mad->mad_hdr.method = UMAD_METHOD_GET_RESP;
	memset(&mad->rmpp_hdr, 0, sizeof(mad->rmpp_hdr));
	umad_send(port, (int)agent_id, buffer, sizeof(*mad), 0, 0);
}

/* With the fault "thread", the first thread only receives, and passes requests down a pipe. */
static int ends[2];

static void *work(void *unused)
{
	static uint64_t buffer[BUFFER_WORDS];

	while (read(ends[0], buffer, sizeof(buffer)) == sizeof(buffer))
		serve(buffer);
	return unused;
}

int main(int argc, char **argv)
{
	struct umad_reg_attr agent = {
		.mgmt_class = CLASS,
		.mgmt_class_version = 1,
		.method_mask = { 1 << UMAD_METHOD_GET | 1 << UMAD_METHOD_SET },
		.oui = OUI,
		.rmpp_version = 1,
	};
	static uint64_t buffer[BUFFER_WORDS];
	pthread_t worker;

	if (argc != 2)
		return EXIT_FAILURE;
	fault = argv[1];
	if (has_fault("thread") && (pipe(ends) < 0 || pthread_create(&worker, NULL, work, NULL)))
		return EXIT_FAILURE;
	if (has_fault("adapter"))
		agent = (struct umad_reg_attr){ .mgmt_class = UMAD_CLASS_PERF_MGMT,
						.mgmt_class_version = 1,
						.method_mask = { 1 << UMAD_METHOD_GET } };
	port = umad_open_port(NULL, 0);
	if (port < 0 || umad_register2(port, &agent, &agent_id) != 0)
		return EXIT_FAILURE;
	for (;;) {
		int length = (int)(sizeof(buffer) - umad_size());

		if (umad_recv(port, buffer, &length, -1) < 0)
			return EXIT_FAILURE;
		if (has_fault("long") && length > (int)sizeof(struct umad_vendor_packet))
			abort();
		if (umad_status(buffer))
			continue;
		if (!has_fault("thread"))
			serve(buffer);
		else if (write(ends[1], buffer, sizeof(buffer)) < 0)
			return EXIT_FAILURE;
	}
}
