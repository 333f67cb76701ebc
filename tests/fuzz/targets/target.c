// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tests/fuzz/targets/target.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tools/fuzz/target.h"
#include "tools/madlab/command.h"

#define MOST_OPTIONS 4

static struct target *target;

const char *as_file(const uint8_t *data, size_t size)
{
	static char path[32];
	static int fd = -1;

	if (fd < 0) {
		fd = memfd_create("input", MFD_CLOEXEC);
		snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	}
	if (ftruncate(fd, 0) < 0 || pwrite(fd, data, size, 0) != (ssize_t)size)
		err(EXIT_FAILURE, "cannot keep the input");
	return path;
}

char *as_text(const uint8_t *data, size_t size)
{
	char *text = strndup((const char *)data, size);

	if (!text)
		err(EXIT_FAILURE, "cannot keep the input");
	return text;
}

static void end_lab(void)
{
	target_destroy(target);
}

const struct lab *fresh_lab(void)
{
	struct ml_error error;

	if (!target) {
		target = target_create(NULL, &(struct lab_options){ 0 }, &error);
		if (!target)
			errx(EXIT_FAILURE, "%s", error.message);
		atexit(end_lab);
	}
	target_reset(target);
	return &target->lab;
}

void run_command(int (*command)(int argc, char **argv), const char *const *options,
		 const char *path)
{
	const char *argv[MOST_OPTIONS + 3] = { "madlab" };
	int argc = 1;

	while (*options && argc <= MOST_OPTIONS)
		argv[argc++] = *options++;
	argv[argc++] = path;
	command(argc, (char **)argv);
}

void read_capture(const char *path)
{
	run_command(dissect_main, (const char *[]){ NULL }, path);
	run_command(dissect_main, (const char *[]){ "-V", NULL }, path);
	run_command(dissect_main, (const char *[]){ "-T", "json", NULL }, path);
	run_command(dissect_main, (const char *[]){ "-T", "csv", NULL }, path);
	run_command(stats_main, (const char *[]){ NULL }, path);
	run_command(check_main, (const char *[]){ NULL }, path);
}
