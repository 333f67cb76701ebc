// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* What programs do with descriptors, done to umad ones. Runs under `madlab run`. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/uio.h>
#include <unistd.h>

#include "tests/sim/preload/port.h"

static void poll_reports_each_kind_of_descriptor(void **state)
{
	int ends[2];
	struct pollfd fds[3] = { { port, POLLIN, 0 }, { -1, POLLIN, 0 }, { -1, POLLIN, 0 } };

	(void)state;
	assert_int_equal(pipe(ends), 0);
	fds[1].fd = ends[0];
	assert_int_equal(poll(fds, 3, 5), 0);
	assert_int_equal(write(ends[1], "x", 1), 1);
	assert_int_equal(poll(fds, 3, -1), 1);
	assert_int_equal(fds[0].revents, 0);
	assert_true(ask(port));
	assert_int_equal(ppoll(fds, 3, NULL, NULL), 2);
	assert_int_equal(fds[0].revents, POLLIN);
	assert_int_equal(status_of_next(port), 0);
	assert_int_equal(status_of_next(port), -EAGAIN);
	fds[0].events = POLLIN | POLLOUT;
	assert_int_equal(poll(fds, 1, -1), 1);
	assert_int_equal(fds[0].revents, POLLOUT);
	close(ends[0]);
	close(ends[1]);
}

static void a_timeout_record_beats_an_equal_poll_timeout(void **state)
{
	(void)state;
	for (int i = 0; i < 20; i++) {
		assert_true(send_request(port, request(UNUSED_LID, 2, 0)));
		assert_int_equal(poll(&(struct pollfd){ port, POLLIN, 0 }, 1, 2), 1);
		assert_int_equal(status_of_next(port), ETIMEDOUT);
	}
}

static void select_sleeps_through_retries(void **state)
{
	struct timeval timeout = { .tv_sec = 60 };
	fd_set reads, writes;

	(void)state;
	FD_ZERO(&reads);
	FD_SET(port, &reads);
	assert_true(ask_in_vain(port));
	assert_int_equal(select(port + 1, &reads, NULL, NULL, &timeout), 1);
	assert_true(timeout.tv_sec < 60);
	assert_int_equal(status_of_next(port), ETIMEDOUT);
	writes = reads;
	assert_int_equal(pselect(port + 1, &reads, &writes, NULL, NULL, NULL), 1);
	assert_false(FD_ISSET(port, &reads));
	assert_true(FD_ISSET(port, &writes));
}

static void epoll_wakes_only_for_a_message(void **state)
{
	const uint32_t modes[] = { 0, EPOLLET, EPOLLONESHOT };

	(void)state;
	for (size_t i = 0; i < ML_COUNT(modes); i++) {
		struct epoll_event event = { .events = EPOLLIN | modes[i], .data.u64 = 77 };
		int epoll = epoll_create1(0);

		assert_int_equal(epoll_ctl(epoll, EPOLL_CTL_ADD, port, &event), 0);
		assert_int_equal(epoll_wait(epoll, &event, 1, 0), 0);
		assert_true(ask_in_vain(port));
		assert_int_equal(epoll_wait(epoll, &event, 1, PATIENCE_MS), 1);
		assert_int_equal(event.data.u64, 77);
		assert_int_equal(status_of_next(port), ETIMEDOUT);
		assert_true(ask(port));
		assert_int_equal(epoll_wait(epoll, &event, 1, 0), modes[i] != EPOLLONESHOT);
		assert_int_equal(status_of_next(port), 0);
		close(epoll);
	}
}

static uint32_t next_events(int epoll)
{
	struct epoll_event events[2] = { 0 };

	assert_in_range(epoll_wait(epoll, events, 2, 0), 0, 1);
	return events[0].events;
}

static void epoll_finds_it_writable(void **state)
{
	struct epoll_event event = { .events = EPOLLIN | EPOLLOUT };
	int epoll = epoll_create1(0);

	(void)state;
	assert_int_equal(epoll_ctl(epoll, EPOLL_CTL_ADD, port, &event), 0);
	assert_int_equal(next_events(epoll), EPOLLOUT);
	assert_true(ask(port));
	assert_int_equal(next_events(epoll), EPOLLIN | EPOLLOUT);
	assert_int_equal(status_of_next(port), 0);
	assert_int_equal(epoll_ctl(epoll, EPOLL_CTL_DEL, port, NULL), 0);
	assert_int_equal(next_events(epoll), 0);

	event.events |= EPOLLET;
	assert_int_equal(epoll_ctl(epoll, EPOLL_CTL_ADD, port, &event), 0);
	assert_int_equal(next_events(epoll), EPOLLOUT);
	assert_int_equal(next_events(epoll), 0);
	close(epoll);
}

