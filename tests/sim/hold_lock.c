// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Under `madlab run`: takes the fabric's lock, makes the file `held`, and sleeps until killed. */
#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "sim/fabric/lock.h"
#include "sim/preload/environment.h"

int main(void)
{
	struct ml_error error;
	struct fabric *fabric = fabric_open(getenv(ENV_FABRIC) ?: "", &error);

	if (!fabric || fabric_lock_or_fail(fabric, &error))
		errx(1, "%s", error.message);
	if (creat("held", 0600) < 0)
		err(1, "held");
	for (;;)
		pause();
}
