// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Prints an answer with the dissector's printers. */
#include "tools/madlab/query.h"

#define SA_OFFSET_UNIT 8

static void print_table(struct ml_printer *printer, const struct ml_layout *record,
			struct ml_span records, size_t stride)
{
	for (; stride && records.size >= (record->size ?: stride);
	     records = ml_from(records, stride))
		ml_print_image(printer, record, ml_slice(records, 0, stride), 0);
}

int query_print(const struct ml_print_options *options, const struct mad_request *request,
		const struct mad_reply *reply, unsigned int variant, struct ml_error *error)
{
	struct ml_printer *printer = ml_printer_new(options, stdout, error);
	const struct ml_layout *layout = request->attribute;
	struct ml_span data = mad_data(request, reply);

	if (!printer)
		return -1;
	if (request->method == SAMethod_GetTable)
		print_table(printer, layout, data,
			    ml_get(reply->mad, SA_AttributeOffset) * SA_OFFSET_UNIT);
	else
		ml_print_image(printer, layout, data, variant);
	ml_printer_free(printer);
	return 0;
}
