/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Fills a new fabric. Nothing trains until fabric_start(). */
#ifndef MADLAB_SIM_FABRIC_BUILD_H
#define MADLAB_SIM_FABRIC_BUILD_H

#include "sim/fabric/fabric.h"

struct node_spec {
	const char *name;	 /* unique; copied */
	const char *description; /* cut to 64 bytes; the name if NULL */
	const struct model *model;
	uint64_t guid;	    /* the node GUID; made up if 0 */
	uint8_t port_count; /* the device's if 0 */
};

/* Returns the model of that name if the fabric has one already. */
const struct model *fabric_add_model(struct fabric *fabric, const struct ml_device *device,
				     struct ml_error *error);

/* The fabric's own model of that name, else one from the catalogue. */
const struct model *fabric_find_model(struct fabric *fabric, const char *name,
				      struct ml_error *error);

/* Adds the devices that fabric files gave to @from. Fails if @to has another of one name. */
int fabric_copy_users_models(struct fabric *to, const struct fabric *from, struct ml_error *error);

/*
 * The system image GUID starts as the node GUID, as do the port GUIDs of a switch; those of an
 * adapter count up from it. Until the start, a reader may write these, the LID and LMC of end
 * ports, and any other field of the images directly.
 */
struct node *fabric_add_node(struct fabric *fabric, const struct node_spec *spec,
			     struct ml_error *error);

/* Makes a node another device: all that follows from the model changes, its addresses stay. */
int node_set_model(struct fabric *fabric, struct node *node, const struct model *model,
		   struct ml_error *error);

/*
 * Trains the links and, unless @cold, brings the subnet up with the built-in manager, keeping the
 * LIDs that are valid and unique. The default node, unless set, becomes the first adapter.
 */
int fabric_start(struct fabric *fabric, bool cold, struct ml_error *error);

#endif
