// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Under `madlab run -n ndr1`: makes its own system calls, as a dynamically linked Go program does.
 */
#include <linux/netlink.h>
#include <linux/openat2.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include <cmocka.h>

#include "sim/fabric/sys.h"

#define PORT "/sys/class/infiniband/mlx5_0/ports/1"

__attribute__((section(".go.buildinfo"), used, retain)) static const char go_mark[] = "Go";

static void expect_text(int fd, const char *wanted)
{
	char text[64] = "";

	assert_true(sys_read(fd, text, sizeof(text) - 1) > 0);
	assert_string_equal(text, wanted);
}

static void rereading_gives_the_present_value(void **state __attribute__((unused)))
{
	int fd = sys_open(PORT "/state", O_RDONLY | O_CLOEXEC);
	char text[8] = "";

	expect_text(fd, "4: ACTIVE\n");
	assert_int_equal(system("madlab ctl link ndr1/1 down"), 0); /* NOLINT(cert-env33-c) */
	assert_int_equal(syscall(SYS_lseek, fd, 0, SEEK_SET), 0);
	expect_text(fd, "1: DOWN\n");
	assert_int_equal(system("madlab ctl link ndr1/1 up"), 0); /* NOLINT(cert-env33-c) */
	assert_int_equal(sys_pread(fd, text, 7, 0), 7);
	assert_string_not_equal(text, "1: DOWN");
	assert_int_equal(sys_fcntl(fd, F_GETFD, 0), FD_CLOEXEC);
}

static void paths_may_start_at_a_descriptor(void **state __attribute__((unused)))
{
	int classes = sys_open("/sys/class", O_PATH);
	int device = (int)syscall(SYS_openat, classes, "infiniband/mlx5_0", O_PATH);
	struct open_how how = { .flags = O_RDONLY };

	expect_text((int)syscall(SYS_openat2, device, "device/vendor", &how, sizeof(how)),
		    "0x15b3\n");
	expect_text((int)syscall(SYS_openat, device, "subsystem/../net/lo/type", O_RDONLY),
		    "772\n");
}

static int count_entries(const char *path, const char *name, size_t room)
{
	int fd = sys_open(path, O_RDONLY | O_DIRECTORY), count = 0;
	_Alignas(struct dirent64) char buffer[32768];
	const struct dirent64 *entry;
	ssize_t size;

	while ((size = getdents64(fd, buffer, room)) > 0) {
		for (ssize_t at = 0; at < size; at += entry->d_reclen) {
			entry = (const struct dirent64 *)(buffer + at);
			count += !name || strcmp(entry->d_name, name) == 0;
		}
	}
	assert_int_equal(size, 0);
	sys_close(fd);
	return count;
}

static void a_listing_may_take_many_calls(void **state __attribute__((unused)))
{
	assert_int_equal(count_entries("/sys/class/net", "lo", 48), 1);
	assert_int_equal(count_entries("/sys/class/net", "ib0", 48), 1);
	assert_int_equal(count_entries("/dev", "infiniband", 128), 1);
	assert_int_equal(count_entries(PORT "/counters", NULL, 80),
			 count_entries(PORT "/counters", NULL, 32768));
}

static void devices_have_their_numbers(void **state __attribute__((unused)))
{
	struct statx status;

	assert_int_equal(
		syscall(SYS_statx, AT_FDCWD, "/dev/infiniband/issm0", 0, STATX_TYPE, &status), 0);
	assert_true(S_ISCHR(status.stx_mode));
	assert_int_equal(makedev(status.stx_rdev_major, status.stx_rdev_minor), makedev(231, 64));
}

static void expect_error(long result, int error)
{
	int found = errno;

	assert_int_equal(result, -1);
	assert_int_equal(found, error);
}

static void errors_are_the_kernels(void **state __attribute__((unused)))
{
	char byte;

	expect_error(sys_open(PORT "/none", O_RDONLY), ENOENT);
	expect_error(sys_open(PORT "/state/x", O_RDONLY), ENOTDIR);
	expect_error(sys_open(PORT "/state", O_WRONLY), EACCES);
	expect_error(sys_open((const char *)8, O_RDONLY), EFAULT);
	expect_error(syscall(SYS_newfstatat, AT_FDCWD, PORT, 8, 0), EFAULT);
	expect_error(syscall(SYS_readlinkat, AT_FDCWD, PORT, &byte, 1), EINVAL);
	expect_error(sys_read(sys_open(PORT "/gid_attrs/ndevs/0", O_RDONLY), &byte, 1), EINVAL);
	expect_error(syscall(SYS_socket, AF_NETLINK, SOCK_RAW, NETLINK_RDMA), EPROTONOSUPPORT);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(rereading_gives_the_present_value),
		cmocka_unit_test(paths_may_start_at_a_descriptor),
		cmocka_unit_test(a_listing_may_take_many_calls),
		cmocka_unit_test(devices_have_their_numbers),
		cmocka_unit_test(errors_are_the_kernels),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
