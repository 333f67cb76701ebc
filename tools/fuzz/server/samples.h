/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the fabric and the daemon's answers have shown: real addresses, keys and records. */
#ifndef MADLAB_TOOLS_FUZZ_SERVER_SAMPLES_H
#define MADLAB_TOOLS_FUZZ_SERVER_SAMPLES_H

#include "base/random.h"
#include "base/table.h"
#include "codec/frame.h"
#include "codec/mutate/site.h"
#include "sim/fabric/fabric.h"

struct request_samples {
	const struct ml_schema *schema;
	struct ml_random *random;
	struct ml_table values;	 /* by a field's type if it is an address, else by its name */
	struct ml_table records; /* by attribute */
};

/* Starts with the addresses in @fabric. -1 if there is no memory. */
int samples_init(struct request_samples *samples, const struct fabric *fabric,
		 struct ml_random *random);
void samples_free(struct request_samples *samples);

/* Keeps one record of an answer, and the values of its fields. */
void samples_learn(struct request_samples *samples, struct ml_span answer);

/* These leave their target alone, and return false, if they know nothing that fits. */
bool samples_fill_record(struct request_samples *samples, const struct ml_layout *attribute,
			 struct ml_span data);
bool samples_fill_site(struct request_samples *samples, const struct ml_site *site,
		       struct ml_span mad);

/* Writes the LID, GUID or GID of @port. False if the field holds no address. */
bool samples_fill_address(const struct ml_site *site, struct ml_span mad, const struct port *port);

#endif
