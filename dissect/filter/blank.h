/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* A request that reads an attribute has room for all its fields, but fills in few or none. */
#ifndef MADLAB_DISSECT_FILTER_BLANK_H
#define MADLAB_DISSECT_FILTER_BLANK_H

#include "dissect/filter/frame.h"

ML_INLINE bool mad_may_have_blanks(struct ml_span mad)
{
	uint64_t method = ml_get(mad, MAD_Method);

	return method == Method_Get ||
	       (method == SAMethod_GetTable && ml_get(mad, MAD_MgmtClass) == CLASS_SubnAdm);
}

/* For such a packet. @component is the field's bit in an SA's ComponentMask, if it has one. */
bool value_is_blank(const struct column_value *value, unsigned int component,
		    const struct packet_layers *packet);

#endif
