// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/directory.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int make_directory(const char *directory, struct ml_error *error)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/", directory);
	for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
		*slash = '\0';
		if (mkdir(path, 0777) < 0 && errno != EEXIST)
			return ml_fail(error, "cannot make %s: %s", path, strerror(errno));
	}
	if (access(path, W_OK | X_OK) < 0)
		return ml_fail(error, "cannot write in %s: %s", directory, strerror(errno));
	return 0;
}

int fail_to_write(const char *path, struct ml_error *error)
{
	return ml_fail(error, "cannot write %s: %s", path, strerror(errno));
}

FILE *whole_file_open(struct whole_file *whole, const char *path, struct ml_error *error)
{
	snprintf(whole->draft, sizeof(whole->draft), "%s.%d.part", path, gettid());
	unlink(whole->draft);
	whole->path = path;
	whole->file = fopen(whole->draft, "wxe");
	if (!whole->file)
		fail_to_write(path, error);
	return whole->file;
}

int whole_file_close(struct whole_file *whole, struct ml_error *error)
{
	bool failed = ferror(whole->file);

	if (fclose(whole->file) == 0 && !failed && rename(whole->draft, whole->path) == 0)
		return 0;
	fail_to_write(whole->path, error);
	unlink(whole->draft);
	return -1;
}

static bool has_suffix(const char *name, const char *suffix)
{
	size_t length = strlen(name);

	return name[0] != '.' && length > strlen(suffix) &&
	       strcmp(name + length - strlen(suffix), suffix) == 0;
}

int file_list_add(struct file_list *list, const char *directory, const char *suffix,
		  struct ml_error *error)
{
	struct dirent **entries;
	int count = scandir(directory, &entries, NULL, alphasort);
	const char *slash = has_suffix(directory, "/") ? "" : "/";
	char **paths;
	bool is_whole;

	if (count < 0) {
		ml_fail(error, "cannot read %s: %s", directory, strerror(errno));
		file_list_free(list);
		return -1;
	}
	paths = reallocarray(list->paths, list->count + count + 1, sizeof(*paths));
	is_whole = paths;
	list->paths = paths ?: list->paths;
	for (int i = 0; i < count; i++) {
		if (is_whole && has_suffix(entries[i]->d_name, suffix)) {
			is_whole = asprintf(&paths[list->count], "%s%s%s", directory, slash,
					    entries[i]->d_name) >= 0;
			list->count += is_whole;
		}
		free(entries[i]);
	}
	free(entries);
	if (is_whole)
		return 0;
	file_list_free(list);
	return ml_fail(error, "%s", strerror(ENOMEM));
}

int file_list_read(struct file_list *list, const char *directory, const char *suffix,
		   struct ml_error *error)
{
	*list = (struct file_list){ 0 };
	return file_list_add(list, directory, suffix, error);
}

void file_list_free(struct file_list *list)
{
	while (list->paths && list->count)
		free(list->paths[--list->count]);
	free(list->paths);
	list->paths = NULL;
}
