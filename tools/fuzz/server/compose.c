// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/server/compose.h"

#include "codec/mutate/mutate.h"
#include "codec/mutate/odd.h"
#include "codec/mutate/seed.h"
#include "codec/rmpp.h"
#include "tools/fuzz/operand.h"

#define SITES_MAX 256
#define METHODS (METHOD_WORDS * 64)
#define SMALL_NUMBERS 4
#define LOW_ATTRIBUTE_IDS 0x40
#define UNKNOWN_WEIGHT 4
#define FIRST_BYTES 32
#define MOST_VARIATIONS 4

/* A request in the making, and the fields of its attribute. */
struct request_draft {
	struct composer *composer;
	struct ml_random *random;
	struct daemon_step *step;
	struct ml_span mad;
	struct ml_shape shape;
	unsigned int count;
	struct ml_site sites[SITES_MAX];
	uint64_t components[SITES_MAX]; /* each site's bit of the component mask, if it has one */
};

static uint64_t component_of(const struct ml_site *site)
{
	unsigned int bit = site->element > 0 ? site->element : 0;

	for (; site; site = site->parent) {
		if (site->field->match == ML_MATCH_NONE)
			return 0;
		bit += site->field->component;
	}
	return bit < 64 ? UINT64_C(1) << bit : 0;
}

static void add_site(void *context, const struct ml_site *site)
{
	struct request_draft *draft = context;

	if (site->role != ML_SITE_DATA || site->bits.count || draft->count == SITES_MAX)
		return;
	draft->components[draft->count] = component_of(site);
	draft->sites[draft->count] = *site;
	draft->sites[draft->count++].parent = NULL;
}

static void start_draft(struct request_draft *draft, struct composer *composer,
			struct daemon_step *step)
{
	draft->composer = composer;
	draft->random = composer->samples.random;
	draft->step = step;
	draft->mad = step_mad(step);
	draft->shape = ml_shape_of(composer->samples.schema, draft->mad);
	draft->count = 0;
	ml_sites_visit(composer->samples.schema, draft->mad, add_site, draft);
}

static bool is_for_sa(const struct request_draft *draft)
{
	return ml_get(draft->mad, MAD_MgmtClass) == CLASS_SubnAdm;
}

static void set_components(const struct request_draft *draft, uint64_t mask, bool on)
{
	if (is_for_sa(draft))
		ml_set_flags(draft->mad, SA_ComponentMask, mask, on);
}

static const struct port *pick_port(const struct composer *composer)
{
	struct ml_random *random = composer->samples.random;

	return composer->ports[ml_random_one_in(random, 2)
				       ? 0
				       : ml_random_below(random, composer->port_count)];
}

static const struct port *sender_port(const struct request_draft *draft)
{
	for (size_t i = 0; i < draft->composer->port_count; i++) {
		if (draft->composer->ports[i]->guid == draft->step->sender)
			return draft->composer->ports[i];
	}
	return draft->composer->ports[0];
}

static uint64_t pick_odd_value(const struct ml_site *site, struct ml_span mad,
			       struct ml_random *random)
{
	struct ml_odd_values odd;

	ml_odd_values(site, mad, &odd);
	return ml_pick_value(site, mad, &odd, random);
}

static void fill_odd(struct request_draft *draft, const struct ml_site *site)
{
	struct ml_edit edit = { site->bits, pick_odd_value(site, draft->mad, draft->random) };

	ml_edit_apply(&edit, &draft->mad);
}

/* A server often serves a port only in what concerns that port, hence the sender's address. */
static void fill_plausible(struct request_draft *draft, const struct ml_site *site)
{
	const struct ml_enum *names = site->field->names;
	struct ml_random *random = draft->random;

	if (ml_random_one_in(random, 3) &&
	    samples_fill_address(site, draft->mad, sender_port(draft)))
		return;
	if (names && names->value_count && ml_random_one_in(random, 2))
		ml_set(draft->mad, site->bits,
		       names->values[ml_random_below(random, names->value_count)].value);
	else if (ml_random_one_in(random, 8))
		ml_edit_apply(&(struct ml_edit){ site->bits,
						 ml_is_filled(site->bits) ? ML_FILL_ZEROS : 0 },
			      &draft->mad);
	else if (ml_random_one_in(random, 8) ||
		 !samples_fill_site(&draft->composer->samples, site, draft->mad))
		ml_set(draft->mad, site->bits, ml_random_below(random, SMALL_NUMBERS));
}

