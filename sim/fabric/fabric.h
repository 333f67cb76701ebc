/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* A fabric: nodes, ports and cables in one shared mapping that every client works on directly. */
#ifndef MADLAB_SIM_FABRIC_FABRIC_H
#define MADLAB_SIM_FABRIC_FABRIC_H

#include <limits.h>

#include "base/error.h"
#include "base/index.h"
#include "codec/device/device.h"
#include "codec/link.h"
#include "codec/mad.h"
#include "sim/fabric/clock.h"
#include "sim/fabric/mutex.h"

#define NODE_NAME_MAX 255

/* An offset in the mapping, which lies at another address in each process. 0 is none. */
typedef uint32_t ref_t;

/* The size of each object is rounded up to this. */
#define FABRIC_ALIGNMENT 16

#define FEC_AUTO 0xff

/* What one end of a link can do. The Supported fields and capability masks follow from it. */
struct capability {
	uint16_t speeds; /* a set of enum ml_speed */
	uint8_t widths;	 /* a set of enum ml_width */
	uint8_t fec;	 /* a FECModeActive value, or FEC_AUTO for what is usual at the speed */
};

/* Packets of verbs programs, and their 4-byte words. */
struct data_count {
	uint64_t packets, words;
};

/* What a port needs only once it carries data, whether of verbs programs or of `ctl traffic`. */
struct port_data {
	struct data_count sent;
	struct data_count received_bias; /* see port_data_received() */
	uint64_t busy_until; /* fabric_now() at which the data that was given to it has left */
	ref_t load;	     /* see traffic.c */
};

/* Ports are most of a fabric's memory, and most of the time that a start or a sweep takes. */
struct port {
	uint8_t info[SIZEOF_PortInfo];
	uint64_t guid;
	uint64_t lease_end; /* fabric_now() at which the M_Key lease ends; 0 if none runs */
	uint64_t mads_sent;
	uint64_t received_bias; /* see port_mads_received() */
	ref_t peer;		/* the far end of the cable, whether or not the link is up */
	ref_t routed_peer;	/* the same, as the built-in manager last saw it; none if down */
	ref_t counters;
	ref_t data;   /* a struct port_data, or none */
	ref_t stored; /* the attributes that were written; see store.h */
	uint32_t times_downed;
	struct capability capability;
	struct ml_rates cable; /* a limit on the link; an empty set is none */
	uint8_t number;
	uint8_t speed, width, fec; /* what the link trained to; ML_SPEEDS and ML_WIDTHS if down */
	bool unplugged;
	bool fdr10_disabled;
	bool has_faults;
	bool had_issm; /* when its lock was last looked at */
};

/* The ports of one node from @first to @last. */
struct port_range {
	struct port *first, *last;
};

struct node {
	uint8_t info[SIZEOF_NodeInfo];
	uint8_t description[SIZEOF_NodeDescription];
	uint64_t guid;
	ref_t name;
	ref_t model;
	ref_t host_name;    /* none if nothing names its host */
	ref_t device_name;  /* in its host, such as mlx5_4; none if nothing names it */
	ref_t next_in_host; /* a ring of the adapters of one host; none if it is alone */
	ref_t next;
	ref_t switch_state;
	ref_t verbs;		 /* see sim/host/resources.h */
	ref_t faults;		 /* of the node and its ports; none once all have ended */
	uint32_t counter_writes; /* tells a reader that counters were set under it */
	uint32_t index;
	uint8_t type;
	uint8_t port_count;
	bool is_first_in_host;
	struct port ports[]; /* by number; only a switch uses ports[0] */
};

struct switch_state {
	uint8_t info[SIZEOF_SwitchInfo];
	uint32_t index;	      /* among the switches */
	ref_t written_blocks; /* of the linear forwarding table, by number */
	ref_t routes_here;    /* the built-in manager's way here from each switch */
};

/* A device as a fabric keeps it, with the images that new nodes start from. */
struct model {
	ref_t next;
	uint8_t node_info[SIZEOF_NodeInfo];
	uint8_t switch_info[SIZEOF_SwitchInfo];
	uint8_t end_port_info[SIZEOF_PortInfo];
	uint8_t external_port_info[SIZEOF_PortInfo];
	struct ml_device device;
};

/* The link that the holder of the lock is changing, noted first in case the holder dies. */
struct link_change {
	ref_t port; /* none between changes */
	ref_t peer; /* what it is to be cabled to */
	struct ml_rates cable;
	bool unplugged;
};

#define MAX_CHANGED_PORTS 16

/* What the built-in manager has to catch up with. See subnet.h. */
struct sweep_list {
	bool is_due;
	bool is_partial; /* only the links of @ports can differ from what it last saw */
	bool routes_due; /* it has found a link or a LID changed, and has yet to route anew */
	uint32_t port_count;
	ref_t ports[MAX_CHANGED_PORTS];
};

