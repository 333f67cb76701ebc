// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/preload/record/output.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/preload/environment.h"
#include "sim/preload/intercept.h"

/* Out of the way of the numbers that the program expects to be free. */
#define FIRST_DESCRIPTOR 200

static char capture_path[PATH_MAX], failure_path[PATH_MAX];

static struct {
	int fd;
	pid_t opener;
	struct stat identity;
	size_t last_size;
	bool failed;
} output = { .fd = -1 };

__attribute__((constructor)) static void remember_environment(void)
{
	snprintf(capture_path, sizeof(capture_path), "%s", getenv(ENV_RECORD) ?: "");
	snprintf(failure_path, sizeof(failure_path), "%s", getenv(ENV_RECORD_FAILURE) ?: "");
}

/* The program carries on; `madlab record` reports errno when it ends. */
static void give_up(void)
{
	int cause = errno, fd = NEXT(open)(failure_path, O_WRONLY | O_APPEND | O_CLOEXEC);

	output.failed = true;
	if (fd < 0 || NEXT(write)(fd, &cause, sizeof(cause)) < 0)
		dprintf(STDERR_FILENO, "madlab: cannot write %s: %s\n", capture_path,
			strerror(cause));
	if (fd >= 0)
		NEXT(close)(fd);
}

/* The program may have closed the descriptor, and used its number again. */
static bool descriptor_is_intact(void)
{
	struct stat status;

	return fstat(output.fd, &status) == 0 && status.st_ino == output.identity.st_ino &&
	       status.st_dev == output.identity.st_dev;
}

/* A child of fork() opens it anew, so as to have a file position of its own. */
static bool open_output(void)
{
	int fd;

	if (descriptor_is_intact()) {
		if (output.opener == getpid())
			return true;
		NEXT(close)(output.fd);
	}
	fd = NEXT(open)(capture_path, O_WRONLY | O_APPEND | O_CLOEXEC);
	if (fd < 0)
		return false;
	output.opener = getpid();
	output.fd = NEXT(fcntl)(fd, F_DUPFD_CLOEXEC, FIRST_DESCRIPTOR);
	if (output.fd < 0)
		output.fd = fd;
	else
		NEXT(close)(fd);
	return fstat(output.fd, &output.identity) == 0;
}

static size_t frame(uint8_t record[ML_CAPTURE_RECORD_MAX], const struct packet *packet)
{
	return ml_capture_record(record, packet->unix_ns, &packet->address, ML_SPAN(packet->mad));
}

void output_append(const struct packet *packet)
{
	uint8_t record[ML_CAPTURE_RECORD_MAX];
	ssize_t written;

	if (output.failed)
		return;
	if (!open_output()) {
		give_up();
		return;
	}
	output.last_size = frame(record, packet);
	do {
		errno = ENOSPC; /* what a short write means */
		written = NEXT(write)(output.fd, record, output.last_size);
	} while (written < 0 && errno == EINTR);
	if (written != (ssize_t)output.last_size)
		give_up();
}

off_t output_last_offset(void)
{
	return output.failed ? -1 : lseek(output.fd, 0, SEEK_CUR) - (off_t)output.last_size;
}

void output_rewrite(off_t offset, const struct packet *packet)
{
	int fd = NEXT(open)(capture_path, O_WRONLY | O_CLOEXEC);
	uint8_t record[ML_CAPTURE_RECORD_MAX];

	if (fd < 0 || pwrite(fd, record, frame(record, packet), offset) < 0)
		give_up();
	if (fd >= 0)
		NEXT(close)(fd);
}
