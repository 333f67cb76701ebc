// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* pcapng files. libpcap stops at the first interface whose link type or snap length differs. */
#include "dissect/capture/pcapng.h"

#include <sys/param.h>

#include "dissect/capture/container.h"

#define MAX_INTERFACES 4096
#define WORD sizeof(uint32_t)
#define BINARY_RESOLUTION 0x80

struct interface {
	uint32_t link_type, snap_length;
	uint64_t ticks_per_second, offset_seconds;
	uint64_t ns_per_tick; /* 0 unless that is a whole number */
};

struct pcapng {
	bool little_endian;
	size_t interface_count;
	struct ml_span rest; /* of the block's body */
	struct interface interfaces[MAX_INTERFACES];
	uint8_t block[RECORD_MAX + 4096];
};

/* Takes a number of @size bytes off the front of @span. */
ML_INLINE uint64_t take(const struct pcapng *file, struct ml_span *span, unsigned int size)
{
	uint64_t value;

	if (span->size < size) {
		span->size = 0;
		return 0;
	}
	value = ml_load(span->data, size);
	*span = ml_span(span->data + size, span->size - size);
	return file->little_endian ? __builtin_bswap64(value) >> (64 - size * 8) : value;
}

static bool recognise(struct ml_span head)
{
	return ml_get(head, (struct ml_bits){ .width = 32 }) == PCAPNG_SECTION;
}

/* Reads what follows a block's type and length. Only the start of a huge block is kept. */
static int read_body(struct container *container, size_t already, uint32_t length,
		     struct ml_error *error)
{
	struct pcapng *file = container->state;
	size_t size = length - 2 * WORD - already, kept = MIN(size, sizeof(file->block));
	struct ml_span trailer;
	uint8_t word[WORD];

	if (length % WORD || length < 3 * WORD + already)
		return ml_fail(error, "a pcapng block has the impossible length %u", length);
	file->rest = ml_source_take(container->source, kept, file->block);
	if (file->rest.size < kept)
		return -1;
	file->rest.size -= WORD;
	trailer = ml_span(file->rest.data + file->rest.size, WORD);
	if (kept < size)
		file->rest.data = memmove(file->block, file->rest.data, kept);
	for (; kept < size; kept += WORD) {
		trailer = ml_source_take(container->source, WORD, word);
		if (trailer.size < WORD)
			return -1;
	}
	if (take(file, &trailer, WORD) != length)
		return ml_fail(error, "the lengths at the two ends of a pcapng block differ");
	return 1;
}

/* A section's byte order comes after the length that is written in it. */
static int start_section(struct container *container, struct ml_error *error)
{
	struct pcapng *file = container->state;
	struct ml_span mark = ml_source_take(container->source, WORD, file->block);
	uint32_t order;

	if (mark.size < WORD)
		return -1;
	order = ml_load(mark.data, WORD);
	if (order != PCAPNG_BYTE_ORDER && order != __builtin_bswap32(PCAPNG_BYTE_ORDER))
		return ml_fail(error, "a pcapng section has no byte order mark");
	file->little_endian = order != PCAPNG_BYTE_ORDER;
	file->interface_count = 0;
	return 0;
}

static int read_block(struct container *container, uint32_t *type, struct ml_error *error)
{
	struct pcapng *file = container->state;
	uint8_t bytes[2 * WORD];
	struct ml_span head = ml_source_take(container->source, sizeof(bytes), bytes);

	if (head.size < sizeof(bytes))
		return head.size ? -1 : 0;
	head = ml_span(memmove(bytes, head.data, sizeof(bytes)), sizeof(bytes));
	*type = take(file, &head, WORD);
	if (*type == PCAPNG_SECTION && start_section(container, error))
		return -1;
	return read_body(container, *type == PCAPNG_SECTION ? WORD : 0, take(file, &head, WORD),
			 error);
}

/* 0 if the resolution is finer than 64 bits can count. */
static uint64_t ticks_per_second(unsigned int resolution)
{
	uint64_t ticks = 1;

	for (unsigned int i = 0; i < resolution % BINARY_RESOLUTION; i++) {
		if (__builtin_mul_overflow(ticks, resolution & BINARY_RESOLUTION ? 2 : 10, &ticks))
			return 0;
	}
	return ticks;
}

