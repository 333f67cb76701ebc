/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * Keeps a manager from clearing a PortStateChange that it cannot have seen.
 *
 * opensm reads SwitchInfo, then the ports, and clears the bit when it has discovered the subnet. A
 * link that changes in between is known only by its trap, and opensm ignores a switch's traps after
 * ten in quick succession. Links train here in no time, so a short script is enough for that.
 *
 * The manager is taken to be the agent that last set SwitchInfo.
 */
#ifndef MADLAB_SIM_AGENTS_SMA_SWITCH_INFO_H
#define MADLAB_SIM_AGENTS_SMA_SWITCH_INFO_H

#include "sim/agents/agent.h"

/* Call it before SwitchInfo is read for a Get. */
void sma_note_switch_info_get(const struct request *request);

/* Makes @wanted leave the bit alone if a link changed after the manager's Get. Hold the lock. */
void sma_keep_unseen_change(const struct request *request, struct ml_span wanted);

#endif
