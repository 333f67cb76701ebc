// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/filter/column.h"

#include <stdio.h>
#include <stdlib.h>

#include "codec/value.h"

#define LONGEST_PATH 256
#define MAX_STEPS 8 /* more than the loader lets structs nest */
#define FRAME_PREFIX "frame."

struct column_step {
	const struct ml_field *field;
	struct ml_bits bits; /* those of one element if the name has an index */
};

/* The way from an outermost layout to a field. */
struct column_site {
	const struct column_site *next;
	unsigned int step_count;
	struct column_step steps[MAX_STEPS];
};

struct column_search {
	struct column *column;
	struct ml_arena *arena;
	const struct ml_layout *outermost, *named;
	const char *rest; /* of the name, after that of the layout */
	bool failed;
};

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
	if (!layout || site.step_count == MAX_STEPS)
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
	if (site.step_count == MAX_STEPS)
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

int column_compile(struct column *column, const struct ml_schema *schema, const char *name,
		   struct ml_arena *arena, struct ml_error *error)
{
	struct column_search search = { .column = column, .arena = arena };
	char copy[LONGEST_PATH];
	struct ml_path path;

	*column = (struct column){ 0 };
	if (strncasecmp(name, FRAME_PREFIX, strlen(FRAME_PREFIX)) == 0)
		return compile_frame_field(column, name + strlen(FRAME_PREFIX), error);
	if (strpbrk(name, " \t") || snprintf(copy, sizeof(copy), "%s", name) >= (int)sizeof(copy))
		return ml_fail(error, "'%.60s' is no field name", name);
	if (resolve(column, schema, copy, &path, error))
		return -1;
	column->field = path.field && !path.field->layout ? path.field : NULL;
	column->sites = ml_arena_alloc(arena, schema->layout_count, sizeof(*column->sites));
	search.named = path.layout;
	search.rest = strchrnul(copy, '.');
	for (size_t i = 0; column->sites && i < schema->layout_count; i++) {
		search.outermost = schema->layouts[i];
		find_embedded(&search, search.outermost, (struct column_site){ 0 });
	}
	return !column->sites || search.failed ? ml_fail(error, "out of memory") : 0;
}

struct column_walk {
	const struct column *column;
	value_visitor visit;
	void *context;
};

static bool follow(const struct column_walk *walk, const struct column_step *step,
		   const struct column_step *end, struct ml_span image, unsigned int variant)
{
	const struct ml_field *field;
	size_t count;

	if (step == end)
		return walk->visit(walk->context, &(struct column_value){ .bytes = image });
	field = step->field;
	if (!field_is_there(field, image, variant))
		return false;
	count = step->bits.count ? field_shown_count(field, image) : 1;
	for (size_t i = 0; i < count; i++) {
		struct ml_bits bits = ml_item(step->bits, i);
		struct column_value value = { field, field_get_any(image, bits),
					      ml_bytes(image, bits) };

		if (walk->column->flag)
			value.number = (value.number & walk->column->flag) != 0;
		if (field->layout && follow(walk, step + 1, end, value.bytes, 0))
			return true;
		if (!field->layout && ml_fits(image, bits) && walk->visit(walk->context, &value))
			return true;
	}
	return false;
}

ML_INLINE bool visit_sites(const struct column_walk *walk, const struct ml_layout *layout,
			   struct ml_span image, unsigned int variant)
{
	for (const struct column_site *site = walk->column->sites[layout->index]; site;
	     site = site->next) {
		if (follow(walk, site->steps, site->steps + site->step_count, image, variant))
			return true;
	}
	return false;
}

static bool visit_layers(const struct column_walk *walk, const struct dissection *dissection)
{
	const struct packet_layers *packet = &dissection->packet;
	const struct packet_layer *view = &dissection->view;

	for (size_t i = 0; i < packet->layer_count; i++) {
		if (visit_sites(walk, packet->layers[i].layout, packet->layers[i].bytes, 0))
			return true;
	}
	return view->layout && visit_sites(walk, view->layout, view->bytes, 0);
}

static bool visit_images(const struct column_walk *walk, const struct dissection *dissection)
{
	const struct ml_layout *attribute = dissection->packet.attribute;
	const struct images *images = &dissection->images;

	if (!attribute || !walk->column->sites[attribute->index])
		return false;
	/* An RMPP segment or ACK has no image, yet it is about its attribute. */
	if (!images->count)
		return visit_sites(walk, attribute, ml_span(NULL, 0), 0);
	for (size_t i = 0; i < images->count; i++) {
		if (visit_sites(walk, attribute, images_at(images, i), images->variant))
			return true;
	}
	return false;
}

bool column_visit(const struct column *column, const struct dissection *dissection,
		  value_visitor visit, void *context)
{
	const struct column_walk walk = { column, visit, context };

	if (column->frame) {
		struct column_value value = { 0 };
		char room[WORDS_MAX];

		return column->frame->get(dissection, &value, room) && visit(context, &value);
	}
	return (column->in_layers && visit_layers(&walk, dissection)) ||
	       (column->in_attribute && visit_images(&walk, dissection));
}
