// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/server/lore.h"

#define SAMPLES 32
#define VALUE_MAX 64
#define KEYS_MAX 4096

/* A few different values. Once it is full, a new one takes the place of any. */
struct lore_values {
	struct ml_entry entry;
	unsigned int count;
	uint8_t samples[SAMPLES][VALUE_MAX];
};

struct lore_records {
	struct ml_entry entry;
	unsigned int count;
	uint8_t samples[SAMPLES][ML_MAD_SIZE];
};

struct lore_lesson {
	struct lore *lore;
	struct ml_span mad;
};

static void keep_sample(struct lore *lore, uint8_t *samples, unsigned int *count,
			struct ml_span sample)
{
	size_t slot;

	for (size_t i = 0; i < *count; i++) {
		if (memcmp(samples + i * sample.size, sample.data, sample.size) == 0)
			return;
	}
	slot = *count < SAMPLES ? (*count)++ : ml_random_below(lore->random, SAMPLES);
	memcpy(samples + slot * sample.size, sample.data, sample.size);
}

static bool is_address(enum ml_type type)
{
	return type == ML_LID || type == ML_GUID || type == ML_GID;
}

static uint64_t key_of(const struct ml_field *field)
{
	return is_address(field->type) ? field->type : ml_hash_name(0, field->name);
}

/* A number is kept in the first 64 bits of a sample. */
static const struct ml_bits number_bits = { .width = 64 };

static void keep_value(struct lore *lore, uint64_t key, struct ml_span image, struct ml_bits bits)
{
	struct lore_values *values = ml_table_find_or_add(&lore->values, key);
	uint8_t sample[VALUE_MAX] = { 0 };

	if (bits.width > number_bits.width)
		ml_copy(ML_SPAN(sample), ml_bytes(image, bits));
	else
		ml_set(ML_SPAN(sample), number_bits, ml_get(image, bits));
	keep_sample(lore, (uint8_t *)values->samples, &values->count, ML_SPAN(sample));
}

static void make_gid(const struct port *port, struct ml_span gid)
{
	ml_set(gid, number_bits, port_get(port, PortInfo_GIDPrefix));
	ml_set(ml_from(gid, sizeof(uint64_t)), number_bits, port->guid);
}

static void learn_port(struct lore *lore, const struct port *port)
{
	uint8_t gid[ML_GID_SIZE];

	make_gid(port, ML_SPAN(gid));
	keep_value(lore, ML_GID, ML_SPAN(gid), (struct ml_bits){ .width = ML_GID_SIZE * 8 });
	keep_value(lore, ML_GUID, ml_from(ML_SPAN(gid), sizeof(uint64_t)), number_bits);
	keep_value(lore, ML_LID, ML_SPAN(port->info), PortInfo_LID);
}

int lore_init(struct lore *lore, const struct fabric *fabric, struct ml_random *random)
{
	*lore = (struct lore){
		.schema = fabric->schema,
		.random = random,
		.values = { .entry_size = sizeof(struct lore_values), .limit = KEYS_MAX },
		.records = { .entry_size = sizeof(struct lore_records), .limit = KEYS_MAX },
	};
	if (ml_table_init(&lore->values) < 0 || ml_table_init(&lore->records) < 0)
		return -1;
	for_each_node(node, fabric) {
		for_each_port(port, node) {
			if (port == end_port(port) && port_get(port, PortInfo_LID))
				learn_port(lore, port);
		}
	}
	return 0;
}

void lore_free(struct lore *lore)
{
	ml_table_destroy(&lore->values);
	ml_table_destroy(&lore->records);
}

/* Addresses in answers are often echoes of odd ones, so they are kept apart from the fabric's. */
static void learn_site(void *context, const struct ml_site *site)
{
	const struct lore_lesson *lesson = context;

	if (site->role == ML_SITE_DATA && !site->bits.count && !site->is_inner)
		keep_value(lesson->lore, ml_hash_name(0, site->field->name), lesson->mad,
			   site->bits);
}

void lore_learn(struct lore *lore, struct ml_span answer)
{
	struct ml_shape shape = ml_shape_of(lore->schema, answer);
	struct ml_span data = ml_from(answer, shape.data_at);
	uint8_t record[ML_MAD_SIZE] = { 0 };
	struct lore_records *records;

	if (!shape.attribute || !data.size || ml_mad_status(answer))
		return;
	if (shape.stride)
		data = ml_from(data, shape.stride * ml_random_below(lore->random,
								    data.size / shape.stride));
	ml_copy(ML_SPAN(record), ml_slice(data, 0, shape.attribute->size ?: data.size));
	records = ml_table_find_or_add(&lore->records, shape.attribute->index);
	keep_sample(lore, (uint8_t *)records->samples, &records->count, ML_SPAN(record));
	ml_sites_visit(lore->schema, answer, learn_site, &(struct lore_lesson){ lore, answer });
}

bool lore_fill_record(struct lore *lore, const struct ml_layout *attribute, struct ml_span data)
{
	const struct lore_records *records = ml_table_find(&lore->records, attribute->index);

	if (records)
		ml_copy(data,
			ml_span(records->samples[ml_random_below(lore->random, records->count)],
				ML_MAD_SIZE));
	return records;
}

bool lore_fill_site(struct lore *lore, const struct ml_site *site, struct ml_span mad)
{
	const struct lore_values *values = NULL;
	struct ml_span sample;

	if (ml_random_one_in(lore->random, 2))
		values = ml_table_find(&lore->values, ml_hash_name(0, site->field->name));
	values = values ?: ml_table_find(&lore->values, key_of(site->field));
	if (!values || site->bits.count)
		return false;
	sample = ml_span(values->samples[ml_random_below(lore->random, values->count)], VALUE_MAX);
	if (site->bits.width > number_bits.width)
		ml_copy(ml_bytes(mad, site->bits), sample);
	else
		ml_set(mad, site->bits, ml_get(sample, number_bits));
	return true;
}

bool lore_fill_address(const struct ml_site *site, struct ml_span mad, const struct port *port)
{
	enum ml_type type = site->field->type;

	if (type == ML_GID)
		make_gid(port, ml_bytes(mad, site->bits));
	else if (type == ML_GUID)
		ml_set(mad, site->bits, port->guid);
	else if (type == ML_LID)
		ml_set(mad, site->bits, port_get(port, PortInfo_LID));
	return is_address(type);
}
