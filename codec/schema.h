/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The tables that schemas/ compiles to. docs/schemas.md describes the language. */
#ifndef MADLAB_CODEC_SCHEMA_H
#define MADLAB_CODEC_SCHEMA_H

#include "base/error.h"
#include "codec/bits.h"

struct ml_name {
	uint64_t value;
	const char *name;
};

/* An enum has values. Flags have bits, held as masks, and may name whole values too. */
struct ml_enum {
	const char *name;
	const char *doc;
	const struct ml_name *values;
	const struct ml_name *bits;
	uint16_t value_count;
	uint16_t bit_count;
};

enum ml_type {
	ML_UINT,
	ML_INT, /* two's complement; see decimal.h */
	ML_HEX,
	ML_LID,
	ML_GUID,
	ML_KEY, /* a secret, which text output masks */
	ML_GID,
	ML_IP, /* 128 bits; an IPv4 address has 96 leading zeros */
	ML_STRING,
	ML_BYTES,
	ML_STRUCT,
};

struct ml_range {
	uint64_t first, last;
};

/* The field is there only when @selector, which is there itself, is in (or not in) a range. */
struct ml_condition {
	const struct ml_field *selector;
	const struct ml_range *ranges;
	uint16_t range_count;
	bool negated;
};

enum ml_set_kind {
	ML_SET_WRITE,
	ML_SET_ONE_CLEARS,
	ML_SET_ZERO_CLEARS,
};

struct ml_set_rule {
	enum ml_set_kind kind;
	bool has_keep, has_all, has_none;
	uint64_t keep;		       /* leaves the field as it is */
	uint64_t all;		       /* copies @within */
	uint64_t none;		       /* stores 0 */
	uint64_t min, max;	       /* by ml_rank(); 0 and UINT64_MAX unless given */
	const struct ml_field *within; /* holds the only bits that may be set */
	const struct ml_field *up_to;  /* holds the greatest value that may be set */
};

enum ml_match {
	ML_MATCH_NONE, /* the field has no component mask bit */
	ML_MATCH_EQUAL,
	ML_MATCH_MASK, /* equal, or "has all these bits" if the query asks for that */
	ML_MATCH_IGNORE,
};

/* One step of a field stands for @factor / 10 ^ @places. @factor is 0 if there is no scale. */
struct ml_scale {
	uint32_t factor;
	uint8_t places;
};

struct ml_field {
	const char *name;
	const char *doc;
	const char *unit;
	const char *handle; /* a name of its own, where fields of one layout share @name */
	struct ml_bits bits;
	struct ml_scale scale;
	enum ml_type type;
	enum ml_match match;
	uint8_t component;  /* SA component mask bit; for a struct, what its fields' bits add to */
	uint8_t select_bit; /* of @select; an array's elements take consecutive bits */
	uint8_t variant;    /* 0 for all variants, else 1 + an index into the layout's variants */
	uint64_t default_value;
	uint64_t valid_mask;
	const struct ml_enum *names;
	const struct ml_layout *layout; /* of an ML_STRUCT */
	const struct ml_condition *condition;
	const struct ml_set_rule *set;	 /* NULL if a Set leaves the field alone */
	const struct ml_field *valid_if; /* means something only if that field has @valid_mask */
	const struct ml_field *select;	 /* the CounterSelect field that resets this counter */
	const struct ml_field *limit;	 /* in a sane MAD, no less than this field */
};

enum ml_layout_kind {
	ML_LAYOUT_STRUCT,
	ML_LAYOUT_HEADER, /* its offsets count from the start of the MAD */
	ML_LAYOUT_ATTRIBUTE,
};

/* A capability: the bits of @mask in a field of @attribute, which is NULL if none is needed. */
struct ml_need {
	const struct ml_layout *attribute;
	const char *text; /* as the schema gives it */
	struct ml_bits bits;
	uint64_t mask;
};

/* What has a copy of an attribute to itself. */
enum ml_owner {
	ML_PER_NODE,
	ML_PER_END_PORT,
	ML_PER_PORT,
};

