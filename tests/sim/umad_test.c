// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The kernel's umad contract, seen from a program under `madlab run` on fabric.yaml. */
#include "tests/sim/umad/support.h"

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
		cmocka_unit_test(a_wrong_pkey_is_not_let_in),
		cmocka_unit_test(issm_has_one_holder),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
