/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the Set method does to an attribute, by the rules in its schema. */
#ifndef MADLAB_CODEC_SET_H
#define MADLAB_CODEC_SET_H

#include "codec/schema.h"

/* Applies every valid field of @request to @stored. False if any field was refused. */
bool ml_set_apply(const struct ml_layout *layout, struct ml_span stored, struct ml_span request);

/* The same, but a number that is not 0 in the image @ignored is neither checked nor changed. */
bool ml_set_apply_except(const struct ml_layout *layout, struct ml_span stored,
			 struct ml_span request, struct ml_span ignored);

/* Turns a Get's answer into a Set that changes nothing. */
void ml_set_neutral(const struct ml_layout *layout, struct ml_span image);

#endif
