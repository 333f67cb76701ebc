// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/umad/capture.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

#include "codec/rmpp.h"
#include "sim/fabric/lock.h"
#include "sim/fabric/sys.h"

/* What libpcap writes in front of each record, in host order. */
struct record_header {
	uint32_t seconds, fraction, stored, length;
};

struct transfer {
	struct fabric *fabric;
	struct ml_address address;
	uint64_t time;
};

int capture_start(struct fabric *fabric, const char *path, struct ml_error *error)
{
	struct fabric_header *header = fabric->header;
	uint8_t file_header[ML_CAPTURE_HEADER_SIZE];
	int fd = sys_open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC);
	struct stat status;

	ml_capture_header(file_header);
	if (fd < 0 || sys_write_all(fd, file_header, sizeof(file_header)) || fstat(fd, &status) ||
	    (S_ISREG(status.st_mode) && !realpath(path, header->capture_path))) {
		sys_close(fd);
		return ml_fail(error, "%s: %s", path, strerror(errno));
	}
	/* A pipe must stay open between clients, and its name may mean something only here. */
	if (S_ISREG(status.st_mode))
		sys_close(fd);
	else
		snprintf(header->capture_path, sizeof(header->capture_path), "/proc/%d/fd/%d",
			 getpid(), fd);
	header->capture_whole = sizeof(file_header);
	header->capture_errno = 0;
	header->capturing = true;
	return 0;
}

int capture_open(const struct fabric *fabric, int flags)
{
	/* Reading too: a pipe then never raises SIGPIPE in a tool, and a file can be checked. */
	return fabric->header->capturing
		       ? sys_open(fabric->header->capture_path, O_RDWR | O_APPEND | flags)
		       : -1;
}

/* A kill can end a write between two pages, and a full disk anywhere. */
static void trim_torn_record(struct fabric_header *header, int fd)
{
	off_t end = syscall(SYS_lseek, fd, 0, SEEK_END), whole = (off_t)header->capture_whole;
	struct record_header record;

	while (sys_pread(fd, &record, sizeof(record), whole) == sizeof(record) &&
	       whole + (off_t)sizeof(record) + record.stored <= end)
		whole += (off_t)sizeof(record) + record.stored;
	if (whole < end)
		syscall(SYS_ftruncate, fd, whole);
	header->capture_whole = (uint64_t)whole;
}

static void append(struct fabric *fabric, int fd)
{
	struct fabric_header *header = fabric->header;

	if (header->capture_in_write)
		trim_torn_record(header, fd);
	__atomic_store_n(&header->capture_in_write, true, __ATOMIC_SEQ_CST);
	if (sys_write_all(fd, fabric->records, fabric->records_size)) {
		header->capture_errno = errno;
		trim_torn_record(header, fd);
	} else if (fabric->records_size) {
		header->capture_whole = (uint64_t)syscall(SYS_lseek, fd, 0, SEEK_CUR);
	}
	header->capture_in_write = false;
}

static void flush(struct fabric *fabric, int fd)
{
	int own_fd = fd < 0 ? capture_open(fabric, O_CLOEXEC) : -1;

	if (fd < 0 && own_fd < 0) {
		fabric->header->capture_errno = errno;
	} else {
		fabric_lock(fabric);
		append(fabric, fd < 0 ? own_fd : fd);
		fabric_unlock(fabric);
	}
	sys_close(own_fd);
	fabric->records_size = 0;
}

void capture_flush(struct fabric *fabric, int fd)
{
	if (fabric->records_size)
		flush(fabric, fd);
}

int capture_check(struct fabric *fabric, struct ml_error *error)
{
	const struct fabric_header *header = fabric->header;

	if (header->capture_in_write)
		flush(fabric, -1);
	if (!header->capture_errno)
		return 0;
	return ml_fail(error, "%s: the capture is incomplete: %s", header->capture_path,
		       strerror(header->capture_errno));
}

static void add_record(void *context, struct ml_span mad, bool is_ack)
{
	const struct transfer *transfer = context;
	struct fabric *fabric = transfer->fabric;
	struct ml_address address = transfer->address;

	if (fabric->records_size + ML_CAPTURE_RECORD_MAX > fabric->records_room) {
		size_t room = 2 * (fabric->records_room + ML_CAPTURE_RECORD_MAX);
		uint8_t *records = realloc(fabric->records, room);

		if (!records) {
			fabric->header->capture_errno = ENOMEM;
			return;
		}
		fabric->records = records;
		fabric->records_room = room;
	}
	if (is_ack)
		address_reverse(&address);
	fabric->records_size += ml_capture_record(fabric->records + fabric->records_size,
						  transfer->time, &address, mad);
}

void capture_add(struct fabric *fabric, const struct packet *packet)
{
	struct transfer transfer = { fabric, packet->envelope.address, packet->delay };
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	transfer.time += (uint64_t)now.tv_sec * NS_PER_S + (uint64_t)now.tv_nsec;
	if (packet->envelope.whole)
		ml_rmpp_transfer(packet->mad, add_record, &transfer);
	else
		add_record(&transfer, packet->mad, false);
}
