// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* PathRecords. A path's MTU and rate are the least along the route that the switches give. */
#include "sim/agents/sa.h"
#include "sim/fabric/route.h"
#include "sim/fabric/tables.h"

#define MAX_HOPS 64
#define LINK_LOCAL_PREFIX UINT64_C(0xfe80000000000000)
#define MULTICAST_GID_BYTE 0xff
#define SLOWEST_MBPS 2500

/* Paths that share no LID with an earlier one are preferred: they get the lower number. */
#define PREFERENCE_DISJOINT 0
#define PREFERENCE_OVERLAPPING 2

enum {
	BOUND_MTU,
	BOUND_RATE,
	BOUND_LIFE_TIME,
	BOUNDS
};

static const struct sa_bound bounds[BOUNDS] = {
	[BOUND_MTU] = { FIELD_PathRecord_MTUSelector, FIELD_PathRecord_MTU },
	[BOUND_RATE] = { FIELD_PathRecord_RateSelector, FIELD_PathRecord_Rate },
	[BOUND_LIFE_TIME] = { FIELD_PathRecord_PacketLifeTimeSelector,
			      FIELD_PathRecord_PacketLifeTime },
};

/* An end port, and a run of its LIDs. */
struct path_end {
	const struct port *port;
	uint16_t lid, lid_count;
};

struct route_limits {
	unsigned int mtu, mbps;
};

static void narrow(struct route_limits *limits, const struct port *port)
{
	unsigned int mtu = (unsigned int)port_get(port, PortInfo_MTUCap);
	unsigned int mbps = ml_link_mbps(port->speed, port->width);

	if (mtu && mtu < limits->mtu)
		limits->mtu = mtu;
	if (mbps && mbps < limits->mbps)
		limits->mbps = mbps;
}

/* False if a packet from @from would not get to @lid, of the port @to. */
static bool follow_route(struct fabric *fabric, const struct port *from, const struct port *to,
			 uint16_t lid, struct route_limits *limits)
{
	const struct port *at = from;

	*limits = (struct route_limits){ MTU_4096, UINT_MAX };
	narrow(limits, from);
	narrow(limits, to);
	for (unsigned int hops = 0; end_port(at) != to; hops++) {
		const struct port *exit = NULL;

		if (hops == 0 || (hops < MAX_HOPS && node_is_switch(port_node(at))))
			exit = route_exit(fabric, at, lid);
		at = exit ? fabric_at(fabric, exit->routed_peer) : NULL;
		if (!at)
			return false;
		narrow(limits, exit);
		narrow(limits, at);
	}
	if (limits->mbps == UINT_MAX)
		limits->mbps = SLOWEST_MBPS;
	return true;
}

static void put_gid(struct ml_span gid, const struct port *port)
{
	ml_store(gid.data, sizeof(uint64_t), port_get(port, PortInfo_GIDPrefix));
	ml_store(gid.data + sizeof(uint64_t), sizeof(uint64_t), port->guid);
}

/* What the query gives for @field, or else @otherwise. */
static uint64_t asked_or(const struct sa_query *query, const struct ml_field *field,
			 uint64_t otherwise)
{
	return sa_names(query, field) ? ml_get(query->asked, field->bits) : otherwise;
}

static bool put_bounds(const struct sa_query *query, struct ml_span record,
		       const unsigned int best[BOUNDS])
{
	for (size_t i = 0; i < BOUNDS; i++) {
		int chosen = sa_bound_choose(query, bounds[i], best[i]);

		if (chosen < 0)
			return false;
		ml_set(record, bounds[i].selector->bits, Selector_Exactly);
		ml_set(record, bounds[i].value->bits, (unsigned int)chosen);
	}
	return true;
}

