// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "codec/mad.h"

void ml_mad_init(struct ml_span mad, const struct ml_class *class, uint8_t method,
		 uint16_t attribute_id)
{
	ml_layout_defaults(LAYOUT_MAD, mad);
	ml_set(mad, MAD_MgmtClass, class->first_id);
	ml_set(mad, MAD_ClassVersion, class->version);
	ml_set(mad, MAD_Method, method);
	ml_set(mad, MAD_AttributeID, attribute_id);
	for (size_t i = 0; i < class->header_count; i++)
		ml_layout_defaults(class->headers[i], mad);
	if (class->oui)
		ml_set(mad, Vendor_OUI, class->oui);
}
