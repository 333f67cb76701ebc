/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * Fills a survey from facts that come in any order and by any route. An answer seldom says which
 * node it is from, so each is first filed under its place, and collector_finish() then works out
 * which node is at each place.
 */
#ifndef MADLAB_SURVEY_COLLECTOR_H
#define MADLAB_SURVEY_COLLECTOR_H

#include "survey/survey.h"

struct answer {
	struct answer *next;
	struct responder *responder;
	struct survey_image *image;
	uint8_t kind;
	uint8_t port;
};

/* The latest answer for one part of a table. */
struct table_part {
	struct table_part *older, *newer;
	struct responder *responder;
	uint32_t number; /* as in struct fact */
	uint8_t kind;
	uint8_t bytes[]; /* the attribute, but of a path only its SL */
};

/* Whoever answers at one place: a LID, a requester's own port, or one hop on from another. */
struct responder {
	struct responder *next;
	struct responder *parent; /* the hop before */
	const struct survey_image *node_info;
	struct survey_port *arrival; /* the port that requests come in by, once it is known */
	uint64_t time;		     /* of the last answer that came from it or through it */
	uint32_t id;
	uint16_t lid;	      /* 0 unless it is known by one */
	uint8_t exit;	      /* the parent's port */
	uint8_t link_arrival; /* where a LinkRecord says that the hop ends */
};

/* Start with { .survey = survey }. */
struct collector {
	struct survey *survey;
	struct ml_arena arena;
	struct ml_index lids, paths, origins, agents, questions, parts;
	struct responder *first, *last;
	struct responder *origin, *first_origin; /* where directed paths start */
	struct answer *answers;
	struct table_part *oldest_part, *newest_part;
	uint64_t time;
	uint32_t responder_count;
	bool out_of_memory;
};

/*
 * Keeps the latest answer to each question, without its keys. An agent that has not shown where its
 * directed paths start replaces nothing but parts of tables.
 */
void collector_add(struct collector *collector, const struct fact *fact);

/* Adds the nodes, cables and images to the survey. Fails if there is no node. */
int collector_finish(struct collector *collector, const struct ml_log *log);
void collector_free(struct collector *collector);

/* The last step of collector_finish(), once the responders are matched with nodes. */
void collector_fill_tables(struct collector *collector);

#endif
