// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/threads.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static DIR *open_threads(pid_t pid)
{
	char path[32];

	snprintf(path, sizeof(path), "/proc/%d/task", pid);
	return opendir(path);
}

/* 0 after the last. */
static pid_t next_thread(DIR *threads)
{
	const struct dirent *entry;

	while ((entry = readdir(threads))) {
		if (entry->d_name[0] != '.')
			return (pid_t)strtol(entry->d_name, NULL, 10);
	}
	return 0;
}

/* The text is empty if the thread has ended. */
static char *read_file(DIR *threads, pid_t thread, const char *name, char *text, size_t room)
{
	ssize_t size = -1;
	char path[32];
	int fd;

	snprintf(path, sizeof(path), "%d/%s", thread, name);
	fd = openat(dirfd(threads), path, O_RDONLY | O_CLOEXEC);
	if (fd >= 0) {
		size = read(fd, text, room - 1);
		close(fd);
	}
	text[size > 0 ? size : 0] = '\0';
	return text;
}

/* The file starts "TID (NAME) STATE", and only numbers follow. */
static bool is_running(DIR *threads, pid_t thread)
{
	char text[64];
	const char *name_end = strrchr(read_file(threads, thread, "stat", text, sizeof(text)), ')');

	return name_end && strpbrk(name_end, "RD");
}

pid_t threads_find_running(pid_t pid)
{
	DIR *threads = open_threads(pid);
	pid_t thread;

	if (!threads)
		return 0;
	do
		thread = next_thread(threads);
	while (thread && !is_running(threads, thread));
	closedir(threads);
	return thread;
}

/* The file has a system call's number and arguments, and then the two addresses. */
static bool read_wait(DIR *threads, pid_t thread, struct thread_wait *wait)
{
	char text[256];
	char *last = strrchr(read_file(threads, thread, "syscall", text, sizeof(text)), ' ');
	const char *previous = last ? memrchr(text, ' ', last - text) : NULL;

	if (!previous)
		return false;
	*wait = (struct thread_wait){ thread, strtoull(previous, NULL, 16),
				      strtoull(last, NULL, 16) };
	return true;
}

void threads_find_waits(pid_t pid, struct thread_waits *waits)
{
	DIR *threads = open_threads(pid);
	pid_t thread;

	waits->count = 0;
	if (!threads)
		return;
	while (waits->count < THREAD_WAITS_MAX && (thread = next_thread(threads)))
		waits->count += read_wait(threads, thread, &waits->list[waits->count]);
	closedir(threads);
}

const char *thread_read_status(pid_t pid, pid_t thread, const char *key,
			       char line[THREAD_STATUS_MAX])
{
	bool found = false;
	char path[64];
	FILE *file;

	snprintf(path, sizeof(path), "/proc/%d/task/%d/status", pid, thread);
	file = fopen(path, "re");
	if (!file)
		return "";
	while (!found && fgets(line, THREAD_STATUS_MAX, file))
		found = strncmp(line, key, strlen(key)) == 0;
	fclose(file);
	return found ? line + strlen(key) : "";
}
