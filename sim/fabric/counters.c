// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * No timer drives them. A counter reads as the value last written, plus the events since then, plus
 * what a steady rate has added by now. One that was never written costs no memory.
 */
#include "sim/fabric/counters.h"

#include "sim/fabric/attribute.h"
#include "sim/fabric/baseline.h"

#define WORDS_PER_MAD 72
#define WORDS_PER_TRAFFIC_PACKET 1024
#define BITS_PER_WORD 32
#define WAIT_TICKS_PER_SECOND 250e6

/* Traffic is kept in words, under names that no field can have. */
#define TRAFFIC_OUT "traffic out"
#define TRAFFIC_IN "traffic in"

/* Its rate is the words that ask to be sent, and its value the ticks that they have waited. */
#define TRAFFIC_WAIT "traffic wait"

struct counter_state {
	uint64_t value;
	uint64_t events; /* how many there had been when @value was written */
	uint64_t since;
	double per_second;
};

/* A writer fills the spare state and then bumps @version, so it may be killed at any point. */
struct counter {
	ref_t next;
	uint32_t version;
	struct counter_state states[2];
	uint8_t index;
	char name[];
};

static uint64_t saturating_add(uint64_t a, uint64_t b)
{
	return a + b < a ? UINT64_MAX : a + b;
}

static uint64_t grown(double per_second, uint64_t since, uint64_t now)
{
	double amount = now > since ? per_second * (double)(now - since) / ML_NS_PER_S : 0;

	return amount < 0x1p64 ? (uint64_t)amount : UINT64_MAX;
}

/* The first counter of @port if @counter is NULL. */
static struct counter *next_counter(const struct fabric *fabric, const struct port *port,
				    const struct counter *counter)
{
	return fabric_at(fabric, counter ? counter->next
					 : __atomic_load_n(&port->counters, __ATOMIC_ACQUIRE));
}

static struct counter *find_counter(const struct fabric *fabric, const struct port *port,
				    const char *name, unsigned int index)
{
	for (struct counter *counter = NULL; (counter = next_counter(fabric, port, counter));)
		if (counter->index == index && !strcmp(counter->name, name))
			return counter;
	return NULL;
}

static struct counter_state read_state(const struct counter *counter)
{
	struct counter_state state = { 0 };
	uint32_t version;

	if (!counter)
		return state;
	do {
		version = __atomic_load_n(&counter->version, __ATOMIC_ACQUIRE);
		state = counter->states[version % 2];
	} while (version != __atomic_load_n(&counter->version, __ATOMIC_ACQUIRE));
	return state;
}

static void write_state(struct counter *counter, struct counter_state state)
{
	counter->states[(counter->version + 1) % 2] = state;
	__atomic_store_n(&counter->version, counter->version + 1, __ATOMIC_RELEASE);
}

static bool store_state(struct fabric *fabric, struct port *port, const char *name,
			unsigned int index, struct counter_state state)
{
	struct counter *counter = find_counter(fabric, port, name, index);
	size_t name_size = strlen(name) + 1;

	if (counter) {
		write_state(counter, state);
		return true;
	}
	if (!state.value && !state.events && state.per_second == 0)
		return true;

	counter = fabric_alloc(fabric, sizeof(*counter) + name_size);
	if (!counter)
		return false;
	counter->next = port->counters;
	counter->states[0] = state;
	counter->index = (uint8_t)index;
	memcpy(counter->name, name, name_size);
	__atomic_store_n(&port->counters, fabric_ref(fabric, counter), __ATOMIC_RELEASE);
	return true;
}

double port_capacity(const struct port *port)
{
	if (port_get(port, PortInfo_PortState) != PortState_Active)
		return 0;
	return ml_link_mbps(port->speed, port->width) * 1e6;
}

/* What has flowed out of @port since @out was stored, but not before @not_before. */
static uint64_t words_since(const struct port *port, struct counter_state out, uint64_t not_before,
			    uint64_t now)
{
	double limit = port_capacity(port) / BITS_PER_WORD;

	return grown(out.per_second < limit ? out.per_second : limit,
		     out.since > not_before ? out.since : not_before, now);
}

