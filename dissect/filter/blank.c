// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/filter/blank.h"

#define FIRST_VENDOR_SMP_ATTRIBUTE 0xff00

bool value_is_blank(const struct column_value *value, unsigned int component,
		    const struct packet_layers *packet)
{
	const struct ml_field *field = value->field;
	const struct ml_layout *attribute = packet->attribute;
	uint64_t class = ml_get(packet->mad, MAD_MgmtClass);

	if (class == CLASS_SubnAdm && field->match != ML_MATCH_NONE && !field->bits.count)
		return component >= SA_ComponentMask.width ||
		       !(ml_get(packet->mad, SA_ComponentMask) >> component & 1);
	/* libibmad sends whatever its buffer held, so these are blank even if they are not zero. */
	if (ml_mad_is_smp(packet->mad) && attribute != LAYOUT_SMInfo &&
	    attribute->id < FIRST_VENDOR_SMP_ATTRIBUTE)
		return true;
	if (field->select)
		return true;
	/* Port 0 is a port like any other. */
	if (strcmp(field->name, FIELD_PortCounters_PortSelect->name) == 0)
		return false;
	return ml_is_number(field) ? !value->number : !bytes_trim_zeros(value->bytes).size;
}
