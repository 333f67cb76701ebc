// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The calls on an open umad file: their locking, and the readiness of its descriptor. */
#include <pthread.h>
#include <sys/param.h>
#include <sys/timerfd.h>

#include "sim/fabric/sys.h"
#include "sim/umad/process_lock.h"
#include "sim/umad/receive.h"
#include "sim/umad/worker.h"

/* A worker_due that keeps the worker listening for segments, with no deadline to meet. */
#define UNTIL_WOKEN (NEVER - 1)

static bool has_forked;

static void note_fork(void)
{
	__atomic_store_n(&has_forked, true, __ATOMIC_RELAXED);
}

static __attribute__((constructor)) void watch_forks(void)
{
	pthread_atfork(note_fork, NULL, NULL);
}

static void signal_ready(struct umad_file *file, bool ready)
{
	uint64_t count = 1;

	if (ready)
		sys_write(file->fds[FD_READY], &count, sizeof(count));
	else
		sys_read(file->fds[FD_READY], &count, sizeof(count));
	file->state->ready_signalled = ready;
}

/* Keeps out the other processes that have the file. False, with errno, on failure. */
static __attribute__((noinline)) bool lock_state(struct umad_file *file, unsigned int patience_ms)
{
	struct file_state *state = file->state;
	enum mutex_result result = mutex_timedlock(file->fabric, &state->lock, patience_ms);

	if (result == MUTEX_BUSY) {
		errno = EAGAIN;
		return false;
	}
	if (result == MUTEX_HOLDER_DIED)
		state->needs_rebuild = true;
	if (!queue_map(&file->queue, state->queue.used)) {
		mutex_unlock(&state->lock);
		return false;
	}
	if (state->needs_rebuild) {
		queue_rebuild(&file->queue);
		signal_ready(file, false);
		state->timer_set_to = 0;
		state->needs_rebuild = false;
	}
	return true;
}

ML_INLINE bool enter(struct umad_file *file, unsigned int patience_ms)
{
	process_lock(file->fabric);
	file->locked = __atomic_load_n(&has_forked, __ATOMIC_RELAXED) || file->state->adopted;
	if (!file->locked || lock_state(file, patience_ms))
		return true;
	process_unlock(file->fabric);
	return false;
}

static uint64_t first_deadline(const struct umad_file *file)
{
	const struct entry *first = queue_first_due(&file->queue);

	return first ? first->deadline : UNTIL_WOKEN;
}

static void set_timer(struct umad_file *file)
{
	uint64_t flap = file->fabric->header->next_flap, due = first_deadline(file);
	struct itimerspec setting = { 0 };

	if (flap && flap < due)
		due = flap;
	if (due == file->state->timer_set_to)
		return;
	if (due != UNTIL_WOKEN)
		setting.it_value = fabric_local_time(due);
	timerfd_settime(file->fds[FD_TIMER], TFD_TIMER_ABSTIME, &setting, NULL);
	file->state->timer_set_to = due;
}

/* Makes the kernel's idea of the descriptor true. */
static __attribute__((noinline)) void show_readiness(struct umad_file *file)
{
	bool ready = file->state->queue.received.first;
	int saved = errno;

	if (ready != file->state->ready_signalled)
		signal_ready(file, ready);
	if (!ready)
		set_timer(file);
	errno = saved;
}

ML_INLINE bool is_watched(const struct umad_file *file)
{
	return __atomic_load_n(&file->state->watchers, __ATOMIC_RELAXED);
}

ML_INLINE bool needs_worker(const struct umad_file *file)
{
	return file->state->queue.worker_count || file->state->has_rmpp_server;
}

ML_INLINE void unlock(struct umad_file *file)
{
	if (is_watched(file))
		show_readiness(file);
	if (file->locked)
		mutex_unlock(&file->state->lock);
	process_unlock(file->fabric);
}

ML_INLINE void leave(struct umad_file *file)
{
	bool calls_worker = needs_worker(file) && first_deadline(file) < file->worker_due;

	if (calls_worker) {
		file->worker_due = first_deadline(file);
		file->has_asked_for_worker = true;
	}
	unlock(file);
	if (calls_worker)
		worker_add(file);
}

ML_INLINE bool has_new_posts(const struct umad_file *file)
{
	return __atomic_load_n(&file->state->posts_seen, __ATOMIC_RELAXED) !=
	       __atomic_load_n(&file->client->inbox.posted, __ATOMIC_ACQUIRE);
}

ML_INLINE void run_due(struct umad_file *file)
{
	if (file->state->queue.heap_size)
		receive_run_due(file);
}

/*
 * Brings the file up to the present. A sender writes to the inbox before it counts the post, and
 * may die in between, so with nothing else to read, a @thorough look does not trust the count.
 */
ML_INLINE void catch_up(struct umad_file *file, bool thorough)
{
	if (has_new_posts(file) || (thorough && !file->state->queue.received.first))
		receive_drain_inbox(file);
	run_due(file);
}

/* The worker stays until the time that it was asked for, so that later sends need not wake it. */
static uint64_t next_worker_due(const struct umad_file *file)
{
	bool is_awaited = file->worker_due < UNTIL_WOKEN && file->worker_due > fabric_now();
	uint64_t promised = is_awaited ? file->worker_due : NEVER;

	if (file->fabric->header->ended)
		return NEVER;
	return needs_worker(file) ? MIN(promised, first_deadline(file)) : promised;
}

uint64_t file_work(struct umad_file *file)
{
	uint64_t due;

	if (!enter(file, MUTEX_PATIENCE_MS))
		return fabric_now() + MUTEX_PATIENCE_MS * ML_NS_PER_MS;
	if (!file->fabric->header->ended)
		catch_up(file, false);
	due = next_worker_due(file);
	file->worker_due = due;
	unlock(file);
	return due;
}

int umad_file_ioctl(struct umad_file *file, unsigned long request, void *argument)
{
	int result;

	if (!enter(file, MUTEX_FOR_EVER))
		return -1;
	/* The caller has moved them out of the program's way by now. */
	memcpy(file->state->fds, file->fds, sizeof(file->fds));
	catch_up(file, false);
	result = file_ioctl(file, request, argument);
	leave(file);
	return result;
}

ssize_t umad_file_write(struct umad_file *file, const void *buffer, size_t size)
{
	ssize_t result;

	if (!enter(file, MUTEX_FOR_EVER))
		return -1;
	catch_up(file, false);
	result = file_write(file, buffer, size);
	run_due(file);
	leave(file);
	return result;
}

ssize_t umad_file_read(struct umad_file *file, void *buffer, size_t size)
{
	ssize_t result;

	if (!enter(file, MUTEX_PATIENCE_MS))
		return -1;
	catch_up(file, true);
	result = file_read(file, buffer, size);
	leave(file);
	return result;
}

bool umad_file_readable(struct umad_file *file)
{
	bool readable;

	if (__atomic_load_n(&file->state->queue.received.first, __ATOMIC_RELAXED))
		return true;
	if (!enter(file, MUTEX_PATIENCE_MS))
		return false;
	catch_up(file, is_watched(file));
	readable = file->state->queue.received.first;
	leave(file);
	return readable;
}

void umad_file_watch(struct umad_file *file)
{
	__atomic_add_fetch(&file->state->watchers, 1, __ATOMIC_SEQ_CST);
	if (enter(file, MUTEX_PATIENCE_MS))
		leave(file);
}

void umad_file_unwatch(struct umad_file *file)
{
	__atomic_sub_fetch(&file->state->watchers, 1, __ATOMIC_SEQ_CST);
}
