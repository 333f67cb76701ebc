// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The kernel's umad contract, seen from a program under `madlab run` on fabric.yaml. */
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

static int open_device(void)
{
	int fd = open("/dev/infiniband/umad0", O_RDWR | O_NONBLOCK);

	assert_true(fd >= 0);
	return fd;
}

static int try_register(int fd, struct ib_user_mad_reg_req2 request)
{
	return ioctl(fd, IB_USER_MAD_REGISTER_AGENT2, &request) ? -1 : (int)request.id;
}

static struct ib_user_mad_reg_req2 agent_for(uint8_t mgmt_class, uint64_t methods, bool raw)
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

static int open_agent(uint8_t mgmt_class, uint64_t methods, bool raw)
{
	int fd = open_device();

	assert_int_equal(try_register(fd, agent_for(mgmt_class, methods, raw)), 0);
	return fd;
}

static struct ml_span build(struct message *message, uint16_t lid, uint8_t mgmt_class,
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

static void put(int fd, const struct message *message, size_t size)
{
	assert_int_equal(write(fd, message, HEADER + size), HEADER + size);
}

static bool readable(int fd, int timeout_ms)
{
	return poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, timeout_ms) == 1;
}

static struct ml_span take(int fd, struct message *message)
{
	ssize_t size;

	assert_true(readable(fd, PATIENCE_MS));
	size = read(fd, message, sizeof(*message));
	assert_true(size >= (ssize_t)HEADER);
	return ml_span(message->mad, (size_t)size - HEADER);
}

static double now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void bad_registrations_are_refused(void **state)
{
	const struct ib_user_mad_reg_req2 bad[] = {
		{ .qpn = 2 },
		{ .qpn = 1, .mgmt_class = CLASS_Subn },
		{ .qpn = 0, .mgmt_class = CLASS_Perf },
		{ .qpn = 1, .mgmt_class = 0x50 },
		{ .qpn = 1, .mgmt_class = CLASS_Perf, .mgmt_class_version = 0x83 },
		{ .qpn = 1, .mgmt_class = CLASS_Perf, .rmpp_version = 1 },
		{ .qpn = 1, .mgmt_class = CLASS_SubnAdm, .rmpp_version = 2 },
		{ .qpn = 1, .mgmt_class = TEST_CLASS },
	};
	struct ib_user_mad_reg_req2 flagged = { .flags = 6 };
	int fd = open_device();

	(void)state;
	for (size_t i = 0; i < ML_COUNT(bad); i++)
		assert_fails(try_register(fd, bad[i]), EINVAL);
	assert_fails(ioctl(fd, IB_USER_MAD_REGISTER_AGENT2, &flagged), EINVAL);
	assert_int_equal(flagged.flags, IB_USER_MAD_USER_RMPP);
	for (int id = 0; id < 32; id++)
		assert_int_equal(try_register(fd, agent_for(0, 0, false)), id);
	assert_fails(try_register(fd, agent_for(0, 0, false)), ENOMEM);
	assert_int_equal(ioctl(fd, IB_USER_MAD_UNREGISTER_AGENT, &(uint32_t){ 5 }), 0);
	assert_int_equal(try_register(fd, agent_for(0, 0, false)), 5);
	assert_fails(ioctl(fd, IB_USER_MAD_ENABLE_PKEY), EINVAL);
	close(fd);
}

static void a_method_has_one_owner_until_it_dies(void **state)
{
	const struct ib_user_mad_reg_req2 get = agent_for(TEST_CLASS, 1 << Method_Get, false);
	struct ib_user_mad_reg_req2 other_vendor = get;
	int fd = open_device(), status;
	pid_t owner = fork();

	(void)state;
	if (owner == 0) {
		open_agent(TEST_CLASS, 1 << Method_Get, false);
		raise(SIGSTOP);
		_exit(0);
	}
	assert_int_equal(waitpid(owner, &status, WUNTRACED), owner);
	assert_fails(try_register(fd, get), EINVAL);
	assert_int_equal(try_register(fd, agent_for(TEST_CLASS, 1 << Method_Set, false)), 0);
	for (int more = 1; more < 8; more++) {
		other_vendor.oui++;
		assert_int_equal(try_register(fd, other_vendor), more);
	}
	other_vendor.oui++;
	assert_fails(try_register(fd, other_vendor), ENOMEM);
	kill(owner, SIGKILL);
	waitpid(owner, &status, 0);
	assert_int_equal(try_register(fd, get), 8);
	close(fd);
}

static void bad_writes_are_refused(void **state)
{
	int fd = open_agent(CLASS_Subn, 0, false);
	struct message message;

	(void)state;
	build(&message, NOBODYS_LID, CLASS_Subn, Method_Get, ATTR_NodeInfo);
	assert_fails(write(fd, &message, HEADER + 35), EINVAL);
	assert_fails(write(fd, &message, HEADER + 257), EINVAL);
	put(fd, &message, 36);
	assert_fails(write(fd, &message, HEADER + 256), EINVAL);
	message.header.id = 1;
	assert_fails(write(fd, &message, HEADER + 256), EIO);
	assert_fails(read(fd, &message, sizeof(message)), EAGAIN);
	close(fd);
}

