/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the readers of a fabric file's sections share. */
#ifndef MADLAB_SIM_TOPOLOGY_FILE_READER_H
#define MADLAB_SIM_TOPOLOGY_FILE_READER_H

#include "base/arena.h"
#include "base/index.h"
#include "base/yaml_tree.h"
#include "sim/topology/file/file.h"
#include "sim/topology/file/range.h"

struct file_reader {
	struct fabric *fabric;
	struct ml_log *log;
	struct ml_error *error;
	struct node_origin *origins;	    /* may be NULL */
	const struct file_overlay *overlay; /* NULL for a file that makes its own nodes */
	struct ml_arena arena;
	struct ml_index nodes, guids, firmware_models, raw_keys;
	size_t names_expanded, settings, routes;
};

/* Puts the file and line of @at in front of the error that a call has just made. Returns -1. */
int file_locate(const struct file_reader *reader, const struct ml_yaml *at);

/* These fail at the line of @at. */
int file_range(struct file_reader *reader, const struct ml_yaml *at, const char *pattern,
	       size_t length, struct range *range);
struct node *file_node(const struct file_reader *reader, const struct ml_yaml *at,
		       const char *name);
struct port *file_port(const struct file_reader *reader, const struct ml_yaml *at, char *name);

/* Refuses a key that is not in @own, a capability or a raw field. */
int settings_check(const struct file_reader *reader, const struct ml_yaml *map,
		   const char *const *own);

/* What a map of settings is applied to: a port, or a whole node if that is NULL. */
struct setting_target {
	struct node *node;
	struct port *port;
	size_t index; /* in the range that named it */
};

int settings_apply_capabilities(const struct file_reader *reader, const struct ml_yaml *map,
				const struct setting_target *subject);
int settings_overlay_fec(struct file_reader *reader, const struct ml_yaml *map,
			 const struct setting_target *subject);
int settings_apply_raw(struct file_reader *reader, const struct ml_yaml *map,
		       const struct setting_target *subject);

/* The text of a scalar, or a list as capabilities spell an exact set. NULL on failure. */
const char *settings_text(const struct file_reader *reader, const struct ml_yaml *value,
			  char buffer[RANGE_TEXT_SIZE]);

/* A number of @map that counts up by @step through a range. *@value stays if the key is absent. */
int settings_number(const struct file_reader *reader, const struct ml_yaml *map, const char *key,
		    uint64_t step, uint64_t max, uint64_t *value);

/* From the GUID of one node of a range to that of the next, past those of its ports. */
static inline uint64_t guid_step(unsigned int port_count)
{
	return port_count + 1;
}

int file_read_nodes(struct file_reader *reader, const struct ml_yaml *nodes);
int file_read_hosts(struct file_reader *reader, const struct ml_yaml *nodes);
int file_read_links(struct file_reader *reader, const struct ml_yaml *links);
int file_read_routes(struct file_reader *reader, const struct ml_yaml *routes);

#endif
