/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Raw keys, "Attribute.Field", which read or change one field and nothing that goes with it. */
#ifndef MADLAB_SIM_FABRIC_RAW_KEY_H
#define MADLAB_SIM_FABRIC_RAW_KEY_H

#include "sim/fabric/attribute.h"

struct raw_key {
	struct ml_path path;
	const struct ml_class *class;
	uint8_t mgmt_class;
	uint32_t block;
	unsigned int index; /* of an array's element */
};

/* A block follows the name of its attribute: CongestionControlTable[1].CCT_Shift[0]. */
int raw_key_read(const struct fabric *fabric, const char *text, struct raw_key *key,
		 struct ml_error *error);

/* Whether an index may run past the first block instead: LinearForwardingTable.Port[4000]. */
bool raw_key_index_runs_on(const struct ml_layout *layout, uint8_t mgmt_class);

/* Fails unless some MAD reads the key's attribute and block on @port. */
int raw_key_check_served(struct fabric *fabric, struct port *port, const struct raw_key *key,
			 struct ml_error *error);

/* Fails for a field that an agent fills in anew for each answer. */
int raw_key_check_kept(const struct raw_key *key, struct ml_error *error);

bool raw_key_is_counter(const struct raw_key *key);

/* Whether a switch has it on port 0 alone. */
bool raw_key_is_for_end_port(const struct raw_key *key);

int raw_key_set(struct fabric *fabric, struct port *port, const struct raw_key *key,
		const char *value, struct ml_error *error);
int raw_key_get(struct fabric *fabric, struct port *port, const struct raw_key *key, char *text,
		size_t size, struct ml_error *error);

#endif