static void a_reply_names_its_sender_and_keeps_the_agents_tid(void **state)
{
	int fd = open_agent(CLASS_Subn, 0, false);
	struct message message;
	struct ml_span reply;

	(void)state;
	build(&message, OTHER_LID, CLASS_Subn, Method_Get, ATTR_NodeInfo);
	put(fd, &message, 256);
	assert_fails(read(fd, &message, HEADER + 255), EINVAL);
	reply = take(fd, &message);
	assert_int_equal(message.header.length, HEADER + 256);
	assert_int_equal(be16toh(message.header.lid), OTHER_LID);
	assert_int_equal((uint32_t)ml_get(reply, MAD_TransactionID), 7);
	assert_in_range(ml_get(reply, MAD_TransactionID) >> 32, 1, (1 << 24) - 1);

	build(&message, OTHER_LID, CLASS_Subn, Method_Get, ATTR_NodeInfo);
	message.header.timeout_ms = 0;
	put(fd, &message, 256);
	assert_false(readable(fd, 20));
	close(fd);
}

static void the_old_header_is_eight_bytes_shorter(void **state)
{
	const size_t size = sizeof(struct ib_user_mad_hdr_old);
	int fd = open_device();
	struct message message;

	(void)state;
	assert_int_equal(ioctl(fd, IB_USER_MAD_REGISTER_AGENT, &(struct ib_user_mad_reg_req){ 0 }),
			 0);
	build(&message, OTHER_LID, CLASS_Subn, Method_Get, ATTR_NodeInfo);
	memmove((char *)&message + size, message.mad, 256);
	assert_int_equal(write(fd, &message, size + 256), size + 256);
	assert_int_equal(read(fd, &message, sizeof(message)), size + 256);
	assert_int_equal(ml_get(ml_span((char *)&message + size, 256), MAD_Method), Method_GetResp);
	close(fd);
}

static void a_send_is_retried_and_then_comes_back(void **state)
{
	int server = open_agent(TEST_CLASS, 1 << Method_Get, false);
	int client = open_agent(TEST_CLASS, 0, false);
	double start = now_ms();
	struct message message;
	uint64_t tid;

	(void)state;
	build(&message, OWN_LID, TEST_CLASS, Method_Get, 1);
	message.header.timeout_ms = 30;
	message.header.retries = 2;
	put(client, &message, 256);
	assert_int_equal(take(client, &message).size, 24);
	assert_true(now_ms() - start >= 90);
	assert_int_equal(message.header.status, ETIMEDOUT);
	tid = ml_get(ML_SPAN(message.mad), MAD_TransactionID);
	for (int i = 0; i < 3; i++)
		assert_int_equal(ml_get(take(server, &message), MAD_TransactionID), tid);
	assert_false(readable(server, 0));

	ml_set(ML_SPAN(message.mad), MAD_Method, Method_GetResp);
	put(server, &message, 256);
	assert_false(readable(client, 20));
	close(client);
	close(server);
}

static void only_get_and_set_are_answered_when_unclaimed(void **state)
{
	int fd = open_agent(TEST_CLASS, 0, false);
	struct message message;

	(void)state;
	build(&message, OTHER_LID, TEST_CLASS, Method_Set, 1);
	put(fd, &message, 256);
	assert_int_equal(ml_get(take(fd, &message), MAD_Status), 0x000c);
	build(&message, OTHER_LID, TEST_CLASS, Method_Send, 1);
	message.header.timeout_ms = 10;
	put(fd, &message, 256);
	take(fd, &message);
	assert_int_equal(message.header.status, ETIMEDOUT);
	close(fd);
}

static void a_full_inbox_never_blocks_the_sender(void **state)
{
	int server = open_agent(TEST_CLASS, 1 << Method_Send, false);
	int client = open_agent(TEST_CLASS, 0, false), received = 0;
	struct message message;

	(void)state;
	build(&message, OWN_LID, TEST_CLASS, Method_Send, 1);
	message.header.timeout_ms = 0;
	for (int i = 0; i < 5000; i++)
		put(client, &message, 256);
	while (read(server, &message, sizeof(message)) > 0)
		received++;
	assert_int_equal(received, 5000);
	close(client);
	close(server);
}

static struct ml_span build_long(struct message *message, size_t size)
{
	struct ml_span mad = build(message, OWN_LID, TEST_CLASS, Method_Send, 1);

	message->header.timeout_ms = 0;
	ml_set(mad, MAD_TransactionID, size);
	ml_set(mad, RMPP_RMPPFlags, RMPPFlags_Active);
	for (size_t i = VENDOR_DATA_AT; i < size; i++)
		message->mad[i] = (uint8_t)(i * 7 + i / 251);
	return ml_slice(mad, 0, size);
}