/* The path between the first LIDs of two ends, if there is one that suits the query. */
static bool add_path(struct sa_query *query, struct path_end from, struct path_end to,
		     unsigned int preference)
{
	struct fabric *fabric = query->subnet.fabric;
	struct ml_span record = sa_draft(query);
	struct route_limits there, back;
	unsigned int best[BOUNDS];
	bool reversible;

	if (!record.size || !follow_route(fabric, from.port, to.port, to.lid, &there))
		return false;
	reversible = follow_route(fabric, to.port, from.port, from.lid, &back);
	best[BOUND_MTU] = there.mtu;
	best[BOUND_RATE] = ml_rate_code(there.mbps);
	best[BOUND_LIFE_TIME] = from.port == to.port ? 0 : DEFAULT_PACKET_LIFE_TIME;
	if ((!reversible && asked_or(query, FIELD_PathRecord_Reversible, 0)) ||
	    !put_bounds(query, record, best))
		return false;

	put_gid(ml_bytes(record, PathRecord_SGID), from.port);
	put_gid(ml_bytes(record, PathRecord_DGID), to.port);
	ml_set(record, PathRecord_SLID, from.lid);
	ml_set(record, PathRecord_DLID, to.lid);
	ml_set(record, PathRecord_Reversible, reversible);
	if (!asked_or(query, FIELD_PathRecord_RawTraffic, 0))
		ml_set(record, PathRecord_P_Key,
		       asked_or(query, FIELD_PathRecord_P_Key, ML_DEFAULT_PKEY));
	ml_set(record, PathRecord_SL, asked_or(query, FIELD_PathRecord_SL, 0));
	ml_set(record, PathRecord_Preference, preference);
	sa_keep(query);
	return true;
}

/* All of a port's LIDs, or the one that the query gives in @lid. */
static struct path_end path_end(const struct sa_query *query, const struct port *port,
				const struct ml_field *lid)
{
	return (struct path_end){
		.port = port,
		.lid = (uint16_t)asked_or(query, lid, port_lid(port)),
		.lid_count = sa_names(query, lid) ? 1 : 1U << port_get(port, PortInfo_LMC),
	};
}

static struct path_end nth_lid(struct path_end end, unsigned int n)
{
	return (struct path_end){ end.port, (uint16_t)(end.lid + n), 1 };
}

static void add_pair(struct sa_query *query, const struct port *source, const struct port *target)
{
	struct path_end from = path_end(query, source, FIELD_PathRecord_SLID);
	struct path_end to = path_end(query, target, FIELD_PathRecord_DLID);
	uint64_t left = query->is_get ? 1 : asked_or(query, FIELD_PathRecord_NumbPath, UINT64_MAX);

	for (unsigned int i = 0; left && i < from.lid_count && i < to.lid_count; i++)
		left -= add_path(query, nth_lid(from, i), nth_lid(to, i), PREFERENCE_DISJOINT);
	for (unsigned int i = 0; i < from.lid_count; i++)
		for (unsigned int j = 0; left && j < to.lid_count; j++)
			if (i != j)
				left -= add_path(query, nth_lid(from, i), nth_lid(to, j),
						 PREFERENCE_OVERLAPPING);
}

static const struct port *port_by_gid(const struct subnet *subnet, struct ml_span gid)
{
	uint64_t prefix = ml_load(gid.data, sizeof(uint64_t));
	const struct port *port =
		subnet_port_by_guid(subnet, ml_load(gid.data + sizeof(uint64_t), sizeof(uint64_t)));

	return port && (prefix == LINK_LOCAL_PREFIX || prefix == port_get(port, PortInfo_GIDPrefix))
		       ? port
		       : NULL;
}

/* Sets *@port to the port that the query names, or to NULL for any. False if there is none. */
static bool find_end(struct sa_query *query, const struct ml_field *gid, const struct ml_field *lid,
		     const struct port **port)
{
	const struct port *by_lid;

	*port = NULL;
	if (sa_names(query, gid)) {
		*port = port_by_gid(&query->subnet, ml_bytes(query->asked, gid->bits));
		if (!*port)
			return false;
	}
	if (!sa_names(query, lid))
		return true;

	by_lid = subnet_port_by_lid(&query->subnet, (uint16_t)ml_get(query->asked, lid->bits));
	if (by_lid && *port && by_lid != *port)
		query->status = SAStatus_InvalidRequest;
	*port = by_lid;
	return by_lid;
}

