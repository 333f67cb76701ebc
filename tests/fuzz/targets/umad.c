// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* A client's calls on a umad file: for each, a byte that picks it, a 16-bit size, and the bytes. */
#include <fcntl.h>
#include <rdma/ib_user_mad.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "sim/lab/lab.h"
#include "sim/umad/file.h"
#include "tests/fuzz/targets/target.h"

#define CALL_HEADER_SIZE 3

static const unsigned long requests[] = { IB_USER_MAD_REGISTER_AGENT, IB_USER_MAD_REGISTER_AGENT2,
					  IB_USER_MAD_UNREGISTER_AGENT, IB_USER_MAD_ENABLE_PKEY };

enum {
	CALL_WRITE = ML_COUNT(requests),
	CALL_READ,
	CALLS
};

/* Each buffer is exactly as large as the call says, so that AddressSanitizer sees an overrun. */
static void call(struct umad_file *file, unsigned int which, struct ml_span bytes, size_t size)
{
	void *buffer;

	if (which < CALL_WRITE)
		size = _IOC_SIZE(requests[which]);
	buffer = calloc(1, size ?: 1);
	if (!buffer)
		return;
	ml_copy(ml_span(buffer, size), bytes);
	if (which == CALL_WRITE)
		umad_file_write(file, buffer, size);
	else if (which == CALL_READ)
		umad_file_read(file, buffer, size);
	else
		umad_file_ioctl(file, requests[which], buffer);
	free(buffer);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct lab *lab = fresh_lab();
	struct ml_span rest = ml_span(data, size);
	int fd;
	struct umad_file *file = umad_file_open(lab->fabric, node_port(lab->node, 1),
						UMAD_QP0 | UMAD_QP1, O_RDWR | O_NONBLOCK, &fd);

	if (!file)
		abort();
	while (rest.size >= CALL_HEADER_SIZE) {
		unsigned int which = rest.data[0] % CALLS;
		size_t length = ml_load(rest.data + 1, 2);
		struct ml_span bytes =
			ml_slice(rest, CALL_HEADER_SIZE, which == CALL_READ ? 0 : length);

		call(file, which, bytes, length);
		rest = ml_from(rest, CALL_HEADER_SIZE + bytes.size);
	}
	close(fd);
	umad_file_release(file);
	return 0;
}