static void assert_same_data(struct ml_span a, struct ml_span b)
{
	assert_int_equal(a.size, b.size);
	assert_memory_equal(a.data + VENDOR_DATA_AT, b.data + VENDOR_DATA_AT,
			    a.size - VENDOR_DATA_AT);
}

static const size_t long_sizes[] = { 40, 100, 256, 257, 472, 20000 };

static void a_long_message_waits_for_a_big_enough_read(void **state)
{
	int server = open_agent(TEST_CLASS, 1 << Method_Send, false);
	int client = open_agent(TEST_CLASS, 0, false);
	struct message sent, got;

	(void)state;
	for (size_t i = 0; i < ML_COUNT(long_sizes); i++) {
		struct ml_span whole = build_long(&sent, long_sizes[i]);

		put(client, &sent, whole.size);
		if (whole.size > 256) {
			assert_fails(read(server, &got, HEADER + 256), ENOSPC);
			assert_int_equal(got.header.length, HEADER + whole.size);
		}
		assert_same_data(take(server, &got), whole);
	}
	close(client);
	close(server);
}

static void raw_segments_are_joined_and_acknowledged(void **state)
{
	int server = open_agent(TEST_CLASS, 1 << Method_Send, false);
	int client = open_agent(TEST_CLASS, 0, true);
	struct message sent, segment, got;

	(void)state;
	for (size_t i = 0; i < ML_COUNT(long_sizes); i++) {
		struct ml_span whole = build_long(&sent, long_sizes[i]);
		uint64_t window = 1, count = ml_rmpp_segment_count(whole);

		segment.header = sent.header;
		for (uint32_t number = 1; number <= count; number++) {
			ml_rmpp_segment(segment.mad, whole, number);
			put(client, &segment, 256);
			if (number != window && number != count)
				continue;
			assert_int_equal(readable(server, 0), number == count);
			window = ml_get(take(client, &got), RMPP_NewWindowLast);
			assert_int_equal(ml_get(ML_SPAN(got.mad), RMPP_SegmentNumber), number);
		}
		assert_same_data(take(server, &got), whole);
	}
	close(client);
	close(server);
}

static void a_raw_reader_gets_segments_as_it_opens_the_window(void **state)
{
	int fd = open_agent(CLASS_SubnAdm, 0, true);
	struct message message, ack;
	struct ml_span segment;
	uint32_t number = 0;

	(void)state;
	build(&message, MANAGER_LID, CLASS_SubnAdm, SAMethod_GetTable, ATTR_NodeRecord);
	ack.header = message.header;
	ack.header.timeout_ms = 0;
	put(fd, &message, 256);
	do {
		segment = take(fd, &message);
		assert_int_equal(ml_get(segment, RMPP_SegmentNumber), ++number);
		assert_false(readable(fd, 0));
		ml_rmpp_ack(ack.mad, segment, number + 1);
		put(fd, &ack, 256);
	} while (!(ml_get(segment, RMPP_RMPPFlags) & RMPPFlags_Last));
	assert_int_equal(number, (8 * 112 + 199) / 200);
	close(fd);
}

static void a_wrong_pkey_is_not_let_in(void **state)
{
	int fd = open_agent(CLASS_Perf, 0, false);
	struct message message;

	(void)state;
	build(&message, OTHER_LID, CLASS_Perf, Method_Get, ATTR_ClassPortInfo);
	message.header.pkey_index = 1;
	message.header.timeout_ms = 10;
	put(fd, &message, 256);
	take(fd, &message);
	assert_int_equal(message.header.status, ETIMEDOUT);
	close(fd);
}

/* Last, since the built-in manager does not come back. */
static void issm_has_one_holder(void **state)
{
	int fd = open("/dev/infiniband/issm0", O_RDWR | O_NONBLOCK);

	(void)state;
	assert_true(fd >= 0);
	assert_fails(open("/dev/infiniband/issm0", O_RDWR | O_NONBLOCK), EAGAIN);
	close(fd);
	fd = open("/dev/infiniband/issm0", O_RDWR | O_NONBLOCK);
	assert_true(fd >= 0);
	close(fd);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(bad_registrations_are_refused),
		cmocka_unit_test(a_method_has_one_owner_until_it_dies),
		cmocka_unit_test(bad_writes_are_refused),
		cmocka_unit_test(a_reply_names_its_sender_and_keeps_the_agents_tid),
		cmocka_unit_test(the_old_header_is_eight_bytes_shorter),
		cmocka_unit_test(a_send_is_retried_and_then_comes_back),
		cmocka_unit_test(only_get_and_set_are_answered_when_unclaimed),
		cmocka_unit_test(a_full_inbox_never_blocks_the_sender),
		cmocka_unit_test(a_long_message_waits_for_a_big_enough_read),
		cmocka_unit_test(raw_segments_are_joined_and_acknowledged),
		cmocka_unit_test(a_raw_reader_gets_segments_as_it_opens_the_window),
		cmocka_unit_test(a_wrong_pkey_is_not_let_in),
		cmocka_unit_test(issm_has_one_holder),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