static uint64_t traffic_sent(const struct fabric *fabric, const struct port *port, uint64_t now)
{
	struct counter_state out = read_state(find_counter(fabric, port, TRAFFIC_OUT, 0));

	if (out.per_second == 0)
		return out.value;
	return out.value + words_since(port, out, 0, now);
}

static uint64_t traffic_received(const struct fabric *fabric, const struct port *port, uint64_t now)
{
	const struct port *peer = port_peer(fabric, port);
	struct counter_state out =
		read_state(peer ? find_counter(fabric, peer, TRAFFIC_OUT, 0) : NULL);
	struct counter_state in = read_state(find_counter(fabric, port, TRAFFIC_IN, 0));

	if (!peer || out.per_second == 0)
		return in.value;
	return in.value + words_since(peer, out, in.since, now);
}

/* A port waits for the share of the time that equals the share of the demand it cannot send. */
static uint64_t ticks_waited(const struct fabric *fabric, const struct port *port, uint64_t now)
{
	struct counter_state wait = read_state(find_counter(fabric, port, TRAFFIC_WAIT, 0));
	double limit = wait.per_second > 0 ? port_capacity(port) / BITS_PER_WORD : 0;

	if (limit == 0 || wait.per_second <= limit)
		return wait.value;
	return wait.value +
	       grown((1 - limit / wait.per_second) * WAIT_TICKS_PER_SECOND, wait.since, now);
}

static bool update_wait(struct fabric *fabric, struct port *port, double new_per_second)
{
	struct counter_state wait = { .since = fabric_now(), .per_second = new_per_second };

	wait.value = ticks_waited(fabric, port, wait.since);
	return store_state(fabric, port, TRAFFIC_WAIT, 0, wait);
}

static bool update_traffic(struct fabric *fabric, struct port *port, double new_per_second)
{
	struct counter_state out = read_state(find_counter(fabric, port, TRAFFIC_OUT, 0));
	struct port *peer = port_peer(fabric, port);
	uint64_t now = fabric_now();

	if (peer) {
		struct counter_state in = read_state(find_counter(fabric, peer, TRAFFIC_IN, 0));

		in.value += words_since(port, out, in.since, now);
		in.since = now;
		if (!store_state(fabric, peer, TRAFFIC_IN, 0, in))
			return false;
	}
	out.value += words_since(port, out, 0, now);
	out.since = now;
	out.per_second = new_per_second;
	return store_state(fabric, port, TRAFFIC_OUT, 0, out);
}

bool counters_set_traffic(struct fabric *fabric, struct port *port, double sent, double demand)
{
	return update_traffic(fabric, port, sent / BITS_PER_WORD) &&
	       update_wait(fabric, port, demand / BITS_PER_WORD);
}

static void update_sender(struct fabric *fabric, struct port *port)
{
	struct counter *out = port ? find_counter(fabric, port, TRAFFIC_OUT, 0) : NULL;
	struct counter *wait = port ? find_counter(fabric, port, TRAFFIC_WAIT, 0) : NULL;

	if (out)
		update_traffic(fabric, port, read_state(out).per_second);
	if (wait)
		update_wait(fabric, port, read_state(wait).per_second);
}

void counters_settle(struct fabric *fabric, struct port *port)
{
	fabric->header->traffic_due = true;
	update_sender(fabric, port);
	update_sender(fabric, port_peer(fabric, port));
}

struct port_reading counters_take_reading(const struct fabric *fabric, struct port *port,
					  uint64_t now)
{
	uint64_t mads_out = __atomic_load_n(&port->mads_sent, __ATOMIC_RELAXED);
	uint64_t mads_in = port_mads_received(fabric, port);
	struct data_count data_out = port_data_sent(fabric, port);
	struct data_count data_in = port_data_received(fabric, port);
	uint64_t words_out = traffic_sent(fabric, port, now);
	uint64_t words_in = traffic_received(fabric, port, now);

	return (struct port_reading){
		.port = port,
		.time = now,
		.events = {
			[WORDS_SENT] = mads_out * WORDS_PER_MAD + data_out.words + words_out,
			[WORDS_RECEIVED] = mads_in * WORDS_PER_MAD + data_in.words + words_in,
			[PACKETS_SENT] = mads_out + data_out.packets + words_out / WORDS_PER_TRAFFIC_PACKET,
			[PACKETS_RECEIVED] = mads_in + data_in.packets + words_in / WORDS_PER_TRAFFIC_PACKET,
			[TIMES_DOWNED] = port->times_downed,
			[TICKS_WAITED] = port->counters ? ticks_waited(fabric, port, now) : 0,
		},
	};
}

