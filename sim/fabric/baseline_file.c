// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * Most words of a node equal those of the last node of its kind, and only the others are stored.
 * The file holds the size of the memory, and then a series of runs. No compression library would
 * do: a client may have to read the file, and links libc alone.
 */
#include "sim/fabric/baseline_file.h"

#include <sys/mman.h>
#include <sys/param.h>

#include "sim/fabric/sys.h"

#define WORD_SIZE sizeof(uint64_t)
#define RUN_WORDS 64
#define BUFFER_WORDS 8192

/* Up to RUN_WORDS words of memory. Those that are stored follow it. */
struct word_run {
	uint64_t stored; /* bit N is set if word N is */
	uint32_t count;
	uint32_t distance; /* any other word equals the one that lies so many words before it */
};

#define RUN_HEADER_WORDS (sizeof(struct word_run) / WORD_SIZE)

struct run_writer {
	int fd;
	bool failed;
	off_t written;
	const uint64_t *memory;
	size_t next; /* the first word of @memory that no run holds yet */
	size_t buffered;
	uint64_t buffer[BUFFER_WORDS];
};

static void flush(struct run_writer *writer)
{
	size_t size = writer->buffered * WORD_SIZE;

	if (!writer->failed)
		writer->failed = !sys_pwrite_all(writer->fd, writer->buffer, size, writer->written);
	writer->written += (off_t)size;
	writer->buffered = 0;
}

static void add_run(struct run_writer *writer, struct word_run run)
{
	const uint64_t *words = writer->memory + writer->next, *earlier = words - run.distance;
	uint64_t *header = writer->buffer + writer->buffered, *end = header + RUN_HEADER_WORDS;

	for (uint32_t i = 0; i < run.count; i++) {
		if (words[i] != earlier[i] || !run.distance) {
			run.stored |= UINT64_C(1) << i;
			*end++ = words[i];
		}
	}
	memcpy(header, &run, sizeof(run));
	writer->buffered = (size_t)(end - writer->buffer);
	writer->next += run.count;
}

/* Adds the memory up to the offset @end. @distance is in bytes, and 0 stores every word. */
static void add_runs(struct run_writer *writer, ref_t end, ref_t distance)
{
	while (writer->next < end / WORD_SIZE) {
		struct word_run run = { .count = MIN(end / WORD_SIZE - writer->next, RUN_WORDS),
					.distance = distance / WORD_SIZE };

		if (writer->buffered + RUN_HEADER_WORDS + RUN_WORDS > BUFFER_WORDS)
			flush(writer);
		add_run(writer, run);
	}
}

int baseline_file_write(const struct fabric *fabric)
{
	const struct fabric_header *header = fabric->header;
	ref_t size = __atomic_load_n(&header->used, __ATOMIC_RELAXED);
	struct run_writer writer = { .memory = (const uint64_t *)header };
	ref_t last_switch = 0, last_adapter = 0;

	writer.fd =
		fabric_open_in(fabric->directory, BASELINE_FILE, O_WRONLY | O_CREAT | O_CLOEXEC);
	if (writer.fd < 0)
		return -1;
	writer.buffer[writer.buffered++] = size;
	add_runs(&writer, header->first_node, 0);
	for_each_node(node, fabric) {
		ref_t *last = node_is_switch(node) ? &last_switch : &last_adapter;
		ref_t ref = fabric_ref(fabric, node);

		add_runs(&writer, node->next ?: size, *last ? ref - *last : 0);
		*last = ref;
	}
	flush(&writer);
	sys_close(writer.fd);
	return writer.failed ? -1 : 0;
}

/* False if the runs from @from to @end do not fill @memory, as in a file that was cut short. */
static bool expand(const uint64_t *from, const uint64_t *end, uint64_t *memory, size_t words)
{
	size_t next = 0;
	struct word_run run;

	while (from + RUN_HEADER_WORDS <= end) {
		memcpy(&run, from, sizeof(run));
		from += RUN_HEADER_WORDS;
		if (run.count > MIN(words - next, RUN_WORDS) || run.distance > next ||
		    __builtin_popcountll(run.stored) > end - from)
			return false;
		for (uint32_t i = 0; i < run.count; i++, next++)
			memory[next] = run.stored >> i & 1 ? *from++ : memory[next - run.distance];
	}
	return next == words;
}

static int expand_file(struct ml_span file, struct fabric *baseline)
{
	const uint64_t *words = (const uint64_t *)file.data;

	baseline->mapped = (ref_t)words[0];
	baseline->header = mmap(NULL, baseline->mapped, PROT_READ | PROT_WRITE,
				MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
	if (baseline->header == MAP_FAILED)
		return -1;
	if (expand(words + 1, words + file.size / WORD_SIZE, (uint64_t *)baseline->header,
		   baseline->mapped / WORD_SIZE))
		return 0;
	munmap(baseline->header, baseline->mapped);
	return fail_with(EIO);
}

int baseline_file_read(const struct fabric *fabric, struct fabric *baseline)
{
	int fd = fabric_open_in(fabric->directory, BASELINE_FILE, O_RDONLY | O_CLOEXEC), result;
	size_t size;
	void *file;

	if (fd < 0)
		return -1;
	size = (size_t)syscall(SYS_lseek, fd, 0, SEEK_END);
	file = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
	sys_close(fd);
	if (file == MAP_FAILED)
		return -1;
	result = expand_file(ml_span(file, size), baseline);
	munmap(file, size);
	return result;
}
