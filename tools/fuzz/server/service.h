/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What a daemon has registered for, as the fabric's table of clients shows it. */
#ifndef MADLAB_TOOLS_FUZZ_SERVER_SERVICE_H
#define MADLAB_TOOLS_FUZZ_SERVER_SERVICE_H

#include "sim/umad/client.h"
#include "tools/fuzz/server/step.h"

#define SERVICES_MAX 32

/* One class, version and OUI on one port. */
struct daemon_service {
	struct agent agent;
	struct port *port;
	const struct ml_class *class; /* NULL if no schema has it */
	struct daemon_step check;     /* a plain request, which shows whether it still serves */
	bool answers_check;	      /* else it only reads it */
};

struct daemon_services {
	struct daemon_service list[SERVICES_MAX];
	size_t count;
};

void services_find(struct daemon_services *services, const struct fabric *fabric);

/* Whether @mad has the service's class, version and OUI. */
bool service_takes(const struct daemon_service *service, struct ml_span mad);

/* It grows whenever something is delivered to a program that serves. */
uint32_t services_count_deliveries(const struct fabric *fabric);

/* Whether the daemon has left something unread in the service's umad files. */
bool service_has_unread(const struct daemon_service *service, const struct fabric *fabric);

/* The service that takes @mad, else the first. */
const struct daemon_service *services_match(const struct daemon_services *services,
					    struct ml_span mad);

static inline bool service_has_method(const struct daemon_service *service, unsigned int method)
{
	return service->agent.methods[method / 64] >> method % 64 & 1;
}

/* Makes the headers of @mad those of a request to the service. */
void service_address(const struct daemon_service *service, struct ml_span mad, uint8_t method);

/* A request with an attribute of zeros. */
void service_plain_request(const struct daemon_service *service, uint8_t method, uint16_t attribute,
			   uint64_t sender, struct daemon_step *step);

#endif
