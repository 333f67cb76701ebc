// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The writer of a command that was killed takes two seconds to notice. */
#define LOCK_PATIENCE_MS 3000
#define LOCK_POLL_MS 20

static int make_private(int fd, const struct stat *status)
{
	if (!(status->st_mode & (S_IRWXG | S_IRWXO)) || fchmod(fd, 0600) == 0)
		return 0;
	/* Its owner is refused only on a file system that has no modes. */
	return status->st_uid == geteuid() ? 0 : -1;
}

/* Two writers would garble the file. On a file system without locks, that is risked. */
static int lock_out_other_writers(int fd)
{
	const struct flock whole = { .l_type = F_WRLCK };

	for (unsigned int ms = 0; ms < LOCK_PATIENCE_MS; ms += LOCK_POLL_MS) {
		if (fcntl(fd, F_OFD_SETLK, &whole) == 0 || errno != EAGAIN)
			return 0;
		usleep(LOCK_POLL_MS * 1000);
	}
	errno = EBUSY;
	return -1;
}

static int claim(int fd)
{
	struct stat status;

	if (fstat(fd, &status) < 0)
		return -1;
	if (!S_ISREG(status.st_mode))
		return 0;
	return lock_out_other_writers(fd) < 0 ? -1 : make_private(fd, &status);
}

int ml_output_open(const char *path, struct ml_error *error)
{
	bool is_stdout = strcmp(path, "-") == 0;
	int fd = is_stdout ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
			   : open(path, O_WRONLY | O_CREAT | O_NOCTTY | O_CLOEXEC, 0600);

	if (fd >= 0 && (is_stdout || claim(fd) == 0))
		return fd;
	ml_fail(error, "%s: %s", path,
		errno == EBUSY ? "another capture is being written to it" : strerror(errno));
	if (fd >= 0)
		close(fd);
	return -1;
}
