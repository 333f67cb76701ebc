/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the files that walk a subnet share. */
#ifndef MADLAB_SURVEY_LIVE_WALKER_H
#define MADLAB_SURVEY_LIVE_WALKER_H

#include "survey/live/walk.h"

/* A directed path to a node. A switch is explored by one, an adapter by one for each port. */
struct visit {
	struct visit *next;	      /* in the order that they were made */
	struct visit *parent;	      /* one hop short; NULL for the local node */
	struct survey_port *arrival;  /* the port that it comes in by; NULL without a NodeInfo */
	struct mad_route *redirected; /* to its PMA, if that is elsewhere */
	const char *unanswered;	      /* the first attribute that was missed */
	uint32_t mask;		      /* these three are from the PortInfo of the end port */
	uint16_t mask2, lid;
	uint8_t exit, hops; /* the parent's port, and the length of the path */
	bool has_fdr10;
	bool takes_gmps;
};

/* A Get that is yet to be sent or answered. */
struct walk_question {
	struct walk_question *next;
	struct visit *visit; /* for NodeInfo, that of the node before, or NULL */
	uint32_t tid;
	uint16_t port;	       /* the block of a table; for NodeInfo, the port to leave by */
	uint8_t kind;	       /* an enum fact_kind */
	uint8_t redirects : 7; /* that its route had come through */
	bool with_extended_speeds : 1;
};

struct walker {
	struct survey *survey;
	struct mad_port *port;
	const struct walk_options *options;
	struct ml_log *log;
	struct ml_arena arena;
	struct visit *first_visit, *last_visit;
	struct walk_question *first, *last, *spare;
	struct walk_question *under_way[WALK_MAX_WINDOW];
	unsigned int under_way_count;
	unsigned int replies; /* so far, which is the survey's time */
	struct survey_image *latest[FACT_KINDS];
	const struct survey_node *latest_port_info_node;
	unsigned int firmware_timeouts; /* since the last such answer */
	bool has_no_room, sa_is_silent;
};

/* Zeroed memory that lasts as long as the walk. NULL if there is none. */
static inline void *walker_allocate(struct walker *walker, size_t size)
{
	void *memory = ml_arena_alloc(&walker->arena, 1, size);

	walker->has_no_room |= !memory;
	return memory;
}

/* walk.c: what the outcome of a question leads to. */
void walker_on_answer(struct walker *walker, const struct walk_question *question,
		      struct ml_span image);
void walker_on_no_answer(struct walker *walker, const struct walk_question *question,
			 bool timed_out);

/* walk_questions.c */

/* Questions go out in the order that they came up, which keeps paths short. */
void walker_ask(struct walker *walker, struct visit *visit, enum fact_kind kind, unsigned int port,
		bool with_extended_speeds);
/* Sends questions, and those that their answers lead to, until none is left. */
int walker_run(struct walker *walker);
struct mad_route visit_path(const struct visit *visit);

/* walk_images.c: gives @port a copy of an attribute that has just come. */
void walker_keep_image(struct walker *walker, struct survey_port *port, enum fact_kind kind,
		       struct ml_span answer);
/* Moves the ports' lists of images from the walker's arena to the survey's. False if no memory. */
bool walker_share_image_lists(struct survey *survey);

/* walk_silent.c: warns of each node that left a question unanswered. */
void walker_report_silent(struct walker *walker);

#endif
