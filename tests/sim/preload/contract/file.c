// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The device as a file: its status, its readiness, and reads that block. */
#include <poll.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "tests/sim/preload/contract/probe.h"

#define WHOLE (HEADER_SIZE + ML_MAD_SIZE)
#define ALARM_US 100000

static void status_and_position(int fd)
{
	struct stat status = { 0 };

	fstat(fd, &status);
	observe("fstat_chr", "%d", S_ISCHR(status.st_mode));
	stat(device_path, &status);
	observe("stat", "chr %d major %u", S_ISCHR(status.st_mode), major(status.st_rdev));
	observe("getfl", "%#o", fcntl(fd, F_GETFL) & (O_ACCMODE | O_NONBLOCK));
	observe_result("lseek", lseek(fd, 0, SEEK_SET));
	observe_result("pread", pread(fd, &in, WHOLE, 0));
}

static void observe_poll(const char *name, int fd)
{
	struct pollfd entry = { .fd = fd };

	entry.events = POLLIN | POLLOUT | POLLRDNORM | POLLWRNORM | POLLPRI;
	poll(&entry, 1, 0);
	observe(name, "%#x", entry.revents);
}

static void while_idle(int fd)
{
	struct epoll_event event = { .events = EPOLLIN | EPOLLOUT };
	int epoll = epoll_create1(0);

	observe_result("read_empty", read(fd, &in, WHOLE));
	observe_result("read_0", read(fd, &in, 0));
	observe_result("read_63", read(fd, &in, HEADER_SIZE - 1));
	observe_poll("poll_idle", fd);
	epoll_ctl(epoll, EPOLL_CTL_ADD, fd, &event);
	event.events = 0;
	epoll_wait(epoll, &event, 1, 0);
	observe("epoll_idle", "%#x", event.events);
	close(epoll);
}

static void with_a_message_waiting(void)
{
	int bytes;

	prepare(CLASS_PLAIN, Method_Send, 1, 0);
	send_mad(client);
	wait_for_message(server, PATIENCE_MS);
	observe_poll("poll_ready", server.fd);
	observe_result("fionread", ioctl(server.fd, FIONREAD, &bytes));
	observe_result("read_319", read(server.fd, &in, WHOLE - 1));
	observe_result("read_320", read(server.fd, &in, WHOLE));
}

static void do_nothing(int number)
{
	(void)number;
}

static void blocking_reads(void)
{
	struct sigaction action = { .sa_handler = do_nothing };
	int nonblocking = 0;

	ioctl(client.fd, FIONBIO, &nonblocking);
	sigaction(SIGALRM, &action, NULL);
	ualarm(ALARM_US, ALARM_US);
	observe_result("blocking_read_signal", read(client.fd, &in, WHOLE));
	ualarm(0, 0);
	prepare(CLASS_PLAIN, Method_Get, 2, 100);
	send_mad(client);
	observe_result("blocking_read_timeout", read(client.fd, &in, WHOLE));
}

static void access_modes(void)
{
	struct agent reader = { .fd = open_device(O_RDONLY) };

	reader.id = register_agent(reader.fd, registration(CLASS_PLAIN, 0));
	prepare(CLASS_PLAIN, Method_Send, 3, 0);
	observe_result("write_on_rdonly", send_mad(reader));
	observe_result("read_on_wronly", read(open_device(O_WRONLY), &in, WHOLE));
}

void probe_file(void)
{
	open_pair(CLASS_PLAIN, NO_RMPP, NO_RMPP);
	status_and_position(client.fd);
	while_idle(client.fd);
	with_a_message_waiting();
	blocking_reads();
	access_modes();
}