static void assert_device_is(const struct stat *status, const char *attribute)
{
	FILE *file = fopen(attribute, "r");
	char wanted[32], found[32];

	assert_non_null(fgets(wanted, sizeof(wanted), file));
	fclose(file);
	snprintf(found, sizeof(found), "%u:%u\n", major(status->st_rdev), minor(status->st_rdev));
	assert_true(S_ISCHR(status->st_mode));
	assert_string_equal(found, wanted);
}

static void stat_gives_the_numbers_in_sysfs(void **state)
{
	struct stat status;

	(void)state;
	assert_int_equal(fstat(port, &status), 0);
	assert_device_is(&status, "/sys/class/infiniband_mad/umad0/dev");
	assert_int_equal(stat("/dev/infiniband/issm0", &status), 0);
	assert_device_is(&status, "/sys/class/infiniband_mad/issm0/dev");
	assert_int_equal(lstat("/dev/infiniband/uverbs0", &status), 0);
	assert_device_is(&status, "/sys/class/infiniband_verbs/uverbs0/dev");
}

static void a_null_buffer_fails_and_loses_nothing(void **state)
{
	void *volatile null = NULL;

	(void)state;
	assert_int_equal(write(port, null, sizeof(struct message)), -1);
	assert_int_equal(errno, EFAULT);
	assert_true(ask(port));
	assert_int_equal(read(port, null, sizeof(struct message)), -1);
	assert_int_equal(errno, EFAULT);
	assert_int_equal(status_of_next(port), 0);
}

static void each_part_of_a_vector_is_a_message(void **state)
{
	struct message messages[] = { request(1, PATIENCE_MS, 0), request(1, PATIENCE_MS, 0) };
	struct iovec parts[] = { { &messages[0], sizeof(messages[0]) },
				 { &messages[1], sizeof(messages[1]) } };

	(void)state;
	assert_int_equal(writev(port, parts, 2), sizeof(messages));
	assert_int_equal(readv(port, parts, 2), sizeof(messages));
	assert_int_equal(ml_get(ml_span(umad_get_mad(&messages[1]), ML_MAD_SIZE), MAD_Method),
			 Method_GetResp);
}

static void copies_share_the_device_and_outlive_the_original(void **state)
{
	struct rlimit limit;
	int copy = dup(port), high;

	(void)state;
	getrlimit(RLIMIT_NOFILE, &limit);
	limit.rlim_cur = limit.rlim_max < 5000 ? limit.rlim_max : 5000;
	assert_int_equal(setrlimit(RLIMIT_NOFILE, &limit), 0);
	assert_true(ask(port));
	close(port);
	high = fcntl(copy, F_DUPFD_CLOEXEC, (int)limit.rlim_cur - 1);
	assert_int_equal(status_of_next(high), 0);
	assert_int_equal(dup2(STDOUT_FILENO, copy), copy);
	assert_int_equal(write(copy, "", 0), 0);
	close(copy);
	assert_true(round_trip(high));
	port = high;
}

static void the_program_may_take_or_close_every_other_number(void **state)
{
	int last = port + 8;

	(void)state;
	for (int fd = port + 1; fd <= last; fd++) {
		assert_int_equal(fcntl(fd, F_GETFD), -1);
		assert_int_equal(dup2(STDERR_FILENO, fd), fd);
	}
	assert_int_equal(close_range(port + 1, ~0U, 0), 0);
	closefrom(port + 1);
	assert_true(ask_in_vain(port));
	assert_int_equal(umad_poll(port, PATIENCE_MS), 0);
	assert_int_equal(status_of_next(port), ETIMEDOUT);
}

static void a_forked_child_shares_the_queue(void **state)
{
	pid_t child = fork();

	(void)state;
	if (child == 0)
		_exit(!ask(port) || close(port));
	assert_int_equal(umad_poll(port, PATIENCE_MS), 0);
	assert_int_equal(status_of_next(port), 0);
	assert_child_succeeds(child);
}

static void a_vfork_child_closes_only_its_own_copy(void **state)
{
	pid_t child = vfork(); // NOLINT(clang-analyzer-security.insecureAPI.vfork): under test

	(void)state;
	if (child == 0) {
		// NOLINTNEXTLINE(clang-analyzer-unix.Vfork): as Python does
		_exit(close_range(port, ~0U, 0));
	}
	assert_child_succeeds(child);
	assert_true(round_trip(port));
}

/* What the test runs after exec. It is given a port, with a reply waiting, and a copy of that. */
static int use_inherited(int fd)
{
	struct stat status;

	assert_int_equal(fstat(fd, &status), 0);
	assert_device_is(&status, "/sys/class/infiniband_mad/umad0/dev");
	assert_int_equal(umad_poll(fd, PATIENCE_MS), 0);
	assert_int_equal(status_of_next(fd), 0);
	assert_true(round_trip(STDIN_FILENO));
	assert_int_equal(close(STDIN_FILENO), 0);
	assert_true(ask_in_vain(fd));
	assert_int_equal(umad_poll(fd, PATIENCE_MS), 0);
	assert_int_equal(status_of_next(fd), ETIMEDOUT);
	return 0;
}

