// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Signal handlers that interrupt umad calls, and make their own. Runs under `madlab run`. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/sim/preload/port.h"

#define SIGNALS 200
#define OFTEN_US 200

/* sigset() and siginterrupt() are obsolete, and programs still call them. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

static volatile sig_atomic_t handled, failures;
static sigjmp_buf escape;

static void set_timer(long first_us, long interval_us)
{
	struct itimerval timer = { .it_value.tv_usec = first_us,
				   .it_interval.tv_usec = interval_us };

	setitimer(ITIMER_REAL, &timer, NULL);
}

static void install(sighandler_t handler, int flags)
{
	struct sigaction action = { .sa_handler = handler, .sa_flags = flags };

	assert_int_equal(sigaction(SIGALRM, &action, NULL), 0);
}

/* One signal at a time, so that a slow machine still gets work done between them. */
static void work_through_signals(void (*before_each)(void))
{
	handled = 0;
	failures = 0;
	for (int sent = 0; sent < SIGNALS; sent++) {
		if (before_each)
			before_each();
		set_timer(OFTEN_US, 0);
		while (handled == sent)
			assert_true(round_trip(port));
	}
	assert_int_equal(handled, SIGNALS);
	assert_int_equal(failures, 0);
}

// NOLINTBEGIN(bugprone-signal-handler,cert-sig30-c): on Linux these are bare system calls
static void register_an_agent(int number)
{
	int agent = umad_register(port, CLASS_Perf, 1, 0, NULL);

	(void)number;
	if (agent < 0 || umad_unregister(port, agent) < 0)
		failures++;
	handled++;
}

static void fork_a_child(int number)
{
	pid_t child = fork();

	(void)number;
	if (child == 0)
		_exit(0);
	if (waitpid(child, NULL, 0) != child)
		failures++;
	handled++;
}

static void jump_away(int number)
{
	(void)number;
	handled++;
	siglongjmp(escape, 1);
}

static void count(int number)
{
	(void)number;
	handled++;
}

static void install_with_sigaction(void)
{
	install(register_an_agent, SA_NODEFER);
}

static void install_with_signal(void)
{
	signal(SIGALRM, register_an_agent);
}

static void install_for_one_signal(void)
{
	sysv_signal(SIGALRM, register_an_agent);
}

static void install_with_sigset(void)
{
	sigset(SIGALRM, register_an_agent);
}
// NOLINTEND(bugprone-signal-handler,cert-sig30-c)

static void a_handler_may_use_the_device_however_it_was_installed(void **state)
{
	(void)state;
	work_through_signals(install_with_sigaction);
	work_through_signals(install_with_signal);
	work_through_signals(install_with_sigset);
	work_through_signals(install_for_one_signal);
	assert_ptr_equal(signal(SIGALRM, SIG_IGN), SIG_DFL);
}

static void check_origin(int number, siginfo_t *info, void *context)
{
	sigset_t mask;

	pthread_sigmask(SIG_BLOCK, NULL, &mask);
	if (info->si_code != SI_KERNEL || !context || !sigismember(&mask, SIGUSR1))
		failures++;
	register_an_agent(number);
}

static void a_handler_gets_its_information_and_mask(void **state)
{
	struct sigaction action = { .sa_sigaction = check_origin, .sa_flags = SA_SIGINFO };

	(void)state;
	sigaddset(&action.sa_mask, SIGUSR1);
	sigaction(SIGALRM, &action, NULL);
	work_through_signals(NULL);
}

static void the_program_reads_back_its_own_handler(void **state)
{
	struct sigaction action = { .sa_sigaction = check_origin, .sa_flags = SA_SIGINFO };
	struct sigaction old;

	(void)state;
	install(count, SA_RESTART);
	sigaction(SIGALRM, &action, &old);
	assert_ptr_equal(old.sa_handler, count);
	assert_int_equal(old.sa_flags & (SA_SIGINFO | SA_RESTART), SA_RESTART);
	sigaction(SIGALRM, NULL, &old);
	assert_ptr_equal(old.sa_sigaction, check_origin);
	assert_true(old.sa_flags & SA_SIGINFO);
}

