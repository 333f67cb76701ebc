// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/fabric/clock.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "sim/fabric/sys.h"

/* How far CLOCK_MONOTONIC is ahead in this process's time namespace, modulo 2^64. */
static uint64_t namespace_offset;

static void read_namespace_offset(void)
{
	static const char clock_name[] = "monotonic";
	int saved = errno;
	char text[128];
	char *rest = text + strlen(clock_name);

	sys_read_text("/proc/self/timens_offsets", text, sizeof(text));
	if (strncmp(text, clock_name, strlen(clock_name)) == 0) {
		uint64_t seconds = (uint64_t)strtoll(rest, &rest, 10);

		namespace_offset = seconds * ML_NS_PER_S + strtoull(rest, NULL, 10);
	}
	errno = saved;
}

/* A process enters a new time namespace when it is forked or executed. */
static __attribute__((constructor)) void watch_namespace(void)
{
	read_namespace_offset();
	pthread_atfork(NULL, NULL, read_namespace_offset);
}

uint64_t fabric_now(void)
{
	return ml_now(CLOCK_MONOTONIC) - namespace_offset;
}

struct timespec fabric_local_time(uint64_t moment)
{
	uint64_t local = moment + namespace_offset;

	if (!moment)
		return (struct timespec){ 0 };
	/* It was before this namespace's clock began. */
	if ((int64_t)namespace_offset < 0 && moment <= -namespace_offset)
		local = 1;
	return ml_timespec(local);
}
