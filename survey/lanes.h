/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What decides the virtual lane of a packet: the SL of its path, and the SLtoVL tables. */
#ifndef MADLAB_SURVEY_LANES_H
#define MADLAB_SURVEY_LANES_H

#include "survey/survey.h"

#define SURVEY_SLS 16
#define SURVEY_LANE_UNKNOWN 0xff

/* The VL of @sl for packets that leave by @out and came in by port @in (0 on an adapter). */
unsigned int survey_lane(const struct survey_port *out, unsigned int in, unsigned int sl);

/* The SL of the path from the end port @source to @lid. Both may be SURVEY_LANE_UNKNOWN. */
unsigned int survey_path_sl(const struct survey_port *source, unsigned int lid);

bool survey_has_path_sls(const struct survey_port *source);

/* These ignore a port, LID or SL that is out of range, and are false if there is no memory. */
bool survey_set_lanes(struct survey *survey, struct survey_port *out, unsigned int in,
		      const uint8_t vls[SURVEY_SLS]);
bool survey_set_path_sl(struct survey *survey, struct survey_port *source, unsigned int lid,
			unsigned int sl);

/* Lays copies of the tables and path SLs of @from, of any survey, over those of @to. */
bool survey_copy_lanes(struct survey *survey, struct survey_port *to,
		       const struct survey_port *from);

#endif
