/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Turns what a person asks for, a target and FIELD=VALUE, into a request. */
#ifndef MADLAB_SURVEY_LIVE_QUERY_H
#define MADLAB_SURVEY_LIVE_QUERY_H

#include "survey/live/mad_port.h"

struct query_target {
	struct mad_route route; /* unless one of the others is given */
	uint64_t guid;
	bool is_manager;
};

/* "lid:N", "guid:G", "dr:0,1,3" or "sm". */
int query_parse_target(const char *text, struct query_target *target, struct ml_error *error);

/* Gives @request its route, and the port that the modifier leaves open. This sends Gets. */
int query_address(struct mad_port *port, const struct query_target *target, bool has_modifier,
		  struct mad_request *request, struct ml_error *error);

/* The variant of the attribute in which the port answers @request. */
unsigned int query_variant(struct mad_port *port, const struct mad_request *request);

/* These take "FIELD=VALUE". query_where() fills in a Get, and query_set() a Set. */
int query_where(struct mad_request *request, const char *text, struct ml_error *error);
int query_set(struct mad_request *request, const char *text, struct ml_error *error);

/* Whether "FIELD=VALUE" names a key, and @attribute has no other that must stay masked. */
bool query_names_only_key(const struct ml_layout *attribute, const char *text);

/* Turns a Get, given its @answer, into a Set that changes nothing. */
void query_start_set(struct mad_request *request, struct ml_span answer);

#endif
