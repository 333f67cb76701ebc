/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What was written to a port beyond its resident images: a short list that only grows. */
#ifndef MADLAB_SIM_FABRIC_STORE_H
#define MADLAB_SIM_FABRIC_STORE_H

#include "sim/fabric/fabric.h"

struct stored {
	ref_t next;
	uint32_t block;
	uint16_t attribute;
	uint16_t layout;    /* its index, since vendors may share a class id and an attribute id */
	uint8_t mgmt_class; /* 0 for the simulator's own records */
	uint8_t size;
	bool is_forgotten; /* its memory waits for the next write */
	uint8_t bytes[];   /* the value, then a mask of the bits that count */
};

struct store_key {
	uint32_t block;
	uint16_t attribute;
	uint8_t mgmt_class;
	uint16_t layout;
};

static inline struct store_key store_key_of(const struct ml_layout *layout, uint8_t mgmt_class,
					    uint32_t block)
{
	return (struct store_key){ block, layout->id, mgmt_class, layout->index };
}

static inline struct ml_span stored_value(const struct stored *stored)
{
	return ml_span(stored->bytes, stored->size);
}

static inline struct ml_span stored_mask(const struct stored *stored)
{
	return ml_span(stored->bytes + stored->size, stored->size);
}

struct stored *store_find(const struct fabric *fabric, const struct port *port,
			  struct store_key key);

/* Finds the entry, or adds one with an empty mask. NULL if there is no room. Hold the lock. */
struct stored *store_get(struct fabric *fabric, struct port *port, struct store_key key,
			 size_t size);

/* Copies the bits that @mask has, as far as both spans reach. */
static inline void copy_masked(struct ml_span to, struct ml_span from, const uint8_t *mask)
{
	for (size_t i = 0; i < to.size && i < from.size; i++)
		to.data[i] = (to.data[i] & ~mask[i]) | (from.data[i] & mask[i]);
}

/* Lays the bits that count over @image. */
static inline void stored_overlay(const struct stored *stored, struct ml_span image)
{
	copy_masked(image, stored_value(stored), stored_mask(stored).data);
}

/* Returns the port's entries to what they are in @baseline. Hold the lock. */
void store_restore(struct fabric *fabric, struct port *port, const struct fabric *baseline);

#endif