static void a_descriptor_survives_exec(void **state)
{
	char number[16];
	pid_t child;

	(void)state;
	snprintf(number, sizeof(number), "%d", port);
	assert_true(ask(port));
	child = fork();
	if (child == 0) {
		dup2(port, STDIN_FILENO);
		_exit(execl("/proc/self/exe", "descriptors", number, NULL));
	}
	assert_child_succeeds(child);
}

#define HANDED_OVER 9
static char *const heir_arguments[] = { "descriptors", "9", NULL };

static void a_vfork_child_can_hand_it_over(void **state)
{
	pid_t child;

	(void)state;
	assert_int_equal(fcntl(port, F_SETFD, FD_CLOEXEC), 0);
	assert_true(ask(port));
	child = vfork(); // NOLINT(clang-analyzer-security.insecureAPI.vfork): under test
	if (child == 0) {
		// NOLINTBEGIN(clang-analyzer-unix.Vfork): as Python does
		dup2(port, STDIN_FILENO);
		dup2(port, HANDED_OVER);
		close(port);
		close_range(HANDED_OVER + 1, ~0U, 0);
		// NOLINTEND(clang-analyzer-unix.Vfork)
		execv("/proc/self/exe", heir_arguments);
		_exit(1);
	}
	assert_child_succeeds(child);
}

static void posix_spawn_can_hand_it_over(void **state)
{
	posix_spawn_file_actions_t actions;
	pid_t child;

	(void)state;
	assert_int_equal(fcntl(port, F_SETFD, FD_CLOEXEC), 0);
	assert_true(ask(port));
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, port, STDIN_FILENO);
	posix_spawn_file_actions_adddup2(&actions, port, HANDED_OVER);
	posix_spawn_file_actions_addclosefrom_np(&actions, HANDED_OVER + 1);
	assert_int_equal(
		posix_spawn(&child, "/proc/self/exe", &actions, NULL, heir_arguments, environ), 0);
	posix_spawn_file_actions_destroy(&actions);
	assert_child_succeeds(child);
}

static void *wait_for_ever(void *reply_count)
{
	while (umad_poll(port, -1) == 0) {
		if (status_of_next(port) == 0)
			__atomic_add_fetch((int *)reply_count, 1, __ATOMIC_RELAXED);
	}
	return NULL;
}

static void a_sleeping_thread_is_woken_and_can_be_cancelled(void **state)
{
	int replies = 0;
	pthread_t thread;
	void *result;

	(void)state;
	assert_int_equal(pthread_create(&thread, NULL, wait_for_ever, &replies), 0);
	for (int sent = 1; sent <= 200; sent++) {
		assert_true(ask(port));
		while (__atomic_load_n(&replies, __ATOMIC_RELAXED) < sent)
			usleep(10);
	}
	pthread_cancel(thread);
	pthread_join(thread, &result);
	assert_ptr_equal(result, PTHREAD_CANCELED);
	assert_true(round_trip(port));
}

static bool is_sm(void)
{
	umad_port_t local;

	assert_int_equal(umad_get_port(NULL, 0, &local), 0);
	umad_release_port(&local);
	return be32toh(local.capmask) & PortCapability_IsSM;
}

static void is_sm_lasts_until_the_last_copy_of_issm_closes(void **state)
{
	int issm = open("/dev/infiniband/issm0", O_RDWR | O_NONBLOCK), copy = dup(issm);

	(void)state;
	close(issm);
	assert_true(is_sm());
	close(copy);
	assert_false(is_sm());
}

int main(int argc, char **argv)
{
	const struct CMUnitTest tests[] = {
		TEST(poll_reports_each_kind_of_descriptor),
		TEST(a_timeout_record_beats_an_equal_poll_timeout),
		TEST(select_sleeps_through_retries),
		TEST(epoll_wakes_only_for_a_message),
		TEST(epoll_finds_it_writable),
		TEST(stat_gives_the_numbers_in_sysfs),
		TEST(a_null_buffer_fails_and_loses_nothing),
		TEST(each_part_of_a_vector_is_a_message),
		TEST(copies_share_the_device_and_outlive_the_original),
		TEST(the_program_may_take_or_close_every_other_number),
		TEST(a_forked_child_shares_the_queue),
		TEST(a_vfork_child_closes_only_its_own_copy),
		TEST(a_descriptor_survives_exec),
		TEST(a_vfork_child_can_hand_it_over),
		TEST(posix_spawn_can_hand_it_over),
		TEST(a_sleeping_thread_is_woken_and_can_be_cancelled),
		TEST(is_sm_lasts_until_the_last_copy_of_issm_closes),
	};

	if (argc > 1)
		return use_inherited((int)strtol(argv[1], NULL, 10));
	closefrom(STDERR_FILENO + 1);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
