// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* A script for `madlab ctl`. A bad last line keeps it from being played, which would take time. */
#include <stdio.h>
#include <stdlib.h>

#include "sim/lab/ctl.h"
#include "sim/lab/lab.h"
#include "tests/fuzz/targets/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct ctl ctl = { .fabric = fresh_lab()->fabric, .out = stdout };
	char *text = as_text(data, size), *script;
	int length = asprintf(&script, "%s\nnever\n", text);
	struct ml_error error;

	if (length < 0 ||
	    ctl_script(&ctl, (char *[]){ (char *)as_file((uint8_t *)script, length), NULL },
		       &error) == 0)
		abort();
	free(script);
	free(text);
	return 0;
}
