// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Finds the values of a column in a packet. */
#include "dissect/filter/blank.h"
#include "dissect/filter/column.h"

struct column_walk {
	const struct column *column;
	value_visitor visit;
	void *context;
	const struct packet_layers *request; /* set while its blank fields are to be left out */
};

static bool follow(const struct column_walk *walk, const struct column_site *site,
		   const struct column_step *step, struct ml_span image, unsigned int variant)
{
	const struct ml_field *field;
	size_t count;

	if (step == site->steps + site->step_count)
		return walk->visit(walk->context, &(struct column_value){ .bytes = image });
	field = step->field;
	if (!field_is_there(field, image, variant))
		return false;
	count = step->bits.count ? field_shown_count(field, image) : 1;
	for (size_t i = 0; i < count; i++) {
		struct ml_bits bits = ml_item(step->bits, i);
		struct column_value value = { field, field_get_any(image, bits),
					      ml_bytes(image, bits) };

		if (field->layout && follow(walk, site, step + 1, value.bytes, 0))
			return true;
		if (field->layout || !ml_fits(image, bits))
			continue;
		if (walk->request && value_is_blank(&value, site->component, walk->request))
			continue;
		if (walk->column->flag)
			value.number = (value.number & walk->column->flag) != 0;
		if (walk->visit(walk->context, &value))
			return true;
	}
	return false;
}

ML_INLINE bool visit_sites(const struct column_walk *walk, const struct ml_layout *layout,
			   struct ml_span image, unsigned int variant)
{
	for (const struct column_site *site = walk->column->sites[layout->index]; site;
	     site = site->next) {
		if (follow(walk, site, site->steps, image, variant))
			return true;
	}
	return false;
}

static bool visit_layers(const struct column_walk *walk, const struct dissection *dissection)
{
	const struct packet_layers *packet = &dissection->packet;
	const struct packet_layer *view = &dissection->view;
	const struct column_site *const *sites = walk->column->sites;

	for (size_t i = 0; i < packet->layer_count; i++) {
		const struct packet_layer *layer = &packet->layers[i];

		if (sites[layer->layout->index] &&
		    visit_sites(walk, layer->layout, layer->bytes, 0))
			return true;
	}
	return view->layout && visit_sites(walk, view->layout, view->bytes, 0);
}

static bool is_other_block(const struct column *column, const struct packet_layers *packet,
			   struct ml_span image)
{
	return attribute_first_lid(packet->attribute, image,
				   ml_get(packet->mad, MAD_AttributeModifier)) != column->block_lid;
}

static bool visit_images(struct column_walk *walk, const struct dissection *dissection)
{
	const struct ml_layout *attribute = dissection->packet.attribute;
	const struct images *images = &dissection->images;

	if (!attribute || !walk->column->sites[attribute->index])
		return false;
	/* An RMPP segment or ACK has no image, yet it is about its attribute. */
	if (!images->count)
		return visit_sites(walk, attribute, ml_span(NULL, 0), 0);
	if (walk->column->skips_blanks && mad_may_have_blanks(dissection->packet.mad))
		walk->request = &dissection->packet;
	for (size_t i = 0; i < images->count; i++) {
		if (walk->column->is_one_lid &&
		    is_other_block(walk->column, &dissection->packet, images_at(images, i)))
			continue;
		if (visit_sites(walk, attribute, images_at(images, i), images->variant))
			return true;
	}
	return false;
}

static bool visit_several(const struct frame_field *field, const struct dissection *dissection,
			  value_visitor visit, void *context)
{
	struct column_value value = { 0 };
	char room[WORDS_MAX];

	for (frame_getter *const *get = field->several; *get; get++) {
		if ((*get)(dissection, &value, room) && visit(context, &value))
			return true;
	}
	return false;
}

bool column_visit(const struct column *column, const struct dissection *dissection,
		  value_visitor visit, void *context)
{
	struct column_walk walk;

	if (column->frame) {
		struct column_value value = { 0 };
		char room[WORDS_MAX];

		if (!column->frame->get)
			return visit_several(column->frame, dissection, visit, context);
		return column->frame->get(dissection, &value, room) && visit(context, &value);
	}
	walk = (struct column_walk){ column, visit, context, NULL };
	return (column->in_layers && visit_layers(&walk, dissection)) ||
	       (column->in_attribute && visit_images(&walk, dissection));
}
