// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* What a field says about its values and about other fields. */
#include <stdio.h>

#include "base/suggest.h"
#include "codec/decimal.h"
#include "codec/loader/internal.h"
#include "codec/value.h"

#define MAX_RANGES 256
#define MAX_SELECTORS 8

/* The field that is being read. */
struct rule_subject {
	struct schema_loader *loader;
	const struct ml_layout *layout;
	const struct ml_yaml *node;
	struct ml_field *field;
};

/* Of fields that share @name, the first that can be there along with the subject. */
static const struct ml_field *find_sibling(const struct rule_subject *subject,
					   const struct ml_yaml *node, const char *name)
{
	struct ml_suggestion nearest = { .typed = name };

	ml_for_each_field(other, subject->layout) {
		if (other == subject->field)
			continue;
		if ((strcasecmp(other->name, name) != 0 &&
		     strcasecmp(other->handle ?: other->name, name) != 0) ||
		    loader_exclusive(other, subject->field))
			continue;
		if (ml_is_number(other) && !other->bits.count)
			return other;
		ml_yaml_fail(node, subject->loader->error, "%s is not a single number", name);
		return NULL;
	}
	ml_for_each_field(other, subject->layout) {
		if (other != subject->field && strcasecmp(other->name, name) != 0)
			ml_suggest(&nearest, other->name);
	}
	ml_yaml_fail(node, subject->loader->error, "%s has no field '%s' beside %s%s",
		     subject->layout->name, name, subject->field->name, nearest.hint);
	return NULL;
}

static int read_sibling(const struct rule_subject *subject, const struct ml_yaml *map,
			const char *key, const struct ml_field **sibling)
{
	const struct ml_yaml *node = ml_yaml_find(map, key);

	if (!node)
		return 0;
	if (ml_yaml_expect(node, ML_YAML_SCALAR, subject->loader->error))
		return -1;
	*sibling = find_sibling(subject, node, node->text);
	return *sibling ? 0 : -1;
}

/* Reads the FIELD of {FIELD: VALUE}. */
static const struct ml_field *read_pair(const struct rule_subject *subject,
					const struct ml_yaml *node)
{
	if (node->kind == ML_YAML_MAP && node->count == 1)
		return find_sibling(subject, node, node->items[0].key);
	ml_yaml_fail(node, subject->loader->error, "%s takes one {FIELD: VALUE}", node->key);
	return NULL;
}

static int parse_value(struct schema_loader *loader, const struct ml_yaml *node,
		       const struct ml_field *field, const char *text, uint64_t *value)
{
	if (!ml_is_number(field))
		return loader_fail(loader, node, "%s is not a number", field->name);
	if (ml_value_parse(field, text, value, loader->error))
		return loader_fail(loader, node, "%s", loader->error->message);
	return 0;
}

static int read_value(struct schema_loader *loader, const struct ml_yaml *node,
		      const struct ml_field *field, uint64_t *value)
{
	if (!node)
		return 0;
	if (ml_yaml_expect(node, ML_YAML_SCALAR, loader->error))
		return -1;
	return parse_value(loader, node, field, node->text, value);
}

static int read_ranges(struct schema_loader *loader, const struct ml_yaml *list,
		       struct ml_condition *condition)
{
	const struct ml_field *selector = condition->selector;
	size_t count = ml_yaml_length(list);
	struct ml_range *ranges = loader_alloc(loader, count, sizeof(*ranges));

	if (!ranges)
		return -1;
	if (!count || count > MAX_RANGES)
		return loader_fail(loader, list, "a condition takes 1 to %d values", MAX_RANGES);
	for (size_t i = 0; i < count; i++) {
		const struct ml_yaml *node = ml_yaml_item(list, i);

		if (node->text && strstr(node->text, "..")) {
			if (ml_is_decimal(selector))
				return loader_fail(loader, node,
						   "%s has a sign or a scale, so it takes no range",
						   selector->name);
			if (loader_range(loader, node, ml_max(selector->bits), &ranges[i]))
				return -1;
			continue;
		}
		if (read_value(loader, node, selector, &ranges[i].first))
			return -1;
		ranges[i].last = ranges[i].first;
	}
	condition->ranges = ranges;
	condition->range_count = count;
	return 0;
}

static int check_selectors(const struct rule_subject *subject)
{
	size_t depth = 0;

	for (const struct ml_field *field = subject->field; field->condition;
	     field = field->condition->selector) {
		if (++depth > MAX_SELECTORS)
			return loader_fail(subject->loader, subject->node,
					   "the conditions of %s form a loop or go over %d deep",
					   subject->field->name, MAX_SELECTORS);
	}
	return 0;
}

static int read_condition(const struct rule_subject *subject)
{
	const struct ml_yaml *when = ml_yaml_find(subject->node, "when");
	const struct ml_yaml *unless = ml_yaml_find(subject->node, "unless");
	const struct ml_yaml *node = when ?: unless;
	struct ml_condition *condition;

	if (!node)
		return 0;
	if (when && unless)
		return loader_fail(subject->loader, unless, "give when or unless, not both");
	condition = loader_alloc(subject->loader, 1, sizeof(*condition));
	if (!condition)
		return -1;
	condition->negated = !when;
	condition->selector = read_pair(subject, node);
	if (!condition->selector || read_ranges(subject->loader, &node->items[0], condition))
		return -1;
	subject->field->condition = condition;
	return check_selectors(subject);
}

