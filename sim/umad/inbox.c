// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/umad/inbox.h"

#include <linux/falloc.h>
#include <sys/param.h>

#include "sim/fabric/sys.h"

#define OVERFLOW_FILE 0
#define RECORDS_PER_READ 16

/* A record never spans two pages, so neither a kill nor a full file system can tear it. */
union overflow_record {
	struct mad_message message;
	uint8_t bytes[512];
};

_Static_assert(sizeof(struct mad_message) <= 512, "a message must fit an overflow record");

void inbox_path(const struct fabric *fabric, const struct inbox *inbox, char path[PATH_MAX])
{
	fabric_path(fabric, path, "inbox", inbox->store.slot);
}

/* Opened for reading too, so that a write can never raise SIGPIPE. */
int inbox_open(const struct fabric *fabric, const struct inbox *inbox, int flags)
{
	char path[PATH_MAX];

	inbox_path(fabric, inbox, path);
	return sys_open(path, O_RDWR | O_NONBLOCK | flags);
}

void inbox_clear(const struct fabric *fabric, struct inbox *inbox)
{
	message_store_clear(fabric, &inbox->store);
	inbox->overflow_offset = 0;
	inbox->overflow_seen = inbox->overflow_posted;
}

/* A message is shorter than PIPE_BUF, so it arrives whole or not at all. */
static bool write_fifo(const struct fabric *fabric, struct inbox *inbox,
		       const struct mad_message *message)
{
	int fd = inbox_open(fabric, inbox, O_CLOEXEC);
	bool written = fd >= 0 && sys_write(fd, message, sizeof(*message)) == sizeof(*message);

	sys_close(fd);
	__atomic_add_fetch(&inbox->posted, 1, __ATOMIC_RELEASE);
	return written;
}

void inbox_wake(const struct fabric *fabric, struct inbox *inbox)
{
	const struct mad_message empty = { 0 };

	write_fifo(fabric, inbox, &empty);
}

static uint32_t overflow_count(const struct inbox *inbox)
{
	uint32_t seen = __atomic_load_n(&inbox->overflow_seen, __ATOMIC_ACQUIRE);

	return __atomic_load_n(&inbox->overflow_posted, __ATOMIC_ACQUIRE) - seen;
}

static bool write_overflow(struct fabric *fabric, struct inbox *inbox,
			   const union overflow_record *record)
{
	bool written;
	int fd;

	if (overflow_count(inbox) > RECV_QUEUE_LIMIT)
		return false;
	fd = message_store_open(fabric, &inbox->store, OVERFLOW_FILE,
				O_WRONLY | O_APPEND | O_CREAT);
	written = fd >= 0 && sys_write(fd, record, sizeof(*record)) == sizeof(*record);
	sys_close(fd);
	if (!written) {
		fabric_note_no_room(fabric, errno);
		return false;
	}
	__atomic_add_fetch(&inbox->overflow_posted, 1, __ATOMIC_RELEASE);
	inbox_wake(fabric, inbox);
	return true;
}

bool inbox_post(struct fabric *fabric, struct inbox *inbox, const struct mad_wc *wc,
		struct ml_span mad)
{
	union overflow_record record = { .bytes = { 0 } };

	record.message.wc = *wc;
	if (!message_set(fabric, &inbox->store, &record.message, mad))
		return false;
	/* Nothing may overtake what waits in the overflow file. */
	if (!overflow_count(inbox) && write_fifo(fabric, inbox, &record.message))
		return true;
	if (write_overflow(fabric, inbox, &record))
		return true;
	message_remove_file(fabric, &inbox->store, &record.message);
	return false;
}

static void drain_fifo(int fifo, inbox_handler *handler, void *context)
{
	struct mad_message messages[RECORDS_PER_READ];
	ssize_t size;

	do {
		size = sys_read(fifo, messages, sizeof(messages));
		for (ssize_t i = 0; i < size / (ssize_t)sizeof(messages[0]); i++) {
			if (messages[i].size)
				handler(context, &messages[i]);
		}
	} while (size == sizeof(messages));
}

static void drain_overflow(struct inbox *inbox, int fd, uint64_t end, inbox_handler *handler,
			   void *context)
{
	union overflow_record records[RECORDS_PER_READ];

	while (inbox->overflow_offset < end) {
		size_t wanted = MIN(sizeof(records), end - inbox->overflow_offset);
		ssize_t size = sys_pread(fd, records, wanted, (off_t)inbox->overflow_offset);

		if (size <= 0)
			break;
		inbox->overflow_offset += (uint64_t)size;
		for (ssize_t i = 0; i < size / (ssize_t)sizeof(records[0]); i++)
			handler(context, &records[i].message);
	}
	/* Truncating would lose what a sender appends meanwhile. */
	syscall(SYS_fallocate, fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)0,
		(off_t)inbox->overflow_offset);
}

void inbox_drain(const struct fabric *fabric, struct inbox *inbox, int fifo, inbox_handler *handler,
		 void *context)
{
	uint32_t posted = __atomic_load_n(&inbox->overflow_posted, __ATOMIC_ACQUIRE);
	int overflow = -1;
	off_t end = 0;

	/* The end is noted first: what overflows later may have forerunners in the FIFO. */
	if (posted != inbox->overflow_seen)
		overflow =
			message_store_open(fabric, &inbox->store, OVERFLOW_FILE, O_RDWR | O_CREAT);
	if (overflow >= 0)
		end = syscall(SYS_lseek, overflow, 0, SEEK_END);
	drain_fifo(fifo, handler, context);
	if (overflow < 0)
		return;
	drain_overflow(inbox, overflow, (uint64_t)end, handler, context);
	__atomic_store_n(&inbox->overflow_seen, posted, __ATOMIC_RELEASE);
	sys_close(overflow);
}
