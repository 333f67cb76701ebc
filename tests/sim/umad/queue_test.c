// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Long queues, timeouts and retries, with processes that sleep, stop, fork and die. */
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

#include "sim/preload/environment.h"
#include "sim/umad/client.h"
#include "tests/sim/umad/support.h"

/* What Linux keeps unread for one file. */
#define KEPT 200001

static size_t count_paths(const char *directory, const char *names)
{
	char pattern[4096];
	glob_t found = { 0 };
	size_t count;

	snprintf(pattern, sizeof(pattern), "%s/%s", directory, names);
	glob(pattern, 0, NULL, &found);
	count = found.gl_pathc;
	globfree(&found);
	return count;
}

static size_t thread_count(void)
{
	return count_paths("/proc/self/task", "*");
}

static int open_plain(uint64_t methods)
{
	struct ib_user_mad_reg_req2 request = agent_for(TEST_CLASS, methods, false);
	int fd = open_device();

	request.rmpp_version = 0;
	assert_int_equal(try_register(fd, request), 0);
	return fd;
}

static void put_numbered(int fd, struct message *message, uint32_t number)
{
	ml_set(ML_SPAN(message->mad), MAD_TransactionID, number);
	put(fd, message, 256);
}

static uint32_t take_number(int fd, struct message *message)
{
	return (uint32_t)ml_get(take(fd, message), MAD_TransactionID);
}

static void answer_next(int server)
{
	struct message message;

	ml_set(take(server, &message), MAD_Method, Method_GetResp);
	put(server, &message, 256);
}

static void only_pending_retries_have_a_thread(void **state)
{
	int server = open_plain(1 << Method_Get), client = open_plain(0);
	size_t before = thread_count();
	struct message message;

	(void)state;
	build(&message, OTHER_LID, TEST_CLASS, Method_Get, 1);
	message.header.retries = 3;
	put(client, &message, 256);
	take(client, &message);
	build(&message, OWN_LID, TEST_CLASS, Method_Get, 1);
	put(client, &message, 256);
	answer_next(server);
	take(client, &message);
	assert_int_equal(thread_count(), before);

	build(&message, OWN_LID, TEST_CLASS, Method_Get, 1);
	message.header.timeout_ms = 5;
	message.header.retries = 3;
	put(client, &message, 256);
	for (int i = 0; i < 4; i++)
		take(server, &message);
	for (int ms = 0; ms < PATIENCE_MS && thread_count() > before; ms++)
		usleep(1000);
	assert_int_equal(thread_count(), before);
	close(client);
	close(server);
}

static void a_child_retries_what_it_sends_on_an_inherited_file(void **state)
{
	int server = open_plain(1 << Method_Get), client = open_plain(0);
	struct message message;
	pid_t child;

	(void)state;
	build(&message, OWN_LID, TEST_CLASS, Method_Get, 1);
	message.header.retries = 2;
	put_numbered(client, &message, 1);
	assert_int_equal(take_number(server, &(struct message){ 0 }), 1);
	child = fork();
	if (child == 0) {
		message.header.timeout_ms = 5;
		put_numbered(client, &message, 2);
		pause();
	}
	for (int i = 0; i < 3; i++)
		assert_int_equal(take_number(server, &message), 2);
	end_child(child);
	close(client);
	close(server);
}

static void a_response_after_the_timeout_is_dropped(void **state)
{
	int server = open_plain(1 << Method_Get), client = open_plain(0);
	struct message message;

	(void)state;
	build(&message, OWN_LID, TEST_CLASS, Method_Get, 1);
	message.header.timeout_ms = 1;
	put(client, &message, 256);
	usleep(2000);
	answer_next(server);
	take(client, &message);
	assert_int_equal(message.header.status, ETIMEDOUT);
	assert_false(readable(client, 0));
	close(client);
	close(server);
}

static void a_file_keeps_as_much_as_linux_and_in_order(void **state)
{
	int server = open_plain(1 << Method_Send), client = open_plain(0);
	struct message message;

	(void)state;
	build(&message, OWN_LID, TEST_CLASS, Method_Send, 1);
	message.header.timeout_ms = 0;
	for (uint32_t i = 0; i < KEPT + 10; i++) {
		put_numbered(client, &message, i);
		/* This empties the inbox, so that the runtime directory need not be large. */
		if (i % 10000 == 0)
			assert_fails(read(server, &(char){ 0 }, 1), EINVAL);
	}
	for (uint32_t i = 0; i < KEPT; i++)
		assert_int_equal(take_number(server, &message), i);
	assert_false(readable(server, 0));
	close(client);
	close(server);
}