/* The start of the mapping. */
struct fabric_header {
	char magic[8];
	char build[56];
	uint32_t capacity; /* of the mapping */
	uint32_t backed;   /* bytes that the file holds */
	uint32_t used;
	int32_t no_room_errno; /* why the fabric last failed to grow; 0 if it never has */
	uint32_t process_count;
	struct mutex lock; /* see lock.h */
	struct link_change link_change;
	struct mutex routes_lock; /* for sharing the built-in manager's routes */
	uint32_t node_count, switch_count, port_count;
	ref_t first_node, last_node;
	ref_t models;
	ref_t schema_files; /* see schemas.h */
	ref_t schema;	    /* packed; none if it is the built-in one */
	uint32_t schema_size;
	ref_t default_node;
	ref_t lid_owners; /* the end port of each LID, as the built-in manager assigned them */
	ref_t clients;
	ref_t manager; /* the end port of the built-in manager; none once it has stepped aside */
	uint32_t route_epoch; /* 0 if the built-in manager never routed */
	uint32_t top_lid;
	struct sweep_list sweep;
	uint32_t faults; /* how many nodes have any */
	ref_t spare_faults, flapping_faults;
	ref_t flows, loads; /* see traffic.c */
	ref_t tamper;
	ref_t capture;
	uint64_t next_flap; /* fabric_now() of the next timed link change; 0 if none */
	uint64_t seed;
	uint64_t started_at; /* fabric_now(); 0 while the fabric is being built */
	uint32_t traps_sent;
	uint32_t doorbell; /* see doorbell.h */
	bool changes_watched;
	bool traffic_due;	 /* a link or a route has changed, and traffic has yet to follow */
	bool has_written_routes; /* some switch may have a written block that counts */
	bool is_restoring;	 /* see baseline.h */
	bool has_hosts;		 /* see hosts.h */
	bool ended;
	char source[256]; /* what it was made from, for `madlab ls` */
};

/* A page that is all zeros in the child of a fork. See process.c. */
struct process {
	uint32_t id;
	uint32_t descriptor_id; /* in place of @id, for as long as a descriptor stays open */
	void *id_page;
};

/* One process's handle. */
struct fabric {
	struct fabric_header *header;
	size_t mapped;
	const struct ml_schema *schema; /* the built-in one, with the user's files added */
	struct ml_schema *unpacked;	/* the same, if this handle owns it */
	const struct ml_class *classes[UINT8_MAX + 1]; /* fabric_class()'s cache */
	struct process *process;
	struct switch_graph *graph;    /* route.c's cache */
	struct ml_index ports_by_guid; /* the built-in manager's cache */
	struct ml_index nodes_by_name; /* find.c's cache */
	unsigned int guid_searches;    /* how often that cache has missed */
	struct pending_trap *traps;
	size_t trap_count, trap_room;
	char directory[PATH_MAX - 64];
};

/* For a reference that is never none. */
ML_INLINE void *fabric_object(const struct fabric *fabric, ref_t ref)
{
	return (char *)fabric->header + ref;
}

ML_INLINE void *fabric_at(const struct fabric *fabric, ref_t ref)
{
	return ref ? fabric_object(fabric, ref) : NULL;
}

ML_INLINE ref_t fabric_ref(const struct fabric *fabric, const void *object)
{
	return object ? (ref_t)((const char *)object - (const char *)fabric->header) : 0;
}

ML_INLINE bool node_is_switch(const struct node *node)
{
	return node->type == NodeType_Switch;
}

/* NULL if the node has no such port. */
ML_INLINE struct port *node_port(const struct node *node, uint64_t number)
{
	if (number > node->port_count || (number == 0 && !node_is_switch(node)))
		return NULL;
	return (struct port *)&node->ports[number];
}

ML_INLINE struct node *port_node(const struct port *port)
{
	return (struct node *)((char *)(port - port->number) - offsetof(struct node, ports));
}

/* The port that holds the LID, the GUID and the masks: port 0 on a switch, else @port. */
ML_INLINE struct port *end_port(const struct port *port)
{
	struct node *node = port_node(port);

	return node_is_switch(node) ? &node->ports[0] : (struct port *)port;
}

ML_INLINE struct port *port_peer(const struct fabric *fabric, const struct port *port)
{
	return fabric_at(fabric, port->peer);
}

ML_INLINE uint64_t port_get(const struct port *port, struct ml_bits port_info_field)
{
	return ml_get(ML_SPAN(port->info), port_info_field);
}

ML_INLINE void port_set(struct port *port, struct ml_bits port_info_field, uint64_t value)
{
	ml_set(ML_SPAN(port->info), port_info_field, value);
}

/* These change a field of PortInfo without the lock. It must lie within one aligned 32-bit word. */
void port_count_violation(struct port *port, struct ml_bits counter);
void port_clear_atomically(struct port *port, struct ml_bits field);

/* The base LID by which @port is reached: on a switch, that of port 0. */
ML_INLINE uint16_t port_lid(const struct port *port)
{
	return (uint16_t)port_get(end_port(port), PortInfo_LID);
}

