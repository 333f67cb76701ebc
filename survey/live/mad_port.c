// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "survey/live/mad_port.h"

#include <errno.h>
#include <infiniband/umad.h>
#include <infiniband/umad_types.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "codec/value.h"

#define RETRIES 2
#define GRH_HOP_LIMIT 0xff

/* The SA answers at this GUID on any port, so that it can be reached with a GRH. */
#define SA_WELL_KNOWN_GUID 0x0200000000000002

/* The kernel reports every timeout itself, but allows a table this long to arrive. */
#define RMPP_PATIENCE_MS 40000

static int open_half(const umad_port_t *half, struct ml_error *error)
{
	int fd = umad_open_port(half->ca_name, half->portnum);

	if (fd < 0)
		return ml_fail(error, "cannot open port %d of %s: %s; this usually needs root",
			       half->portnum, half->ca_name, strerror(-fd));
	return fd;
}

static int open_queues(struct mad_port *port, struct ml_error *error)
{
	const struct local_port *local = &port->local;

	port->fds[1] = open_half(&local->gsi, error);
	if (port->fds[1] < 0)
		return -1;
	if (strcmp(local->smi.ca_name, local->gsi.ca_name) == 0)
		port->fds[0] = port->fds[1];
	else
		port->fds[0] = open_half(&local->smi, error);
	return port->fds[0] < 0 ? -1 : 0;
}

int mad_port_open(struct mad_port *port, const struct mad_options *options, struct ml_error *error)
{
	int status;

	*port = (struct mad_port){ .options = *options, .fds = { -1, -1 }, .room = ML_MAD_SIZE };
	umad_init();
	if (local_port_find(&port->local, options->device, options->port, error))
		return -1;
	port->sm_lid = port->local.gsi.sm_lid;
	port->is_active = port->local.gsi.state == PortState_Active;
	port->buffer = malloc(sizeof(ib_user_mad_t) + port->room);
	status = port->buffer ? open_queues(port, error) : ml_fail(error, "out of memory");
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
	local_port_release(&port->local);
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

bool mad_request_is_smp(const struct mad_request *request)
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
	if (!mad_request_is_smp(request))
		return request->class->first_id;
	return request->route.lid ? CLASS_Subn : CLASS_SubnDirected;
}

static void write_path(struct ml_span mad, const struct mad_route *route)
{
	ml_set(mad, MAD_HopCount, route->hops);
	ml_set(mad, DirectedRoute_DrSLID, ML_LID_PERMISSIVE);
	ml_set(mad, DirectedRoute_DrDLID, ML_LID_PERMISSIVE);
	ml_copy(ml_bytes(mad, DirectedRoute_InitialPath), ml_span(route->path, route->hops + 1U));
}

