// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Resolves the name of a column. */
#include "dissect/filter/column.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "codec/decimal.h"
#include "codec/value.h"
#include "dissect/filter/tshark_names.h"

#define LONGEST_PATH 256
#define FRAME_PREFIX "frame."

struct column_search {
	struct column *column;
	struct ml_arena *arena;
	const struct ml_layout *outermost, *named;
	const char *rest;		  /* of the name, after that of the layout */
	const struct tshark_name *tshark; /* NULL for a name of madlab's */
	bool failed;
};

/* A field like @field, but for being all the bytes that it has. NULL if there is no memory. */
static const struct ml_field *as_bytes(const struct ml_field *field, struct ml_arena *arena)
{
	struct ml_field *bytes = ml_arena_alloc(arena, 1, sizeof(*bytes));

	if (!bytes)
		return NULL;
	*bytes = *field;
	bytes->type = ML_BYTES;
	bytes->bits = (struct ml_bits){ .at = field->bits.at, .width = ml_extent(field->bits) };
	return bytes;
}

/* Makes the last step of a site read what tshark reads. */
static void read_as_tshark(struct column_search *search, struct column_step *step)
{
	if (search->tshark->as_word) {
		step->bits = (struct ml_bits){ .at = step->bits.at / 16 * 16, .width = 16 };
		if (step->field == FIELD_MAD_DirectedStatus)
			search->column->field = FIELD_MAD_Status;
	}
	if (!search->tshark->as_bytes)
		return;
	step->field = as_bytes(step->field, search->arena);
	search->column->field = step->field;
	if (step->field)
		step->bits = step->field->bits;
	else
		search->failed = true;
}

static void add_site(struct column_search *search, const struct column_site *found)
{
	struct column *column = search->column;
	const struct ml_layout *outermost = search->outermost;
	const struct column_site **link = &column->sites[outermost->index];
	struct column_site *site = ml_arena_alloc(search->arena, 1, sizeof(*site));

	search->failed |= !site;
	if (!site)
		return;
	*site = *found;
	for (size_t i = 0; i < site->step_count; i++)
		site->component += site->steps[i].field->component;
	if (search->tshark && site->step_count)
		read_as_tshark(search, &site->steps[site->step_count - 1]);
	while (*link)
		link = (const struct column_site **)&(*link)->next;
	*link = site;
	if (outermost->kind == ML_LAYOUT_ATTRIBUTE) {
		column->in_attribute = true;
		column->tracking |= outermost->variant_count ? TRACK_NODES : TRACK_RMPP;
	} else {
		column->in_layers = true;
		if (outermost == LAYOUT_IPServiceID || outermost == LAYOUT_TrapB_Key ||
		    strstr(outermost->name, "Modifier"))
			column->tracking |= TRACK_VIEWS;
	}
}

static bool is_called(const char *name, const char *text, size_t length)
{
	return name && strncasecmp(name, text, length) == 0 && !name[length];
}

/* Fields that share a name all count. @rest is known to be well formed. */
static void follow_name(struct column_search *search, const struct ml_layout *layout,
			const char *rest, struct column_site site)
{
	size_t length;

	if (!*rest) {
		add_site(search, &site);
		return;
	}
	if (!layout || site.step_count == COLUMN_MAX_STEPS)
		return;
	site.step_count++;
	rest++; /* past the dot */
	length = strcspn(rest, ".[");
	ml_for_each_field(field, layout) {
		struct column_step *step = &site.steps[site.step_count - 1];
		const char *index = rest + length + 1;
		uint64_t element;

		if (!is_called(field->name, rest, length) &&
		    !is_called(field->handle, rest, length))
			continue;
		*step = (struct column_step){ field, field->bits };
		if (rest[length] == '[' && ml_number_take(&index, 0, &element))
			step->bits = ml_element(field->bits, element);
		follow_name(search, field->layout, strchrnul(rest, '.'), site);
	}
}

static void find_embedded(struct column_search *search, const struct ml_layout *layout,
			  struct column_site site)
{
	if (layout == search->named) {
		follow_name(search, layout, search->rest, site);
		return;
	}
	if (site.step_count == COLUMN_MAX_STEPS)
		return;
	site.step_count++;
	ml_for_each_field(field, layout) {
		site.steps[site.step_count - 1] = (struct column_step){ field, field->bits };
		if (field->layout)
			find_embedded(search, field->layout, site);
	}
}

static int compile_frame_field(struct column *column, const char *name, struct ml_error *error)
{
	column->frame = frame_field_find(name, error);
	if (!column->frame)
		return -1;
	column->tracking = column->frame->tracking;
	return 0;
}

