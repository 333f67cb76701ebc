/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Reads madlab's own fabric files. docs/fabrics.md describes them. */
#ifndef MADLAB_SIM_TOPOLOGY_FILE_FILE_H
#define MADLAB_SIM_TOPOLOGY_FILE_FILE_H

#include "sim/topology/loader/loader.h"

#define FABRIC_FILE_VERSION 1
#define LINK_SEPARATOR " -- "
#define NO_ROUTE_KEY "none"

#define NOT_A_FABRIC                                                                            \
	"not a fabric file, a capture, an ibsim net file, forwarding tables, or the output of " \
	"ibnetdiscover, iblinkinfo, opensm or ibdiagnet"

/* A syntax error is named only if the text @has_nodes, and so was meant as a fabric file. */
int fabric_file_load(struct loader *loader, struct ml_span text, bool has_nodes);

/* For a file whose nodes and cables have been merged with those of other sources. */
struct file_overlay {
	struct ml_index nodes; /* those of the fabric, by their names in the file */
	/* Whether a newer source gives all of an attribute of @port, or of its node. */
	bool (*is_outdated)(const void *context, const struct port *port,
			    const struct ml_layout *attribute);
	const void *context;
};

/* Applies what a survey does not carry: schemas, hosts, FEC modes and raw fields. */
int fabric_file_overlay(struct loader *loader, struct ml_span text,
			const struct file_overlay *overlay);

/* Whether @text, which a zero byte follows, has the look of a fabric file, valid or not. */
bool fabric_file_recognises(struct ml_span text);

#endif
