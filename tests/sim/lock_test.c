// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The mutex and the fabric's lock, with holders that stop or die at any instruction. */
#include <signal.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/fabric/configure.h"
#include "sim/fabric/link.h"
#include "sim/fabric/lock.h"
#include "sim/fabric/process.h"
#include "sim/umad/process_lock.h"
#include "tests/sim/small_fabric.h"

#define MAX_SNAPSHOTS 2048

static void await_stop(pid_t pid)
{
	int status;

	assert_int_equal(waitpid(pid, &status, WUNTRACED), pid);
	assert_true(WIFSTOPPED(status));
}

static void end(pid_t pid)
{
	kill(pid, SIGKILL);
	assert_int_equal(waitpid(pid, NULL, 0), pid);
}

/* A process that takes @mutex, runs @meanwhile, and stops. Resumed, it unlocks and exits. */
static pid_t stopped_holder(struct fabric *fabric, struct mutex *mutex, void (*meanwhile)(void))
{
	pid_t pid = fork();

	assert_true(pid >= 0);
	if (pid == 0) {
		mutex_timedlock(fabric, mutex, MUTEX_FOR_EVER);
		if (meanwhile)
			meanwhile();
		raise(SIGSTOP);
		mutex_unlock(mutex);
		_exit(0);
	}
	await_stop(pid);
	return pid;
}

static void a_stopped_holder_keeps_the_mutex(void **state)
{
	struct fabric *fabric = ((struct small_fabric *)*state)->fabric;
	struct mutex *mutex = fabric_alloc(fabric, sizeof(*mutex));
	pid_t holder = stopped_holder(fabric, mutex, NULL);

	assert_int_equal(mutex_timedlock(fabric, mutex, 0), MUTEX_BUSY);
	assert_int_equal(mutex_timedlock(fabric, mutex, 20), MUTEX_BUSY);
	/* The verdict is remembered, or this would take an hour. */
	assert_int_equal(mutex_timedlock(fabric, mutex, 3600000), MUTEX_BUSY);
	assert_int_equal(process_find_pid(fabric, mutex_holder(mutex)), holder);
	kill(holder, SIGCONT);
	assert_int_equal(mutex_timedlock(fabric, mutex, MUTEX_FOR_EVER), MUTEX_TAKEN);
	end(holder);
}

static void a_dead_holder_loses_the_mutex(void **state)
{
	struct fabric *fabric = ((struct small_fabric *)*state)->fabric;
	struct mutex *mutex = fabric_alloc(fabric, sizeof(*mutex));

	/* The children must not pass for this process, which has an id by then. */
	for (unsigned int patience_ms = 0; patience_ms <= 20; patience_ms += 20) {
		end(stopped_holder(fabric, mutex, NULL));
		assert_int_equal(mutex_timedlock(fabric, mutex, patience_ms), MUTEX_HOLDER_DIED);
		mutex_unlock(mutex);
	}
	end(stopped_holder(fabric, mutex, NULL));
	assert_int_equal(mutex_timedlock(fabric, mutex, MUTEX_FOR_EVER), MUTEX_HOLDER_DIED);
}

static void ignore(int number __attribute__((unused)))
{
}

static void a_timer_signal_does_not_hide_a_death(void **state)
{
	const struct itimerval often = { { 0, 500 }, { 0, 500 } }, never = { 0 };
	struct fabric *fabric = ((struct small_fabric *)*state)->fabric;
	struct mutex *mutex = fabric_alloc(fabric, sizeof(*mutex));

	end(stopped_holder(fabric, mutex, NULL));
	signal(SIGALRM, ignore);
	setitimer(ITIMER_REAL, &often, NULL);
	assert_int_equal(mutex_timedlock(fabric, mutex, MUTEX_FOR_EVER), MUTEX_HOLDER_DIED);
	setitimer(ITIMER_REAL, &never, NULL);
}

static void close_all_descriptors(void)
{
	closefrom(0);
}

static void closing_descriptors_is_no_death(void **state)
{
	struct fabric *fabric = ((struct small_fabric *)*state)->fabric;
	struct mutex *mutex = fabric_alloc(fabric, sizeof(*mutex));
	pid_t holder = stopped_holder(fabric, mutex, close_all_descriptors);

	assert_int_equal(mutex_timedlock(fabric, mutex, 20), MUTEX_BUSY);
	end(holder);
}

static int lifeline[2];

static void leave_a_child(void)
{
	char byte;

	if (fork() == 0) {
		close(lifeline[1]);
		_exit(read(lifeline[0], &byte, 1) != 0);
	}
}

static void a_child_does_not_keep_a_dead_holder_alive(void **state)
{
	struct fabric *fabric = ((struct small_fabric *)*state)->fabric;
	struct mutex *mutex = fabric_alloc(fabric, sizeof(*mutex));

	assert_int_equal(pipe(lifeline), 0);
	end(stopped_holder(fabric, mutex, leave_a_child));
	assert_int_equal(mutex_timedlock(fabric, mutex, MUTEX_PATIENCE_MS), MUTEX_HOLDER_DIED);
	close(lifeline[0]);
	close(lifeline[1]);
}

