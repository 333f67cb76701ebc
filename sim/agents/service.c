// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/agents/service.h"

#include "codec/rmpp.h"
#include "codec/set.h"
#include "sim/fabric/lock.h"

static enum verdict answer_call(struct request *request, const struct ml_class *class,
				const struct ml_layout *layout,
				unsigned int (*serve)(struct service_call *call))
{
	struct service_call call = {
		.fabric = request->fabric,
		.class = class,
		.key = { .port = request->port, .layout = layout, .mgmt_class = class->first_id },
		.mad = request->mad,
		.data = ml_slice(request->mad, ml_data_at(class, layout), layout->size),
		.is_set = ml_get(request->mad, MAD_Method) == Method_Set,
	};
	unsigned int status;

	if (!call.is_set)
		return answer(request, serve(&call));

	if (!fabric_timedlock(request->fabric))
		return answer(request, Status_Busy);
	status = serve(&call);
	fabric_unlock(request->fabric);
	return answer(request, status);
}

static const struct ml_class *class_of_request(const struct request *request)
{
	uint8_t id = (uint8_t)ml_get(request->mad, MAD_MgmtClass);

	if (id < CLASS_VendorHigh)
		return fabric_class(request->fabric, id);
	return ml_mad_class(request->fabric->schema, request->mad);
}

/* NULL if the port does not serve it. */
static const struct ml_layout *served_layout(const struct request *request,
					     const struct ml_class *class)
{
	const struct ml_layout *layout =
		ml_attribute_by_id(class, (uint16_t)ml_get(request->mad, MAD_AttributeID));

	if (!layout || attribute_absence(request->fabric, request->port, class, layout))
		return NULL;
	return layout;
}

enum verdict service_answer(struct request *request,
			    unsigned int (*serve)(struct service_call *call))
{
	const struct ml_class *class = class_of_request(request);
	const struct ml_layout *layout;

	if (!class || ml_get(request->mad, MAD_ClassVersion) != class->version)
		return answer(request, Status_BadVersion);
	layout = served_layout(request, class);
	if (!layout)
		return answer(request, Status_UnsupportedAttribute);
	return answer_call(request, class, layout, serve);
}

enum verdict service_handle_unclaimed(struct request *request)
{
	if (ml_mad_is_smp(request->mad) || ml_rmpp_is_active(request->mad) ||
	    !served_layout(request, class_of_request(request)))
		return PASSED;
	return service_answer(request, service_by_schema);
}

bool service_locate(struct service_call *call)
{
	const struct ml_service *service = &call->key.layout->service;
	struct attribute_address address;

	if (service->per != ML_PER_PORT && !service->block_count)
		return true;
	address = attribute_address_in(call->mad, call->class, call->key.layout);
	call->key.port = attribute_port(call->key.port, address.port);
	call->key.block = (uint32_t)address.block;
	return call->key.port && attribute_has_block(call->fabric, &call->key);
}

static unsigned int set_stored(const struct service_call *call)
{
	uint8_t buffer[ATTRIBUTE_MAX_SIZE];
	struct ml_span stored = ml_slice(ML_SPAN(buffer), 0, call->data.size);
	bool valid;

	if (!call->key.layout->service.has_set)
		return Status_UnsupportedAttribute;
	attribute_read(call->fabric, &call->key, stored);
	valid = ml_set_apply(call->key.layout, stored, call->data);
	if (!attribute_write(call->fabric, &call->key, stored))
		return Status_Busy;
	return valid ? Status_OK : Status_InvalidValue;
}

unsigned int service_access(const struct service_call *call)
{
	unsigned int status = call->is_set ? set_stored(call) : Status_OK;

	service_read(call, 0);
	return status;
}

unsigned int service_by_schema(struct service_call *call)
{
	unsigned int status;

	if (call->key.layout->service.has_counters)
		return service_counters(call);
	if (!service_locate(call))
		return Status_InvalidValue;
	status = service_access(call);
	/* The catalogue has no values for a user's class. */
	if (call->key.layout == LAYOUT_ClassPortInfo && call->class->version != 1)
		ml_set(call->data, ClassPortInfo_ClassVersion, call->class->version);
	return status;
}
