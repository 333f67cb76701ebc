// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Overrides whatever a node was seen to say that its device does not. */
#include <sys/param.h>

#include "sim/fabric/attribute.h"
#include "sim/fabric/capability.h"
#include "sim/fabric/counters.h"
#include "sim/topology/twin/counters.h"
#include "sim/topology/twin/internal.h"

/*
 * Not what a manager sets, what tells a state, or what depends on the way in. An Enabled field
 * counts, since it belongs with the Supported one that bounds it.
 */
static bool is_fixed(const struct ml_field *field)
{
	const struct ml_field *const changing[] = {
		FIELD_NodeInfo_LocalPortNum,	   FIELD_NodeInfo_PortGUID,
		FIELD_PortInfo_LocalPortNum,	   FIELD_PortInfo_PortState,
		FIELD_PortInfo_LinkWidthActive,	   FIELD_PortInfo_LinkSpeedActive,
		FIELD_PortInfo_LinkSpeedExtActive, FIELD_PortInfo_LinkSpeedExtActive2,
		FIELD_PortInfo_PortPhysicalState,
	};

	for (size_t i = 0; i < ML_COUNT(changing); i++) {
		if (field == changing[i])
			return false;
	}
	return !field->set || field->set->within;
}

void twin_find_fixed_bits(struct twin *twin)
{
	for (enum fact_kind kind = 0; kind <= FACT_FEC; kind++) {
		ml_for_each_field(field, fact_layout(kind)) {
			if (is_fixed(field))
				ml_set(ML_SPAN(twin->fixed_bits[kind]), field->bits, UINT64_MAX);
		}
	}
}

static bool differ_in(const uint8_t *mask, struct ml_span a, struct ml_span b)
{
	uint8_t differences = 0;

	for (size_t i = 0; i < a.size; i++)
		differences |= (a.data[i] ^ b.data[i]) & mask[i];
	return differences;
}

static struct attribute_key key_of(const struct twin *twin, const struct survey_port *seen,
				   enum fact_kind kind)
{
	return (struct attribute_key){ twin_port(twin, seen), fact_layout(kind), fact_class(kind),
				       0 };
}

bool twin_override(struct twin *twin, const struct survey_port *seen, enum fact_kind kind,
		   struct ml_span expected)
{
	struct attribute_key key = key_of(twin, seen, kind);
	uint8_t bytes[ATTRIBUTE_MAX_SIZE] = { 0 };
	struct ml_span image = ml_span(bytes, key.layout->size);

	ml_copy(image, survey_image(seen, kind));
	/* The manager that was seen does not run on the twin. */
	if (kind == FACT_PORT_INFO)
		ml_set_flags(image, PortInfo_CapabilityMask, PortCapability_IsSM, false);
	if (!differ_in(twin->fixed_bits[kind], image, expected))
		return true;
	ml_for_each_field(field, key.layout) {
		if (ml_get(image, field->bits) == ml_get(expected, field->bits) || !is_fixed(field))
			continue;
		/* That port has to enable more than it was seen to. */
		if (field->set && ml_index_find(&twin->rate_assumed, (uintptr_t)seen))
			continue;
		if (!attribute_override(twin->fabric, &key, field->bits, image))
			return false;
	}
	return true;
}

static bool override_differences(struct twin *twin, const struct survey_port *seen,
				 enum fact_kind kind)
{
	struct attribute_key key = key_of(twin, seen, kind);
	uint8_t expected[ATTRIBUTE_MAX_SIZE];

	if (!survey_has(seen, kind) || (kind == FACT_SWITCH_INFO && !survey_is_switch(seen->node)))
		return true;
	attribute_read(twin->fabric, &key, ML_SPAN(expected));
	return twin_override(twin, seen, kind, ML_SPAN(expected));
}