/* By NodeType. */
extern const char *const ml_node_type_words[4];

/* How a simulated device serves an attribute. */
struct ml_service {
	bool served;
	bool has_defaults, has_set, has_counters; /* in any of its fields */
	uint8_t node_types;			  /* a bit for each NodeType; 0 for all */
	enum ml_owner per;
	uint32_t block_count;	    /* 0 if it is not a table of blocks */
	struct ml_bits port_select; /* of no width if the modifier names the port */
	struct ml_need need;
};

struct ml_layout {
	const char *name;
	const char *doc;
	const char *source;
	enum ml_layout_kind kind;
	uint16_t index;	  /* in ml_schema.layouts, for tables kept beside the schema */
	uint16_t id;	  /* of an attribute */
	uint16_t size;	  /* bytes; 0 for an attribute known only by its id */
	uint16_t data_at; /* where in the MAD an attribute starts, if not where its class says */
	uint16_t field_count;
	uint16_t variant_count;
	bool common; /* an attribute of every class that has no other use for its id */
	const struct ml_field *fields;
	const char *const *variants; /* layouts that nothing in the MAD tells apart */
	struct ml_service service;   /* of an attribute */
};

struct ml_class {
	const char *name;
	const char *doc;
	uint8_t first_id, last_id;
	uint8_t version;
	bool rmpp;
	bool served;	  /* what its attributes are unless they say otherwise */
	uint32_t oui;	  /* 0 for any */
	uint16_t data_at; /* bytes */
	uint16_t header_count;
	uint16_t attribute_count;
	const struct ml_layout *const *headers;	   /* those after the MAD header */
	const struct ml_layout *const *attributes; /* sorted by id */
	const struct ml_enum *methods;
	const struct ml_enum *statuses; /* names for the high byte of the status */
	struct ml_need need;		/* for all of its attributes */
};

struct ml_schema {
	const struct ml_enum *const *enums;
	const struct ml_layout *const *layouts;
	const struct ml_class *const *classes;
	size_t enum_count, layout_count, class_count;
};

extern const struct ml_schema ml_builtin_schema;

#define ml_for_each_field(field, layout)                      \
	for (const struct ml_field *field = (layout)->fields; \
	     field && field < (layout)->fields + (layout)->field_count; field++)

/* The narrowest class that holds @id, one for @oui before one for any vendor. NULL if none. */
const struct ml_class *ml_class_by_id(const struct ml_schema *schema, uint8_t id, uint32_t oui);
const struct ml_layout *ml_attribute_by_id(const struct ml_class *class, uint16_t id);

/* The byte of a MAD at which @attribute starts. For NULL, that of the class's data. */
static inline size_t ml_data_at(const struct ml_class *class, const struct ml_layout *attribute)
{
	return attribute && attribute->data_at ? attribute->data_at : class->data_at;
}

/* Names match in any letter case. These return NULL if there is no such name. */
const struct ml_class *ml_class_by_name(const struct ml_schema *schema, const char *name);
const struct ml_layout *ml_layout_by_name(const struct ml_schema *schema, const char *name);
const struct ml_enum *ml_enum_by_name(const struct ml_schema *schema, const char *name);

/* The field with this handle, else the first with this name. */
const struct ml_field *ml_field_by_name(const struct ml_layout *layout, const char *name);

/* Whether ml_get() can read the field, or its elements. */
static inline bool ml_is_number(const struct ml_field *field)
{
	return field->type <= ML_KEY;
}

/* The word that a schema uses for @type. */
const char *ml_type_name(enum ml_type type);

/* Writes the fields' defaults into a zeroed @image. */
void ml_layout_defaults(const struct ml_layout *layout, struct ml_span image);

/* The first class that has @attribute. */
const struct ml_class *ml_class_of(const struct ml_schema *schema,
				   const struct ml_layout *attribute);

/* Whether the condition and variant of @field hold in @image. @variant 0 is the first. */
bool ml_field_present(const struct ml_field *field, struct ml_span image, unsigned int variant);

#endif