/* The fields that count events. Of an array it is the first element: everything travels on SL 0. */
static const struct event_field {
	const struct ml_field *field;
	enum port_event event;
} event_fields[] = {
	{ FIELD_PortCounters_PortXmitData, WORDS_SENT },
	{ FIELD_PortCounters_PortRcvData, WORDS_RECEIVED },
	{ FIELD_PortCounters_PortXmitPkts, PACKETS_SENT },
	{ FIELD_PortCounters_PortRcvPkts, PACKETS_RECEIVED },
	{ FIELD_PortCounters_LinkDownedCounter, TIMES_DOWNED },
	{ FIELD_PortCounters_PortXmitWait, TICKS_WAITED },
	{ FIELD_PortCountersExtended_PortXmitData, WORDS_SENT },
	{ FIELD_PortCountersExtended_PortRcvData, WORDS_RECEIVED },
	{ FIELD_PortCountersExtended_PortXmitPkts, PACKETS_SENT },
	{ FIELD_PortCountersExtended_PortRcvPkts, PACKETS_RECEIVED },
	{ FIELD_PortCountersExtended_PortUnicastXmitPkts, PACKETS_SENT },
	{ FIELD_PortCountersExtended_PortUnicastRcvPkts, PACKETS_RECEIVED },
	{ FIELD_PortCountersExtended_LinkDownedCounter, TIMES_DOWNED },
	{ FIELD_PortCountersExtended_PortXmitWait, TICKS_WAITED },
	{ FIELD_PortXmitDataSL_PortXmitDataSL, WORDS_SENT },
	{ FIELD_PortRcvDataSL_PortRcvDataSL, WORDS_RECEIVED },
};

static uint64_t count_events(const struct port_reading *reading, const struct ml_field *field,
			     unsigned int index)
{
	for (size_t i = 0; !index && i < ML_COUNT(event_fields); i++)
		if (event_fields[i].field == field)
			return reading->events[event_fields[i].event];
	return 0;
}

/* Only whole steps are added, and @since keeps the fraction, or a slow climb would never show. */
static void add_climb(struct counter_state *state, uint64_t now)
{
	uint64_t steps;

	if (state->per_second == 0)
		return;
	steps = grown(state->per_second, state->since, now);
	state->value = saturating_add(state->value, steps);
	state->since += (uint64_t)((double)steps / state->per_second * ML_NS_PER_S);
}

static struct counter_state present_state(const struct fabric *fabric,
					  const struct port_reading *reading,
					  const struct ml_field *field, unsigned int index)
{
	struct counter_state state =
		read_state(find_counter(fabric, reading->port, field->name, index));
	uint64_t events = count_events(reading, field, index);

	if (events > state.events) {
		state.value = saturating_add(state.value, events - state.events);
		state.events = events;
	}
	add_climb(&state, reading->time);
	return state;
}

bool is_counter(const struct ml_field *field)
{
	return field->select;
}

uint64_t counter_get(const struct fabric *fabric, const struct port *port,
		     const struct ml_field *field, unsigned int index)
{
	struct port_reading reading =
		counters_take_reading(fabric, (struct port *)port, fabric_now());

	return counter_get_at(fabric, &reading, field, index);
}

uint64_t counter_get_at(const struct fabric *fabric, const struct port_reading *reading,
			const struct ml_field *field, unsigned int index)
{
	return present_state(fabric, reading, field, index).value;
}

void counters_visit_names(const struct fabric *fabric, const struct port *port,
			  void (*visit)(void *context, const char *name), void *context)
{
	/* Those of a fabric that has not started count no events. */
	for (size_t i = 0; fabric->header->started_at && i < ML_COUNT(event_fields); i++)
		visit(context, event_fields[i].field->name);
	for (struct counter *counter = NULL; (counter = next_counter(fabric, port, counter));)
		visit(context, counter->name);
}

