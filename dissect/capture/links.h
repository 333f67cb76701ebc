/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The layers in front of the MAD. */
#ifndef MADLAB_DISSECT_CAPTURE_LINKS_H
#define MADLAB_DISSECT_CAPTURE_LINKS_H

#include "dissect/capture/packet.h"

/* Adds the layers up to the DETH, and sets the address, the MAD and the CRCs. */
enum decoded links_decode(struct packet_layers *packet);

/* The size of the layer that @bytes starts with, options included. */
size_t layer_size(const struct ml_layout *layout, struct ml_span bytes);

/* The link type under which @bytes hold a MAD, or 0. @whole_size is the packet's, with its CRCs. */
uint32_t link_type_guess(struct ml_span bytes, size_t *whole_size);

#endif
