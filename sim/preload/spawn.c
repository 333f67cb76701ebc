// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * posix_spawn's file actions, which libc carries out with bare system calls. A child that is given
 * a umad descriptor needs the private descriptors behind it too.
 */
#include <spawn.h>

#include "sim/preload/device.h"
#include "sim/preload/intercept.h"
#include "sim/preload/quick.h"

/* The actions that this thread is building, once they hand over a umad descriptor. */
static THREAD_LOCAL const posix_spawn_file_actions_t *handing_over;

/* Copying a descriptor onto itself clears its close-on-exec flag in the child. */
static int hand_over_private(posix_spawn_file_actions_t *actions, struct device *device)
{
	const int *fds = umad_file_private_fds(device->umad);
	int error = 0;

	for (int i = 0; i < UMAD_PRIVATE_FDS && !error; i++) {
		if (fds[i] >= 0)
			error = NEXT(posix_spawn_file_actions_adddup2)(actions, fds[i], fds[i]);
	}
	handing_over = actions;
	return error;
}

EXPORT int posix_spawn_file_actions_adddup2(posix_spawn_file_actions_t *actions, int fd, int target)
{
	struct device *device = umad_get(fd);
	int error = 0;

	quick_settle(fd);
	if (device) {
		error = hand_over_private(actions, device);
		device_put(device);
	}
	if (error)
		return error;
	return NEXT(posix_spawn_file_actions_adddup2)(actions, fd, target);
}

EXPORT int posix_spawn_file_actions_addclose(posix_spawn_file_actions_t *actions, int fd)
{
	if (actions == handing_over && descriptor_is_private(fd))
		return 0;
	return NEXT(posix_spawn_file_actions_addclose)(actions, fd);
}

EXPORT int posix_spawn_file_actions_addclosefrom_np(posix_spawn_file_actions_t *actions, int first)
{
	for (; actions == handing_over && first < (int)descriptor_top(); first++) {
		int error = posix_spawn_file_actions_addclose(actions, first);

		if (error)
			return error;
	}
	return NEXT(posix_spawn_file_actions_addclosefrom_np)(actions, first);
}

EXPORT int posix_spawn_file_actions_destroy(posix_spawn_file_actions_t *actions)
{
	if (actions == handing_over)
		handing_over = NULL;
	return NEXT(posix_spawn_file_actions_destroy)(actions);
}
