// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Opening and closing a uverbs file. */
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "sim/fabric/process.h"
#include "sim/fabric/sys.h"
#include "sim/umad/process_lock.h"
#include "sim/verbs/command.h"
#include "sim/verbs/copy.h"
#include "sim/verbs/directory.h"
#include "sim/verbs/events.h"
#include "sim/verbs/port_events.h"
#include "sim/verbs/timers.h"
#include "sim/verbs/uverbs.h"

struct uverbs_file *uverbs_open(const struct host *host, const struct host_device *device,
				int flags, int *fd)
{
	struct uverbs_file *file = calloc(1, sizeof(*file));

	if (!file)
		return NULL;
	*fd = memfd_create("madlab-uverbs", flags & O_CLOEXEC ? MFD_CLOEXEC : 0);
	if (*fd < 0 || !descriptor_name_take(*fd, &file->memfd)) {
		sys_close(*fd);
		free(file);
		return NULL;
	}
	/* A write that goes round the preload library then fails, and harms nothing. */
	syscall(SYS_lseek, *fd, INT64_MAX, SEEK_SET);
	sys_fcntl(*fd, F_SETFL, flags & O_NONBLOCK);
	file->fabric = host->fabric;
	file->host = host;
	file->device = device;
	return file;
}

int uverbs_get_context(struct uverbs_call *call)
{
	struct uverbs_file *file = call->file;

	if (file->process)
		return EINVAL;
	if (!port_events_begin(file))
		return ENOMEM;
	file->counts = resources_add_context(file->fabric, file->device->node);
	if (!file->counts)
		return ENOMEM;
	if (!events_open_pipe(&file->async_events)) {
		resources_remove_context(file->counts);
		return errno;
	}
	file->process = process_id(file->fabric);
	timers_add_file(file);
	call->out.get_context.async_fd = (uint32_t)file->async_events.fd;
	call->out.get_context.num_comp_vectors = 1;
	call->starts_worker = true;
	return 0;
}

/* Passing that limit would raise SIGXFSZ. */
static bool may_make_region(void)
{
	struct rlimit limit;

	return getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur >= REGION_SIZE;
}

int uverbs_map_region(struct uverbs_file *file)
{
	struct region *region = NULL;
	int fd;

	if (!may_make_region())
		return EFBIG;
	fd = descriptor_name_open(0, &file->memfd);
	if (fd >= 0 && ftruncate(fd, REGION_SIZE) == 0)
		region = region_map(fd);
	sys_close(fd);
	if (!region)
		return errno;
	region->canary = copy_canary();
	if (!region->canary) {
		region_unmap(region);
		return ENOMEM;
	}
	region->process = file->process;
	region->pid = getpid();
	region->cpu = -1;
	region->is_open = true;
	file->region = region;
	return 0;
}

/* From here on, no peer touches the program's memory. */
static void close_region(struct uverbs_file *file)
{
	region_lock(file->fabric, &file->region->lock);
	file->region->is_open = false;
	mutex_unlock(&file->region->lock);
	for_each_object(qp, file, OBJECT_QP)
		timers_cancel((struct uverbs_qp *)qp);
	for_each_object(mr, file, OBJECT_MR)
		copy_release_access(file->region->keys[mr->handle].access);
	directory_give_back_ranges(file);
	region_discard(file->region);
}

/* A child of fork() frees only its own copy. */
void uverbs_release(struct uverbs_file *file)
{
	process_lock(file->fabric);
	if (file->process == process_id(file->fabric)) {
		if (file->region)
			close_region(file);
		resources_remove_context(file->counts);
	}
	if (!timers_remove_file(file))
		directory_forget_peers();
	process_unlock(file->fabric);
	if (file->region)
		region_unmap(file->region);
	region_space_free(&file->space);
	directory_free_ranges(file);
	objects_free_all(file);
	free(file->port_views);
	free(file);
}
