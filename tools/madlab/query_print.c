// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Prints an answer with the dissector's printers. */
#include "codec/arena.h"
#include "tools/madlab/query.h"

#define SA_OFFSET_UNIT 8

/* JSON has no way to mask a key. NULL if there is no memory. */
static const struct ml_layout *without_keys(struct ml_arena *arena, const struct ml_layout *layout)
{
	struct ml_layout *copy = ml_arena_alloc(arena, 1, sizeof(*copy));
	struct ml_field *kept = ml_arena_alloc(arena, layout->field_count + 1U, sizeof(*kept));

	if (!copy || !kept)
		return NULL;
	*copy = *layout;
	copy->fields = kept;
	ml_for_each_field(field, layout) {
		*kept = *field;
		if (field->layout && !(kept->layout = without_keys(arena, field->layout)))
			return NULL;
		kept += field->type != ML_KEY;
	}
	copy->field_count = (uint16_t)(kept - copy->fields);
	return copy;
}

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
	struct ml_arena arena = { 0 };

	if (!printer)
		return -1;
	if (options->output == ML_OUTPUT_JSON && !options->show_keys)
		layout = without_keys(&arena, layout);
	if (layout && request->method == SAMethod_GetTable)
		print_table(printer, layout, data,
			    ml_get(reply->mad, SA_AttributeOffset) * SA_OFFSET_UNIT);
	else if (layout)
		ml_print_image(printer, layout, data, variant);
	ml_printer_free(printer);
	ml_arena_free(&arena);
	return layout ? 0 : ml_fail(error, "out of memory");
}