static void many_sends_are_answered_in_any_order(void **state)
{
	const uint32_t count = 10000, stride = 7919;
	int server = open_plain(1 << Method_Get), client = open_plain(0);
	struct message message, got;
	uint64_t first;

	(void)state;
	build(&message, OWN_LID, TEST_CLASS, Method_Get, 1);
	message.header.timeout_ms = 100 * PATIENCE_MS;
	for (uint32_t i = 0; i < count; i++)
		put_numbered(client, &message, i);
	first = ml_get(take(server, &message), MAD_TransactionID);
	ml_set(ML_SPAN(message.mad), MAD_Method, Method_GetResp);
	for (uint32_t i = 0; i < count; i++) {
		ml_set(ML_SPAN(message.mad), MAD_TransactionID, first + i * stride % count);
		put(server, &message, 256);
	}
	for (uint32_t i = 0; i < count; i++) {
		assert_int_equal(take_number(client, &got), i * stride % count);
		assert_int_equal(got.header.status, 0);
	}
	close(client);
	close(server);
}

static void use_for_ever(int fd)
{
	struct message message, got;

	build(&message, OTHER_LID, CLASS_Subn, Method_Get, ATTR_NodeInfo);
	message.header.timeout_ms = 1;
	for (uint32_t number = 1;; number++) {
		message.header.lid = htobe16(number % 2 ? OTHER_LID : NOBODYS_LID);
		ml_set(ML_SPAN(message.mad), MAD_TransactionID, number);
		if (write(fd, &message, HEADER + 256) > 0 && read(fd, &got, sizeof(got)) < 0)
			readable(fd, 0);
	}
}

static void a_file_outlives_processes_that_are_killed_using_it(void **state)
{
	int fd = open_agent(CLASS_Subn, 0, false);
	struct message message;

	(void)state;
	for (unsigned int round = 0; round < 100; round++) {
		pid_t child = fork();

		if (child == 0)
			use_for_ever(fd);
		usleep(1000 + round * 37 % 500);
		end_child(child);
		build(&message, OTHER_LID, CLASS_Subn, Method_Get, ATTR_NodeInfo);
		put_numbered(fd, &message, 0);
		while (take_number(fd, &message) != 0)
			;
		assert_int_equal(message.header.status, 0);
	}
	close(fd);
}

/* Leaves a long message unread, which lies in a file. */
static void die_as_a_server(void)
{
	int fd = open_agent(TEST_CLASS, 1 << Method_Send, false);
	struct message message;

	ml_set(build(&message, OWN_LID, TEST_CLASS, Method_Send, 1), RMPP_RMPPFlags,
	       RMPPFlags_Active);
	put(fd, &message, 1000);
	raise(SIGSTOP);
}

static void files_of_closed_and_dead_clients_do_not_pile_up(void **state)
{
	const char *directory = getenv(ENV_FABRIC);
	int fds[40];

	(void)state;
	for (size_t i = 0; i < ML_COUNT(fds); i++)
		fds[i] = open_device();
	assert_int_equal(count_paths(directory, "inbox-*"), ML_COUNT(fds));
	for (size_t i = 0; i < ML_COUNT(fds); i++)
		close(fds[i]);
	assert_int_equal(count_paths(directory, "inbox-*"), KEPT_INBOXES);

	for (int i = 0; i < 100; i++) {
		pid_t child = fork();

		if (child == 0)
			die_as_a_server();
		await_stop(child);
		end_child(child);
	}
	assert_int_equal(count_paths(directory, "inbox-*"), KEPT_INBOXES);
	assert_in_range(count_paths(directory, "message-*"), 1, 4);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(only_pending_retries_have_a_thread),
		cmocka_unit_test(a_child_retries_what_it_sends_on_an_inherited_file),
		cmocka_unit_test(a_response_after_the_timeout_is_dropped),
		cmocka_unit_test(a_file_keeps_as_much_as_linux_and_in_order),
		cmocka_unit_test(many_sends_are_answered_in_any_order),
		cmocka_unit_test(a_file_outlives_processes_that_are_killed_using_it),
		cmocka_unit_test(files_of_closed_and_dead_clients_do_not_pile_up),
	};

#ifdef __SANITIZE_THREAD__
	/* ThreadSanitizer starts a thread of its own, and forbids new ones in a child. */
	cmocka_set_skip_filter("*_retries_*");
#endif
	return cmocka_run_group_tests(tests, NULL, NULL);
}
