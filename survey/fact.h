/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The one place that turns answers and SA records into facts about a node or a port. */
#ifndef MADLAB_SURVEY_FACT_H
#define MADLAB_SURVEY_FACT_H

#include "codec/schema.h"
#include "survey/place.h"

enum fact_kind {
	/* Of a node. */
	FACT_NODE_INFO,
	FACT_DESCRIPTION,
	FACT_SWITCH_INFO,
	FACT_SM_INFO,
	FACT_PERF_CLASS,
	FACT_GENERAL_INFO,
	/* Of a port. */
	FACT_PORT_INFO,
	FACT_FEC,
	FACT_FDR10,
	FACT_COUNTERS,
	FACT_EXTENDED_COUNTERS,
	FACT_SPEED_COUNTERS,
	FACT_LINK,
	/* Parts of tables. A port keeps no image of these. */
	FACT_ROUTES,
	FACT_LANES,
	FACT_PATH,
	FACT_KINDS,
};

struct fact {
	enum fact_kind kind;
	struct ml_span image; /* the whole attribute, in the layout of its kind */
	struct place place;   /* of the node that it is about */
	uint32_t requester;   /* the kernel's half of the TID, which tells agents apart */
	/*
	 * For NodeInfo, the port that the request came in by. Else the port that was asked about,
	 * where 0 on an adapter means that same port.
	 */
	unsigned int port;
	/* Of a table: a block number, an SLtoVLMappingTableModifier, or a path's DLID. */
	uint32_t part;
};

const struct ml_layout *fact_layout(enum fact_kind kind);

/* CLASS_Subn stands for both SMP classes. */
uint8_t fact_class(enum fact_kind kind);

static inline bool fact_is_of_port(enum fact_kind kind)
{
	return kind >= FACT_PORT_INFO && kind <= FACT_LINK;
}

static inline bool fact_is_of_table(enum fact_kind kind)
{
	return kind >= FACT_ROUTES;
}

/* A survey may be written to a file that is handed on, so it keeps no M_Key or SM_Key. */
void fact_erase_keys(enum fact_kind kind, struct ml_span image);

/* Takes a response with a good status that came from @place. False if it tells nothing. */
bool fact_of_answer(struct ml_span mad, const struct place *place, struct fact *fact);

/* Takes one record of an answer from the SA, and returns how many facts it holds. */
#define RECORD_MAX_FACTS 2
size_t facts_of_record(uint16_t attribute, struct ml_span record,
		       struct fact facts[RECORD_MAX_FACTS]);

#endif