/* What a user can tell of the links, the built-in manager having caught up. */
struct view {
	struct {
		ref_t peer;
		uint32_t speed, width, state, physical_state, unplugged;
	} ports[2 * HOSTS];
};

static struct view look(const struct small_fabric *small)
{
	struct view view = { 0 };

	process_lock(small->fabric);
	for (size_t i = 0; i < ML_COUNT(view.ports); i++) {
		const struct port *port =
			i < HOSTS ? small->hosts[i] : node_port(small->leaf, i - HOSTS + 1);

		view.ports[i].peer = port->peer;
		view.ports[i].speed = port->speed;
		view.ports[i].width = port->width;
		view.ports[i].state = port_get(port, PortInfo_PortState);
		view.ports[i].physical_state = port_get(port, PortInfo_PortPhysicalState);
		view.ports[i].unplugged = port->unplugged;
	}
	process_unlock(small->fabric);
	return view;
}

/* The fabric as it was at each instruction of a change that altered it. */
struct history {
	size_t size, count;
	void *snapshots[MAX_SNAPSHOTS];
};

static void note_snapshot(struct history *history, const struct fabric *fabric)
{
	if (history->count &&
	    memcmp(history->snapshots[history->count - 1], fabric->header, history->size) == 0)
		return;
	assert_true(history->count < MAX_SNAPSHOTS);
	history->snapshots[history->count++] =
		memcpy(malloc(history->size), fabric->header, history->size);
}

static void step_through(struct small_fabric *small, void (*change)(struct small_fabric *small),
			 struct history *history)
{
	pid_t pid = fork();
	int status;

	assert_true(pid >= 0);
	if (pid == 0) {
		if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) || !fabric_timedlock(small->fabric))
			_exit(1);
		raise(SIGSTOP);
		change(small);
		_exit(0);
	}
	while (waitpid(pid, &status, 0) == pid && WIFSTOPPED(status)) {
		note_snapshot(history, small->fabric);
		assert_int_equal(ptrace(PTRACE_SINGLESTEP, pid, NULL, NULL), 0);
	}
	assert_int_equal(status, 0);
}

/*
 * Wherever its author dies, a reader finds the change whole or not begun. The last host has a raw
 * field that looks like damage, and its link must be left alone.
 */
static void die_everywhere_in(struct small_fabric *small,
			      void (*change)(struct small_fabric *small))
{
	struct fabric *fabric = small->fabric;
	struct port *bystander = small->hosts[HOSTS - 1];
	struct history history = { 0 };
	struct view before, after;
	struct ml_error error;

	assert_int_equal(port_configure(fabric, bystander, "PortInfo.LinkWidthActive", "1", &error),
			 0);
	/* The table of LIDs comes next, which is large and which no change here touches. */
	history.size = fabric->header->lid_owners;
	before = look(small);
	step_through(small, change, &history);
	after = look(small);
	assert_memory_not_equal(&before, &after, sizeof(before));
	assert_true(history.count > 10);

	for (size_t i = 0; i < history.count; i++) {
		struct view found;

		memcpy(fabric->header, history.snapshots[i], history.size);
		free(history.snapshots[i]);
		found = look(small);
		if (memcmp(&found, &before, sizeof(found)) != 0)
			assert_memory_equal(&found, &after, sizeof(found));
		assert_int_equal(bystander->times_downed, 0);
	}
}

static void pull(struct small_fabric *small)
{
	link_plug(small->fabric, small->hosts[0], false);
}

static void disable(struct small_fabric *small)
{
	link_request_state(small->fabric, node_port(small->leaf, 1), 0, PortPhysicalState_Disabled);
}

static void limit(struct small_fabric *small)
{
	link_limit(small->fabric, small->hosts[0], (struct ml_rates){ 1U << ML_EDR, 1U << ML_2X });
}

static void recable(struct small_fabric *small)
{
	link_connect(small->fabric, small->hosts[0], node_port(small->leaf, 2),
		     (struct ml_rates){ 0 });
}

static void narrow(struct small_fabric *small)
{
	struct ml_error error;

	port_configure(small->fabric, small->hosts[0], "enabled-width", "1x", &error);
}

static void death_while_pulling_a_cable(void **state)
{
	die_everywhere_in(*state, pull);
}

static void death_while_disabling_a_port(void **state)
{
	die_everywhere_in(*state, disable);
}

static void death_while_degrading_a_link(void **state)
{
	die_everywhere_in(*state, limit);
}

static void death_while_moving_a_cable(void **state)
{
	die_everywhere_in(*state, recable);
}

static void death_while_setting_a_capability(void **state)
{
	die_everywhere_in(*state, narrow);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(a_stopped_holder_keeps_the_mutex),
		TEST(a_dead_holder_loses_the_mutex),
		TEST(a_timer_signal_does_not_hide_a_death),
		TEST(closing_descriptors_is_no_death),
		TEST(a_child_does_not_keep_a_dead_holder_alive),
		TEST(death_while_pulling_a_cable),
		TEST(death_while_disabling_a_port),
		TEST(death_while_degrading_a_link),
		TEST(death_while_moving_a_cable),
		TEST(death_while_setting_a_capability),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
