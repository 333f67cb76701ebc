// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* A server of a vendor class that no schema has. Its argument chooses one planted fault. */
#include <endian.h>
#include <infiniband/umad.h>
#include <infiniband/umad_types.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CLASS 0x3a
#define OUI 0x123456
#define MAGIC 0x5eedf00d

enum {
	OPEN = 0x10,
	LOCK,
	CLOSE,
	IGNORED,
};

static const char *fault;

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

/* Returns whether to answer. */
static bool serve(const struct umad_vendor_packet *request)
{
	unsigned int attribute = be16toh(request->mad_hdr.attr_id);

	if (request->mad_hdr.method != UMAD_METHOD_SET)
		return attribute != IGNORED;
	if (has_fault("magic") && attribute == OPEN)
		take_magic(request);
	if (has_fault("sequence"))
		take_in_sequence(attribute);
	if (has_fault("hang") && attribute == LOCK)
		take_for_ever();
	if (has_fault("exit") && attribute == LOCK)
		exit(EXIT_FAILURE);
	return attribute != IGNORED;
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
	static uint64_t buffer[512];
	int port = umad_open_port(NULL, 0);
	uint32_t id;

	if (argc != 2 || port < 0 || umad_register2(port, &agent, &id) != 0)
		return EXIT_FAILURE;
	fault = argv[1];
	for (;;) {
		struct umad_vendor_packet *mad = umad_get_mad(buffer);
		int length = (int)(sizeof(buffer) - umad_size());

		if (umad_recv(port, buffer, &length, -1) < 0)
			return EXIT_FAILURE;
		if (has_fault("long") && length > (int)sizeof(*mad))
			abort();
		if (umad_status(buffer) || !serve(mad))
			continue;
		mad->mad_hdr.method = UMAD_METHOD_GET_RESP;
		memset(&mad->rmpp_hdr, 0, sizeof(mad->rmpp_hdr));
		umad_send(port, (int)id, buffer, sizeof(*mad), 0, 0);
	}
}
