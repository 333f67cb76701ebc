// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/umad/worker.h"

#include <pthread.h>
#include <signal.h>
#include <sys/param.h>
#include <time.h>

#include "sim/fabric/doorbell.h"
#include "sim/fabric/process.h"
#include "sim/umad/file_state.h"

#define LONGEST_SLEEP (3600 * ML_NS_PER_S)

/* The files of a process are all of one fabric. */
static struct {
	pthread_mutex_t lock; /* taken before the process lock */
	struct fabric *fabric;
	struct umad_file *files;
	worker_task *task;
	uint32_t sleep_bits; /* with which it last went to sleep */
	bool running;
} worker = { .lock = PTHREAD_MUTEX_INITIALIZER };

void worker_wake(const struct fabric *fabric, const struct client *client)
{
	doorbell_ring(fabric, doorbell_bit(client_slot(client)));
}

void worker_wake_task(const struct fabric *fabric, uint32_t process)
{
	doorbell_ring(fabric, doorbell_bit(process));
}

static bool has_work(void)
{
	return worker.files || worker.task;
}

/* With no work left, it has been woken already. */
static void wake_own_worker(const struct fabric *fabric)
{
	if (has_work() && worker.sleep_bits)
		doorbell_ring(fabric, worker.sleep_bits);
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
static void serve_files(struct sleep *sleep)
{
	struct umad_file **link = &worker.files;

	while (*link) {
		struct umad_file *file = *link;
		uint64_t due = file_work(file);

		if (due == NEVER) {
			file->has_worker = false;
			*link = file->next_with_worker;
			continue;
		}
		sleep->until = MIN(sleep->until, due);
		sleep->bits |= doorbell_bit(client_slot(file->client));
		link = &file->next_with_worker;
	}
}

static void serve_task(struct sleep *sleep)
{
	uint64_t due;

	doorbell_watch_changes(worker.fabric);
	due = worker.task(worker.fabric);
	if (due == WORKER_TASK_DONE) {
		worker.task = NULL;
		return;
	}
	sleep->until = MIN(sleep->until, due);
	sleep->bits |= DOORBELL_CHANGE | doorbell_bit(process_id(worker.fabric));
}

static void *run(void *unused)
{
	pthread_setname_np(pthread_self(), "madlab-umad");
	pthread_mutex_lock(&worker.lock);
	while (has_work()) {
		struct sleep sleep = { .doorbell = &worker.fabric->header->doorbell,
				       .until = NEVER };

		sleep.rings = __atomic_load_n(sleep.doorbell, __ATOMIC_SEQ_CST);
		serve_files(&sleep);
		if (worker.task)
			serve_task(&sleep);
		if (!has_work())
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
	worker.task = NULL;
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

/* Takes the worker's lock. The worker looks at its work again after end_adding(). */
static void begin_adding(struct fabric *fabric)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, guard_forks);
	lock_worker();
	worker.fabric = fabric;
	wake_own_worker(fabric);
}

static bool end_adding(void)
{
	bool running = worker.running || start_thread();

	worker.running = running;
	unlock_worker();
	return running;
}

/* If no thread can be had, the work is done in the program's next call. */
void worker_add(struct umad_file *file)
{
	int saved = errno;

	begin_adding(file->fabric);
	if (!file->has_worker) {
		file->has_worker = true;
		file->next_with_worker = worker.files;
		worker.files = file;
	}
	end_adding();
	errno = saved;
}

bool worker_start_task(struct fabric *fabric, worker_task *task)
{
	begin_adding(fabric);
	worker.task = task;
	return end_adding();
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