bool counter_set_at(struct fabric *fabric, const struct port_reading *reading,
		    const struct ml_field *field, unsigned int index, uint64_t value)
{
	struct counter_state state = present_state(fabric, reading, field, index);
	bool stored;

	state.value = value;
	stored = store_state(fabric, reading->port, field->name, index, state);
	__atomic_add_fetch(&port_node(reading->port)->counter_writes, 1, __ATOMIC_RELEASE);
	return stored;
}

bool counter_set(struct fabric *fabric, struct port *port, const struct ml_field *field,
		 unsigned int index, uint64_t value)
{
	struct port_reading reading = counters_take_reading(fabric, port, fabric_now());

	return counter_set_at(fabric, &reading, field, index, value);
}

bool counter_climb(struct fabric *fabric, struct port *port, const struct ml_field *field,
		   unsigned int index, double per_second)
{
	struct port_reading reading = counters_take_reading(fabric, port, fabric_now());
	struct counter_state state = present_state(fabric, &reading, field, index);

	state.since = reading.time;
	state.per_second = per_second > 0 ? per_second : 0;
	return store_state(fabric, port, field->name, index, state);
}

void counters_stop_climbing(struct fabric *fabric, struct port *port)
{
	for (struct counter *counter = NULL; (counter = next_counter(fabric, port, counter));) {
		struct counter_state state = read_state(counter);

		if (!strcmp(counter->name, TRAFFIC_OUT) || !strcmp(counter->name, TRAFFIC_WAIT))
			continue;
		add_climb(&state, fabric_now());
		state.per_second = 0;
		write_state(counter, state);
	}
}

void counters_restore(struct fabric *fabric, struct port *port, const struct fabric *baseline)
{
	const struct port *saved = fabric_object(baseline, fabric_ref(fabric, port));
	struct port_data *data = port_find_data(fabric, port);

	__atomic_store_n(&port->mads_sent, saved->mads_sent, __ATOMIC_RELAXED);
	port->received_bias = saved->received_bias;
	if (data)
		*data = (struct port_data){ .load = data->load };
	port->times_downed = saved->times_downed;
	for (struct counter *counter = NULL; (counter = next_counter(fabric, port, counter));)
		write_state(counter, read_state(baseline_copy_of(baseline, fabric, counter)));
	__atomic_add_fetch(&port_node(port)->counter_writes, 1, __ATOMIC_RELEASE);
}

unsigned int counters_variant(struct fabric *fabric, const struct port *port,
			      const struct ml_layout *layout)
{
	uint8_t extended[SIZEOF_PortInfoExtended];

	if (layout != LAYOUT_PortExtendedSpeedsCounters)
		return 0;
	smp_attribute_read(fabric, (struct port *)port, LAYOUT_PortInfoExtended, 0,
			   ML_SPAN(extended));
	return ml_shows_rs_fec(ML_SPAN(extended)) ? VARIANT_PortExtendedSpeedsCounters_rs_fec : 0;
}

static void add_saturated(struct ml_span image, const struct ml_field *field, unsigned int index,
			  uint64_t amount)
{
	struct ml_bits bits = ml_item(field->bits, index);
	uint64_t sum = saturating_add(ml_get(image, bits), amount);

	ml_set(image, bits, sum < ml_max(bits) ? sum : ml_max(bits));
}

static bool has_field(const struct ml_layout *layout, const struct ml_field *field)
{
	return (uintptr_t)field - (uintptr_t)layout->fields < layout->field_count * sizeof(*field);
}

/* Visits only what can be other than 0: counts of events, and counters that were written. */
void counters_read(struct fabric *fabric, const struct port_reading *reading,
		   const struct ml_layout *layout, struct ml_span image)
{
	const struct port *port = reading->port;
	unsigned int variant;

	for (const struct event_field *source = event_fields;
	     source < event_fields + ML_COUNT(event_fields); source++)
		if (has_field(layout, source->field) &&
		    !find_counter(fabric, port, source->field->name, 0))
			add_saturated(image, source->field, 0, reading->events[source->event]);
	if (!port->counters)
		return;

	variant = counters_variant(fabric, port, layout);
	for (struct counter *counter = NULL; (counter = next_counter(fabric, port, counter));)
		ml_for_each_field(field, layout)
			if (is_counter(field) && !strcmp(field->name, counter->name) &&
			    ml_field_present(field, image, variant))
				add_saturated(image, field, counter->index,
					      present_state(fabric, reading, field, counter->index)
						      .value);
}
