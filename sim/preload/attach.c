// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/preload/attach.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "sim/host/join.h"
#include "sim/preload/environment.h"
#include "sim/preload/signals.h"
#include "sim/umad/capture.h"

static char directory[PATH_MAX];
static unsigned long node_ref;
static struct host host;
static atomic_bool is_open;
static struct ml_error failure;

static void read_environment(void)
{
	snprintf(directory, sizeof(directory), "%s", getenv(ENV_FABRIC) ?: "");
	node_ref = strtoul(getenv(ENV_NODE) ?: "0", NULL, 0);
}

const char *attached_directory(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, read_environment);
	return directory;
}

/* The program may clear its environment before it first touches a device. */
__attribute__((constructor)) static void remember_environment(void)
{
	attached_directory();
}

static void attach(void)
{
	attached_directory();
	if (host_join(&host, directory, node_ref, getenv(ENV_SIM_HOST), &failure) < 0)
		return;
	ml_fail(&failure, "the fabric has ended");
	is_open = true;
}

const struct host *attached_host_if_open(void)
{
	return is_open && !host.fabric->header->ended ? &host : NULL;
}

const struct host *attached_host_quietly(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	int saved = errno;

	signals_defer();
	pthread_once(&once, attach);
	signals_resume();
	errno = saved;
	return attached_host_if_open();
}

const struct host *attached_host(void)
{
	const struct host *found = attached_host_quietly();

	if (!found)
		complain_once(failure.message);
	return found;
}

/* Valgrind's leak check reads all memory, and takes a SIGBUS for each word past the file's end. */
static void hide_unused_mapping(void)
{
	if (host.fabric && strstr(getenv("LD_PRELOAD") ?: "", "/vgpreload_")) {
		size_t backed = host.fabric->header->backed;

		mprotect((char *)host.fabric->header + backed, host.fabric->mapped - backed,
			 PROT_NONE);
	}
}

__attribute__((destructor)) static void detach(void)
{
	/* The next command may read the capture. */
	signals_defer();
	capture_flush();
	signals_resume();
	hide_unused_mapping();
}

void complain_once(const char *message)
{
	static bool complained;

	if (!__atomic_exchange_n(&complained, true, __ATOMIC_RELAXED))
		dprintf(STDERR_FILENO, "madlab: %s\n", message);
}
