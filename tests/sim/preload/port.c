// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tests/sim/preload/port.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int port;
static int descriptors_at_start;

static int count_descriptors(void)
{
	struct dirent **names;
	int count = scandir("/proc/self/fd", &names, NULL, NULL);

	for (int i = 0; i < count; i++)
		free(names[i]);
	free(names);
	return count;
}

int open_port(void **state)
{
	(void)state;
	descriptors_at_start = count_descriptors();
	port = umad_open_port(NULL, 0);
	return port < 0 || umad_register(port, CLASS_Subn, 1, 0, NULL) != 0;
}

int close_port(void **state)
{
	(void)state;
	close(port);
	return count_descriptors() != descriptors_at_start;
}

struct message request(uint16_t lid, uint32_t timeout_ms, uint32_t retries)
{
	static uint32_t serial;
	struct ib_user_mad header = { .timeout_ms = timeout_ms, .retries = retries };
	struct message message = { 0 };
	struct ml_span mad = ml_from(ML_SPAN(message.bytes), sizeof(header));

	header.addr.lid = htobe16(lid);
	memcpy(message.bytes, &header, sizeof(header));
	ml_layout_defaults(LAYOUT_MAD, mad);
	ml_set(mad, MAD_MgmtClass, CLASS_Subn);
	ml_set(mad, MAD_TransactionID, (uint32_t)getpid() << 10 | ++serial % 1024);
	ml_set(mad, MAD_AttributeID, ATTR_NodeInfo);
	return message;
}

bool send_request(int fd, struct message message)
{
	return write(fd, &message, sizeof(message)) == sizeof(message);
}

bool ask(int fd)
{
	return send_request(fd, request(1, PATIENCE_MS, 0));
}

bool ask_in_vain(int fd)
{
	return send_request(fd, request(UNUSED_LID, SHORT_TIMEOUT_MS, 2));
}

int status_of_next(int fd)
{
	struct message message;

	return read(fd, &message, sizeof(message)) < 0 ? -errno : umad_status(&message);
}

bool round_trip(int fd)
{
	return ask(fd) && status_of_next(fd) == 0;
}

void assert_child_succeeds(pid_t child)
{
	int status;

	assert_int_equal(waitpid(child, &status, 0), child);
	assert_int_equal(status, 0);
}
