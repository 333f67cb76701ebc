// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* No option keeps opensm out of the host's syslog, and a mask does not outlive exec(). */
#include <stdlib.h>
#include <syslog.h>

#include "sim/preload/environment.h"

__attribute__((constructor)) static void mask_syslog(void)
{
	/* A mask of 0 would change nothing. */
	if (getenv(ENV_NO_SYSLOG))
		setlogmask(LOG_MASK(LOG_EMERG));
}
