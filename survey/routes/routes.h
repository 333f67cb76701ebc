/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * Follows the forwarding tables of a survey. A host is a cabled port, with a LID, of an adapter or
 * a router. A path leads from one host to one LID of another, so a pair has 2^LMC of them.
 */
#ifndef MADLAB_SURVEY_ROUTES_ROUTES_H
#define MADLAB_SURVEY_ROUTES_ROUTES_H

#include "survey/survey.h"

/* How a path ends. All after ROUTE_UNKNOWN are faults. */
enum route_end {
	ROUTE_DELIVERED,
	ROUTE_UNKNOWN,	    /* the sources lack an entry or a cable */
	ROUTE_NO_ENTRY,	    /* a switch has no route for the LID */
	ROUTE_DEAD_PORT,    /* it forwards to a port that is down, not active or missing */
	ROUTE_MISDELIVERED, /* it forwards to a port that does not have the LID */
	ROUTE_LOOP,	    /* switches forward it in a circle */
	ROUTE_UNROUTED,	    /* most switches have no route for the LID */
	ROUTE_CUT_OFF,	    /* links that are down part some hosts from the rest */
};

/* A cable in one direction. */
struct route_link {
	const struct survey_port *port; /* that sends */
	uint64_t paths;			/* only among the busiest links */
	uint8_t lane;			/* only in a credit loop that was judged by path SLs */
};

/* One cause of unreachable pairs. */
struct route_fault {
	enum route_end cause;
	/* Where to look: the switch's exit, or its port 0; for ROUTE_UNROUTED, the destination. */
	const struct survey_port *port;
	uint64_t paths;
	uint32_t lid_count; /* of the destinations; for ROUTE_CUT_OFF, the hosts that are cut off */
	const struct survey_port *source, *destination; /* one of the pairs */
	uint16_t lid;					/* of @destination */
	struct route_link *loop;			/* for ROUTE_LOOP */
	size_t loop_length;
};

enum credit_verdict {
	CREDIT_NO_LOOP,	 /* among the routes that are known */
	CREDIT_UNJUDGED, /* a cycle on one lane, which SLs that no source gives may break */
	CREDIT_LOOP,
};

struct credit_loop {
	enum credit_verdict verdict;
	const char *reason; /* for the verdict, as a clause */
	struct route_link *links;
	size_t length;
	bool has_lanes;
};

/* Longer paths are counted with those of this length. */
#define ROUTES_MAX_HOPS 64
#define ROUTES_BUSIEST 10

struct routes_report {
	struct ml_arena arena;
	uint32_t hosts, switches, switches_with_tables;
	uint32_t unplaced_ports; /* of adapters: no source gives the LID, or the cable */
	uint32_t subnets;	 /* groups of hosts that no cable joins; no pair spans two */
	uint64_t pairs, unreachable_pairs, unknown_pairs; /* A to B and B to A are two */
	uint64_t lost_switch_paths;	    /* from hosts to switches' own LIDs; not faults */
	uint64_t hops[ROUTES_MAX_HOPS + 1]; /* delivered paths, by the cables that they cross */
	struct route_fault *faults;	    /* those with the most paths first */
	size_t fault_count;
	struct credit_loop credit;
	struct route_link busiest[ROUTES_BUSIEST]; /* between switches */
	size_t busiest_count;
};

/* Whether any switch has a table. If none does, there is nothing to analyse. */
bool routes_are_known(const struct survey *survey);

/* The report points into @survey. Free it after a failure too, which is a lack of memory. */
int routes_analyse(const struct survey *survey, struct routes_report *report,
		   struct ml_error *error);
void routes_report_free(struct routes_report *report);

/* Whether opensm has such an engine, and if so whether it spreads paths over lanes. */
bool routes_engine_is_known(const char *name, bool *uses_lanes);

/* One sentence, to follow "unreachable" or "credit-loop". Unescaped; free it. NULL if no memory. */
char *route_fault_text(const struct route_fault *fault);
char *credit_loop_text(const struct credit_loop *loop);

#endif