static void a_handler_may_fork(void **state)
{
	(void)state;
	install(fork_a_child, 0);
	work_through_signals(NULL);
}

/* close_port() then proves that no call has kept the device open. */
static void a_handler_may_jump_out_of_a_call_or_a_wait(void **state)
{
	(void)state;
	handled = 0;
	install(jump_away, 0);
	sigsetjmp(escape, true);
	while (status_of_next(port) != -EAGAIN)
		continue;
	if (handled == SIGNALS)
		return;
	set_timer(OFTEN_US, 0);
	while (handled % 2)
		assert_true(round_trip(port));
	umad_poll(port, PATIENCE_MS);
	fail();
}

static void *queue_signals(void *target)
{
	for (int sent = 0; sent < SIGNALS; sent++) {
		pthread_sigqueue(*(pthread_t *)target, SIGRTMIN, (union sigval){ 0 });
		if (sent % 4 == 0)
			usleep(OFTEN_US);
	}
	return NULL;
}

static void no_real_time_signal_is_lost(void **state)
{
	struct sigaction action = { .sa_handler = register_an_agent };
	pthread_t self = pthread_self();
	pthread_t sender;

	(void)state;
	handled = 0;
	sigaction(SIGRTMIN, &action, NULL);
	pthread_create(&sender, NULL, queue_signals, &self);
	while (pthread_tryjoin_np(sender, NULL) != 0)
		assert_true(round_trip(port));
	sched_yield();
	assert_int_equal(handled, SIGNALS);
}

static void ppoll_delivers_a_signal_that_only_its_mask_allows(void **state)
{
	struct pollfd readable = { .fd = port, .events = POLLIN };
	sigset_t alarm_only, usual;

	(void)state;
	handled = 0;
	install(count, 0);
	sigemptyset(&alarm_only);
	sigaddset(&alarm_only, SIGALRM);
	pthread_sigmask(SIG_BLOCK, &alarm_only, &usual);
	raise(SIGALRM);
	assert_int_equal(ppoll(&readable, 1, NULL, &usual), -1);
	assert_int_equal(errno, EINTR);
	assert_int_equal(handled, 1);
	raise(SIGALRM);
	assert_int_equal(handled, 1);
	pthread_sigmask(SIG_SETMASK, &usual, NULL);
	assert_int_equal(handled, 2);
}

static void a_blocking_read_obeys_sa_restart(void **state)
{
	(void)state;
	assert_int_equal(fcntl(port, F_SETFL, 0), 0);
	install(count, 0);
	set_timer(5000, 5000);
	assert_int_equal(status_of_next(port), -EINTR);
	siginterrupt(SIGALRM, false);
	assert_true(ask_in_vain(port));
	assert_int_equal(status_of_next(port), ETIMEDOUT);
	set_timer(0, 0);
}

static void a_signal_ends_the_wait_for_issm(void **state)
{
	int holder = open("/dev/infiniband/issm0", O_RDWR);

	(void)state;
	assert_true(holder >= 0);
	install(count, 0);
	set_timer(5000, 5000);
	assert_int_equal(open("/dev/infiniband/issm0", O_RDWR), -1);
	assert_int_equal(errno, EINTR);
	set_timer(0, 0);
	close(holder);
}

/* An argument picks the tests whose names match it. */
int main(int argc, char **argv)
{
	const struct CMUnitTest tests[] = {
		TEST(a_handler_may_use_the_device_however_it_was_installed),
		TEST(a_handler_gets_its_information_and_mask),
		TEST(the_program_reads_back_its_own_handler),
		TEST(a_handler_may_fork),
		TEST(a_handler_may_jump_out_of_a_call_or_a_wait),
		TEST(no_real_time_signal_is_lost),
		TEST(ppoll_delivers_a_signal_that_only_its_mask_allows),
		TEST(a_blocking_read_obeys_sa_restart),
		TEST(a_signal_ends_the_wait_for_issm),
	};

	if (argc > 1)
		cmocka_set_test_filter(argv[1]);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