static bool holds_address(const struct ml_site *site)
{
	return site->field->type == ML_LID || site->field->type == ML_GID ||
	       site->field->type == ML_GUID;
}

/* Of the addresses and of the other fields, a query compares none, a few, half or all. */
static void choose_components(const struct request_draft *draft)
{
	static const unsigned int sixteenths[] = { 0, 0, 1, 2, 8, 14, 16 };
	struct ml_random *random = draft->random;
	unsigned int addresses = sixteenths[ml_random_below(random, ML_COUNT(sixteenths))];
	unsigned int others = sixteenths[ml_random_below(random, ML_COUNT(sixteenths))];

	for (unsigned int i = 0; i < draft->count; i++) {
		unsigned int share = holds_address(&draft->sites[i]) ? addresses : others;

		if (ml_random_below(random, 16) < share)
			set_components(draft, draft->components[i], true);
	}
}

static uint8_t pick_method(const struct daemon_service *service, struct ml_random *random)
{
	for (;;) {
		unsigned int method = ml_random_below(random, METHODS);

		if (service_has_method(service, method))
			return method;
	}
}

static void seed_attribute(struct composer *composer, const struct ml_class *class,
			   struct ml_span mad)
{
	struct ml_random *random = composer->samples.random;
	const struct ml_layout *attribute =
		class->attributes[ml_random_below(random, class->attribute_count)];
	uint8_t seed[ML_SEED_MAX];
	size_t size = ml_seed(class, attribute,
			      ml_random_below(random, ml_seed_count(class, attribute)), seed);

	ml_copy(mad, ml_span(seed, size));
	/* The seed may be a table. */
	if (ml_rmpp_is_active(mad))
		memset(mad.data + SIZEOF_MAD, 0, SIZEOF_RMPP - SIZEOF_MAD);
}

/* Only the first segment's flag counts, since umad makes the rest of the header. */
static void make_transfer(struct request_draft *draft)
{
	struct daemon_step *step = draft->step;

	if (!ml_rmpp_data_at(ml_get(draft->mad, MAD_MgmtClass)))
		return;
	step->is_raw = false;
	step->size = STEP_MAD_MIN + ml_random_below(draft->random, STEP_MAD_MAX - STEP_MAD_MIN);
	ml_set(draft->mad, RMPP_RMPPFlags, RMPPFlags_Active);
	draft->mad = step_mad(step);
}

static bool needs_transfer(const struct request_draft *draft)
{
	return is_for_sa(draft) && ml_get(draft->mad, MAD_Method) == SAMethod_GetMulti;
}

static void make_segment(struct request_draft *draft)
{
	uint8_t segment[ML_MAD_SIZE];

	make_transfer(draft);
	if (!ml_rmpp_is_active(draft->mad))
		return;
	ml_rmpp_segment(segment, draft->mad,
			1 + ml_random_below(draft->random, ml_rmpp_segment_count(draft->mad)));
	draft->step->is_raw = true;
	draft->step->size = ML_MAD_SIZE;
	draft->mad = step_mad(draft->step);
	ml_copy(draft->mad, ML_SPAN(segment));
}

static struct ml_span draft_data(const struct request_draft *draft)
{
	size_t rmpp_data_at = ml_rmpp_data_at(ml_get(draft->mad, MAD_MgmtClass));

	return ml_from(draft->mad, draft->shape.data_at ?: rmpp_data_at ?: SIZEOF_MAD);
}

static void vary_by_noise(struct request_draft *draft)
{
	struct ml_span data = draft_data(draft);

	for (size_t i = 0; i < data.size; i++)
		data.data[i] = data.data[i] ?: ml_random_next(draft->random);
}

/* The first bytes are the likeliest to have a meaning. */
static size_t pick_offset(struct ml_span data, struct ml_random *random)
{
	size_t among = ml_random_one_in(random, 2) ? MIN(data.size, FIRST_BYTES) : data.size;

	return ml_random_below(random, 1 + ml_random_below(random, among));
}

/* Whatever else is odd, the request must reach the daemon. */
static void address(struct composer *composer, const struct daemon_service *service,
		    struct daemon_step *step)
{
	struct ml_span mad = step_mad(step);
	unsigned int method = ml_get(mad, MAD_Method);

