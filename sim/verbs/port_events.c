// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/verbs/port_events.h"

#include <stdlib.h>

#include "base/random.h"
#include "sim/verbs/events.h"

struct port_view {
	uint64_t pkeys, gids; /* hashes of the tables */
	uint32_t times_downed;
	unsigned int lid, lmc, sm_lid, sm_sl;
	bool is_active;
};

static uint64_t add_to_hash(uint64_t hash, uint64_t value)
{
	return ml_random_at(hash ^ value);
}

static struct port_view look_at(const struct host_port *port)
{
	struct port_view view = {
		.is_active = host_port_state(port) == PortState_Active,
		.times_downed = port->port->times_downed,
		.lid = host_port_assigned(port, PortInfo_LID),
		.lmc = host_port_assigned(port, PortInfo_LMC),
		.sm_lid = host_port_assigned(port, PortInfo_MasterSMLID),
		.sm_sl = host_port_assigned(port, PortInfo_MasterSMSL),
		.gids = host_port_gid(port, 0).prefix,
	};

	for (unsigned int i = 0; i < host_port_pkey_count(port); i++)
		view.pkeys = add_to_hash(view.pkeys, host_port_pkey(port, i));
	for (unsigned int i = 0; i < host_port_gid_count(port); i++)
		view.gids = add_to_hash(view.gids, host_port_gid(port, i).guid);
	return view;
}

bool port_events_begin(struct uverbs_file *file)
{
	struct host_port port;

	if (!file->port_views)
		file->port_views = calloc(file->device->last_port + 1, sizeof(*file->port_views));
	if (!file->port_views)
		return false;
	for (unsigned int i = file->device->first_port; uverbs_port(file, i, &port); i++)
		file->port_views[i] = look_at(&port);
	return true;
}

/* The events come in the order in which a manager brings a port up. */
static void report_port(const struct uverbs_file *file, const struct host_port *port,
			struct port_view *old)
{
	struct port_view new = look_at(port);
	bool went_down =
		old->is_active && (!new.is_active || new.times_downed != old->times_downed);

	if (went_down)
		events_write_async(file, port->number, IBV_EVENT_PORT_ERR);
	if (new.lid != old->lid || new.lmc != old->lmc)
		events_write_async(file, port->number, IBV_EVENT_LID_CHANGE);
	if (new.sm_lid != old->sm_lid || new.sm_sl != old->sm_sl)
		events_write_async(file, port->number, IBV_EVENT_SM_CHANGE);
	if (new.gids != old->gids)
		events_write_async(file, port->number, IBV_EVENT_GID_CHANGE);
	if (new.pkeys != old->pkeys)
		events_write_async(file, port->number, IBV_EVENT_PKEY_CHANGE);
	if (new.is_active && (went_down || !old->is_active))
		events_write_async(file, port->number, IBV_EVENT_PORT_ACTIVE);
	*old = new;
}

void port_events_report(struct uverbs_file *file)
{
	struct host_port port;

	if (file->fabric->header->ended && !file->has_reported_end) {
		events_write_async(file, 0, IBV_EVENT_DEVICE_FATAL);
		file->has_reported_end = true;
	}
	for (unsigned int i = file->device->first_port; uverbs_port(file, i, &port); i++)
		report_port(file, &port, &file->port_views[i]);
}