static int add_interface(struct pcapng *file, struct ml_error *error)
{
	struct interface interface = { .ticks_per_second = 1000000 };

	if (file->interface_count == MAX_INTERFACES)
		return ml_fail(error, "more than %d interfaces", MAX_INTERFACES);
	interface.link_type = take(file, &file->rest, 2);
	take(file, &file->rest, 2);
	interface.snap_length = take(file, &file->rest, WORD);
	while (file->rest.size) {
		unsigned int option = take(file, &file->rest, 2);
		size_t size = take(file, &file->rest, 2);
		struct ml_span value = ml_slice(file->rest, 0, size);

		if (option == PCAPNG_TIME_RESOLUTION)
			interface.ticks_per_second = ticks_per_second(take(file, &value, 1));
		else if (option == PCAPNG_TIME_OFFSET)
			interface.offset_seconds = take(file, &value, 8);
		file->rest = ml_from(file->rest, roundup(size, WORD));
	}
	if (!interface.ticks_per_second)
		return ml_fail(error, "an interface has an impossible time resolution");
	if (ML_NS_PER_S % interface.ticks_per_second == 0)
		interface.ns_per_tick = ML_NS_PER_S / interface.ticks_per_second;
	file->interfaces[file->interface_count++] = interface;
	return 0;
}

static uint64_t unix_ns(const struct interface *interface, uint64_t ticks)
{
	uint64_t rate = interface->ticks_per_second, ns = ticks * interface->ns_per_tick;

	if (!interface->ns_per_tick)
		ns = ticks / rate * ML_NS_PER_S +
		     (uint64_t)((double)(ticks % rate) * ((double)ML_NS_PER_S / (double)rate));
	return interface->offset_seconds * ML_NS_PER_S + ns;
}

static int read_packet(struct pcapng *file, uint32_t type, struct capture_record *record,
		       struct ml_error *error)
{
	uint64_t index = 0, ticks = 0, size = 0;
	struct ml_span rest = file->rest;
	const struct interface *interface;

	if (rest.size < (type == PCAPNG_SIMPLE_PACKET ? 1 : 5) * WORD)
		return ml_fail(error, "its block is too short");
	if (type == PCAPNG_ENHANCED_PACKET) {
		index = take(file, &rest, WORD);
	} else if (type == PCAPNG_OBSOLETE_PACKET) {
		index = take(file, &rest, 2);
		take(file, &rest, 2);
	}
	if (index >= file->interface_count)
		return ml_fail(error, "its interface, %u, was never described",
			       (unsigned int)index);
	interface = &file->interfaces[index];
	if (type != PCAPNG_SIMPLE_PACKET) {
		ticks = take(file, &rest, WORD) << 32;
		ticks |= take(file, &rest, WORD);
		size = take(file, &rest, WORD);
	}
	record->wire_size = take(file, &rest, WORD);
	if (type == PCAPNG_SIMPLE_PACKET)
		size = MIN(record->wire_size, interface->snap_length ?: UINT32_MAX);
	if (size > MIN(rest.size, RECORD_MAX))
		return ml_fail(error, "its length, %u, is too great", (unsigned int)size);
	record->bytes = ml_slice(rest, 0, size);
	record->link_type = interface->link_type;
	record->unix_ns = unix_ns(interface, ticks);
	return 1;
}

static int next_record(struct container *container, struct capture_record *record,
		       struct ml_error *error)
{
	uint32_t type = 0;
	int status;

	while ((status = read_block(container, &type, error)) > 0) {
		if (type == PCAPNG_ENHANCED_PACKET || type == PCAPNG_SIMPLE_PACKET ||
		    type == PCAPNG_OBSOLETE_PACKET)
			return read_packet(container->state, type, record, error);
		if (type == PCAPNG_INTERFACE && add_interface(container->state, error))
			return -1;
	}
	return status;
}

const struct container_format pcapng_format = {
	.format = FORMAT_PCAPNG,
	.state_size = sizeof(struct pcapng),
	.recognise = recognise,
	.next = next_record,
};
