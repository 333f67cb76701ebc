/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What a dump says, gathered first because its lines name nodes that come later. */
#ifndef MADLAB_SIM_TOPOLOGY_DUMP_RECORDS_H
#define MADLAB_SIM_TOPOLOGY_DUMP_RECORDS_H

#include "codec/arena.h"
#include "sim/topology/dump/cursor.h"
#include "sim/topology/index.h"
#include "sim/topology/loader.h"

#define DUMP_MAX_PORT_LINES (1 << 20)

/* The best speed and width of one end, each as a set of one, or empty if the file has none. */
struct dump_rate {
	uint16_t speed;
	uint8_t width;
};

struct dump_port {
	struct dump_port *next;
	const char *peer_name, *peer_description;
	uint64_t guid, peer_guid; /* of the ports */
	uint32_t line;
	uint16_t lid, peer_lid;
	struct dump_rate rate;
	uint8_t number, peer_number;
	uint8_t lmc, vl_cap;
};

enum port0_kind {
	PORT0_UNKNOWN,
	PORT0_BASE,
	PORT0_ENHANCED
};

struct dump_node {
	struct dump_node *next;
	struct dump_port *ports; /* the last line first */
	struct node *node;
	const char *name, *description;
	uint64_t guid, system_guid, port0_guid;
	uint32_t line, oui;
	uint16_t id, lid;
	uint8_t type, port_count, lmc, port0_kind;
	bool is_inferred; /* from its peers' lines */
};

struct dump {
	struct loader *loader;
	struct ml_arena arena;
	struct index names;
	struct dump_node *first, *last;
	uint64_t origin; /* the GUID of the node that the dump was taken from */
	unsigned int line, port_count;
	bool has_rates;
};

/* A copy of @node in the dump, or the one that has its name already. NULL on failure. */
struct dump_node *dump_add_node(struct dump *dump, const struct dump_node *node);
int dump_add_port(struct dump *dump, struct dump_node *node, const struct dump_port *port);
int dump_too_many_ports(const struct dump *dump);

/* Adds the nodes that have no lines of their own, from what their peers' lines say. */
int dump_add_missing_peers(struct dump *dump);

/* The GUID in a name such as "H-0002c90300000100", else 0. */
uint64_t dump_guid_in_name(const char *name);

/* Takes "4xNDR" or "4x NDR". Either half may be question marks. */
bool dump_take_rate(struct cursor *cursor, struct dump_rate *rate);

/* The usual format, which ibsim's extends. */
struct net_scanner {
	struct dump_node next;	   /* what the lines before a node's own have said */
	struct dump_node *current; /* whose port lines follow */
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
	struct index port_guids;
	unsigned int count;
};

/* 1 if the line is of this format, else 0, or -1 on failure. */
int list_scan_line(struct dump *dump, struct list_scanner *scanner, struct cursor line);
int list_gather_nodes(struct dump *dump, const struct list_scanner *scanner);

int dump_build(struct dump *dump);

#endif
