// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* A display filter, which if it compiles is applied to a capture of several classes. */
#include "dissect/filter/filter.h"

#include <stdlib.h>

#include "tests/fuzz/targets/target.h"
#include "tools/madlab/command.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = as_text(data, size);
	struct ml_error error;
	struct filter *filter = filter_compile(&ml_builtin_schema, text, &error);

	if (filter)
		run_command(dissect_main, (const char *[]){ "-Y", text, NULL }, SAMPLE_CAPTURE);
	filter_free(filter);
	free(text);
	return 0;
}