static bool set_counters(struct twin *twin, const struct survey_port *seen)
{
	struct twin_counter counters[TWIN_MAX_COUNTERS];
	size_t count = twin_list_counters(seen, counters);
	struct port *port = twin_port(twin, seen);

	for (const struct twin_counter *counter = counters; counter < counters + count; counter++) {
		const struct ml_field *field = counter->field;

		if (counter->value > counter_get(twin->fabric, port, field, counter->index) &&
		    !counter_set(twin->fabric, port, field, counter->index, counter->value))
			return false;
	}
	return true;
}

/* Overrides a number of an SMP attribute, unless it has that value. False if there is no room. */
static bool override_field(struct fabric *fabric, struct port *port, const struct ml_layout *layout,
			   struct ml_bits field, uint64_t value)
{
	struct attribute_key key = { port, layout, CLASS_Subn, 0 };
	uint8_t image[ATTRIBUTE_MAX_SIZE];

	attribute_read(fabric, &key, ML_SPAN(image));
	if (ml_get(ML_SPAN(image), field) == value)
		return true;
	ml_set(ML_SPAN(image), field, value);
	return attribute_override(fabric, &key, field, ML_SPAN(image));
}

/* What text can tell of a node without giving the whole attribute. */
static bool set_node_fields(struct fabric *fabric, struct port *first,
			    const struct survey_node *seen)
{
	if ((seen->device_id || seen->oui) &&
	    (!override_field(fabric, first, LAYOUT_NodeInfo, NodeInfo_VendorID, seen->oui) ||
	     !override_field(fabric, first, LAYOUT_NodeInfo, NodeInfo_DeviceID, seen->device_id)))
		return false;
	if (!survey_is_switch(seen) || seen->port0_kind == PORT0_UNKNOWN)
		return true;
	return override_field(fabric, first, LAYOUT_SwitchInfo, SwitchInfo_EnhancedPort0,
			      seen->port0_kind == PORT0_ENHANCED);
}

/* A manager gives a link the lower of its ends' MTUs, so only another value needs an override. */
static bool set_mtu(struct twin *twin, const struct survey_port *seen)
{
	struct port *port = twin_port(twin, seen);

	if (!seen->mtu || !port->peer || (seen->state && seen->state != PortState_Active) ||
	    seen->mtu == MIN(port_get(port, PortInfo_MTUCap),
			     port_get(port_peer(twin->fabric, port), PortInfo_MTUCap)))
		return true;
	return override_field(twin->fabric, port, LAYOUT_PortInfo, PortInfo_NeighborMTU, seen->mtu);
}

/* Unlike the other states, this one lasts until somebody ends it. */
static bool set_disabled(struct twin *twin, const struct survey_port *seen)
{
	if (seen->peer || seen->physical_state != PortPhysicalState_Disabled)
		return true;
	return override_field(twin->fabric, twin_port(twin, seen), LAYOUT_PortInfo,
			      PortInfo_PortPhysicalState, PortPhysicalState_Disabled);
}

bool twin_set_fields(struct twin *twin, const struct survey_port *seen)
{
	struct port *port = twin_port(twin, seen);

	if (seen == survey_first_port(seen->node) &&
	    !set_node_fields(twin->fabric, port, seen->node))
		return false;
	if (seen->vl_cap &&
	    !override_field(twin->fabric, port, LAYOUT_PortInfo, PortInfo_VLCap, seen->vl_cap))
		return false;
	if (!set_mtu(twin, seen) || !set_disabled(twin, seen))
		return false;
	if (!survey_has_images(seen))
		return true;
	if (end_port(port) == port)
		port_derive_masks(twin->fabric, port);
	return override_differences(twin, seen, FACT_PORT_INFO) &&
	       override_differences(twin, seen, FACT_NODE_INFO) &&
	       override_differences(twin, seen, FACT_SWITCH_INFO) &&
	       override_differences(twin, seen, FACT_PERF_CLASS) &&
	       (twin->options->without_counters || set_counters(twin, seen));
}
