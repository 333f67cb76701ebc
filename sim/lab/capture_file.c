// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/lab/capture_file.h"

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>

#define BUFFER_SIZE (128 * 1024)

static int examine(struct capture_file *file, bool is_stdout)
{
	struct stat status;

	if (fstat(file->fd, &status) < 0)
		return -1;
	file->is_regular = S_ISREG(status.st_mode);
	if (!file->is_regular)
		return 0;
	file->holds_old_content = !is_stdout && status.st_size > 0;
	file->can_rewrite = !(fcntl(file->fd, F_GETFL) & O_APPEND);
	file->written = file->can_rewrite ? lseek(file->fd, 0, SEEK_CUR) : status.st_size;
	return 0;
}

int capture_file_start(struct capture_file *file, int fd, bool is_stdout)
{
	*file = (struct capture_file){ .fd = fd, .room = BUFFER_SIZE };
	file->buffer = malloc(file->room);
	if (!file->buffer || examine(file, is_stdout) < 0)
		return -1;
	ml_capture_header(file->buffer);
	file->size = ML_CAPTURE_HEADER_SIZE;
	file->starts_with_header = true;
	return capture_file_flush(file);
}

void capture_file_close(struct capture_file *file)
{
	close(file->fd);
	free(file->buffer);
	free(file->labelled);
}

int capture_file_drop_old_content(struct capture_file *file)
{
	if (file->holds_old_content && ftruncate(file->fd, 0) < 0)
		return -1;
	file->holds_old_content = false;
	return 0;
}

/* A full disk took only @done bytes of the buffer. */
static void cut_torn_record(const struct capture_file *file, size_t done)
{
	size_t whole = file->starts_with_header ? ML_CAPTURE_HEADER_SIZE : 0;
	int cause = errno;

	while (whole < done && whole + ml_capture_record_size(file->buffer + whole) <= done)
		whole += ml_capture_record_size(file->buffer + whole);
	if (file->is_regular && whole < done && ftruncate(file->fd, file->written + whole) < 0)
		return;
	errno = cause;
}

int capture_file_flush(struct capture_file *file)
{
	struct pollfd writable = { .fd = file->fd, .events = POLLOUT };
	size_t done = 0;

	if (file->holds_old_content)
		return 0;
	while (done < file->size) {
		ssize_t count = write(file->fd, file->buffer + done, file->size - done);

		if (count >= 0) {
			done += count;
		} else if (errno == EAGAIN) {
			poll(&writable, 1, -1);
		} else if (errno != EINTR) {
			cut_torn_record(file, done);
			return -1;
		}
	}
	file->written += (off_t)done;
	file->size = 0;
	file->starts_with_header = false;
	return 0;
}

static int make_room(struct capture_file *file)
{
	uint8_t *grown;

	if (file->size + ML_CAPTURE_RECORD_MAX <= file->room)
		return 0;
	if (!file->holds_old_content)
		return capture_file_flush(file);
	grown = reallocarray(file->buffer, 2, file->room);
	if (!grown)
		return -1;
	file->buffer = grown;
	file->room *= 2;
	return 0;
}

static int note_label(struct capture_file *file, uint32_t label)
{
	if (label >= file->label_room) {
		size_t room = 2 * (size_t)label;
		off_t *grown = reallocarray(file->labelled, room, sizeof(*grown));

		if (!grown)
			return -1;
		memset(grown + file->label_room, 0, (room - file->label_room) * sizeof(*grown));
		file->labelled = grown;
		file->label_room = room;
	}
	file->labelled[label] = file->written + (off_t)file->size;
	return 0;
}

static size_t frame(uint8_t record[ML_CAPTURE_RECORD_MAX], const struct capture_packet *packet)
{
	return ml_capture_record(record, packet->unix_ns, &packet->address, ML_SPAN(packet->mad));
}

static int correct(struct capture_file *file, const struct capture_packet *packet)
{
	off_t offset = packet->label < file->label_room ? file->labelled[packet->label] : 0;
	uint8_t record[ML_CAPTURE_RECORD_MAX];

	if (!offset)
		return 0;
	if (offset < file->written)
		return pwrite(file->fd, record, frame(record, packet), offset) < 0 ? -1 : 0;
	frame(file->buffer + (offset - file->written), packet);
	return 0;
}

int capture_file_add(struct capture_file *file, const struct capture_packet *packet)
{
	if (packet->is_correction)
		return correct(file, packet);
	if (make_room(file) < 0 || (packet->label && note_label(file, packet->label) < 0))
		return -1;
	file->size += frame(file->buffer + file->size, packet);
	return 0;
}