	if (method >= METHODS || !service_has_method(service, method))
		method = pick_method(service, composer->samples.random);
	service_address(service, mad, method);
	if (ml_mad_is_directed(mad))
		step->sender = service->port->guid;
	if (step->is_raw || !ml_rmpp_is_active(mad))
		step->size = ML_MAD_SIZE;
}

void compose_new(struct composer *composer, struct daemon_step *step)
{
	struct ml_random *random = composer->samples.random;
	const struct daemon_service *service =
		&composer->services->list[ml_random_below(random, composer->services->count)];
	struct ml_span mad = ml_span(step->mad, ML_MAD_SIZE);
	struct request_draft draft;
	bool is_real;

	*step = (struct daemon_step){ .sender = pick_port(composer)->guid, .size = ML_MAD_SIZE };
	/* The fewer attributes a class has in the schemas, the likelier the daemon has its own. */
	if (service->class && ml_random_below(random, service->class->attribute_count +
							      UNKNOWN_WEIGHT) >= UNKNOWN_WEIGHT)
		seed_attribute(composer, service->class, mad);
	else
		ml_set(mad, MAD_AttributeID, ml_random_below(random, LOW_ATTRIBUTE_IDS));
	service_address(service, mad, pick_method(service, random));
	draft.shape = ml_shape_of(composer->samples.schema, mad);
	is_real = draft.shape.attribute && ml_random_one_in(random, 2) &&
		  samples_fill_record(&composer->samples, draft.shape.attribute,
				      ml_from(mad, draft.shape.data_at));
	start_draft(&draft, composer, step);
	for (unsigned int i = 0; i < draft.count; i++) {
		const struct ml_site *site = &draft.sites[i];

		if (is_real ? holds_address(site) && ml_random_one_in(random, 3)
			    : holds_address(site) || ml_random_one_in(random, 3))
			fill_plausible(&draft, site);
	}
	choose_components(&draft);
	if (ml_random_one_in(random, draft.count ? 16 : 2))
		vary_by_noise(&draft);
	if (ml_random_one_in(random, 16) || needs_transfer(&draft))
		make_transfer(&draft);
	address(composer, service, step);
}

static void vary_field(struct request_draft *draft,
		       void (*fill)(struct request_draft *draft, const struct ml_site *site))
{
	unsigned int i = ml_random_below(draft->random, draft->count);

	fill(draft, &draft->sites[i]);
	if (ml_random_one_in(draft->random, 4))
		return;
	set_components(draft, draft->components[i], true);
	/* A selector says how the value after it is compared. */
	if (i && draft->sites[i - 1].field->names == FIELD_PathRecord_MTUSelector->names) {
		fill_plausible(draft, &draft->sites[i - 1]);
		set_components(draft, draft->components[i - 1], true);
	}
}

/* With no schema, a field is any 1, 2, 4 or 8 bytes, in either order. */
static void vary_number(struct request_draft *draft, uint64_t number)
{
	struct ml_span data = draft_data(draft);
	struct ml_random *random = draft->random;
	unsigned int size = 1 << ml_random_below(random, 4);
	struct ml_literal bytes = operand_bytes(number, size, ml_random_one_in(random, 4));

	ml_copy(ml_from(data, pick_offset(data, random) / size * size), ml_span(bytes.bytes, size));
}

static void vary_plausibly(struct request_draft *draft)
{
	if (draft->count)
		vary_field(draft, fill_plausible);
	else
		vary_number(draft, ml_random_below(draft->random, SMALL_NUMBERS * SMALL_NUMBERS));
}

static void vary_oddly(struct request_draft *draft)
{
	uint64_t power = UINT64_C(1)
			 << ml_random_below(draft->random, 1 + ml_random_below(draft->random, 64));

	if (draft->count)
		vary_field(draft, fill_odd);
	else
		vary_number(draft, power - ml_random_below(draft->random, 3));
}

static void vary_mask(struct request_draft *draft)
{
	uint64_t bit = UINT64_C(1) << ml_random_below(draft->random, 64);

	if (draft->count && !ml_random_one_in(draft->random, 4))
		bit = draft->components[ml_random_below(draft->random, draft->count)];
	set_components(draft, bit, !(ml_get(draft->mad, SA_ComponentMask) & bit));
}

/* It reaches the headers too. */
static void vary_by_mutator(struct request_draft *draft)
{
	if (draft->shape.attribute)
		ml_mutate(draft->composer->samples.schema, draft->random, draft->mad,
			  draft->mad.size);
}