/* Steps through the one port that the query named, or else through all. A Get stops at a path. */
static const struct port *next_end(const struct sa_query *query, const struct port *named,
				   uint32_t *cursor)
{
	if (query->status || (query->is_get && query->count))
		return NULL;
	if (named)
		return (*cursor)++ ? NULL : named;
	return subnet_next_port(&query->subnet, cursor);
}

/* Checked beforehand, since a bound that no path meets would have every pair walked. */
static bool has_room_for_all_pairs(const struct sa_query *query)
{
	uint32_t cursor = 0;
	uint64_t ports = 0;

	while (subnet_next_port(&query->subnet, &cursor))
		ports++;
	return ports * ports * query->stride < SA_TABLE_MAX;
}

static void add_unicast_paths(struct sa_query *query)
{
	const struct port *named_source, *named_target, *source, *target;

	if (!find_end(query, FIELD_PathRecord_SGID, FIELD_PathRecord_SLID, &named_source) ||
	    !find_end(query, FIELD_PathRecord_DGID, FIELD_PathRecord_DLID, &named_target))
		return;
	if (!named_source && !named_target && !has_room_for_all_pairs(query))
		query->status = SAStatus_NoResources;

	for (uint32_t i = 0; (target = next_end(query, named_target, &i));)
		for (uint32_t j = 0; (source = next_end(query, named_source, &j));)
			add_pair(query, source, target);
}

/* The group has no members, so a query that names a source finds nothing. */
static void add_multicast_path(struct sa_query *query)
{
	uint8_t group[SIZEOF_MCMemberRecord] = { 0 };
	struct ml_span record = sa_draft(query);
	unsigned int best[BOUNDS];

	sa_broadcast_group(ML_SPAN(group));
	ml_copy(ml_bytes(record, PathRecord_DGID), ml_bytes(ML_SPAN(group), MCMemberRecord_MGID));
	ml_set(record, PathRecord_DLID, ml_get(ML_SPAN(group), MCMemberRecord_MLID));
	ml_set(record, PathRecord_P_Key, ml_get(ML_SPAN(group), MCMemberRecord_P_Key));
	ml_set(record, PathRecord_NumbPath, 1);
	best[BOUND_MTU] = (unsigned int)ml_get(ML_SPAN(group), MCMemberRecord_MTU);
	best[BOUND_RATE] = (unsigned int)ml_get(ML_SPAN(group), MCMemberRecord_Rate);
	best[BOUND_LIFE_TIME] = (unsigned int)ml_get(ML_SPAN(group), MCMemberRecord_PacketLifeTime);

	sa_filter_ignore(&query->filter, PathRecord_ServiceID);
	sa_filter_ignore(&query->filter, PathRecord_Reversible);
	sa_filter_ignore(&query->filter, PathRecord_NumbPath);
	for (size_t i = 0; i < BOUNDS; i++) {
		ml_set(record, bounds[i].selector->bits, Selector_Exactly);
		ml_set(record, bounds[i].value->bits, best[i]);
		sa_filter_ignore(&query->filter, bounds[i].selector->bits);
		sa_filter_ignore(&query->filter, bounds[i].value->bits);
	}
	sa_offer(query, record);
}

/* Its two halves have a component bit each. */
static bool names_half_a_service_id(const struct sa_query *query)
{
	uint64_t halves = query->components >> FIELD_PathRecord_ServiceID->component;

	return (halves ^ halves >> 1) & 1;
}

void sa_collect_paths(struct sa_query *query)
{
	uint64_t p_key = asked_or(query, FIELD_PathRecord_P_Key, ML_DEFAULT_PKEY);

	if (!sa_bound_is_valid(query, bounds[BOUND_MTU]) ||
	    !sa_bound_is_valid(query, bounds[BOUND_RATE]))
		query->status = SAStatus_InvalidRequest;
	else if (names_half_a_service_id(query))
		query->status = SAStatus_InsufficientComponents;
	else if (sa_names(query, FIELD_PathRecord_DGID) &&
		 ml_bytes(query->asked, PathRecord_DGID).data[0] == MULTICAST_GID_BYTE)
		add_multicast_path(query);
	else if ((p_key | PKEY_FULL_MEMBER) == ML_DEFAULT_PKEY)
		add_unicast_paths(query);
}
