/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Sends requests from a local port through libibumad, on hardware or under `madlab run`. */
#ifndef MADLAB_SURVEY_LIVE_MAD_PORT_H
#define MADLAB_SURVEY_LIVE_MAD_PORT_H

#include "codec/frame.h"
#include "codec/mad.h"
#include "survey/live/local_port.h"

#define MAD_DEFAULT_TIMEOUT_MS 1000
#define MAD_MAX_HOPS 63
#define MAD_MAX_REDIRECTS 4
#define MAD_ROUTE_TEXT_SIZE (sizeof("dr:0") + MAD_MAX_HOPS * sizeof(",255"))

struct mad_options {
	const char *device; /* NULL for the best */
	int port;
	int timeout_ms;
	uint64_t m_key;
};

/* Where an agent has sent its clients. */
struct mad_redirect {
	unsigned int count; /* of redirections so far; with none, the rest is unused */
	uint32_t qp, q_key, flow_label;
	uint16_t p_key;
	uint8_t sl, traffic_class;
	union umad_gid gid; /* zero if no GRH is wanted */
};

struct mad_route {
	uint16_t lid;  /* 0 for a directed path, or after a redirection to a GID alone */
	uint64_t guid; /* of the port, for a GRH; 0 if it is not known */
	struct mad_redirect redirect;
	uint8_t hops;
	uint8_t path[MAD_MAX_HOPS + 1]; /* from element 1 */
};

struct mad_request {
	struct mad_route route;
	const struct ml_class *class; /* either SMP class stands for both */
	const struct ml_layout *attribute;
	uint8_t method;
	uint32_t modifier;
	uint64_t components; /* for the SA */
	uint8_t data[ML_MAD_SIZE];
};

/* Valid until the port's next reply. */
struct mad_reply {
	struct ml_span mad; /* all of a table; only the request's header after a timeout */
	uint32_t tid;
	unsigned int status;
	bool timed_out;
};

struct mad_port {
	struct mad_options options;
	struct local_port local;
	int fds[2];		   /* for queue pairs 0 and 1; they may be the same */
	int agents[UINT8_MAX + 1]; /* by class; 1 + the id */
	uint16_t sm_lid;
	bool needs_grh; /* the kernel has refused a MAD without one */
	bool is_active; /* so that more than SMPs can leave it */
	bool is_looking_up;
	uint32_t last_tid;
	void *buffer;
	int room;
};

int mad_port_open(struct mad_port *port, const struct mad_options *options, struct ml_error *error);
void mad_port_close(struct mad_port *port);

/* A Get, in the first class that has @attribute. */
struct mad_request mad_get(const struct mad_route *route, const struct ml_layout *attribute,
			   uint32_t modifier);

bool mad_request_is_smp(const struct mad_request *request);

/* The modifier of PortInfo, for a port that has extended speeds. */
uint32_t mad_with_extended_speeds(uint32_t port);

/* Whether mad_send() must first ask the SA, which it can do only with nothing else under way. */
bool mad_needs_lookup(const struct mad_port *port, const struct mad_request *request);

/* The reply, or the notice of its timeout, will have @port->last_tid. */
int mad_send(struct mad_port *port, struct mad_request *request, struct ml_error *error);
int mad_receive(struct mad_port *port, struct mad_reply *reply, struct ml_error *error);

bool mad_is_redirect(const struct mad_request *request, const struct mad_reply *reply);

/* Changes @request's route to the one that @reply names. Fails if that cannot be followed. */
int mad_redirect(const struct mad_port *port, struct mad_request *request,
		 const struct mad_reply *reply, struct ml_error *error);

/* All of that, with nothing else under way. A timeout or a bad status is a failure. */
int mad_call(struct mad_port *port, struct mad_request *request, struct mad_reply *reply,
	     struct ml_error *error);

/* The attribute of a reply, or all the records of a table. */
struct ml_span mad_data(const struct mad_request *request, const struct mad_reply *reply);

/* Asks the SA for the records that have @value at @bits, whose component mask bit is given. */
void mad_match(struct mad_request *request, unsigned int component, struct ml_bits bits,
	       uint64_t value);

/* "lid:4" or "dr:0,1,3". Returns @text. */
const char *mad_route_text(const struct mad_route *route, char text[MAD_ROUTE_TEXT_SIZE]);

#endif
