// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Puts the FIELD=VALUE of --where and --set into a request. */
#include <stdio.h>
#include <strings.h>

#include "codec/set.h"
#include "codec/value.h"
#include "survey/live/query.h"

#define COMPONENT_BITS 64

/* The field may have the attribute's name in front. Returns the value, or NULL. */
static const char *parse_field(const struct ml_layout *attribute, const char *text,
			       struct ml_path *path, struct ml_error *error)
{
	const char *equals = strchr(text, '=');
	size_t own = strlen(attribute->name);
	char name[256];

	if (!equals) {
		ml_fail(error, "'%s' is not FIELD=VALUE", text);
		return NULL;
	}
	if (strncasecmp(text, attribute->name, own) == 0 && text[own] == '.')
		text += own + 1;
	snprintf(name, sizeof(name), "%.*s", (int)(equals - text), text);
	return ml_path_parse_in(attribute, name, path, error) ? NULL : equals + 1;
}

static unsigned int count_keys(const struct ml_layout *layout)
{
	unsigned int count = 0;

	ml_for_each_field(field, layout) {
		if (field->layout)
			count += count_keys(field->layout);
		else if (field->type == ML_KEY)
			count++;
	}
	return count;
}

bool query_names_only_key(const struct ml_layout *attribute, const char *text)
{
	struct ml_error unused;
	struct ml_path path;

	return parse_field(attribute, text, &path, &unused) && path.field->type == ML_KEY &&
	       count_keys(attribute) == 1;
}

/* The component mask bit of what starts @at bits into @layout, or -1 if it has none. */
static int component_at(const struct ml_layout *layout, size_t at)
{
	ml_for_each_field(field, layout) {
		int inner;

		if (at < field->bits.at || at >= field->bits.at + ml_extent(field->bits))
			continue;
		if (field->match == ML_MATCH_NONE)
			return -1;
		at -= field->bits.at;
		if (!field->layout)
			return field->component +
			       (field->bits.count ? (int)at / field->bits.stride : 0);
		inner = component_at(field->layout, at);
		return inner < 0 ? -1 : field->component + inner;
	}
	return -1;
}

int query_where(struct mad_request *request, const char *text, struct ml_error *error)
{
	struct ml_path path;
	const char *value = parse_field(request->attribute, text, &path, error);
	int component;

	if (!value || ml_path_assign(&path, ML_SPAN(request->data), value, error))
		return -1;
	if (request->class->first_id != CLASS_SubnAdm)
		return 0;
	component = component_at(request->attribute, path.bits.at);
	if (component < 0 || component >= COMPONENT_BITS || path.field->layout || path.bits.count)
		return ml_fail(error, "the SA cannot select by %s", path.field->name);
	request->components |= UINT64_C(1) << component;
	return 0;
}

static bool selects_counters(const struct ml_layout *attribute, const struct ml_field *select)
{
	ml_for_each_field(field, attribute) {
		if (field->select == select)
			return true;
	}
	return false;
}

/* A Set of these is a command, so they have no rule of their own. */
static bool is_port_state(const struct ml_field *field)
{
	return field == FIELD_PortInfo_PortState || field == FIELD_PortInfo_PortPhysicalState;
}

void query_start_set(struct mad_request *request, struct ml_span answer)
{
	struct ml_span data = ML_SPAN(request->data);

	request->method = Method_Set;
	ml_copy(data, answer);
	ml_set_neutral(request->attribute, data);
	ml_for_each_field(field, request->attribute) {
		if (is_port_state(field) || selects_counters(request->attribute, field))
			ml_set(data, field->bits, 0);
	}
	if (request->attribute == LAYOUT_PortInfo)
		ml_set(data, PortInfo_ClientReregister, 0);
}

/* A Set ignores the values of counters, and clears those whose select bits it has. */
static int clear_counter(const struct ml_path *path, struct ml_span data, const char *text,
			 struct ml_error *error)
{
	const struct ml_field *field = path->field;
	size_t first =
		field->bits.count ? (path->bits.at - field->bits.at) / field->bits.stride : 0;
	uint64_t value;

	if (!ml_number_parse(text, &value) || value)
		return ml_fail(error, "%s is a counter, which can only be set to 0", field->name);
	for (size_t i = first; i < first + ml_item_count(path->bits); i++)
		ml_set_flags(data, field->select->bits, UINT64_C(1) << (field->select_bit + i),
			     true);
	return 0;
}

int query_set(struct mad_request *request, const char *text, struct ml_error *error)
{
	struct ml_path path;
	const char *value = parse_field(request->attribute, text, &path, error);

	if (!value)
		return -1;
	if (request->class->first_id == CLASS_SubnAdm)
		return ml_fail(error, "the SA's records cannot be set; --where selects among them");
	if (path.field->select)
		return clear_counter(&path, ML_SPAN(request->data), value, error);
	if (!path.field->set && !is_port_state(path.field) &&
	    !selects_counters(request->attribute, path.field))
		return ml_fail(error, "%s.%s is read-only", request->attribute->name,
			       path.field->name);
	return ml_path_assign(&path, ML_SPAN(request->data), value, error);
}
