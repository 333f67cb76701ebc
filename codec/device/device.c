// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "codec/device/device.h"

#include <string.h>
#include <strings.h>

#define END (ml_devices + ml_device_count)

const struct ml_device *ml_device_by_name(const char *name)
{
	for (const struct ml_device *device = ml_devices; device < END; device++) {
		if (strcasecmp(device->name, name) == 0)
			return device;
	}
	return NULL;
}

bool ml_device_equal(const struct ml_device *a, const struct ml_device *b)
{
	/* Only the values have padding. */
	if (memcmp(a, b, offsetof(struct ml_device, value_count)) != 0 ||
	    a->value_count != b->value_count)
		return false;
	for (size_t i = 0; i < a->value_count; i++) {
		if (!ml_same_field(&a->values[i], &b->values[i]) ||
		    a->values[i].value != b->values[i].value)
			return false;
	}
	return true;
}

bool ml_device_has_id(const struct ml_device *device, uint32_t oui, uint16_t id)
{
	for (size_t i = 0; device->oui == oui && i < device->id_count; i++) {
		if (device->ids[i] == id)
			return true;
	}
	return false;
}

const struct ml_device *ml_device_by_id(uint32_t oui, uint16_t id)
{
	for (const struct ml_device *device = ml_devices; device < END; device++) {
		if (ml_device_has_id(device, oui, id))
			return device;
	}
	return NULL;
}

const struct ml_device *ml_generic_device(uint8_t node_type)
{
	for (const struct ml_device *device = ml_devices; device < END; device++) {
		if (device->node_type == node_type && !device->id_count)
			return device;
	}
	return NULL;
}

const struct ml_device *ml_device_for_speed(uint8_t node_type, enum ml_speed speed)
{
	const struct ml_device *slowest = NULL;

	for (const struct ml_device *device = ml_devices; device < END; device++) {
		if (device->node_type != node_type || !device->id_count || device->ethernet ||
		    !(device->speeds & 1U << speed))
			continue;
		if (!slowest || device->speeds < slowest->speeds)
			slowest = device;
	}
	return slowest ? slowest : ml_generic_device(node_type);
}
