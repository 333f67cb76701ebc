// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/server/samples.h"

#define SAMPLES 32
#define VALUE_MAX 64
#define KEYS_MAX 4096

/* A few different values. Once it is full, a new one takes the place of any. */
struct value_samples {
	struct ml_entry entry;
	unsigned int count;
	uint8_t list[SAMPLES][VALUE_MAX];
};

struct record_samples {
	struct ml_entry entry;
	unsigned int count;
	uint8_t list[SAMPLES][ML_MAD_SIZE];
};

struct sampled_answer {
	struct request_samples *samples;
	struct ml_span mad;
};

static void keep_sample(struct request_samples *samples, uint8_t *list, unsigned int *count,
			struct ml_span sample)
{
	size_t slot;

	for (size_t i = 0; i < *count; i++) {
		if (memcmp(list + i * sample.size, sample.data, sample.size) == 0)
			return;
	}
	slot = *count < SAMPLES ? (*count)++ : ml_random_below(samples->random, SAMPLES);
	memcpy(list + slot * sample.size, sample.data, sample.size);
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

static void keep_value(struct request_samples *samples, uint64_t key, struct ml_span image,
		       struct ml_bits bits)
{
	struct value_samples *values = ml_table_find_or_add(&samples->values, key);
	uint8_t sample[VALUE_MAX] = { 0 };

	if (bits.width > number_bits.width)
		ml_copy(ML_SPAN(sample), ml_bytes(image, bits));
	else
		ml_set(ML_SPAN(sample), number_bits, ml_get(image, bits));
	keep_sample(samples, (uint8_t *)values->list, &values->count, ML_SPAN(sample));
}

static void make_gid(const struct port *port, struct ml_span gid)
{
	ml_set(gid, number_bits, port_get(port, PortInfo_GIDPrefix));
	ml_set(ml_from(gid, sizeof(uint64_t)), number_bits, port->guid);
}

static void learn_port(struct request_samples *samples, const struct port *port)
{
	uint8_t gid[ML_GID_SIZE];

	make_gid(port, ML_SPAN(gid));
	keep_value(samples, ML_GID, ML_SPAN(gid), (struct ml_bits){ .width = ML_GID_SIZE * 8 });
	keep_value(samples, ML_GUID, ml_from(ML_SPAN(gid), sizeof(uint64_t)), number_bits);
	keep_value(samples, ML_LID, ML_SPAN(port->info), PortInfo_LID);
}

int samples_init(struct request_samples *samples, const struct fabric *fabric,
		 struct ml_random *random)
{
	*samples = (struct request_samples){
		.schema = fabric->schema,
		.random = random,
		.values = { .entry_size = sizeof(struct value_samples), .limit = KEYS_MAX },
		.records = { .entry_size = sizeof(struct record_samples), .limit = KEYS_MAX },
	};
	if (ml_table_init(&samples->values) < 0 || ml_table_init(&samples->records) < 0)
		return -1;
	for_each_node(node, fabric) {
		for_each_port(port, node) {
			if (port == end_port(port) && port_get(port, PortInfo_LID))
				learn_port(samples, port);
		}
	}
	return 0;
}

void samples_free(struct request_samples *samples)
{
	ml_table_destroy(&samples->values);
	ml_table_destroy(&samples->records);
}

/* Addresses in answers are often echoes of odd ones, so they are kept apart from the fabric's. */
static void learn_site(void *context, const struct ml_site *site)
{
	const struct sampled_answer *answer = context;

	if (site->role == ML_SITE_DATA && !site->bits.count && !site->is_inner)
		keep_value(answer->samples, ml_hash_name(0, site->field->name), answer->mad,
			   site->bits);
}

void samples_learn(struct request_samples *samples, struct ml_span answer)
{
	struct ml_shape shape = ml_shape_of(samples->schema, answer);
	struct ml_span data = ml_from(answer, shape.data_at);
	uint8_t record[ML_MAD_SIZE] = { 0 };
	struct record_samples *records;

	if (!shape.attribute || !data.size || ml_mad_status(answer))
		return;
	if (shape.stride)
		data = ml_from(data, shape.stride * ml_random_below(samples->random,
								    data.size / shape.stride));
	ml_copy(ML_SPAN(record), ml_slice(data, 0, shape.attribute->size ?: data.size));
	records = ml_table_find_or_add(&samples->records, shape.attribute->index);
	keep_sample(samples, (uint8_t *)records->list, &records->count, ML_SPAN(record));
	ml_sites_visit(samples->schema, answer, learn_site,
		       &(struct sampled_answer){ samples, answer });
}

bool samples_fill_record(struct request_samples *samples, const struct ml_layout *attribute,
			 struct ml_span data)
{
	const struct record_samples *records = ml_table_find(&samples->records, attribute->index);

	if (records)
		ml_copy(data,
			ml_span(records->list[ml_random_below(samples->random, records->count)],
				ML_MAD_SIZE));
	return records;
}

bool samples_fill_site(struct request_samples *samples, const struct ml_site *site,
		       struct ml_span mad)
{
	const struct value_samples *values = NULL;
	struct ml_span sample;

	if (ml_random_one_in(samples->random, 2))
		values = ml_table_find(&samples->values, ml_hash_name(0, site->field->name));
	values = values ?: ml_table_find(&samples->values, key_of(site->field));
	if (!values || site->bits.count)
		return false;
	sample = ml_span(values->list[ml_random_below(samples->random, values->count)], VALUE_MAX);
	if (site->bits.width > number_bits.width)
		ml_copy(ml_bytes(mad, site->bits), sample);
	else
		ml_set(mad, site->bits, ml_get(sample, number_bits));
	return true;
}

bool samples_fill_address(const struct ml_site *site, struct ml_span mad, const struct port *port)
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