/* For what no schema lays out, and for parts of an address. */
static void vary_byte(struct request_draft *draft)
{
	struct ml_span data = draft_data(draft);
	struct ml_random *random = draft->random;

	/* A daemon may have a layout of its own for an attribute that the schemas know. */
	if (draft->shape.attribute && draft->shape.attribute->size && !ml_random_one_in(random, 4))
		data = ml_slice(data, 0, draft->shape.attribute->size);
	if (data.size)
		data.data[pick_offset(data, random)] =
			ml_random_one_in(random, 4) ? UINT8_MAX : ml_random_next(random);
}

static void vary_method(struct request_draft *draft)
{
	ml_set(draft->mad, MAD_Method,
	       pick_method(services_match(draft->composer->services, draft->mad), draft->random));
}

static void vary_sender(struct request_draft *draft)
{
	draft->step->sender = pick_port(draft->composer)->guid;
}

static void vary_header(struct request_draft *draft)
{
	struct ml_random *random = draft->random;
	uint64_t small = ml_random_below(random, 2 * SMALL_NUMBERS);

	if (is_for_sa(draft) && ml_random_one_in(random, 2))
		ml_set(draft->mad, SA_SM_Key, ml_random_below(random, 2));
	else if (ml_random_one_in(random, 2))
		ml_set(draft->mad, MAD_AttributeModifier, small);
	else
		ml_set(draft->mad, MAD_AttributeModifier,
		       UINT32_C(1) << ml_random_below(random, 32));
}

/* Hands back what the daemon gave out: a record to delete, a handle to use. */
static void vary_by_answer(struct request_draft *draft)
{
	struct ml_span data = draft_data(draft);
	size_t data_at = draft->mad.size - data.size;

	if (draft->shape.attribute && ml_random_one_in(draft->random, 2))
		samples_fill_record(&draft->composer->samples, draft->shape.attribute, data);
	else
		ml_copy(data, ml_from(ML_SPAN(draft->composer->last_answer), data_at));
}

static const struct request_variation {
	void (*make)(struct request_draft *draft);
	unsigned int weight;
} variations[] = {
	{ vary_plausibly, 40 }, { vary_oddly, 20 },   { vary_mask, 14 },   { vary_by_mutator, 8 },
	{ vary_byte, 10 },	{ vary_method, 8 },   { vary_sender, 4 },  { vary_header, 8 },
	{ vary_by_answer, 5 },	{ make_transfer, 2 }, { make_segment, 1 }, { vary_by_noise, 2 },
};

static void vary_once(struct request_draft *draft)
{
	const struct request_variation *variation;
	unsigned int ticket = 0;

	for (variation = variations; variation < variations + ML_COUNT(variations); variation++)
		ticket += variation->weight;
	ticket = ml_random_below(draft->random, ticket);
	for (variation = variations; ticket >= variation->weight; variation++)
		ticket -= variation->weight;
	variation->make(draft);
}

void compose_variation(struct composer *composer, struct daemon_step *step)
{
	const struct daemon_service *service = services_match(composer->services, step_mad(step));
	struct request_draft draft;

	start_draft(&draft, composer, step);
	for (int left = (int)ml_random_below(draft.random, MOST_VARIATIONS); left >= 0; left--)
		vary_once(&draft);
	address(composer, service, step);
}

static void change_bytes(struct ml_span bytes, struct ml_random *random)
{
	for (size_t i = 0; i < bytes.size; i++)
		bytes.data[i] += 1 + ml_random_below(random, UINT8_MAX);
}

void compose_noise(struct composer *composer, struct daemon_step *step)
{
	struct request_draft draft;

	start_draft(&draft, composer, step);
	change_bytes(draft_data(&draft), draft.random);
	change_bytes(ml_bytes(draft.mad, MAD_AttributeModifier), draft.random);
}

void compose_reply_change(struct composer *composer, struct ml_span reply, struct daemon_step *step)
{
	struct request_draft draft;
	const struct ml_site *site;

	*step = (struct daemon_step){ .size = ML_MAD_SIZE, .edit = { MAD_Status, Status_Busy } };
	ml_copy(step_mad(step), reply);
	start_draft(&draft, composer, step);
	if (!draft.count)
		return;
	site = &draft.sites[ml_random_below(draft.random, draft.count)];
	step->edit = (struct ml_edit){ site->bits, pick_odd_value(site, draft.mad, draft.random) };
}
