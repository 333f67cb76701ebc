/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Finds keys in bytes that are shown or searched without regard to their fields. */
#ifndef MADLAB_DISSECT_WORDS_KEYS_H
#define MADLAB_DISSECT_WORDS_KEYS_H

#include "dissect/capture/packet.h"

/*
 * Whether @bytes have anything but zeros where a key lies. They stand for the packet's MAD from
 * byte @at on, which is no later than the start of its data.
 */
bool keys_are_in(const struct packet_layers *packet, struct ml_span bytes, size_t at);

/* The bytes of a packet that tell of a key: the key itself, and the checksums over it. */
struct keys_mask {
	bool any;
	bool in_mad[ML_MAD_SIZE];
};

void keys_find(struct keys_mask *mask, const struct packet_layers *packet);

/* @at counts from the start of the packet's wire bytes. */
bool keys_hide(const struct keys_mask *mask, const struct packet_layers *packet, size_t at);

#endif
