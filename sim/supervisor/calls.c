// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/supervisor/calls.h"

#include <linux/netlink.h>
#include <linux/openat2.h>
#include <sys/epoll.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/sysmacros.h>

#include "sim/fabric/sys.h"
#include "sim/supervisor/listing.h"
#include "sim/supervisor/target.h"
#include "sim/supervisor/workdir.h"

#define CALL_ARGUMENTS 6

/* The members that name an argument hold its index. Only @path can be the first; 0 means none. */
struct trapped_call {
	long (*answer)(const struct trapped_call *call, const struct caller *caller);
	int number;
	int path; /* if it is 1, a directory comes before it */
	int flags;
	int result;	    /* a buffer that the call fills */
	size_t result_size; /* 0 if the next argument gives it, and the call returns the length */
	bool no_follow;
	int zero; /* the call is trapped only if this argument is 0 */
};

union call_result {
	struct stat stat;
	struct statx statx;
	struct statfs statfs;
	char text[PATH_MAX];
};

static long find_target(struct call_target *target, const struct trapped_call *call,
			const struct caller *caller, bool follow)
{
	int directory = call->path ? (int)caller_argument(caller, 0) : AT_FDCWD;
	char name[PATH_MAX];

	if (!caller_read_path(caller, caller_argument(caller, call->path), name))
		return CALL_CONTINUE;
	return call_target_find(target, caller, directory, name, follow);
}

static int flags_of(const struct trapped_call *call, const struct caller *caller)
{
	return call->flags ? (int)caller_argument(caller, call->flags) : 0;
}

static void set_device_number(const struct trapped_call *call, union call_result *result,
			      dev_t number)
{
	if (call->number == SCMP_SYS(statx)) {
		result->statx.stx_rdev_major = major(number);
		result->statx.stx_rdev_minor = minor(number);
	} else if (call->result_size && call->number != SCMP_SYS(statfs)) {
		result->stat.st_rdev = number;
	}
}

/* Makes the same call on the file that stands for the target. */
static long answer_lookup(const struct trapped_call *call, const struct caller *caller)
{
	bool follow = !call->no_follow && !(flags_of(call, caller) & AT_SYMLINK_NOFOLLOW);
	struct call_target target;
	long value = find_target(&target, call, caller, follow);
	uint64_t arguments[CALL_ARGUMENTS];
	union call_result result;

	if (value)
		return value;
	memcpy(arguments, caller->request->data.args, sizeof(arguments));
	arguments[call->path] = (uintptr_t)call_target_real(&target, caller);
	if (!arguments[call->path])
		return -ENOENT;
	if (call->result)
		arguments[call->result] = (uintptr_t)&result;
	if (call->result && !call->result_size)
		arguments[call->result + 1] = MIN(arguments[call->result + 1], sizeof(result.text));
	value = syscall(call->number, arguments[0], arguments[1], arguments[2], arguments[3],
			arguments[4]);
	if (value < 0)
		return -errno;
	if (sysfs_is(&target.place.entry, SYSFS_CHARDEV))
		set_device_number(call, &result, sysfs_device_number(&target.place.entry));
	if (call->result && !caller_write(caller, caller_argument(caller, call->result), &result,
					  call->result_size ?: (size_t)value))
		return -EFAULT;
	return value;
}

/* The kernel fails each read of an epoll file with EINVAL, as it does for such an attribute. */
static int open_target(struct call_target *target, const struct caller *caller, int flags)
{
	const struct sysfs_entry *entry = &target->place.entry;
	const char *real = call_target_real(target, caller);
	char text[SYSFS_TEXT_MAX];

	if (!real)
		return fail_with(ENOENT);
	if (sysfs_is(entry, SYSFS_ATTRIBUTE) && !(flags & (O_DIRECTORY | O_PATH)) &&
	    sysfs_read(entry, text) == SYSFS_UNREADABLE)
		return epoll_create1(0);
	/* A path that leads out of the tree may name a FIFO, for which we must not wait. */
	return open(real, (flags & (O_DIRECTORY | O_NOFOLLOW)) | O_NOCTTY |
				  (entry->item ? 0 : O_NONBLOCK));
}

static long open_with(const struct trapped_call *call, const struct caller *caller, int flags)
{
	struct call_target target;
	const struct sysfs_entry *entry = &target.place.entry;
	long value = find_target(&target, call, caller, !(flags & O_NOFOLLOW));
	int fd;

	if (value)
		return value;
	if (sysfs_is(entry, SYSFS_CHARDEV) && !(flags & (O_DIRECTORY | O_PATH)))
		return caller_refuse(caller, "open a simulated device");
	if (flags & (O_ACCMODE | O_TRUNC | O_CREAT))
		return entry->item && entry->item->store ? caller_refuse(caller, "write to sysfs")
							 : -EACCES;
	fd = open_target(&target, caller, flags);
	return fd < 0 ? -errno : caller_return_descriptor(caller, fd, flags);
}

