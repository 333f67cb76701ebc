// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The performance management agent, and the counters of any class. */
#include "sim/agents/service.h"
#include "sim/fabric/counters.h"
#include "sim/fabric/store.h"

static bool can_select_all_ports(const struct service_call *call)
{
	struct attribute_key key = { call->key.port, LAYOUT_ClassPortInfo, CLASS_Perf, 0 };
	uint8_t info[SIZEOF_ClassPortInfo];

	attribute_read(call->fabric, &key, ML_SPAN(info));
	return ml_get(ML_SPAN(info), ClassPortInfo_CapabilityMask) &
	       PerfCapability_IsAllPortSelectSupported;
}

/* Empty if there is no such port. */
static struct port_range selected_ports(const struct service_call *call, uint64_t number)
{
	const struct node *node = port_node(call->key.port);
	struct port *port = attribute_port(call->key.port, number);

	if (number == ML_ALL_PORTS && can_select_all_ports(call))
		return (struct port_range){ node_port(node, 1), node_port(node, node->port_count) };
	return (struct port_range){ port, port };
}

/* The packet counts of PortCounters are those of PortCountersExtended, whose parts go with them. */
static bool clear_parts(struct fabric *fabric, const struct port_reading *reading,
			const struct ml_field *total)
{
	static const struct {
		const struct ml_field *total, *part;
	} parts[] = {
		{ FIELD_PortCounters_PortXmitPkts, FIELD_PortCountersExtended_PortUnicastXmitPkts },
		{ FIELD_PortCounters_PortXmitPkts,
		  FIELD_PortCountersExtended_PortMulticastXmitPkts },
		{ FIELD_PortCounters_PortRcvPkts, FIELD_PortCountersExtended_PortUnicastRcvPkts },
		{ FIELD_PortCounters_PortRcvPkts, FIELD_PortCountersExtended_PortMulticastRcvPkts },
	};
	bool stored = true;

	for (size_t i = 0; i < ML_COUNT(parts); i++)
		if (parts[i].total == total)
			stored &= counter_set_at(fabric, reading, parts[i].part, 0, 0);
	return stored;
}

/* Backwards, so that unicast packets are cleared before the total that includes them. */
static bool clear_selected(const struct service_call *call, const struct port_reading *reading)
{
	const struct ml_layout *layout = call->key.layout;
	unsigned int variant = counters_variant(call->fabric, reading->port, layout);
	bool stored = true;

	for (size_t left = layout->field_count; left; left--) {
		const struct ml_field *field = &layout->fields[left - 1];
		uint64_t selected;

		if (!is_counter(field) || !ml_field_present(field, call->data, variant))
			continue;
		selected = ml_get(call->data, field->select->bits) >> field->select_bit;
		if (selected & 1)
			stored &= clear_parts(call->fabric, reading, field);
		for (unsigned int i = 0; i < ml_item_count(field->bits); i++)
			if (selected >> i & 1)
				stored &= counter_set_at(call->fabric, reading, field, i, 0);
	}
	return stored;
}

/* Zeroes all but the fields that say what was asked for, which the reply echoes. */
static void blank_counters(const struct service_call *call)
{
	uint8_t buffer[ATTRIBUTE_MAX_SIZE];
	struct ml_span asked = ml_slice(ML_SPAN(buffer), 0, call->data.size);

	ml_copy(asked, call->data);
	memset(call->data.data, 0, call->data.size);
	ml_for_each_field(field, call->key.layout)
		if (!is_counter(field))
			ml_set(call->data, field->bits, ml_get(asked, field->bits));
}

/* All at one instant: it starts again if another client sets a counter meanwhile. */
static void read_counters(const struct service_call *call, struct port_range ports, uint64_t now)
{
	const uint32_t *writes = &port_node(ports.first)->counter_writes;
	uint32_t writes_before;

	do {
		writes_before = __atomic_load_n(writes, __ATOMIC_ACQUIRE);
		blank_counters(call);
		for (struct port *port = ports.first; port <= ports.last; port++) {
			struct port_reading reading =
				counters_take_reading(call->fabric, port, now);

			counters_read(call->fabric, &reading, call->key.layout, call->data);
		}
		__atomic_thread_fence(__ATOMIC_ACQUIRE);
	} while (writes_before != __atomic_load_n(writes, __ATOMIC_RELAXED));
}

/* Gets or sets the fields that are neither counters nor part of the question. */
static unsigned int access_other_fields(const struct service_call *call)
{
	const struct ml_layout *layout = call->key.layout;
	uint8_t buffer[ATTRIBUTE_MAX_SIZE];
	struct service_call whole = *call;
	unsigned int status;

	whole.data = ml_slice(ML_SPAN(buffer), 0, call->data.size);
	whole.is_set = call->is_set && layout->service.has_set;
	ml_copy(whole.data, call->data);
	status = service_access(&whole);
	ml_for_each_field(field, layout) {
		if (attribute_echoes(layout, field))
			ml_set(whole.data, field->bits, ml_get(call->data, field->bits));
	}
	ml_copy(call->data, whole.data);
	return status;
}

static bool has_other_values(const struct service_call *call)
{
	const struct attribute_key *key = &call->key;

	return key->layout->service.has_defaults || key->layout->service.has_set ||
	       key->layout->service.per != ML_PER_PORT ||
	       store_find(call->fabric, key->port, store_key_of(key->layout, key->mgmt_class, 0));
}

unsigned int service_counters(struct service_call *call)
{
	struct port_range ports = selected_ports(
		call, attribute_address_in(call->mad, call->class, call->key.layout).port);
	uint64_t now = fabric_now();
	unsigned int status = Status_OK;
	bool stored = true;

	if (!ports.first)
		return Status_InvalidValue;
	for (struct port *port = ports.first; call->is_set && port <= ports.last; port++) {
		struct port_reading reading = counters_take_reading(call->fabric, port, now);

		stored &= clear_selected(call, &reading);
	}
	call->key.port = ports.first;
	if (ports.first == ports.last && has_other_values(call))
		status = access_other_fields(call);
	else
		read_counters(call, ports, now);
	return stored ? status : Status_Busy;
}

/* A node has one sampling mechanism, which PortSelect points at a port. */
static unsigned int serve_samples_control(const struct service_call *call)
{
	uint64_t number = ml_get(call->data, PortSamplesControl_PortSelect);
	unsigned int status;

	if (!selected_ports(call, number).first)
		return Status_InvalidValue;
	status = service_access(call);
	ml_set(call->data, PortSamplesControl_PortSelect, number);
	return status;
}

/* A sample is done at once, and counts nothing. Both kinds of result start with the Tag. */
static unsigned int serve_samples_result(const struct service_call *call)
{
	struct attribute_key key = { call->key.port, LAYOUT_PortSamplesControl, CLASS_Perf, 0 };
	uint8_t control[SIZEOF_PortSamplesControl];
	unsigned int status = service_access(call);

	attribute_read(call->fabric, &key, ML_SPAN(control));
	ml_set(call->data, PortSamplesResult_Tag, ml_get(ML_SPAN(control), PortSamplesControl_Tag));
	return status;
}

static unsigned int serve(struct service_call *call)
{
	switch (call->key.layout->id) {
	case ATTR_PortSamplesControl:
		return serve_samples_control(call);
	case ATTR_PortSamplesResult:
	case ATTR_PortSamplesResultExtended:
		return serve_samples_result(call);
	default:
		return service_by_schema(call);
	}
}

enum verdict pma_handle(struct request *request)
{
	return service_answer(request, serve);
}
