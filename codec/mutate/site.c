// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "codec/mutate/site.h"

#include <stdio.h>
#include <strings.h>

#include "codec/mad.h"
#include "codec/wire.h"

#define DATA_WEIGHT 1024
#define FRAMING_WEIGHT 512
#define DELIVERY_WEIGHT 32

struct site_walk {
	struct ml_span mad;
	ml_site_visitor *visit;
	void *context;
};

struct ml_shape ml_shape_of(const struct ml_schema *schema, struct ml_span mad)
{
	struct ml_shape shape = { 0 };

	if (mad.size < SIZEOF_MAD)
		return shape;
	shape.class = ml_mad_class(schema, mad);
	if (!shape.class)
		return shape;
	shape.attribute = ml_attribute_by_id(shape.class, ml_get(mad, MAD_AttributeID));
	shape.data_at = ml_data_at(shape.class, shape.attribute);
	if (shape.class->first_id == CLASS_SubnAdm &&
	    (ml_get(mad, RMPP_RMPPFlags) & RMPPFlags_Active))
		shape.stride = ml_sa_stride(mad);
	return shape;
}

struct ml_bits ml_site_sibling(const struct ml_site *site, const struct ml_field *field)
{
	return ml_within((struct ml_bits){ .at = site->layout_at }, field->bits);
}

static bool is_framing(const struct ml_layout *header, const struct ml_field *field)
{
	if (header == LAYOUT_MAD)
		return field == FIELD_MAD_Status || field == FIELD_MAD_DirectedStatus;
	return header == LAYOUT_RMPP || field == FIELD_SA_AttributeOffset;
}

static void walk_layout(const struct site_walk *walk, const struct ml_site *outer);

static void walk_value(const struct site_walk *walk, const struct ml_site *site)
{
	struct ml_site inner = *site;

	if (site->field->type != ML_STRUCT) {
		if (ml_fits(walk->mad, site->bits))
			walk->visit(walk->context, site);
		return;
	}
	inner.parent = site;
	inner.layout = site->field->layout;
	inner.layout_at = site->bits.at;
	walk_layout(walk, &inner);
}

/* An array gets the weight of a few plain fields, however long it is. */
static void walk_array(const struct site_walk *walk, const struct ml_site *array)
{
	unsigned int count = array->bits.count;
	struct ml_site site = *array;

	if (array->field->type != ML_STRUCT && array->bits.width <= 64)
		walk_value(walk, array);
	for (unsigned int i = 0; i < count; i++) {
		bool is_inner = i > 1 && i < count - 1;

		site.element = (int)i;
		site.bits = ml_element(array->bits, i);
		site.is_inner = array->is_inner || is_inner;
		site.weight = 1 + (is_inner ? array->weight / count : array->weight / 2);
		walk_value(walk, &site);
	}
}

static void walk_layout(const struct site_walk *walk, const struct ml_site *outer)
{
	struct ml_span image = ml_from(walk->mad, outer->layout_at / 8);

	ml_for_each_field(field, outer->layout) {
		struct ml_site site = *outer;

		/* Nothing tells variants apart, so the fields of all of them are sites. */
		if (!ml_field_present(field, image, field->variant ? field->variant - 1 : 0))
			continue;
		site.field = field;
		site.element = -1;
		site.bits = ml_site_sibling(outer, field);
		if (outer->role == ML_SITE_DELIVERY && is_framing(outer->layout, field)) {
			site.role = ML_SITE_FRAMING;
			site.weight = outer->layout == LAYOUT_RMPP ? FRAMING_WEIGHT : DATA_WEIGHT;
		}
		if (field->bits.count)
			walk_array(walk, &site);
		else
			walk_value(walk, &site);
	}
}

static void walk_records(const struct site_walk *walk, const struct ml_shape *shape)
{
	size_t data_size = ml_from(walk->mad, shape->data_at).size;
	size_t count = shape->stride ? data_size / shape->stride : 1;
	struct ml_site site = { .layout = shape->attribute, .class = shape->class, .record = -1 };

	site.weight = count > 1 ? DATA_WEIGHT / 2 : DATA_WEIGHT;
	for (size_t i = 0; i < count; i = i == 1 && count > 2 ? count - 1 : i + 1) {
		if (count > 1)
			site.record = (int)i;
		site.layout_at = (shape->data_at + i * shape->stride) * 8;
		walk_layout(walk, &site);
	}
}

void ml_sites_visit(const struct ml_schema *schema, struct ml_span mad, ml_site_visitor *visit,
		    void *context)
{
	const struct site_walk walk = { mad, visit, context };
	struct ml_shape shape = ml_shape_of(schema, mad);
	struct ml_site site = { .class = shape.class, .element = -1, .record = -1 };

	if (shape.attribute)
		walk_records(&walk, &shape);

	site.role = ML_SITE_FRAMING;
	site.weight = FRAMING_WEIGHT;
	visit(context, &site);

	site.role = ML_SITE_DELIVERY;
	site.weight = DELIVERY_WEIGHT;
	site.layout = LAYOUT_MAD;
	walk_layout(&walk, &site);
	for (size_t i = 0; shape.class && i < shape.class->header_count; i++) {
		site.layout = shape.class->headers[i];
		walk_layout(&walk, &site);
	}
}

static void append_part(char name[ML_SITE_NAME_MAX], const char *part, int index)
{
	size_t used = strlen(name);

	if (index < 0)
		snprintf(name + used, ML_SITE_NAME_MAX - used, "%s%s", used ? "." : "", part);
	else
		snprintf(name + used, ML_SITE_NAME_MAX - used, "%s%s[%d]", used ? "." : "", part,
			 index);
}

void ml_site_name(const struct ml_site *site, char name[ML_SITE_NAME_MAX])
{
	name[0] = '\0';
	if (site->parent)
		ml_site_name(site->parent, name);
	else if (site->field)
		append_part(name, site->layout->name, site->record);
	append_part(name, site->field ? site->field->name : "length", site->element);
}

struct site_search {
	const char *name;
	struct ml_site *site;
	bool found;
};

static void keep_if_named(void *context, const struct ml_site *site)
{
	struct site_search *search = context;
	char name[ML_SITE_NAME_MAX];

	ml_site_name(site, name);
	if (strcasecmp(name, search->name) != 0)
		return;
	*search->site = *site;
	search->site->parent = NULL;
	search->found = true;
}

bool ml_site_find(const struct ml_schema *schema, struct ml_span mad, const char *name,
		  struct ml_site *site)
{
	struct site_search search = { name, site, false };

	ml_sites_visit(schema, mad, keep_if_named, &search);
	return search.found;
}
