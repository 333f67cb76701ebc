/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the readers of ibnetdiscover's formats share. */
#ifndef MADLAB_SURVEY_TEXT_RECORDS_H
#define MADLAB_SURVEY_TEXT_RECORDS_H

#include "survey/text/format.h"

#define DUMP_MAX_PORT_LINES (1 << 20)

/* A port's line, kept until the end because it may name a node that comes later. */
struct dump_port {
	struct dump_port *next;
	struct survey_node *node;
	const char *peer_name, *peer_description;
	uint64_t guid, peer_guid; /* of the ports */
	uint32_t line;
	uint16_t lid, peer_lid;
	struct ml_rates rate;
	uint8_t number, peer_number;
	uint8_t lmc, vl_cap;
	bool has_lmc;
};

struct dump {
	struct survey *survey;
	struct ml_log *log;
	struct ml_arena arena;
	struct ml_index names;
	struct dump_port *first, *last;
	uint64_t origin; /* the GUID of the node that the dump was taken from */
	unsigned int line, port_count;
	bool has_rates;
};

/* A copy of @node in the survey, or the one that has its name already. NULL on failure. */
struct survey_node *dump_add_node(struct dump *dump, const struct survey_node *node);

/* Notes what a line says of its own port, which the node is given if it lacks it. */
int dump_describe_port(struct dump *dump, const struct dump_port *port);

/* The same, and keeps the line for dump_add_links(). */
int dump_add_port(struct dump *dump, const struct dump_port *port);
int dump_too_many_ports(const struct dump *dump);

/* Cables the ports, and adds the nodes that only their peers' lines describe. */
int dump_add_links(struct dump *dump);

/* The GUID in a name such as "H-0002c90300000100", else 0. */
uint64_t dump_guid_in_name(const char *name);

/* Takes "4xNDR" or "4x NDR". Either half may be question marks. */
bool dump_take_rate(struct cursor *cursor, struct ml_rates *rate);

/* The usual format, which ibsim's extends. */
struct net_scanner {
	struct survey_node next; /* what the lines before a node's own have said */
	uint64_t next_port0_guid;
	struct survey_node *current; /* whose port lines follow */
	uint64_t next_guid[NodeType_Router + 1];
	uint64_t base_guid[NodeType_Router + 1];
	bool guid_given;
	uint8_t enabled[SIZEOF_PortInfo]; /* ibsim's width=, speed= and extspeed= */
};

void net_scanner_init(struct net_scanner *scanner);
int net_scan_line(struct dump *dump, struct net_scanner *scanner, struct cursor line);

/* The format of `ibnetdiscover -p`. */
struct list_scanner {
	struct list_end *first, *last;
	struct ml_index port_guids;
	unsigned int count;
};

/* 1 if the line is of this format, else 0, or -1 on failure. */
int list_scan_line(struct dump *dump, struct list_scanner *scanner, struct cursor line);
int list_gather_nodes(struct dump *dump, const struct list_scanner *scanner);

#endif
