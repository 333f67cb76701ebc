// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/preload/direct.h"

#include <link.h>

#include "sim/preload/attach.h"
#include "sim/preload/intercept.h"
#include "sim/preload/path.h"
#include "sim/preload/signals.h"

static THREAD_LOCAL struct {
	char text[SYSFS_TEXT_MAX];
	size_t length, offset;
} file;

static bool is_in_libibumad(const void *address)
{
	static const void *known;
	struct dl_find_object object;

	if (address == __atomic_load_n(&known, __ATOMIC_RELAXED))
		return true;
	if (_dl_find_object((void *)address, &object) < 0 ||
	    !strstr(object.dlfo_link_map->l_name, "/libibumad.so"))
		return false;
	__atomic_store_n(&known, address, __ATOMIC_RELAXED);
	return true;
}

const struct host *direct_host(const void *caller, const char *path)
{
	if (!path || strncmp(path, SYSFS_PREFIX, strlen(SYSFS_PREFIX)) != 0 ||
	    !is_in_libibumad(caller))
		return NULL;
	return attached_host();
}

int direct_open(const struct host *host, const char *path)
{
	struct sysfs_entry entry;

	if (!sysfs_lookup(host, path, &entry) || entry.item->type != SYSFS_ATTRIBUTE)
		return fail_with(ENOENT);
	signals_defer();
	file.length = sysfs_read(&entry, file.text);
	signals_resume();
	file.offset = 0;
	return DIRECT_FD;
}

ssize_t direct_read(void *buffer, size_t size)
{
	struct ml_span part = ml_slice(ml_span(file.text, file.length), file.offset, size);

	ml_copy(ml_span(buffer, size), part);
	file.offset += part.size;
	return (ssize_t)part.size;
}
