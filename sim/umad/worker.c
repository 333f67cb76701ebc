// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/umad/worker.h"

#include <linux/futex.h>
#include <pthread.h>
#include <signal.h>
#include <sys/param.h>
#include <time.h>

#include "sim/fabric/sys.h"
#include "sim/umad/file_state.h"

#define LONGEST_SLEEP (3600 * ML_NS_PER_S)

/* The files of a process are all of one fabric. */
static struct {
	pthread_mutex_t lock; /* taken before the process lock */
	struct umad_file *files;
	uint32_t sleep_bits; /* with which it last went to sleep */
	bool running;
} worker = { .lock = PTHREAD_MUTEX_INITIALIZER };

/* All workers of a fabric sleep on one futex. The bit spares most of them another's wake-up. */
static uint32_t doorbell_bit(const struct client *client)
{
	return 1U << client_slot(client) % 32;
}

static void ring_doorbell(const struct fabric *fabric, uint32_t bits)
{
	uint32_t *doorbell = &client_table(fabric)->worker_doorbell;

	__atomic_add_fetch(doorbell, 1, __ATOMIC_SEQ_CST);
	syscall(SYS_futex, doorbell, FUTEX_WAKE_BITSET, INT_MAX, NULL, NULL, bits);
}

void worker_wake(const struct fabric *fabric, const struct client *client)
{
	ring_doorbell(fabric, doorbell_bit(client));
}

/* With no file left, it has been woken already. */
static void wake_own_worker(const struct fabric *fabric)
{
	if (worker.files && worker.sleep_bits)
		ring_doorbell(fabric, worker.sleep_bits);
}

struct sleep {
	uint32_t *doorbell;
	uint32_t rings;
	uint32_t bits;
	uint64_t until;
};

static void sleep_on_doorbell(const struct sleep *sleep)
{
	struct timespec time = fabric_local_time(MIN(sleep->until, fabric_now() + LONGEST_SLEEP));

	syscall(SYS_futex, sleep->doorbell, FUTEX_WAIT_BITSET, sleep->rings, &time, NULL,
		sleep->bits);
}

/* Drops the files that have nothing pending. */
static struct sleep serve_files(void)
{
	struct sleep sleep = { .doorbell = &client_table(worker.files->fabric)->worker_doorbell,
			       .until = NEVER };
	struct umad_file **link = &worker.files;

	sleep.rings = __atomic_load_n(sleep.doorbell, __ATOMIC_SEQ_CST);
	while (*link) {
		struct umad_file *file = *link;
		uint64_t due = file_work(file);

		if (due == NEVER) {
			file->has_worker = false;
			*link = file->next_with_worker;
			continue;
		}
		sleep.until = MIN(sleep.until, due);
		sleep.bits |= doorbell_bit(file->client);
		link = &file->next_with_worker;
	}
	return sleep;
}

static void *run(void *unused)
{
	pthread_setname_np(pthread_self(), "madlab-umad");
	pthread_mutex_lock(&worker.lock);
	while (worker.files) {
		struct sleep sleep = serve_files();

		if (!worker.files)
			break;
		worker.sleep_bits = sleep.bits;
		pthread_mutex_unlock(&worker.lock);
		sleep_on_doorbell(&sleep);
		pthread_mutex_lock(&worker.lock);
	}
	worker.running = false;
	pthread_mutex_unlock(&worker.lock);
	return unused;
}

static void lock_worker(void)
{
	pthread_mutex_lock(&worker.lock);
}

static void unlock_worker(void)
{
	pthread_mutex_unlock(&worker.lock);
}

/* A child has no worker until its first call on a file with work pending. */
static void reset_in_child(void)
{
	for (struct umad_file *file = worker.files; file; file = file->next_with_worker) {
		file->has_worker = false;
		file->worker_due = NEVER;
	}
	worker.files = NULL;
	worker.running = false;
	unlock_worker();
}

/* These are registered after the process lock's, so fork() takes the locks in the right order. */
static void guard_forks(void)
{
	pthread_atfork(lock_worker, unlock_worker, reset_in_child);
}

static bool start_thread(void)
{
	pthread_attr_t attributes;
	pthread_t thread;
	sigset_t all;
	bool started;

	sigfillset(&all);
	pthread_attr_init(&attributes);
	pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
	started = pthread_attr_setsigmask_np(&attributes, &all) == 0 &&
		  pthread_create(&thread, &attributes, run, NULL) == 0;
	pthread_attr_destroy(&attributes);
	return started;
}

/* If no thread can be had, the work is done in the program's next call. */
void worker_add(struct umad_file *file)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	int saved = errno;

	pthread_once(&once, guard_forks);
	lock_worker();
	wake_own_worker(file->fabric);
	if (!file->has_worker) {
		file->has_worker = true;
		file->next_with_worker = worker.files;
		worker.files = file;
	}
	if (!worker.running)
		worker.running = start_thread();
	unlock_worker();
	errno = saved;
}

void worker_remove(struct umad_file *file)
{
	struct umad_file **link = &worker.files;

	if (!file->has_asked_for_worker)
		return;
	lock_worker();
	while (*link && *link != file)
		link = &(*link)->next_with_worker;
	if (*link) {
		wake_own_worker(file->fabric);
		*link = file->next_with_worker;
	}
	unlock_worker();
}