static int read_set_limits(const struct rule_subject *subject, const struct ml_yaml *map,
			   struct ml_set_rule *rule)
{
	static const char *const keys[] = { "keep", "all",    "none",  "min",
					    "max",  "within", "up-to", NULL };
	uint64_t *const values[] = { &rule->keep, &rule->all, &rule->none, &rule->min, &rule->max };
	struct schema_loader *loader = subject->loader;

	if (ml_yaml_check_keys(map, keys, loader->error))
		return -1;
	for (size_t i = 0; i < ML_COUNT(values); i++) {
		if (read_value(loader, ml_yaml_find(map, keys[i]), subject->field, values[i]))
			return -1;
	}
	rule->has_keep = ml_yaml_find(map, "keep");
	rule->has_all = ml_yaml_find(map, "all");
	rule->has_none = ml_yaml_find(map, "none");
	if (ml_yaml_find(map, "min"))
		rule->min = ml_rank(subject->field, rule->min);
	if (ml_yaml_find(map, "max"))
		rule->max = ml_rank(subject->field, rule->max);
	if (rule->min > rule->max)
		return loader_fail(loader, map, "min is above max");
	if ((rule->has_all && loader_require(loader, map, "within")) ||
	    read_sibling(subject, map, "within", &rule->within))
		return -1;
	return read_sibling(subject, map, "up-to", &rule->up_to);
}

static int read_set(const struct rule_subject *subject)
{
	static const char *const kinds[] = {
		[ML_SET_WRITE] = "true",
		[ML_SET_ONE_CLEARS] = "one-clears",
		[ML_SET_ZERO_CLEARS] = "zero-clears",
	};
	const struct ml_yaml *node = ml_yaml_find(subject->node, "set");
	struct ml_set_rule *rule;
	int kind = ML_SET_WRITE;

	if (!node || (node->text && strcasecmp(node->text, "false") == 0))
		return 0;
	if (node->text)
		kind = ml_yaml_choice(node, kinds, ML_COUNT(kinds), subject->loader->error);
	if (kind < 0)
		return -1;
	if (!ml_is_number(subject->field) && (kind != ML_SET_WRITE || !node->text))
		return loader_fail(subject->loader, node, "%s is not a number, so set must be true",
				   subject->field->name);
	rule = loader_alloc(subject->loader, 1, sizeof(*rule));
	if (!rule)
		return -1;
	*rule = (struct ml_set_rule){ .kind = kind, .max = UINT64_MAX };
	subject->field->set = rule;
	return node->text ? 0 : read_set_limits(subject, node, rule);
}

static int read_valid_if(const struct rule_subject *subject)
{
	const struct ml_yaml *node = ml_yaml_find(subject->node, "valid-if");
	struct ml_field *field = subject->field;
	const char *dot;
	char name[128];

	if (!node)
		return 0;
	dot = node->text ? strchr(node->text, '.') : NULL;
	if (!dot)
		return loader_fail(subject->loader, node, "valid-if takes FIELD.FLAG");
	snprintf(name, sizeof(name), "%.*s", (int)(dot - node->text), node->text);
	field->valid_if = find_sibling(subject, node, name);
	if (!field->valid_if)
		return -1;
	return parse_value(subject->loader, node, field->valid_if, dot + 1, &field->valid_mask);
}

static int read_select(const struct rule_subject *subject)
{
	const struct ml_yaml *node = ml_yaml_find(subject->node, "select");
	struct ml_field *field = subject->field;
	uint64_t bit;

	if (!node)
		return 0;
	field->select = read_pair(subject, node);
	if (!field->select || ml_yaml_number(&node->items[0], 63, &bit, subject->loader->error))
		return -1;
	if (bit + ml_item_count(field->bits) > field->select->bits.width)
		return loader_fail(subject->loader, node, "%s has only %u bits",
				   field->select->name, field->select->bits.width);
	field->select_bit = bit;
	return 0;
}

static int read_other_rules(const struct rule_subject *subject)
{
	struct ml_field *field = subject->field;

	if (check_selectors(subject) || read_set(subject) || read_valid_if(subject) ||
	    read_select(subject) || read_sibling(subject, subject->node, "limit", &field->limit))
		return -1;
	return read_value(subject->loader, ml_yaml_find(subject->node, "default"), field,
			  &field->default_value);
}

static int for_all_fields(struct schema_loader *loader, struct item *item,
			  int (*read)(const struct rule_subject *subject))
{
	for (size_t i = 0; i < item->layout.field_count; i++) {
		struct ml_field *field = &item->fields[i];
		struct rule_subject subject = { loader, &item->layout, field_node(item, field),
						field };

		if (read(&subject))
			return -1;
	}
	return 0;
}

/* Conditions go first, since they decide which of two like-named fields a rule means. */
int loader_read_rules(struct schema_loader *loader, struct item *item)
{
	if (for_all_fields(loader, item, read_condition))
		return -1;
	return for_all_fields(loader, item, read_other_rules);
}
