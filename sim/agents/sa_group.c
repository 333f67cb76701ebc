// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The SA's multicast groups: just the IPoIB broadcast group, with opensm's default values. */
#include "sim/agents/sa.h"

#define BROADCAST_Q_KEY 0x0b1b
#define BROADCAST_MBPS 10000

/* RFC 4391: link-local scope, the IPv4 signature, and the default partition. */
static const uint8_t broadcast_mgid[] = { 0xff, 0x12, 0x40, 0x1b, 0xff, 0xff, 0,    0,
					  0,	0,    0,    0,	  0xff, 0xff, 0xff, 0xff };

void sa_broadcast_group(struct ml_span record)
{
	ml_copy(ml_bytes(record, MCMemberRecord_MGID), ML_SPAN(broadcast_mgid));
	ml_set(record, MCMemberRecord_Q_Key, BROADCAST_Q_KEY);
	ml_set(record, MCMemberRecord_MLID, ML_LID_FIRST_MULTICAST);
	ml_set(record, MCMemberRecord_MTUSelector, Selector_Exactly);
	ml_set(record, MCMemberRecord_MTU, MTU_2048);
	ml_set(record, MCMemberRecord_P_Key, ML_DEFAULT_PKEY);
	ml_set(record, MCMemberRecord_RateSelector, Selector_Exactly);
	ml_set(record, MCMemberRecord_Rate, ml_rate_code(BROADCAST_MBPS));
	ml_set(record, MCMemberRecord_PacketLifeTimeSelector, Selector_Exactly);
	ml_set(record, MCMemberRecord_PacketLifeTime, DEFAULT_PACKET_LIFE_TIME);
	ml_set(record, MCMemberRecord_Scope, Scope_LinkLocal);
}

void sa_collect_groups(struct sa_query *query)
{
	const struct sa_bound bounds[] = {
		{ FIELD_MCMemberRecord_MTUSelector, FIELD_MCMemberRecord_MTU },
		{ FIELD_MCMemberRecord_RateSelector, FIELD_MCMemberRecord_Rate },
		{ FIELD_MCMemberRecord_PacketLifeTimeSelector,
		  FIELD_MCMemberRecord_PacketLifeTime },
	};
	struct ml_span record = sa_draft(query);

	sa_broadcast_group(record);
	for (size_t i = 0; i < ML_COUNT(bounds); i++) {
		unsigned int value = (unsigned int)ml_get(record, bounds[i].value->bits);

		if (!sa_bound_is_valid(query, bounds[i]))
			query->status = SAStatus_InvalidRequest;
		if (sa_bound_choose(query, bounds[i], value) != (int)value)
			return;
		sa_filter_ignore(&query->filter, bounds[i].selector->bits);
		sa_filter_ignore(&query->filter, bounds[i].value->bits);
	}
	/* A trusted query lists members rather than groups. */
	if (!query->is_trusted && !sa_names(query, FIELD_MCMemberRecord_PortGID))
		sa_offer(query, record);
}
