// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* What changes in a port without the lock: violation counters, and counts of data. */
#include <endian.h>

#include "sim/fabric/fabric.h"

#define WORD_BITS 32

static uint32_t *word_of(struct port *port, struct ml_bits field)
{
	return (uint32_t *)(void *)port->info + field.at / WORD_BITS;
}

static uint32_t lowest_bit(struct ml_bits field)
{
	return 1U << (WORD_BITS - field.at % WORD_BITS - field.width);
}

static uint32_t mask_of(struct ml_bits field)
{
	return htobe32((uint32_t)ml_max(field) * lowest_bit(field));
}

void port_count_violation(struct port *port, struct ml_bits counter)
{
	uint32_t *word = word_of(port, counter), mask = mask_of(counter);
	uint32_t old = __atomic_load_n(word, __ATOMIC_RELAXED);

	while ((old & mask) != mask) {
		uint32_t counted = htobe32(be32toh(old) + lowest_bit(counter));

		if (__atomic_compare_exchange_n(word, &old, counted, false, __ATOMIC_RELAXED,
						__ATOMIC_RELAXED))
			return;
	}
}

void port_clear_atomically(struct port *port, struct ml_bits field)
{
	__atomic_fetch_and(word_of(port, field), ~mask_of(field), __ATOMIC_RELAXED);
}

struct port_data *port_make_data(struct fabric *fabric, struct port *port)
{
	return fabric_alloc_once(fabric, &port->data, sizeof(struct port_data));
}

struct data_count port_data_sent(const struct fabric *fabric, const struct port *port)
{
	const struct port_data *data = port ? port_find_data(fabric, port) : NULL;

	if (!data)
		return (struct data_count){ 0 };
	return (struct data_count){ __atomic_load_n(&data->sent.packets, __ATOMIC_RELAXED),
				    __atomic_load_n(&data->sent.words, __ATOMIC_RELAXED) };
}

struct data_count port_data_received(const struct fabric *fabric, const struct port *port)
{
	const struct port_data *data = port_find_data(fabric, port);
	struct data_count count = port_data_sent(fabric, port_peer(fabric, port));

	if (data) {
		count.packets += data->received_bias.packets;
		count.words += data->received_bias.words;
	}
	return count;
}
