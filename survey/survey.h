/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * What is known of a subnet, whatever it was learnt from: MADs (collector.h), text (text/) or a
 * walk of the live subnet (live/). Throughout, 0 or NULL means that the source did not tell.
 */
#ifndef MADLAB_SURVEY_SURVEY_H
#define MADLAB_SURVEY_SURVEY_H

#include "base/arena.h"
#include "base/index.h"
#include "base/log.h"
#include "codec/link.h"
#include "codec/mad.h"
#include "survey/fact.h"

/* How many kinds of fact have an image that a node keeps, and how many one that a port keeps. */
#define SURVEY_NODE_IMAGES FACT_PORT_INFO
#define SURVEY_PORT_IMAGES (FACT_LINK - FACT_PORT_INFO)

/* A whole attribute, as a node last gave it. */
struct survey_image {
	uint64_t time : 56; /* only for comparing: a later answer has a greater one */
	uint64_t cut : 8;   /* bytes at the end that are 0, and are not kept */
	uint8_t bytes[];
};

struct survey_port {
	struct survey_node *node;
	struct survey_port *peer;
	const struct survey_image **images; /* see survey_image() */
	struct survey_lanes *lanes;	    /* see lanes.h */
	uint64_t guid;			    /* of an end port, like the LID and the LMC */
	uint64_t link_time;		    /* when the link last carried an answer */
	struct ml_rates active;		    /* each set has one member */
	struct ml_rates possible;	    /* what a source says that the link could be */
	uint16_t lid;
	uint8_t lmc : 3;
	bool has_lmc : 1; /* some sources give base LIDs alone */
	uint8_t number;
	uint8_t state : 4;	    /* a PortState */
	uint8_t physical_state : 4; /* a PortPhysicalState */
	uint8_t mtu, mtu_cap;	    /* NeighborMTU and MTUCap, as PortInfo encodes them */
	uint8_t vl_cap;
};

enum port0_kind {
	PORT0_UNKNOWN,
	PORT0_BASE,
	PORT0_ENHANCED,
};

struct survey_node {
	struct survey_node *next;
	struct survey_port *ports; /* by number; only a switch uses ports[0] */
	const char *name;	   /* the one that a text file gave it */
	const char *description;
	const char *firmware;		    /* such as "28.39.1002" */
	const char *device;		    /* the one that a fabric file named */
	struct survey_routes *routes;	    /* of a switch; NULL if no entry is known */
	const struct survey_image **images; /* see survey_image() */
	uint64_t guid, system_guid;
	uint32_t index; /* counts the nodes from 0, for tables kept beside the survey */
	uint32_t line;	/* of the text file, where it first stands */
	uint32_t oui;
	uint16_t device_id;
	uint16_t port_room; /* elements of @ports */
	uint8_t type, port_count;
	uint8_t port0_kind;
	bool guid_is_guessed; /* from a port's GUID, which is all that the source gave */
	bool is_inferred;     /* from what its peers say, so it may have more ports */
};

/* Starts zeroed. */
struct survey {
	struct ml_arena arena;
	struct ml_index guids;
	struct survey_node *first_node, *last_node;
	struct survey_node *origin; /* the node from which the subnet was seen */
	const char *routing_engine; /* as opensm names it */
	uint32_t node_count, port_count;
	size_t unplaced_answers; /* from places that match no node */
	bool from_answers;	 /* so a missing image is a question that went unasked */
	bool without_counters;	 /* on purpose */
};

void survey_free(struct survey *survey);

/* Adds a copy of @node, with new ports. Its strings must last. NULL if there is no room. */
struct survey_node *survey_add_node(struct survey *survey, const struct survey_node *node);

/* Gives @node at least @port_count ports, which may move them. False if there is no room. */
bool survey_add_ports(struct survey *survey, struct survey_node *node, unsigned int port_count);

/* Points *@to at a copy of @text, unless that is NULL. False if there is no memory. */
bool survey_keep_text(struct survey *survey, const char **to, const char *text);

/* After one of those has failed, says why. Returns -1. */
int survey_fail_for_room(const struct survey *survey, const struct ml_log *log, unsigned int line);

static inline struct survey_node *survey_find_node(const struct survey *survey, uint64_t guid)
{
	return ml_index_find(&survey->guids, guid);
}

/* Cables two ports together, and unplugs whatever they were cabled to. */
void survey_connect(struct survey_port *a, struct survey_port *b);

/* Whether the last that was heard of a port's cable is one end saying that it is down. */
bool survey_link_is_down(const struct survey_port *port);

static inline bool survey_is_switch(const struct survey_node *node)
{
	return node->type == NodeType_Switch;
}

/* A switch's port 0, else port 1. It stands for the node as a whole. */
static inline struct survey_port *survey_first_port(const struct survey_node *node)
{
	return &node->ports[!survey_is_switch(node)];
}

/* The port that holds the LID and the GUID: port 0 on a switch, else @port. */
static inline struct survey_port *survey_end_port(const struct survey_port *port)
{
	return &port->node->ports[survey_is_switch(port->node) ? 0 : port->number];
}

/* NULL if the node has no such port. */
static inline struct survey_port *survey_port(const struct survey_node *node, unsigned int number)
{
	if (number > node->port_count || (number == 0 && !survey_is_switch(node)))
		return NULL;
	return &node->ports[number];
}

#define survey_for_each_node(node_, survey) \
	for (struct survey_node *node_ = (survey)->first_node; node_; node_ = node_->next)

#define survey_for_each_port(port_, node_)                         \
	for (struct survey_port *port_ = survey_first_port(node_); \
	     port_ <= &(node_)->ports[(node_)->port_count]; port_++)

