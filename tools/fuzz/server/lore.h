/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the fabric and the daemon's answers have shown: real addresses, keys and records. */
#ifndef MADLAB_TOOLS_FUZZ_SERVER_LORE_H
#define MADLAB_TOOLS_FUZZ_SERVER_LORE_H

#include "base/random.h"
#include "base/table.h"
#include "codec/frame.h"
#include "codec/mutate/site.h"
#include "sim/fabric/fabric.h"

struct lore {
	const struct ml_schema *schema;
	struct ml_random *random;
	struct ml_table values;	 /* by a field's type if it is an address, else by its name */
	struct ml_table records; /* by attribute */
};

/* Starts with the addresses in @fabric. -1 if there is no memory. */
int lore_init(struct lore *lore, const struct fabric *fabric, struct ml_random *random);
void lore_free(struct lore *lore);

/* Keeps one record of an answer, and the values of its fields. */
void lore_learn(struct lore *lore, struct ml_span answer);

/* These leave their target alone, and return false, if they know nothing that fits. */
bool lore_fill_record(struct lore *lore, const struct ml_layout *attribute, struct ml_span data);
bool lore_fill_site(struct lore *lore, const struct ml_site *site, struct ml_span mad);

/* Writes the LID, GUID or GID of @port. False if the field holds no address. */
bool lore_fill_address(const struct ml_site *site, struct ml_span mad, const struct port *port);

#endif
