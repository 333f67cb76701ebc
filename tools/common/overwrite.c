// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/common/overwrite.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "codec/frame.h"
#include "sim/lab/child.h"

#define WORD_SEPARATORS " \t\n\"'`;&|<>(),:"

static bool find_regular_file(const char *path, int stream, struct stat *status)
{
	int result = strcmp(path, "-") == 0 ? fstat(stream, status) : stat(path, status);

	return result == 0 && S_ISREG(status->st_mode);
}

static bool is_same_file(const char *output, const char *input)
{
	struct stat written, read;

	return find_regular_file(output, STDOUT_FILENO, &written) &&
	       find_regular_file(input, STDIN_FILENO, &read) && read.st_dev == written.st_dev &&
	       read.st_ino == written.st_ino;
}

int refuse_to_overwrite(const char *output, const char *const *paths, size_t count,
			struct ml_error *error)
{
	for (size_t i = 0; i < count; i++) {
		if (paths[i] && is_same_file(output, paths[i]))
			return ml_fail(error, "%s: this is also an input; refusing to overwrite it",
				       output);
	}
	return 0;
}

/* In --option=FILE and -xFILE too. */
static int refuse_to_overwrite_word(const char *output, const char *word, struct ml_error *error)
{
	const char *equals = strchr(word, '=');
	bool is_short_option = word[0] == '-' && word[1];
	const char *const names[] = {
		word,
		equals ? equals + 1 : NULL,
		is_short_option ? word + 2 : NULL,
	};

	return refuse_to_overwrite(output, names, ML_COUNT(names), error);
}

/* An argument may be a list of files, or a whole script, as that of `sh -c` is. */
static int refuse_to_overwrite_argument(const char *output, const char *argument,
					struct ml_error *error)
{
	char word[PATH_MAX];

	if (refuse_to_overwrite_word(output, argument, error) < 0)
		return -1;
	while (*(argument += strspn(argument, WORD_SEPARATORS))) {
		int length = (int)strcspn(argument, WORD_SEPARATORS);

		snprintf(word, sizeof(word), "%.*s", length, argument);
		if (refuse_to_overwrite_word(output, word, error) < 0)
			return -1;
		argument += length;
	}
	return 0;
}

static bool is_own_capture(const char *path)
{
	uint8_t own[ML_CAPTURE_HEADER_SIZE], found[sizeof(own)];
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t size = fd < 0 ? -1 : read(fd, found, sizeof(found));

	if (fd >= 0)
		close(fd);
	ml_capture_header(own);
	return size == sizeof(found) && memcmp(found, own, sizeof(own)) == 0;
}

int refuse_to_overwrite_command(const char *output, char *const *argv, struct ml_error *error)
{
	char program[PATH_MAX];
	const char *const inputs[] = { "-", child_find(argv[0], program) ? program : argv[0] };
	struct stat status;

	if (refuse_to_overwrite(output, inputs, ML_COUNT(inputs), error) < 0)
		return -1;
	if (!find_regular_file(output, STDOUT_FILENO, &status) || status.st_size == 0)
		return 0;
	if (!is_same_file("/proc/self/exe", inputs[1]) && strcmp(output, "-") != 0 &&
	    is_own_capture(output))
		return 0;
	while (*++argv) {
		if (refuse_to_overwrite_argument(output, *argv, error) < 0)
			return -1;
	}
	return 0;
}