static void write_mad(struct mad_port *port, const struct mad_request *request, struct ml_span mad)
{
	ml_mad_init(mad, request->class, request->method, request->attribute->id);
	ml_copy(ml_mad_data(mad, request->class, request->attribute), ML_SPAN(request->data));
	ml_set(mad, MAD_MgmtClass, class_id(request));
	ml_set(mad, MAD_TransactionID, ++port->last_tid);
	ml_set(mad, MAD_AttributeModifier, request->modifier);
	if (mad_request_is_smp(request))
		ml_set(mad, SMP_M_Key, port->options.m_key);
	if (class_id(request) == CLASS_SubnDirected)
		write_path(mad, &request->route);
	if (class_id(request) == CLASS_SubnAdm)
		ml_set(mad, SA_ComponentMask, request->components);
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

static bool has_gid(const struct mad_redirect *redirect)
{
	return redirect->gid.global.subnet_prefix || redirect->gid.global.interface_id;
}

/* A redirection that names no partition stays in the default one. */
static int p_key_index(const struct mad_port *port, const struct mad_redirect *redirect)
{
	int index;

	if (redirect->p_key)
		return local_port_p_key_index(&port->local, redirect->p_key);
	index = local_port_p_key_index(&port->local, ML_DEFAULT_PKEY);
	return index < 0 ? 0 : index;
}

/* 0 if the SA must be asked for it. */
static uint64_t destination_guid(const struct mad_port *port, const struct mad_request *request)
{
	if (request->class->first_id == CLASS_SubnAdm && request->route.lid == port->sm_lid)
		return SA_WELL_KNOWN_GUID;
	return request->route.guid;
}

static void write_gmp_address(const struct mad_port *port, const struct mad_request *request)
{
	const struct mad_redirect *redirect = &request->route.redirect;
	ib_mad_addr_t *address = umad_get_mad_addr(port->buffer);
	int lid = request->route.lid;

	if (redirect->count)
		umad_set_addr(port->buffer, lid, (int)redirect->qp, redirect->sl,
			      (int)redirect->q_key);
	else
		umad_set_addr(port->buffer, lid, 1, (int)port->local.gsi.sm_sl, (int)UMAD_QKEY);
	umad_set_pkey(port->buffer, p_key_index(port, redirect));
	if (has_gid(redirect)) {
		address->ib_gid = redirect->gid;
		address->traffic_class = redirect->traffic_class;
		address->flow_label = htobe32(redirect->flow_label);
	} else if (port->needs_grh) {
		address->ib_gid.global.subnet_prefix = port->local.gsi.gid_prefix;
		address->ib_gid.global.interface_id = htobe64(destination_guid(port, request));
	} else {
		return;
	}
	address->grh_present = 1;
	address->hop_limit = GRH_HOP_LIMIT;
}

bool mad_needs_lookup(const struct mad_port *port, const struct mad_request *request)
{
	if (mad_request_is_smp(request))
		return false;
	if (has_gid(&request->route.redirect))
		return !request->route.lid;
	return port->needs_grh && !destination_guid(port, request);
}

/* Finds the LID of a GID, or the GUID of a LID. */
static int complete_route(struct mad_port *port, struct mad_route *route, struct ml_error *error)
{
	const struct mad_route manager = { .lid = port->sm_lid };
	struct mad_request request = mad_get(&manager, LAYOUT_PathRecord, 0);
	struct ml_span wanted = ML_SPAN(request.data), gid;
	struct mad_reply reply;
	int status;

	if (!manager.lid || port->is_looking_up)
		return ml_fail(error, "no SA can be reached to complete an address");
	mad_match(&request, FIELD_PathRecord_SLID->component, PathRecord_SLID,
		  port->local.gsi.base_lid);
	if (route->lid) {
		mad_match(&request, FIELD_PathRecord_DLID->component, PathRecord_DLID, route->lid);
	} else {
		request.components |= UINT64_C(1) << FIELD_PathRecord_DGID->component;
		ml_copy(ml_bytes(wanted, PathRecord_DGID), ML_SPAN(route->redirect.gid.raw));
	}
	port->is_looking_up = true;
	status = mad_call(port, &request, &reply, error);
	port->is_looking_up = false;
	if (status)
		return -1;
	gid = ml_bytes(mad_data(&request, &reply), PathRecord_DGID);
	route->lid = ml_get(mad_data(&request, &reply), PathRecord_DLID);
	if (gid.size == sizeof(union umad_gid))
		route->guid = ml_load(gid.data + sizeof(route->guid), sizeof(route->guid));
	return route->lid && route->guid ? 0 : ml_fail(error, "the SA gave an empty path");
}

static int write_request(struct mad_port *port, const struct mad_request *request, int fd,
			 int agent)
{
	int lid = request->route.lid ? request->route.lid : ML_LID_PERMISSIVE;

	memset(port->buffer, 0, umad_size() + ML_MAD_SIZE);
	write_mad(port, request, ml_span(umad_get_mad(port->buffer), ML_MAD_SIZE));
	if (mad_request_is_smp(request))
		umad_set_addr(port->buffer, lid, 0, 0, 0);
	else
		write_gmp_address(port, request);
	return umad_send(fd, agent, port->buffer, ML_MAD_SIZE, port->options.timeout_ms, RETRIES);
}

int mad_send(struct mad_port *port, struct mad_request *request, struct ml_error *error)
{
	int fd = port->fds[mad_request_is_smp(request) ? 0 : 1];
	int agent = agent_for(port, fd, request);
	char route[MAD_ROUTE_TEXT_SIZE];

	if (agent < 0)
		return ml_fail(error, "cannot register for class %s: %s", request->class->name,
			       strerror(-agent));
	if (mad_needs_lookup(port, request) && complete_route(port, &request->route, error))
		return -1;
	if (write_request(port, request, fd, agent) == 0)
		return 0;
	/* This is how umad tells that the port requires a GRH, as a virtual function's may. */
	if (errno == EINVAL && !mad_request_is_smp(request) && !port->needs_grh) {
		port->needs_grh = true;
		return mad_send(port, request, error);
	}
	return ml_fail(error, "cannot send to %s: %s", mad_route_text(&request->route, route),
		       errno == EINVAL && mad_request_is_smp(request) && !request->route.lid
			       ? "a path must leave by the local port"
			       : strerror(errno));
}

/* Returns the descriptor that has a message. */
static int wait_for_message(const struct mad_port *port, struct ml_error *error)
{
	struct pollfd fds[] = { { port->fds[0], POLLIN, 0 }, { port->fds[1], POLLIN, 0 } };
	int wait_ms = (RETRIES + 1) * port->options.timeout_ms +
		      (port->agents[CLASS_SubnAdm] ? RMPP_PATIENCE_MS : MAD_DEFAULT_TIMEOUT_MS);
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
				   ? ml_value_name(class->statuses, status >> ML_CLASS_STATUS_SHIFT)
				   : ml_value_name(ENUM_Status, status);

	return name ? name : "an error";
}

bool mad_is_redirect(const struct mad_request *request, const struct mad_reply *reply)
{
	return !mad_request_is_smp(request) && !reply->timed_out && reply->status & Status_Redirect;
}

int mad_redirect(const struct mad_port *port, struct mad_request *request,
		 const struct mad_reply *reply, struct ml_error *error)
{
	struct ml_span info = ml_mad_data(reply->mad, request->class, LAYOUT_ClassPortInfo);
	struct mad_route route = { .lid = ml_get(info, ClassPortInfo_RedirectLID) };
	struct mad_redirect *redirect = &route.redirect;
	char from[MAD_ROUTE_TEXT_SIZE];

	redirect->count = request->route.redirect.count + 1;
	redirect->qp = ml_get(info, ClassPortInfo_RedirectQP);
	redirect->q_key = ml_get(info, ClassPortInfo_RedirectQ_Key);
	redirect->p_key = ml_get(info, ClassPortInfo_RedirectP_Key);
	redirect->sl = ml_get(info, ClassPortInfo_RedirectSL);
	redirect->traffic_class = ml_get(info, ClassPortInfo_RedirectTC);
	redirect->flow_label = ml_get(info, ClassPortInfo_RedirectFL);
	ml_copy(ML_SPAN(redirect->gid.raw), ml_bytes(info, ClassPortInfo_RedirectGID));
	if (route.lid == request->route.lid)
		route.guid = request->route.guid;

	mad_route_text(&request->route, from);
	if (redirect->count > MAD_MAX_REDIRECTS)
		return ml_fail(error, "%s: %s: redirected more than %d times", from,
			       request->attribute->name, MAD_MAX_REDIRECTS);
	if (!redirect->qp || route.lid > ML_LID_MAX_UNICAST || (!route.lid && !has_gid(redirect)))
		return ml_fail(error, "%s: %s: redirected to no valid address", from,
			       request->attribute->name);
	if (p_key_index(port, redirect) < 0)
		return ml_fail(error,
			       "%s: %s: redirected to P_Key 0x%04x, which the local port lacks",
			       from, request->attribute->name, redirect->p_key);
	request->route = route;
	return 0;
}

static int send_and_wait(struct mad_port *port, struct mad_request *request,
			 struct mad_reply *reply, struct ml_error *error)
{
	*reply = (struct mad_reply){ 0 };
	if (mad_send(port, request, error))
		return -1;
	while (reply->tid != port->last_tid) {
		if (mad_receive(port, reply, error))
			return -1;
	}
	return 0;
}

int mad_call(struct mad_port *port, struct mad_request *request, struct mad_reply *reply,
	     struct ml_error *error)
{
	char route[MAD_ROUTE_TEXT_SIZE];

	if (send_and_wait(port, request, reply, error))
		return -1;
	while (mad_is_redirect(request, reply)) {
		if (mad_redirect(port, request, reply, error) ||
		    send_and_wait(port, request, reply, error))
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