/* Whether an end port answers to @lid, given its LMC. */
ML_INLINE bool port_has_lid(const struct port *end, uint16_t lid)
{
	uint64_t base = port_get(end, PortInfo_LID);

	return base && lid <= ML_LID_MAX_UNICAST &&
	       (lid ^ base) >> port_get(end, PortInfo_LMC) == 0;
}

/* Whether the physical link is up, whatever its logical state. */
ML_INLINE bool port_is_linked(const struct port *port)
{
	return port->speed != ML_SPEEDS;
}

/* A MAD is counted once, where it leaves; what a port received is what its peers sent. */
static inline uint64_t port_mads_received(const struct fabric *fabric, const struct port *port)
{
	const struct port *peer = port_peer(fabric, port);

	return port->received_bias +
	       (peer ? __atomic_load_n(&peer->mads_sent, __ATOMIC_RELAXED) : 0);
}

/* NULL if the port has never carried data. */
static inline struct port_data *port_find_data(const struct fabric *fabric, const struct port *port)
{
	return fabric_at(fabric, __atomic_load_n(&port->data, __ATOMIC_ACQUIRE));
}

/* Finds or makes it. NULL if there is no room. Needs no lock. */
struct port_data *port_make_data(struct fabric *fabric, struct port *port);

/* Data is counted as MADs are. A @port of NULL has sent none. */
struct data_count port_data_sent(const struct fabric *fabric, const struct port *port);
struct data_count port_data_received(const struct fabric *fabric, const struct port *port);

static inline const char *node_name(const struct fabric *fabric, const struct node *node)
{
	return fabric_object(fabric, node->name);
}

static inline const struct model *node_model(const struct fabric *fabric, const struct node *node)
{
	return fabric_object(fabric, node->model);
}

static inline const struct ml_device *node_device(const struct fabric *fabric,
						  const struct node *node)
{
	return &node_model(fabric, node)->device;
}

static inline uint64_t fabric_uptime(const struct fabric *fabric)
{
	return fabric_now() - fabric->header->started_at;
}

/* Only for a switch. */
ML_INLINE struct switch_state *switch_state(const struct fabric *fabric, const struct node *node)
{
	return fabric_object(fabric, node->switch_state);
}

#define for_each_node(node_, fabric)                                                      \
	for (struct node *node_ = fabric_at(fabric, (fabric)->header->first_node); node_; \
	     node_ = fabric_at(fabric, node_->next))

#define for_each_model(model_, fabric)                                                   \
	for (struct model *model_ = fabric_at(fabric, (fabric)->header->models); model_; \
	     model_ = fabric_at(fabric, model_->next))

/* A switch's port 0 is included. */
#define for_each_port(port_, node_)                                                       \
	for (struct port *port_ = (struct port *)&(node_)->ports[!node_is_switch(node_)]; \
	     port_ <= &(node_)->ports[(node_)->port_count]; port_++)

/* The file of a fabric, in the private directory that also holds its queues. */
#define FABRIC_FILE "fabric"

/* An empty fabric in @directory, which exists; in memory alone if that is NULL. */
struct fabric *fabric_create(const char *directory, struct ml_error *error);

/* Keeps no descriptor open. Refuses a fabric of another build, and one that has ended. */
struct fabric *fabric_open(const char *directory, struct ml_error *error);
void fabric_close(struct fabric *fabric);

/* Makes the packed schema of the header, if there is one, the handle's. */
int fabric_unpack_schema(struct fabric *fabric, struct ml_error *error);

/* Zeroed memory that lasts as long as the fabric. NULL, with errno, if no room. Needs no lock. */
void *fabric_alloc(struct fabric *fabric, size_t size);
void *fabric_alloc_or_fail(struct fabric *fabric, size_t size, struct ml_error *error);

/* The object at *@ref, which is allocated first if that is none. Needs no lock. */
void *fabric_alloc_once(struct fabric *fabric, ref_t *ref, size_t size);

/* Makes sure that the file system has room for @size bytes more. -1, with errno, if not. */
int fabric_reserve(struct fabric *fabric, size_t size);

/* Puts in @error why the fabric could not grow, from errno, and what to do. Returns -1. */
int fabric_fail_no_room(const struct fabric *fabric, struct ml_error *error);

/* Sets no_room_errno in the header, if @error, from any file of the fabric, means just that. */
void fabric_note_no_room(struct fabric *fabric, int error);

/* Sets how far a built fabric may grow, which is how much its clients map. */
void fabric_set_capacity(struct fabric *fabric);

/* Opens a file in the fabric's directory, by a bare system call. */
int fabric_open_in(const char *directory, const char *name, int flags);

/* The path of a file in the fabric's directory: @stem, then '-' and @number. */
void fabric_path(const struct fabric *fabric, char path[PATH_MAX], const char *stem,
		 uint64_t number);

/* Returns a descriptor for the fabric's file, or -1 if it has none or has ended. */
int fabric_open_file(const struct fabric *fabric);

#endif
