/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* For tests that use a umad file under `madlab run` on tests/sim/fabric.yaml. */
#ifndef MADLAB_TESTS_SIM_UMAD_SUPPORT_H
#define MADLAB_TESTS_SIM_UMAD_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <rdma/ib_user_mad.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "codec/rmpp.h"
#include "codec/wire.h"

enum {
	OWN_LID = 1,
	OTHER_LID = 4,
	MANAGER_LID = 20,
	NOBODYS_LID = 99
};
enum {
	TEST_CLASS = 0x40,
	TEST_OUI = 0x123456,
	VENDOR_DATA_AT = 40
};

#define HEADER sizeof(struct ib_user_mad_hdr)
#define PATIENCE_MS 20000
#define assert_fails(call, number)               \
	do {                                     \
		assert_int_equal(call, -1);      \
		assert_int_equal(errno, number); \
	} while (0)

struct message {
	struct ib_user_mad_hdr header;
	uint8_t mad[32768];
};

static inline int open_device(void)
{
	int fd = open("/dev/infiniband/umad0", O_RDWR | O_NONBLOCK);

	assert_true(fd >= 0);
	return fd;
}

static inline int try_register(int fd, struct ib_user_mad_reg_req2 request)
{
	return ioctl(fd, IB_USER_MAD_REGISTER_AGENT2, &request) ? -1 : (int)request.id;
}

static inline struct ib_user_mad_reg_req2 agent_for(uint8_t mgmt_class, uint64_t methods, bool raw)
{
	return (struct ib_user_mad_reg_req2){
		.qpn = mgmt_class != CLASS_Subn && mgmt_class != CLASS_SubnDirected,
		.mgmt_class = mgmt_class,
		.mgmt_class_version = mgmt_class == CLASS_SubnAdm ? 2 : 1,
		.flags = raw ? IB_USER_MAD_USER_RMPP : 0,
		.method_mask = { methods },
		.oui = TEST_OUI,
		.rmpp_version = ml_rmpp_data_at(mgmt_class) != 0,
	};
}

static inline int open_agent(uint8_t mgmt_class, uint64_t methods, bool raw)
{
	int fd = open_device();

	assert_int_equal(try_register(fd, agent_for(mgmt_class, methods, raw)), 0);
	return fd;
}

static inline struct ml_span build(struct message *message, uint16_t lid, uint8_t mgmt_class,
				   uint8_t method, uint16_t attribute)
{
	struct ml_span mad = ML_SPAN(message->mad);

	memset(message, 0, sizeof(*message));
	message->header.lid = htobe16(lid);
	message->header.qpn = htobe32(agent_for(mgmt_class, 0, false).qpn);
	message->header.timeout_ms = PATIENCE_MS;
	ml_set(mad, MAD_BaseVersion, 1);
	ml_set(mad, MAD_MgmtClass, mgmt_class);
	ml_set(mad, MAD_ClassVersion, mgmt_class == CLASS_SubnAdm ? 2 : 1);
	ml_set(mad, MAD_Method, method);
	ml_set(mad, MAD_TransactionID, 0xdeadbeef00000007);
	ml_set(mad, MAD_AttributeID, attribute);
	if (mgmt_class == TEST_CLASS)
		ml_set(mad, Vendor_OUI, TEST_OUI);
	return mad;
}

static inline void put(int fd, const struct message *message, size_t size)
{
	assert_int_equal(write(fd, message, HEADER + size), HEADER + size);
}

static inline bool readable(int fd, int timeout_ms)
{
	return poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, timeout_ms) == 1;
}

static inline struct ml_span take(int fd, struct message *message)
{
	ssize_t size;

	assert_true(readable(fd, PATIENCE_MS));
	size = read(fd, message, sizeof(*message));
	assert_true(size >= (ssize_t)HEADER);
	return ml_span(message->mad, (size_t)size - HEADER);
}

/* Returns once @child, which was just sent SIGSTOP or is about to raise it, has stopped. */
static inline void await_stop(pid_t child)
{
	int status;

	assert_int_equal(waitpid(child, &status, WUNTRACED), child);
	assert_true(WIFSTOPPED(status));
}

static inline void end_child(pid_t child)
{
	kill(child, SIGKILL);
	assert_int_equal(waitpid(child, NULL, 0), child);
}

#endif
