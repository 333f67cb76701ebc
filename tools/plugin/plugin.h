/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The Wireshark plugin, which both the build and "madlab plugin" write. */
#ifndef MADLAB_TOOLS_PLUGIN_PLUGIN_H
#define MADLAB_TOOLS_PLUGIN_PLUGIN_H

#include "codec/schema.h"

/* To stdout. */
void plugin_write(const struct ml_schema *schema);

#endif
