// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* A .walk file, in which a campaign records how far it has got. */
#include <err.h>
#include <stdlib.h>
#include <unistd.h>

#include "sim/lab/lab.h"
#include "tests/fuzz/targets/target.h"
#include "tools/fuzz/progress.h"

static char *const command[] = { "no-such-program", NULL };

/* Only a file with the command's suffix is read. The folder goes with the fabric. */
static const char *make_folder(const char *input)
{
	const char *directory = fresh_lab()->fabric->directory;
	struct walk_progress progress = { 0 };
	struct ml_error error;
	char path[PATH_MAX + 64];

	if (walk_progress_read(&progress, directory, command, &error) < 0)
		errx(EXIT_FAILURE, "%s", error.message);
	snprintf(path, sizeof(path), "%s/input%s", directory, progress.suffix);
	walk_progress_free(&progress);
	if (symlink(input, path) < 0)
		err(EXIT_FAILURE, "cannot make %s", path);
	return directory;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const char *directory;
	const char *input = as_file(data, size);
	struct walk_progress progress = { 0 };
	struct ml_error error;

	if (!directory)
		directory = make_folder(input);
	walk_progress_read(&progress, directory, command, &error);
	walk_progress_free(&progress);
	return 0;
}
