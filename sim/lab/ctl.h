/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The actions of `madlab ctl`, which the command line and scripts share. */
#ifndef MADLAB_SIM_LAB_CTL_H
#define MADLAB_SIM_LAB_CTL_H

#include <stdio.h>

#include "sim/fabric/fabric.h"

struct ctl {
	struct fabric *fabric;
	FILE *out;	    /* for get and show */
	const char *node;   /* -n */
	const char *format; /* -T */
	bool rehearsal;	    /* check everything and change nothing */
	bool *flows_wait;   /* in a script: set by a new flow, which waits for ctl_spread_flows() */
};

/* Fails if @words, which end with NULL, are not an action with the right number of arguments. */
int ctl_check_usage(char **words, struct ml_error *error);
int ctl_perform(const struct ctl *ctl, char **words, struct ml_error *error);
int ctl_spread_flows(const struct ctl *ctl, struct ml_error *error);

struct port *ctl_find_cabled_port(const struct ctl *ctl, const char *text, struct ml_error *error);

/* The VALUE of @word if it is "@key=VALUE", else NULL. */
const char *ctl_value_of(const char *word, const char *key);

/* These get the words after the action's name. */
int ctl_fault(const struct ctl *ctl, char **words, struct ml_error *error);
int ctl_reset(const struct ctl *ctl, char **words, struct ml_error *error);
int ctl_script(const struct ctl *ctl, char **words, struct ml_error *error);

#endif
