/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The built-in manager's subnet administration: a query, and the records that it collects. */
#ifndef MADLAB_SIM_AGENTS_SA_H
#define MADLAB_SIM_AGENTS_SA_H

#include "codec/schema.h"
#include "sim/agents/manager.h"

/* The most that a reply may hold, in bytes. A longer table gets SAStatus_NoResources. */
#define SA_TABLE_MAX (256U << 20)

/* What a MAD has room for. */
#define SA_RECORD_MAX 200

#define DEFAULT_PACKET_LIFE_TIME 18

/* A record matches if it equals @wanted in every bit of @compared. */
struct sa_filter {
	uint8_t wanted[SA_RECORD_MAX];
	uint8_t compared[SA_RECORD_MAX];
};

struct sa_query {
	struct subnet subnet;
	struct ml_span asked; /* the record in the request */
	struct sa_filter filter;
	uint64_t components;
	bool is_get;	     /* rather than a GetTable */
	bool is_trusted;     /* it carries the SM_Key */
	unsigned int status; /* an SAStatus; any but OK ends the search */

	uint8_t *reply; /* room for the headers, then the records */
	size_t stride, count, room;
};

/* With @has_bits, a capability mask matches any that has all of its bits. */
void sa_filter_init(struct sa_filter *filter, const struct ml_layout *layout, struct ml_span asked,
		    uint64_t components, bool has_bits);
void sa_filter_ignore(struct sa_filter *filter, struct ml_bits field);

/* @record is padded to a multiple of 8 bytes. */
bool sa_filter_matches(const struct sa_filter *filter, struct ml_span record);

/* Whether the filter compares @field, of up to 64 bits. */
ML_INLINE bool sa_filter_compares(const struct sa_filter *filter, struct ml_bits field)
{
	return ml_get(ML_SPAN(filter->compared), field);
}

/* Whether a record with @value in @field could match, which saves building those that cannot. */
ML_INLINE bool sa_filter_allows(const struct sa_filter *filter, struct ml_bits field,
				uint64_t value)
{
	return !((value ^ ml_get(ML_SPAN(filter->wanted), field)) &
		 ml_get(ML_SPAN(filter->compared), field));
}

/* Whether the component mask names @field, of the record itself. */
static inline bool sa_names(const struct sa_query *query, const struct ml_field *field)
{
	return query->components >> field->component & 1;
}

/* A blank record at the end of the reply. It is empty, and the status set, if there is no room. */
struct ml_span sa_draft(struct sa_query *query);

/* Keeps the draft if it matches the query's filter, and says whether it did. */
bool sa_offer(struct sa_query *query, struct ml_span draft);

/* Keeps the draft. */
void sa_keep(struct sa_query *query);

/* Each of these adds the records that match. The first does nothing for an unknown @attribute. */
void sa_collect_port_records(struct sa_query *query, uint16_t attribute);
void sa_collect_paths(struct sa_query *query);
void sa_collect_groups(struct sa_query *query);

/* The IPoIB broadcast group's MCMemberRecord. It is the only group, and has no members. */
void sa_broadcast_group(struct ml_span record);

/* An MTU, rate or lifetime of a record, and the selector that says how a query compares it. */
struct sa_bound {
	const struct ml_field *selector, *value;
};

/* Whether the query has no such bound, or one that names a real MTU or rate. */
bool sa_bound_is_valid(const struct sa_query *query, struct sa_bound bound);

/* The greatest code, up to @best, that meets the query's bound. Negative if there is none. */
int sa_bound_choose(const struct sa_query *query, struct sa_bound bound, unsigned int best);

#endif
