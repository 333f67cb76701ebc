// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/madlab/mad_port.h"

#include <errno.h>
#include <infiniband/umad.h>
#include <infiniband/umad_types.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "codec/value.h"
#include "dissect/capture/packet.h"

#define DEFAULT_TIMEOUT_MS 1000
#define MAX_TIMEOUT_MS 3600000
#define RETRIES 2

/* The kernel reports every timeout itself, but allows a table this long to arrive. */
#define RMPP_PATIENCE_MS 40000

static uint64_t option_number(const struct argp_state *state, const char *what, const char *text,
			      uint64_t min, uint64_t max)
{
	uint64_t value = 0;

	if (!ml_number_parse(text, &value) || value < min || value > max)
		argp_error(state, "'%s' is not %s", text, what);
	return value;
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct mad_options *options = state->input;

	if (key == ARGP_KEY_INIT)
		options->timeout_ms = DEFAULT_TIMEOUT_MS;
	else if (key == 'C')
		options->device = arg;
	else if (key == 'P')
		options->port = (int)option_number(state, "a port number", arg, 0, UINT8_MAX);
	else if (key == 't')
		options->timeout_ms =
			(int)option_number(state, "a time in ms", arg, 1, MAX_TIMEOUT_MS);
	else if (key == 'y')
		options->m_key = option_number(state, "a 64-bit key", arg, 0, UINT64_MAX);
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

const struct argp mad_options_argp = {
	.options =
		(const struct argp_option[]){
			{ "Ca", 'C', "DEVICE", 0, "The local device, such as mlx5_0", 0 },
			{ "Port", 'P', "NUMBER", 0, "Its port", 0 },
			{ "timeout", 't', "MS", 0,
			  "How long to wait for each of three tries (1000)", 0 },
			{ "m_key", 'y', "KEY", 0, "The M_Key to put in SMPs", 0 },
			{ 0 },
		},
	.parser = parse_option,
};

static bool takes_smps(const umad_port_t *port)
{
	return !(be32toh(port->capmask) & PortCapability_IsSMdisabled);
}

/* A ConnectX-8 has its queue pair 0 on a second device, with the same port GUID. */
static int open_companion(const umad_port_t *own)
{
	struct umad_device_node *devices = umad_get_ca_device_list();
	int fd = -1;

	for (const struct umad_device_node *device = devices; device && fd < 0;
	     device = device->next) {
		umad_port_t other;

		if (umad_get_port(device->ca_name, own->portnum, &other) < 0)
			continue;
		if (other.port_guid == own->port_guid && takes_smps(&other))
			fd = umad_open_port(other.ca_name, other.portnum);
		umad_release_port(&other);
	}
	umad_free_ca_device_list(devices);
	return fd;
}

static int open_queues(struct mad_port *port, const umad_port_t *local, struct ml_error *error)
{
	if (strcmp(local->link_layer, "Ethernet") == 0)
		return ml_fail(error, "%s is an Ethernet device", local->ca_name);
	port->fds[1] = umad_open_port(local->ca_name, local->portnum);
	if (port->fds[1] < 0)
		return ml_fail(error, "cannot open port %d of %s: %s; this usually needs root",
			       local->portnum, local->ca_name, strerror(-port->fds[1]));
	port->fds[0] = takes_smps(local) ? -1 : open_companion(local);
	if (port->fds[0] < 0)
		port->fds[0] = port->fds[1];
	port->sm_lid = local->sm_lid;
	port->sm_sl = local->sm_sl;
	port->is_active = local->state == PortState_Active;
	return 0;
}

static int no_such_port(const struct mad_options *options, struct ml_error *error)
{
	if (options->port)
		return ml_fail(error, "no InfiniBand port %d on %s", options->port,
			       options->device ? options->device : "any device");
	if (options->device)
		return ml_fail(error, "no InfiniBand device %s", options->device);
	return ml_fail(error, "no InfiniBand device here; 'madlab run -- ...' provides one");
}

int mad_port_open(struct mad_port *port, const struct mad_options *options, struct ml_error *error)
{
	umad_port_t local;
	int status;

	*port = (struct mad_port){ .options = *options, .fds = { -1, -1 }, .room = ML_MAD_SIZE };
	if (umad_init() < 0 || umad_get_port(options->device, options->port, &local) < 0)
		return no_such_port(options, error);
	status = open_queues(port, &local, error);
	umad_release_port(&local);
	if (status == 0 && !(port->buffer = malloc(sizeof(ib_user_mad_t) + port->room)))
		status = ml_fail(error, "out of memory");
	if (status)
		mad_port_close(port);
	return status;
}

void mad_port_close(struct mad_port *port)
{
	if (port->fds[0] != port->fds[1] && port->fds[0] >= 0)
		umad_close_port(port->fds[0]);
	if (port->fds[1] >= 0)
		umad_close_port(port->fds[1]);
	free(port->buffer);
	umad_done();
}

struct mad_request mad_get(const struct mad_route *route, const struct ml_layout *attribute,
			   uint32_t modifier)
{
	return (struct mad_request){ .route = *route,
				     .class = ml_class_of(&ml_builtin_schema, attribute),
				     .attribute = attribute,
				     .method = Method_Get,
				     .modifier = modifier };
}

bool mad_is_smp(const struct mad_request *request)
{
	return request->class->first_id == CLASS_Subn ||
	       request->class->first_id == CLASS_SubnDirected;
}

uint32_t mad_with_extended_speeds(uint32_t port)
{
	uint8_t modifier[SIZEOF_PortInfoModifier];

	ml_store(modifier, sizeof(modifier), port);
	ml_set(ML_SPAN(modifier), PortInfoModifier_SMSupportsExtendedSpeeds, 1);
	return (uint32_t)ml_load(modifier, sizeof(modifier));
}

static uint8_t class_id(const struct mad_request *request)
{
	if (!mad_is_smp(request))
		return request->class->first_id;
	return request->route.lid ? CLASS_Subn : CLASS_SubnDirected;
}

static void write_path(struct ml_span mad, const struct mad_route *route)
{
	ml_set(mad, MAD_HopCount, route->hops);
	ml_set(mad, DirectedRoute_DrSLID, ML_PERMISSIVE_LID);
	ml_set(mad, DirectedRoute_DrDLID, ML_PERMISSIVE_LID);
	ml_copy(ml_bytes(mad, DirectedRoute_InitialPath), ml_span(route->path, route->hops + 1U));
}

static void write_mad(struct mad_port *port, const struct mad_request *request, struct ml_span mad)
{
	ml_copy(ml_mad_data(mad, request->class, request->attribute), ML_SPAN(request->data));
	ml_set(mad, MAD_BaseVersion, FIELD_MAD_BaseVersion->default_value);
	ml_set(mad, MAD_MgmtClass, class_id(request));
	ml_set(mad, MAD_ClassVersion, request->class->version);
	ml_set(mad, MAD_Method, request->method);
	ml_set(mad, MAD_TransactionID, ++port->last_tid);
	ml_set(mad, MAD_AttributeID, request->attribute->id);
	ml_set(mad, MAD_AttributeModifier, request->modifier);
	if (mad_is_smp(request))
		ml_set(mad, SMP_M_Key, port->options.m_key);
	if (class_id(request) == CLASS_SubnDirected)
		write_path(mad, &request->route);
	if (class_id(request) == CLASS_SubnAdm)
		ml_set(mad, SA_ComponentMask, request->components);
	if (request->class->oui)
		ml_set(mad, Vendor_OUI, request->class->oui);
}

static int agent_for(struct mad_port *port, int fd, const struct mad_request *request)
{
	const struct ml_class *class = request->class;
	uint8_t id = class_id(request), oui[3];

	ml_store(oui, sizeof(oui), class->oui);
	if (port->agents[id] <= 0 && class->oui)
		port->agents[id] = 1 + umad_register_oui(fd, id, class->rmpp, oui, NULL);
	else if (port->agents[id] <= 0)
		port->agents[id] = 1 + umad_register(fd, id, class->version, class->rmpp, NULL);
	return port->agents[id] - 1;
}

int mad_send(struct mad_port *port, const struct mad_request *request, struct ml_error *error)
{
	int qp = !mad_is_smp(request), fd = port->fds[qp], agent = agent_for(port, fd, request);
	char route[MAD_ROUTE_TEXT_SIZE];

	if (agent < 0)
		return ml_fail(error, "cannot register for class %s: %s", request->class->name,
			       strerror(-agent));
	memset(port->buffer, 0, umad_size() + ML_MAD_SIZE);
	write_mad(port, request, ml_span(umad_get_mad(port->buffer), ML_MAD_SIZE));
	umad_set_addr(port->buffer, request->route.lid ? request->route.lid : ML_PERMISSIVE_LID, qp,
		      qp ? port->sm_sl : 0, qp ? (int)UMAD_QKEY : 0);
	if (umad_send(fd, agent, port->buffer, ML_MAD_SIZE, port->options.timeout_ms, RETRIES) == 0)
		return 0;
	return ml_fail(error, "cannot send to %s: %s", mad_route_text(&request->route, route),
		       errno == EINVAL && request->route.hops
			       ? "a path must leave by the local port"
			       : strerror(errno));
}

/* Returns the descriptor that has a message. */
static int wait_for_message(const struct mad_port *port, struct ml_error *error)
{
	struct pollfd fds[] = { { port->fds[0], POLLIN, 0 }, { port->fds[1], POLLIN, 0 } };
	int wait_ms = (RETRIES + 1) * port->options.timeout_ms +
		      (port->agents[CLASS_SubnAdm] ? RMPP_PATIENCE_MS : DEFAULT_TIMEOUT_MS);
	int ready = TEMP_FAILURE_RETRY(poll(fds, port->fds[0] == port->fds[1] ? 1 : 2, wait_ms));

	if (ready <= 0)
		return ml_fail(error, "no answer from the local port%s%s", ready ? ": " : "",
			       ready ? strerror(errno) : "");
	return fds[0].revents ? fds[0].fd : fds[1].fd;
}

int mad_receive(struct mad_port *port, struct mad_reply *reply, struct ml_error *error)
{
	int fd = wait_for_message(port, error), size = port->room;
	struct ml_span mad;

	if (fd < 0)
		return -1;
	while (umad_recv(fd, port->buffer, &size, 0) < 0) {
		void *grown = errno == ENOSPC ? realloc(port->buffer, umad_size() + size) : NULL;

		if (!grown)
			return ml_fail(error, "cannot receive: %s", strerror(errno));
		port->buffer = grown;
		port->room = size;
	}
	mad = ml_span(umad_get_mad(port->buffer), size);
	*reply = (struct mad_reply){
		.mad = mad,
		.tid = (uint32_t)ml_get(mad, MAD_TransactionID),
		.status = ml_mad_status(mad),
		.timed_out = umad_status(port->buffer) != 0,
	};
	return 0;
}

static const char *status_name(const struct ml_class *class, unsigned int status)
{
	const char *name = status > UINT8_MAX && class->statuses
				   ? ml_value_name(class->statuses, status >> 8)
				   : ml_value_name(ENUM_Status, status);

	return name ? name : "an error";
}

int mad_call(struct mad_port *port, const struct mad_request *request, struct mad_reply *reply,
	     struct ml_error *error)
{
	char route[MAD_ROUTE_TEXT_SIZE];

	*reply = (struct mad_reply){ 0 };
	if (mad_send(port, request, error))
		return -1;
	while (reply->tid != port->last_tid) {
		if (mad_receive(port, reply, error))
			return -1;
	}
	mad_route_text(&request->route, route);
	if (reply->timed_out)
		return ml_fail(error, "%s: no answer about %s; timed out", route,
			       request->attribute->name);
	if (reply->status)
		return ml_fail(error, "%s: %s: answered with %s (status 0x%04x)", route,
			       request->attribute->name, status_name(request->class, reply->status),
			       reply->status);
	return 0;
}

struct ml_span mad_data(const struct mad_request *request, const struct mad_reply *reply)
{
	return ml_mad_data(reply->mad, request->class, request->attribute);
}

void mad_match(struct mad_request *request, unsigned int component, struct ml_bits bits,
	       uint64_t value)
{
	request->components |= UINT64_C(1) << component;
	ml_set(ML_SPAN(request->data), bits, value);
}

const char *mad_route_text(const struct mad_route *route, char text[MAD_ROUTE_TEXT_SIZE])
{
	char *at =
		text + (route->lid ? sprintf(text, "lid:%u", route->lid) : sprintf(text, "dr:0"));

	for (unsigned int hop = 1; !route->lid && hop <= route->hops; hop++)
		at += sprintf(at, ",%u", route->path[hop]);
	return text;
}
