// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "survey/live/local_port.h"

#include <string.h>

#include "codec/wire.h"

#define P_KEY_FULL_MEMBER 0x8000

struct port_search {
	const char *device;
	int number;
	const umad_port_t *other_half; /* of the port that is sought, or NULL */
	umad_port_t best;
	int best_rank; /* 0 while there is none */
	bool saw_ethernet;
};

static bool takes_smps(const umad_port_t *port)
{
	return !(be32toh(port->capmask) & PortCapability_IsSMdisabled);
}

static bool are_halves(const umad_port_t *a, const umad_port_t *b)
{
	return a->port_guid && a->port_guid == b->port_guid && takes_smps(a) != takes_smps(b);
}

/* Higher is better, and 0 will not do. A virtual function takes no SMPs, so it loses a tie. */
static int rank_of(const struct port_search *search, const umad_port_t *port)
{
	int rank = 1;

	if (search->other_half && !are_halves(search->other_half, port))
		return 0;
	if (port->state == PortState_Active)
		rank += 4;
	else if (port->state > PortState_Down)
		rank += 2;
	if (takes_smps(port))
		rank++;
	return rank;
}

static void consider_port(struct port_search *search, const char *device, int number)
{
	umad_port_t port;
	int rank = 0;

	if (umad_get_port(device, number, &port) < 0)
		return;
	if (strcmp(port.link_layer, "Ethernet") == 0)
		search->saw_ethernet = true;
	else
		rank = rank_of(search, &port);
	if (rank <= search->best_rank) {
		umad_release_port(&port);
		return;
	}
	if (search->best_rank)
		umad_release_port(&search->best);
	search->best = port;
	search->best_rank = rank;
}

static void consider_device(struct port_search *search, const char *name)
{
	umad_ca_t device;

	if (umad_get_ca(name, &device) < 0)
		return;
	for (int number = 0; number <= device.numports && number < UMAD_CA_MAX_PORTS; number++) {
		if (device.ports[number] && (!search->number || search->number == number))
			consider_port(search, name, number);
	}
	umad_release_ca(&device);
}

/* Of equal ports the first wins, in the order that libibumad and so the diagnostics go by. */
static bool find_best(struct port_search *search)
{
	struct umad_device_node *devices = umad_get_ca_device_list();

	for (const struct umad_device_node *device = devices; device; device = device->next) {
		if (!search->device || strcmp(search->device, device->ca_name) == 0)
			consider_device(search, device->ca_name);
	}
	umad_free_ca_device_list(devices);
	return search->best_rank;
}

static int no_such_port(const struct port_search *search, struct ml_error *error)
{
	if (search->device && search->saw_ethernet)
		return ml_fail(error, "%s is an Ethernet device", search->device);
	if (search->number)
		return ml_fail(error, "no InfiniBand port %d on %s", search->number,
			       search->device ? search->device : "any device");
	if (search->device)
		return ml_fail(error, "no InfiniBand device %s", search->device);
	if (search->saw_ethernet)
		return ml_fail(error, "no InfiniBand device here; each is an Ethernet device");
	return ml_fail(error, "no InfiniBand device here; 'madlab run -- ...' provides one");
}

int local_port_find(struct local_port *local, const char *device, int number,
		    struct ml_error *error)
{
	struct port_search chosen = { .device = device, .number = number };
	struct port_search other = { .other_half = &chosen.best };

	if (!find_best(&chosen))
		return no_such_port(&chosen, error);
	local->smi = chosen.best;
	local->gsi = chosen.best;
	if (!find_best(&other))
		return 0;
	if (takes_smps(&other.best))
		local->smi = other.best;
	else
		local->gsi = other.best;
	return 0;
}

void local_port_release(struct local_port *local)
{
	if (local->smi.pkeys != local->gsi.pkeys)
		umad_release_port(&local->smi);
	umad_release_port(&local->gsi);
}

int local_port_p_key_index(const struct local_port *local, uint16_t p_key)
{
	uint16_t full = p_key | P_KEY_FULL_MEMBER;
	int limited = -1;

	for (unsigned int i = 0; i < local->gsi.pkeys_size; i++) {
		if (local->gsi.pkeys[i] == full)
			return (int)i;
		if (limited < 0 && (local->gsi.pkeys[i] | P_KEY_FULL_MEMBER) == full)
			limited = (int)i;
	}
	return limited;
}