/* Checks @name, and cuts off the name of a flag if it ends with one. */
static int resolve(struct column *column, const struct ml_schema *schema, char *name,
		   struct ml_path *path, struct ml_error *error)
{
	char *last = strrchr(name, '.');
	struct ml_error ignored;

	*path = (struct ml_path){ .layout = ml_layout_by_name(schema, name) };
	if (path->layout || !ml_path_parse(schema, name, path, error))
		return 0;
	if (!last)
		return -1;
	*last = '\0';
	if (ml_path_parse(schema, name, path, &ignored) || !path->field->names ||
	    !path->field->names->bit_count)
		return -1;
	return ml_value_parse(path->field, last + 1, &column->flag, error);
}

/* If @name is an entry of a forwarding table, this turns its LID into an index in the block. */
static int resolve_lid(struct column *column, const struct ml_schema *schema, char *name,
		       struct ml_error *error)
{
	char *bracket = strrchr(name, '[');
	const char *rest = bracket ? bracket + 1 : "";
	uint64_t lid, first = 0, last = ML_LID_MAX_UNICAST;
	struct ml_path path;
	bool is_table;

	if (!bracket || !ml_number_take(&rest, 0, &lid) || strcmp(rest, "]") != 0)
		return 0;
	*bracket = '\0';
	is_table = !ml_path_parse(schema, name, &path, error) && field_is_by_lid(path.field);
	*bracket = '[';
	if (!is_table)
		return 0;
	if (path.field == FIELD_MulticastForwardingTable_PortMask) {
		first = ML_LID_FIRST_MULTICAST;
		last = ML_LID_PERMISSIVE - 1;
		/* ctl counts these from the first multicast LID. */
		if (lid < first)
			lid += first;
	}
	if (lid > last)
		return ml_fail(error, "%s takes a LID from [%#llx] to [%#llx]", path.field->name,
			       (unsigned long long)first, (unsigned long long)last);
	column->is_one_lid = true;
	column->block_lid = lid - lid % path.field->bits.count;
	snprintf(bracket, strlen(bracket) + 1, "[%u]", (unsigned int)(lid - column->block_lid));
	return 0;
}

/* Adds every place where @name can occur. */
static int add_name(struct column_search search, const struct ml_schema *schema, const char *name,
		    struct ml_error *error)
{
	struct column *column = search.column;
	char copy[LONGEST_PATH];
	struct ml_path path;

	if (strncasecmp(name, FRAME_PREFIX, strlen(FRAME_PREFIX)) == 0)
		return compile_frame_field(column, name + strlen(FRAME_PREFIX), error);
	if (strpbrk(name, " \t") || snprintf(copy, sizeof(copy), "%s", name) >= (int)sizeof(copy))
		return ml_fail(error, "'%.60s' is no field name", name);
	if (resolve_lid(column, schema, copy, error) || resolve(column, schema, copy, &path, error))
		return -1;
	if (!column->sites) {
		column->field = path.field && !path.field->layout ? path.field : NULL;
		column->sites =
			ml_arena_alloc(search.arena, schema->layout_count, sizeof(*column->sites));
	}
	search.named = path.layout;
	search.rest = strchrnul(copy, '.');
	for (size_t i = 0; column->sites && i < schema->layout_count; i++) {
		search.outermost = schema->layouts[i];
		find_embedded(&search, search.outermost, (struct column_site){ 0 });
	}
	return !column->sites || search.failed ? ml_fail(error, "out of memory") : 0;
}

int column_compile(struct column *column, const struct ml_schema *schema, const char *name,
		   struct ml_arena *arena, struct ml_error *error)
{
	struct column_search search = { .column = column, .arena = arena };
	struct tshark_name tshark;
	int is_tsharks;

	*column = (struct column){ 0 };
	if (!add_name(search, schema, name, error))
		return 0;
	is_tsharks = tshark_name_find(&tshark, name, error);
	if (is_tsharks <= 0)
		return -1;
	*column = (struct column){ .is_decimal = tshark.is_decimal, .hex_bits = tshark.hex_bits };
	search.tshark = &tshark;
	for (size_t i = 0; i < tshark.field_count; i++) {
		if (add_name(search, schema, tshark.fields[i], error))
			return -1;
	}
	if (column->field && !ml_is_decimal(column->field) && !column->is_decimal &&
	    !column->hex_bits)
		column->hex_bits = roundup(column->field->bits.width, 8);
	return 0;
}