static long answer_open(const struct trapped_call *call, const struct caller *caller)
{
	return open_with(call, caller, flags_of(call, caller));
}

static long answer_openat2(const struct trapped_call *call, const struct caller *caller)
{
	struct open_how how;

	if (!caller_read(caller, caller_argument(caller, 2), &how, sizeof(how)))
		return CALL_CONTINUE;
	return open_with(call, caller, (int)how.flags);
}

static long answer_workdir(const struct trapped_call *call, const struct caller *caller)
{
	if (call->number == SCMP_SYS(chdir))
		return workdir_change(caller, caller_argument(caller, 0));
	return workdir_get(caller, caller_argument(caller, 0), caller_argument(caller, 1));
}

/* Reading an attribute from its start gives the present value. */
static long answer_rewind(const struct trapped_call *call, const struct caller *caller)
{
	int fd = (int)caller_argument(caller, 0), fresh;
	struct call_target target;

	if (call->number == SCMP_SYS(lseek) && caller_argument(caller, 2) != SEEK_SET)
		return CALL_CONTINUE;
	if (!call_target_of_descriptor(&target, caller, fd) ||
	    !sysfs_is(&target.place.entry, SYSFS_ATTRIBUTE))
		return CALL_CONTINUE;
	fresh = open_target(&target, caller, O_RDONLY);
	if (fresh >= 0) {
		lseek(fresh, caller_descriptor_position(caller, fd), SEEK_SET);
		caller_replace_descriptor(caller, fd, fresh);
	}
	return CALL_CONTINUE;
}

static long answer_getdents(const struct trapped_call *call, const struct caller *caller)
{
	return listing_answer(caller, (int)caller_argument(caller, 0),
			      caller_argument(caller, call->result),
			      (unsigned int)caller_argument(caller, call->result + 1));
}

#define CALL(name, answer_, ...)                                         \
	{                                                                \
		.number = SCMP_SYS(name), .answer = answer_, __VA_ARGS__ \
	}
#define FILLS(index, type) .result = index, .result_size = sizeof(struct type)

/* libseccomp gives a negative number to a call that this architecture lacks. */
static const struct trapped_call calls[] = {
	CALL(openat, answer_open, .path = 1, .flags = 2),
	CALL(open, answer_open, .flags = 1),
	CALL(openat2, answer_openat2, .path = 1),
	CALL(newfstatat, answer_lookup, .path = 1, .flags = 3, FILLS(2, stat)),
	CALL(statx, answer_lookup, .path = 1, .flags = 2, FILLS(4, statx)),
	CALL(stat, answer_lookup, FILLS(1, stat)),
	CALL(lstat, answer_lookup, FILLS(1, stat), .no_follow = true),
	CALL(statfs, answer_lookup, FILLS(1, statfs)),
	CALL(access, answer_lookup),
	CALL(faccessat, answer_lookup, .path = 1),
	CALL(faccessat2, answer_lookup, .path = 1, .flags = 3),
	CALL(readlink, answer_lookup, .result = 1, .no_follow = true),
	CALL(readlinkat, answer_lookup, .path = 1, .result = 2, .no_follow = true),
	CALL(getdents64, answer_getdents, .result = 1),
	CALL(chdir, answer_workdir),
	CALL(getcwd, answer_workdir),
	CALL(lseek, answer_rewind, .zero = 1),
	CALL(pread64, answer_rewind, .zero = 3),
};

int calls_add_rules(scmp_filter_ctx filter)
{
	/* The kernel's RDMA netlink would show the machine's own devices. */
	int result = seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPROTONOSUPPORT), SCMP_SYS(socket), 2,
				      SCMP_A0(SCMP_CMP_MASKED_EQ, UINT32_MAX, AF_NETLINK),
				      SCMP_A2(SCMP_CMP_MASKED_EQ, UINT32_MAX, NETLINK_RDMA));

	for (size_t i = 0; i < ML_COUNT(calls) && result == 0; i++) {
		struct scmp_arg_cmp is_zero = { .arg = calls[i].zero, .op = SCMP_CMP_EQ };

		if (calls[i].number >= 0)
			result = seccomp_rule_add_array(filter, SCMP_ACT_NOTIFY, calls[i].number,
							calls[i].zero ? 1 : 0, &is_zero);
	}
	return result;
}

long calls_answer(const struct caller *caller)
{
	for (size_t i = 0; i < ML_COUNT(calls); i++) {
		if (calls[i].number == caller->request->data.nr)
			return calls[i].answer(&calls[i], caller);
	}
	return CALL_CONTINUE;
}