/* The image of that kind, or NULL. Only a node's first port has those that are about the node. */
static inline const struct survey_image *survey_find_image(const struct survey_port *port,
							   enum fact_kind kind)
{
	const struct survey_node *node = port->node;

	if (kind < SURVEY_NODE_IMAGES)
		return node->images && port == survey_first_port(node) ? node->images[kind] : NULL;
	return port->images && kind < FACT_LINK ? port->images[kind - SURVEY_NODE_IMAGES] : NULL;
}

static inline bool survey_has(const struct survey_port *port, enum fact_kind kind)
{
	return survey_find_image(port, kind) != NULL;
}

static inline bool survey_has_images(const struct survey_port *port)
{
	return port->images || (port->node->images && port == survey_first_port(port->node));
}

/* Its bytes, which may lack their last zeros. Empty if the port never gave that attribute. */
struct ml_span survey_image(const struct survey_port *port, enum fact_kind kind);
/* When it did, or 0. */
uint64_t survey_image_time(const struct survey_port *port, enum fact_kind kind);

/* An image of zeros, of which the first @size bytes are kept. NULL if there is no memory. */
struct survey_image *survey_new_image(struct survey *survey, enum fact_kind kind, size_t size,
				      uint64_t time);
/* Keeps @image, which must last, unless the port has a later one. False if there is no memory. */
bool survey_set_image(struct survey *survey, struct survey_port *port, enum fact_kind kind,
		      const struct survey_image *image);
void survey_drop_port_image(struct survey_port *port, enum fact_kind kind);

/* The name that ibnetdiscover gives a node, such as "H-0002c90300000100". Returns @name. */
#define GUID_NAME_SIZE 19
const char *guid_name(char name[GUID_NAME_SIZE], uint8_t node_type, uint64_t guid);

/* images.c: what attributes tell. Those that return a bool are false if there is no room. */

/*
 * Finds or adds the node that a NodeInfo describes. *@arrival is the port that the request came in
 * by, or NULL if @info makes no sense.
 */
bool survey_read_node_info(struct survey *survey, struct ml_span info,
			   struct survey_port **arrival);

/* These fill in the members that the images of a port or a node tell. */
void survey_read_port_info(struct survey_port *port);
bool survey_read_firmware(struct survey *survey, struct survey_node *node);
bool survey_read_node(struct survey *survey, struct survey_node *node);

/* find.c */

/* How a managed switch starts its description, which is "MF0;NAME:MODEL/U1". */
#define MANAGED_SWITCH_PREFIX "MF0;"

/* What to call a node: its description, its name, or else its GUID name in @buffer. Unescaped. */
const char *survey_node_name(const struct survey_node *node, char buffer[GUID_NAME_SIZE]);

/* The end port that answers to @lid, with its LMC; NULL if none. It searches every port. */
struct survey_port *survey_find_lid(const struct survey *survey, unsigned int lid);

/* The same for all unicast LIDs, indexed by LID. The caller frees it. NULL if no memory. */
struct survey_port **survey_lid_owners(const struct survey *survey);

/* The LID in "4" or "lid:4", or else 0. */
uint64_t survey_parse_lid(const char *text);

/*
 * The node that a user means by a name, a description or its first word, a node or port GUID, or a
 * LID. *@port is the port if @text singles one out, else NULL. Fails unless exactly one node fits.
 */
struct survey_node *survey_lookup(const struct survey *survey, const char *text,
				  struct survey_port **port, struct ml_error *error);

/* forwarding.c: a switch's linear forwarding table. An entry is a port number, or one of these. */
#define SURVEY_NO_ROUTE 0xff
#define SURVEY_ROUTE_UNKNOWN 0x100

#define SURVEY_BLOCK_LIDS 64
#define SURVEY_ROUTE_BLOCKS ((ML_LID_MAX_UNICAST + 1) / SURVEY_BLOCK_LIDS)

struct survey_route_block {
	uint64_t known; /* bit N is for ports[N] */
	uint8_t ports[SURVEY_BLOCK_LIDS];
};

struct survey_routes {
	struct survey_route_block *blocks[SURVEY_ROUTE_BLOCKS]; /* NULL where nothing is known */
	uint16_t top; /* LinearFDBTop, above which no LID has a route; the last LID if not known */
};

static inline unsigned int survey_route(const struct survey_node *node, unsigned int lid)
{
	const struct survey_route_block *block;

	if (!node->routes)
		return SURVEY_ROUTE_UNKNOWN;
	if (lid > node->routes->top)
		return SURVEY_NO_ROUTE;
	block = node->routes->blocks[lid / SURVEY_BLOCK_LIDS];
	if (!block || !(block->known >> lid % SURVEY_BLOCK_LIDS & 1))
		return SURVEY_ROUTE_UNKNOWN;
	return block->ports[lid % SURVEY_BLOCK_LIDS];
}

/* These ignore a LID that is not unicast, and are false if there is no memory. */
bool survey_set_route(struct survey *survey, struct survey_node *node, unsigned int lid,
		      uint8_t port);
bool survey_set_route_block(struct survey *survey, struct survey_node *node, unsigned int number,
			    const uint8_t ports[SURVEY_BLOCK_LIDS]);
bool survey_set_route_top(struct survey *survey, struct survey_node *node, unsigned int top);

/* For a whole listing that leaves out the LIDs without a route: unknown entries become those. */
bool survey_complete_routes(struct survey *survey, struct survey_node *node, unsigned int first_lid,
			    unsigned int last_lid);

/* Lays copies of the entries that are known of @from, of any survey, over those of @to. */
bool survey_copy_routes(struct survey *survey, struct survey_node *to,
			const struct survey_node *from);

#endif
