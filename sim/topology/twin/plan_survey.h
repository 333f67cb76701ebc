/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The way back from a fabric to a survey, for a plan: a fabric file or a generator. */
#ifndef MADLAB_SIM_TOPOLOGY_TWIN_PLAN_SURVEY_H
#define MADLAB_SIM_TOPOLOGY_TWIN_PLAN_SURVEY_H

#include "sim/topology/loader/loader.h"
#include "survey/survey.h"

/* What the survey gets beyond the nodes, cables, addresses and routes that the plan states. */
struct plan_extras {
	bool addresses; /* the GUIDs and LIDs that were made up */
	bool routes;	/* the built-in manager's */
	bool images;	/* PortInfo and the counters, as the ports would answer */
};

/* Starts a fabric that was loaded with origins, and fills an empty survey from it. */
int plan_survey(struct survey *survey, const struct loader *loader, struct plan_extras extras);

#endif
