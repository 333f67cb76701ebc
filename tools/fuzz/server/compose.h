/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Makes requests for a daemon: new ones from the schemas, and variations of earlier ones. */
#ifndef MADLAB_TOOLS_FUZZ_SERVER_COMPOSE_H
#define MADLAB_TOOLS_FUZZ_SERVER_COMPOSE_H

#include "tools/fuzz/server/samples.h"
#include "tools/fuzz/server/service.h"

struct composer {
	struct request_samples samples;
	const struct daemon_services *services;
	const struct port *const *ports; /* that send */
	size_t port_count;
	uint8_t last_answer[ML_MAD_SIZE];
};

void compose_new(struct composer *composer, struct daemon_step *step);
void compose_variation(struct composer *composer, struct daemon_step *step);

/* Changes each byte of its data and of its attribute modifier, at random. */
void compose_noise(struct composer *composer, struct daemon_step *step);

/* An odd value for a field of the next reply like @reply that the daemon gets. */
void compose_reply_change(struct composer *composer, struct ml_span reply,
			  struct daemon_step *step);

#endif
